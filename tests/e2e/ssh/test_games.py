"""Whole games between OpenSSH clients and native players."""

import asyncio
import json
import logging
import re
import select
import socket
import subprocess
from contextlib import ExitStack

import pytest

from coup_protocol import ProtocolError, Reason, net
from coup_protocol.net import table_pool
from coup_protocol.wire.limits import HEARTBEAT
from tests.support.lan import Lan
from tests.support.ssh_server import (
    HOME_SCREEN,
    WELCOME,
    Guests,
    ServerProcess,
    children_of,
    is_alive,
    is_restored,
    last_words,
)
from tests.support.terminal import ENTER, PATIENCE, Terminal, program, wait_until

LOBBY = "Rules in force"


def hand(player):
    """The two cards on the left of the story, once they have been dealt."""

    def cards():
        rows = (re.findall(r"╭─* . (\w+) ─*╮", row[:33]) for row in player.lines[7:])
        return next((row for row in rows if len(row) == 2), None)

    return wait_until(cards, lambda: player.text)


def start(*players, bots=0):
    for player in players:
        player.wait_for(LOBBY, f"{len(players) + bots}/10")
    for player in players:
        player.send("r")
    return [hand(player) for player in players]


def play_out(*players):
    for player in players:
        player.press_until("z", lambda text: "I'm back" in text or "Rematch" in text)
    for player in players:
        player.wait_for("Rematch", timeout=600)


def verdicts(*folders):
    records = [path for folder in folders for path in folder.rglob("*.coup")]
    lines = subprocess.check_output(program(["coup", "verify", "--json", *records]), text=True)
    return [json.loads(line) | {"file": None} for line in lines.splitlines()]


def test_two_guests_and_a_native_player_finish_a_game_though_one_ssh_is_killed(tmp_path):
    with ServerProcess(tmp_path) as server:
        ana = server.at_home("ana", key="ana")
        ana.send("h")
        address = re.search(r"coup join (\S+)", ana.wait_for("coup join 127"))[1]
        bo = server.at_home("bo", key="bo")
        bo.wait_for("Ana's table")
        bo.send("1")
        with Terminal(["coup", "join", address, "--name", "Nat"]) as nat:
            lobby = nat.wait_for(LOBBY, "Ana", "Bo", f"ssh -p {server.port} NAME@")
            assert re.findall(r"(\w+) +ssh(?! -p)", lobby) == ["Ana", "Bo"]
            _, before, _ = start(ana, bo, nat)
            bo.kill()
            ana.wait_for("away")
            bo = server.ssh("someone", key="bo")
            assert hand(bo) == before
            play_out(ana, bo, nat)
        first, *others = verdicts(server.home, tmp_path / "home")
        assert others == [first] * 3
        assert (first["verdict"], first["dropped"]) == ("fair", [])
        assert sorted(first["seats"]) == ["Ana", "Bo", "Nat"]

        ana.send("\x03")
        assert ana.wait_for_exit() == 0
        for key, games in (("ana", True), ("impostor", False)):
            guest = server.ssh("ana", key=key) if games else server.at_home("ana", key=key)
            guest.wait_for(HOME_SCREEN)
            guest.send("r")
            guest.wait_for("Nat" if games else "No saved game")


def test_a_game_outlasts_its_server_being_stopped_and_being_killed(tmp_path):
    with ServerProcess(tmp_path) as server:
        ana, bo = server.at_home("ana", key="ana"), server.at_home("bo")
        return_command = re.search(rb"(bo\+\S+)@", bo.output)[1].decode()
        ana.send("h")
        bo.wait_for("Ana's table")
        bo.send("1")
        ana.wait_for("2/10")
        ana.send("b")
        hands = start(ana, bo, bots=1)
        fingerprint = re.search(r"SHA256:\S+", server.log)[0]

        for stop in ("terminate", "kill"):
            getattr(server.process, stop)()
            server.process.wait()
            if stop == "terminate":
                assert server.process.returncode == 0
                for guest in (ana, bo):
                    assert "The server is stopping" in last_words(guest)
                    assert is_restored(guest)
            server.start()
            ana, bo = server.ssh("ana", key="ana"), server.ssh(return_command)
            assert [hand(ana), hand(bo)] == hands
        play_out(ana, bo)
        assert {each["verdict"] for each in verdicts(server.home)} == {"fair"}
        assert server.log.count(fingerprint) == 3
        assert "Traceback" not in server.log


def test_a_guest_watches_learns_and_comes_back_to_a_game_against_bots(server):
    ana = server.at_home("ana", key="ana")
    ana.send("h")
    bo = server.at_home("bo", key="bo")
    bo.wait_for("Ana's table")
    bo.send("w")
    ana.wait_for("1 watching")
    ana.kill()
    bo.send("\x03")
    assert bo.wait_for_exit() == 0

    for key, sign in (("t", "Tutorial"), ("s", "Stats"), ("p", "Hide cards")):
        bo = server.ssh("bo", key="bo")
        bo.wait_for(HOME_SCREEN)
        bo.send(key)
        bo.wait_until(lambda text, sign=sign: sign in text and HOME_SCREEN not in text)
    bo.kill()
    bo = server.ssh("bo", key="bo")
    bo.wait_for("Resume")
    bo.send("c")
    bo.wait_for("deal checked")


async def test_nobody_on_the_server_calls_a_native_player_who_could_take_over(tmp_path):
    with ServerProcess(tmp_path) as server:
        ana = server.at_home("ana", key="ana")
        ana.send("h")
        address = net.Address.parse(re.search(r"join (\S+)", ana.wait_for("coup join 127"))[1])
        natives = [
            await net.join(net.Profile(name, net.Folder(tmp_path / name)), address)
            for name in ("Nat", "Ned")
        ]
        for native in natives:
            native.set_ready(True)
        ana.send("r")
        await asyncio.to_thread(hand, ana)
        standbys = natives[0].scene.lobby.standbys
        ports = [each.port for each in standbys if each.port not in (0, address.port)]
        assert len(ports) == 2
        await asyncio.gather(*(native.suspend() for native in natives))
        server.process.terminate()
        server.process.wait()

        with ExitStack() as stack:
            baits = [stack.enter_context(socket.create_server(("127.0.0.1", p))) for p in ports]
            server.start()
            hand(server.ssh("ana", key="ana"))
            assert not select.select(baits, [], [], 3 * HEARTBEAT)[0]


def test_a_player_lets_ssh_guests_into_their_own_table(tmp_path):
    options = "--ssh --ssh-port 0 --bind 127.0.0.1 --port 0 --name Ana --passphrase otter"
    with (
        Guests(tmp_path) as guests,
        Terminal(["coup", "host", "--no-draft", *options.split()]) as ana,
    ):
        guests.port = re.search(r"ssh -p (\d+) NAME", ana.wait_for("NAME@127.0.0.1"))[1]
        bo = guests.ssh("bo")
        bo.wait_for(WELCOME)
        assert "Host a table" not in bo.text
        bo.send(ENTER)
        bo.wait_for("has a passphrase")
        bo.send("otter\r")
        start(ana, bo)
        assert "ssh" in ana.wait_for("Bo")
        (parent,) = children_of(ana.process.pid)
        family = {parent, *children_of(parent)}
        ana.process.terminate()
        assert "The host's Coup has stopped" in last_words(bo)
        assert is_restored(bo)
        wait_until(lambda: not any(map(is_alive, family)))
        assert "Traceback" not in last_words(ana)


def test_a_servers_tables_are_announced_and_take_native_players(tmp_path):
    with Lan(2) as lan, Guests(tmp_path, 2222) as guests:
        server = lan.start(1, "coup", "serve", stderr=subprocess.DEVNULL)
        assert "listening" in server.stdout.readline()
        assert "ssh -p 2222 NAME@10.77.0.1" in server.stdout.readline()
        with Terminal(lan.on(2, "ssh", *guests.options(), "ana@10.77.0.1")) as ana:
            ana.wait_for(WELCOME)
            ana.send(ENTER)
            ana.press_until("h", lambda text: "coup join 10.77.0.1 " in text)
            listed = wait_until(lambda: json.loads(lan.run(2, "coup", "tables", "--json").stdout))
            assert [(table["name"], table["port"]) for table in listed] == [("Ana's table", 7717)]
            lan.start(2, "coup", "bot", "10.77.0.1")
            ana.wait_for("2/10")


async def test_tables_are_limited_and_close_when_deserted(tmp_path, monkeypatch):
    profile = net.Profile("", net.Folder(tmp_path), house=net.House())
    pool = table_pool.TablePool(profile, "127.0.0.1", 0, False, most=2, log=logging.getLogger())

    async def open_table(title):
        listing = await pool.open(net.TableOptions(title, bots=("easy", "os:system")), "ana")
        assert listing.card.seats == 1
        return net.Address("127.0.0.1", listing.port)

    def titles():
        return [listing.card.title for listing in pool.listings]

    async def sit_at(address):
        return await net.join(net.Profile("Nat", net.Folder(tmp_path)), address)

    await open_table("Deserted")
    first = await sit_at(await open_table("First"))
    second = await sit_at(await open_table("Second"))
    assert titles() == ["First", "Second"]
    with pytest.raises(ProtocolError) as refusal:
        await open_table("Third")
    assert refusal.value.problem.reason is Reason.TOO_MANY_TABLES

    monkeypatch.setattr(table_pool, "DESERTED_LOBBY", 0)
    await first.leave()
    async with asyncio.timeout(PATIENCE):
        while titles() != ["Second"]:
            await pool.sweep()
            await asyncio.sleep(0.05)
    await pool.suspend()
    await second.suspend()

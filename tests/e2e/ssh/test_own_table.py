"""A player's own table with guests over SSH: opening it to them, and leaving it."""

import asyncio
import re
import socket
import sys
from functools import partial

from coup_protocol import Timers, net
from coup_tui.client import invitations, joining
from coup_tui.client.backend import Backend
from coup_tui.client.window_title import RESTORE_TITLE, SAVE_TITLE
from coup_tui.fullscreen.screens.game import GameScreen
from coup_tui.fullscreen.screens.lobby import LobbyScreen
from coup_tui.ssh.own_table import SshService
from tests.support.friends import names, sees
from tests.support.pilot import on_screen, running, see, text, until
from tests.support.ssh_server import WELCOME, Guests, is_restored, last_words
from tests.support.terminal import ENTER, wait_until

OPTIONS = net.TableOptions(timers=Timers(0, 0, 600))


def hosting():
    backend = Backend(think=0, bind="127.0.0.1", port=0, discovery=False)
    backend.ssh = SshService(backend)
    return running(opening=partial(joining.host, options=OPTIONS), backend=backend)


def ssh_row(pilot):
    (row,) = invitations.ssh_actions(pilot.app.table_flow.session, pilot.app)
    return row


async def let_in_bo(pilot, guests, monkeypatch):
    """Ana opens SSH from her lobby, though its usual port is taken."""
    await on_screen(pilot, LobbyScreen)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        monkeypatch.setattr("coup_tui.ssh.limits.USUAL_PORTS", [taken.getsockname()[1]])
        pilot.app.screen.run_worker(ssh_row(pilot).choose())
        await see(pilot, "NAME@127.0.0.1", "SHA256:")
    guests.port = re.search(r"ssh -p (\d+) NAME", text(pilot))[1]
    await pilot.press("enter")
    await see(pilot, f"ssh -p {guests.port} NAME", "coup join")
    bo = guests.ssh("bo")
    await asyncio.to_thread(bo.wait_for, WELCOME)
    bo.send(ENTER)
    await asyncio.to_thread(bo.wait_for, "Rules in force")
    return bo


async def start_game(pilot, bo, *others):
    ana = pilot.app.table_flow.session
    await sees(ana, lambda scene: len(names(scene)) == 2 + len(others))
    bo.send("r")
    for each in ana, *others:
        each.set_ready(True)
    await on_screen(pilot, GameScreen)
    await sees(ana, lambda scene: scene.game.view.state.question)
    return ana


async def test_guests_leave_before_their_host_so_that_nobody_waits(friends, tmp_path, monkeypatch):
    with Guests(tmp_path) as guests:
        async with hosting() as pilot:
            bo = await let_in_bo(pilot, guests, monkeypatch)
            cy = await friends.join(pilot.app.table_flow.session.address)
            ana = await start_game(pilot, bo, cy)
            await sees(ana, lambda scene: scene.can_hand_over)  # Not until a tick after Cy came.
            await pilot.press("ctrl+c")
            await see(pilot, "over SSH", "Cy,", "Keep the table running")
            await pilot.press("y")
            report = (await sees(cy, lambda scene: scene.game.report)).game.report
            assert (report.winner, report.dropped) == ("Cy", ())
            await until(pilot, lambda: pilot.app.table_flow is None)
        words = await asyncio.to_thread(last_words, bo)
        assert "\x1b[1A\x1b[JThe host has left" in words  # in place of the command to come back
        assert "come back" not in words
        assert (bo.process.returncode, is_restored(bo)) == (0, True)


async def test_a_host_keeps_the_table_for_a_guest_whose_window_calls_them(tmp_path, monkeypatch):
    with Guests(tmp_path) as guests:
        async with hosting() as pilot:
            bo = await let_in_bo(pilot, guests, monkeypatch)
            ana = await start_game(pilot, bo)
            await pilot.press("q")
            await see(pilot, "the game ends", "Keep the table running")
            await pilot.press("k")
            await sees(ana, lambda scene: scene.me.autopilot)
            await asyncio.to_thread(wait_until, lambda: b"- Ana's table\x1b\\" in bo.output)

            await pilot.press("q")
            await see(pilot, "Leave this game?")
            await pilot.press("y")
            await until(pilot, lambda: pilot.app.table_flow is None)
        assert "The host has left" in await asyncio.to_thread(last_words, bo)
        assert bo.output.count(SAVE_TITLE.encode()) == bo.output.count(RESTORE_TITLE.encode())
        assert ana.scene.game.view.state.winner != ana.scene.game.view.seat


async def test_the_lobby_says_why_ssh_cannot_be_opened(friends, monkeypatch):
    bo = await friends.host()
    async with running(opening=partial(joining.join, address=bo.address)) as pilot:
        await on_screen(pilot, LobbyScreen)
        assert not ssh_row(pilot).choose
        assert "hosts the table" in ssh_row(pilot).help
        with monkeypatch.context() as patched:
            patched.setattr(sys, "platform", "win32")
            (row,) = invitations.ssh_actions(bo, pilot.app)
        assert (row.choose, row.help) == (None, "Hosting over SSH needs Linux, macOS or WSL.")

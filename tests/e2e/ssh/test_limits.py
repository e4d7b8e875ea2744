import asyncio
import os
import signal
import socket
import time
from contextlib import ExitStack

import asyncssh

from coup_tui.ssh import limits, listener
from coup_tui.ssh.folders import ServerFolders, open_folder
from tests.support.ssh_server import HOME_SCREEN, ServerProcess, is_alive, last_words
from tests.support.terminal import PATIENCE, wait_until


def test_guests_are_limited_in_all_and_from_one_address(tmp_path):
    with ServerProcess(tmp_path, "--max-guests", 2, "--max-per-address", 1) as server:
        server.at_home("ana", key="ana")
        assert "Too many guests are connected from your address" in last_words(server.ssh("bo"))
        bo = server.at_home("bo", "-b", "127.0.0.2")
        assert "server is full" in last_words(server.ssh("cy", "-b", "127.0.0.3"))
        server.ssh("ana", key="ana").wait_for(HOME_SCREEN)  # Coming back needs no free place.

        with ExitStack() as crowd:
            for number in range(20 * 5):
                source = (f"127.0.1.{number // 5 + 1}", 0)
                knock = socket.create_connection(("127.0.0.1", server.port), PATIENCE, source)
                crowd.enter_context(knock)
            late = server.run("ssh", "-b", "127.0.0.4", "dee@127.0.0.1")
            assert "Received disconnect" in late.stderr
            assert "server is full" in late.stderr
            bo.send("q")
            assert bo.wait_for_exit() == 0
        assert server.log.count("Turning connections away") < 20
        # With a command, it logs in and takes no place.
        command = ("ssh", "-b", "127.0.0.4", "dee@127.0.0.1", "true")
        wait_until(lambda: "This server only plays Coup" in server.run(*command).stderr)
        server.at_home("dee", "-b", "127.0.0.4")

        for _ in range(100):
            said = server.run("ssh", "-tt", "eve+2222-2222-2222@127.0.0.1").stdout
            if "Too many wrong codes" in said:
                break
        assert "Too many wrong codes" in said


async def test_a_connection_that_says_nothing_is_dropped_for_a_new_one(monkeypatch):
    monkeypatch.setattr(limits, "SPARE_CONNECTIONS", 0)
    monkeypatch.setattr(limits, "SLOW_LOGIN", 0)

    async def serve(caller):
        with caller.socket as client:
            client.send(b"?")
            if await asyncio.get_running_loop().sock_recv(client, 1):
                monkeypatch.setattr(caller, "is_guest", True)
                client.send(b"!")
                await asyncio.Future()

    listening = listener.listen("127.0.0.1", [0])
    accepting = listener.SshListener(listening, limits.Limits(guests=1), serve)
    async with asyncio.timeout(PATIENCE):
        silent, first = await asyncio.open_connection(*listening.getsockname())
        assert await silent.read(1) == b"?"
        guest, keys = await asyncio.open_connection(*listening.getsockname())
        keys.write(b".")
        assert (await silent.read(), await guest.readexactly(2)) == (b"", b"?!")
        late, third = await asyncio.open_connection(*listening.getsockname())
        assert listener.FULL.encode() in await late.read()
    accepting.close()
    await accepting.wait_closed(0)
    for writer in (first, keys, third):
        writer.close()


def test_an_idle_guest_is_disconnected_and_a_full_folder_loses_its_oldest_games(tmp_path):
    with ServerProcess(tmp_path, "--idle-time", 3, "--guest-disk", 1) as server:
        key = asyncssh.read_private_key(server.key("ana"))
        folder = ServerFolders(server.home / "ssh").of_key(key).folder
        (folder / "records").mkdir(parents=True)
        for age, name in enumerate(["records/new.coup", "records/old.coup", "settings.toml"]):
            (folder / name).write_text("#" * (600_000 if "coup" in name else 1))
            os.utime(folder / name, (0, time.time() - 1000 * age))
        assert "You were idle for too long" in last_words(server.ssh("ana", key="ana"))
        wait_until(lambda: not (folder / "records/old.coup").exists())
        assert (folder / "records/new.coup").exists()
        assert (folder / "settings.toml").exists()


def test_a_code_that_nobody_has_used_for_a_month_is_forgotten(tmp_path):
    folders = ServerFolders(tmp_path)
    old, recent, keyed = (
        folders.with_new_code(),
        folders.with_new_code(),
        folders.of_key(folders.host_key),
    )
    for guest, age in ((old, 1.1), (recent, 0.9), (keyed, 1.1)):
        open_folder(guest.folder)
        os.utime(guest.folder, (0, time.time() - age * limits.CODE_LIFETIME))
    folders.forget_old_codes()
    assert (folders.of_code(old.code), folders.of_code(recent.code)) == (None, recent)
    assert keyed.folder.exists()


def test_a_lost_parent_is_replaced_and_nothing_outlives_a_killed_server(tmp_path):
    with ServerProcess(tmp_path) as server:
        _, orphan = server.process_of(lambda: server.at_home("ana"))
        parent = server.parent()
        os.kill(parent, signal.SIGKILL)
        wait_until(lambda: not is_alive(parent))
        server.at_home("bo")
        family = {orphan, server.parent(), *server.guest_processes()}
        assert len(family) == 3
        assert all(map(is_alive, family))
        server.process.kill()
        wait_until(lambda: not any(map(is_alive, family)))

"""Guests' folders are bounded in all, and nothing that was kept is deleted for it."""

from dataclasses import replace

import asyncssh
import pytest

from coup_tui.ssh.folders import LOAN, ServerFolders
from coup_tui.ssh.limits import Limits
from coup_tui.ssh.storage import GuestStorage
from tests.e2e.ssh.test_games import hand, start
from tests.support.ssh_server import HOME_SCREEN, ServerProcess
from tests.support.terminal import wait_until

GAME = bytes(range(16))
SMALL = Limits(total_disk_bytes=1_000_000, folders=10)


def write(path, size=1):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(bytes(size))


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture
def folders(tmp_path):
    return ServerFolders(tmp_path / "ssh")


def keep_from_an_earlier_release(folders, count, size):
    for number in range(count):
        write(folders.guests / f"key-old{number}/records/old.coup", size)
        write(folders.guests / f"key-old{number}/settings.toml")
    return contents(folders.guests)


async def visit(storage, folder, file="settings.toml", size=1, games=()):
    has_room = await storage.arrive(folder)
    write(folder / file, size)
    await storage.leave(folder)
    await storage.take_back(games)
    return has_room


@pytest.mark.parametrize("size", [1, 150_000], ids=["many", "large"])
async def test_any_number_of_guests_stay_within_both_limits(folders, size):
    most = replace(SMALL, total_disk_bytes=2_000_000, folders=10 if size == 1 else 100)
    storage = GuestStorage(folders, most)
    promised = []
    for number in range(40):
        folder = folders.guests / f"key-{number}"
        if await visit(storage, folder, "records/game.coup", size):
            promised.append(folder)
        assert len(folders.of_guests()) <= most.folders
        assert sum(path.stat().st_size for path in folders.guests.rglob("*")) <= 2_000_000
    assert 5 < len(promised) < 20
    assert all((folder / "records/game.coup").exists() for folder in promised)


async def test_those_who_only_look_in_go_oldest_first_and_take_no_room_from_players(folders):
    storage = GuestStorage(folders, SMALL)
    for number in range(30):
        assert await visit(storage, folders.guests / f"code-{number:02}")
    assert sorted(f.name for f in folders.of_guests()) == [f"code-{n}" for n in range(20, 30)]


@pytest.mark.parametrize(("count", "size"), [(15, 1), (3, 500_000)], ids=["many", "large"])
async def test_a_server_that_is_upgraded_past_a_limit_loses_nothing(folders, caplog, count, size):
    before = keep_from_an_earlier_release(folders, count, size)
    storage = GuestStorage(folders, SMALL)
    await storage.check()
    assert "--total-disk or --max-folders" in caplog.text
    assert not await visit(storage, folders.guests / "key-new", "records/new.coup")
    assert contents(folders.guests) == before


async def test_a_known_guest_loses_only_what_was_added_to_a_full_disk(folders):
    before = keep_from_an_earlier_release(folders, 3, 500_000)
    storage = GuestStorage(folders, SMALL)
    assert not await visit(storage, folders.guests / "key-old0", "records/new.coup")
    assert contents(folders.guests) == before


async def test_a_known_guest_needs_no_new_folder(folders):
    keep_from_an_earlier_release(folders, 15, 1)
    assert await visit(GuestStorage(folders, SMALL), folders.guests / "key-old0", "records/a.coup")
    assert (folders.guests / "key-old0/records/a.coup").exists()


async def test_a_loan_outlasts_a_restart_while_its_guest_is_there_or_has_a_seat(folders):
    keep_from_an_earlier_release(folders, 15, 1)
    seated, connected = folders.guests / "key-seated", folders.guests / "key-connected"
    seat = f"seats/{GAME[:4].hex()}beef.seat"
    await visit(GuestStorage(folders, SMALL), seated, seat, games=[GAME])
    storage = GuestStorage(folders, SMALL)
    await storage.arrive(connected)
    await storage.take_back([GAME])
    assert (seated / seat).exists()
    await storage.take_back([GAME[::-1]])
    assert (seated.exists(), connected.exists()) == (False, True)


async def test_a_loan_is_kept_for_good_after_a_visit_with_room(folders):
    keep_from_an_earlier_release(folders, 9, 1)
    folder = folders.guests / "key-new"
    assert not await visit(GuestStorage(folders, SMALL), folder, "records/new.coup")
    assert await visit(GuestStorage(folders, replace(SMALL, folders=100)), folder)
    await visit(GuestStorage(folders, replace(SMALL, folders=1)), folders.guests / "key-other")
    assert (folder / "records/new.coup").exists()


@pytest.mark.parametrize("damage", [b"", b'["sett', b"\xff", b"7"])
async def test_a_damaged_list_costs_its_guest_nothing(folders, damage):
    keep_from_an_earlier_release(folders, 15, 1)
    (folders.guests / "key-old0" / LOAN).write_bytes(damage)
    before = contents(folders.guests)
    await visit(GuestStorage(folders, SMALL), folders.guests / "key-new")
    assert contents(folders.guests) == before


def test_on_a_full_server_guests_are_warned_and_play_and_their_seats_are_kept(tmp_path):
    server = ServerProcess(tmp_path, "--max-folders", 1, "--total-disk", 1)
    folders = ServerFolders(server.home / "ssh")
    before = keep_from_an_earlier_release(folders, 2, 600_000)

    def look_in_and_be_forgotten(name):
        guest = server.at_home(name, key=name)
        guest.wait_for("short of room")
        folder = folders.of_key(asyncssh.read_private_key(server.key(name))).folder
        assert folder.exists()
        guest.kill()
        wait_until(lambda: not folder.exists())

    with server:
        ana, bo = server.at_home("ana", key="ana"), server.at_home("bo", key="bo")
        ana.send("h")
        bo.wait_for(HOME_SCREEN, "Ana's table")
        bo.send("1")
        ana.wait_for("2/10")
        ana.send("b")
        _, cards = start(ana, bo, bots=1)
        bo.kill()
        wait_until(lambda: "'bo', from 127.0.0.1, has gone" in server.log)
        look_in_and_be_forgotten("cy")
        server.process.terminate()
        server.process.wait()
        server.start()
        look_in_and_be_forgotten("dee")
        server.ssh("ana", key="ana")
        assert hand(server.ssh("bo", key="bo")) == cards
    assert before.items() <= contents(folders.guests).items()
    assert "Traceback" not in server.log

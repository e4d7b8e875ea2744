"""Whatever one guest's terminal does, it affects that guest alone."""

import asyncio
import os
import signal
import termios

import pytest

from coup_tui.ssh.limits import MAX_BACKLOG, MAX_COLUMNS, MAX_ROWS
from coup_tui.ssh.terminal import CANCEL, Keyboard, environment
from tests.support.ssh_server import (
    HOME_SCREEN,
    WELCOME,
    ServerProcess,
    is_alive,
    is_restored,
    last_words,
)
from tests.support.terminal import ESCAPE, PATIENCE, wait_until

SETTINGS = "Card names"


def answers(guest):
    """Keys are dropped until a flood has ended, so press until one is taken."""
    guest.press_until("o", lambda text: SETTINGS in text)
    guest.send(ESCAPE)
    return guest.wait_for(HOME_SCREEN)


def window_of(process):
    terminal = os.open(f"/proc/{process}/fd/0", os.O_RDONLY | os.O_NOCTTY)
    try:
        return termios.tcgetwinsize(terminal)[::-1]
    finally:
        os.close(terminal)


@pytest.fixture(scope="module")
def _bystander(server):
    return server.at_home("bystander")


@pytest.fixture(autouse=True)
def others_play_on(_bystander):
    yield
    answers(_bystander)


@pytest.mark.parametrize(
    "keys",
    [
        b"\xff\xfe\xc3(\xed\xa0\x80\xf0\x9f",
        b"\x1b[200~" + b"q" * 1_000_000 + b"\x1b[201~",
        b"." * 20_000 + b"q" * 1_000_000,
        b"\x1b[48;10000;10000;10000;10000t\x1b[<35;5;5M\x1b[48;9;9;0;0t\x1b[<35;5;5M",
    ],
    ids=["invalid UTF-8", "a paste", "a paste with no brackets", "a size in an escape sequence"],
)
def test_the_app_survives(server, keys):
    guest = server.at_home("ana", "-e", "none")
    guest.send(keys)
    answers(guest)
    assert len(guest.output) < 500_000


async def test_a_window_of_any_size_is_kept_within_limits(server):
    before = server.guest_processes()
    async with server.connect("ana") as connection, asyncio.timeout(PATIENCE):
        guest = await connection.create_process(term_type="xterm", term_size=(0, 0))
        await guest.stdout.readuntil(WELCOME)
        (process,) = server.guest_processes() - before
        assert window_of(process) == (80, 24)
        guest.change_terminal_size(10_000, 10_000)
        await guest.stdout.readuntil(f"\x1b[{MAX_ROWS};1H")
        assert window_of(process) == (MAX_COLUMNS, MAX_ROWS)


@pytest.mark.parametrize("stops", ["the channel", "the socket"])
async def test_a_client_that_stops_reading_costs_little_and_stalls_nothing(server, stops):
    before = server.guest_processes()
    async with server.connect("ana") as connection, asyncio.timeout(PATIENCE):
        window = 32_768 if stops == "the channel" else 2**31
        guest = await connection.create_process(term_type="xterm", encoding=None, window=window)
        await guest.stdout.readuntil(WELCOME.encode())
        reader = guest.channel if stops == "the channel" else connection._transport
        reader.pause_reading()
        # Far more than any buffer, on the app's own terminal. It blocks unless it is all taken.
        (process,) = server.guest_processes() - before
        flood = 30 * MAX_BACKLOG
        await asyncio.to_thread(_write_on_terminal, process, b"." * flood)
        reader.resume_reading()
        received = bytearray()
        while WELCOME.encode() not in received.partition(CANCEL)[2]:
            received += await guest.stdout.read(MAX_BACKLOG)
        assert len(received) < flood / 2


def _write_on_terminal(process, data):
    with open(os.open(f"/proc/{process}/fd/0", os.O_WRONLY | os.O_NOCTTY), "wb") as terminal:
        terminal.write(data)


def test_colours_the_mouse_and_resizing_are_each_guests_own(server):
    rich = server.at_home("ana", env={"TERM": "xterm-kitty"})
    plain = server.at_home("bo", env={"TERM": "vt100"})
    middling = server.at_home("cy")
    for guest, depths in ((rich, [b"2"]), (middling, [b"5"]), (plain, [])):
        assert [depth for depth in (b"2", b"5") if b"38;%b;" % depth in guest.output] == depths
    rich.resize(120, 40)
    wait_until(lambda: "Quit" in rich.lines[39])
    rich.click("Settings")
    rich.wait_for(SETTINGS)


def test_a_guest_whose_app_dies_gets_their_terminal_back(server):
    guest, process = server.process_of(lambda: server.at_home("ana"))
    os.kill(process, signal.SIGKILL)
    assert "stopped by mistake" in last_words(guest)
    assert is_restored(guest)


_BREAKS_THE_KEYBOARD = """
from coup_tui.fullscreen.driver import InputParser
InputParser.feed = lambda *_: 1 / 0
"""


def test_a_crash_is_shown_to_the_log_and_not_to_the_guest(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(_BREAKS_THE_KEYBOARD)
    with ServerProcess(tmp_path, env={"PYTHONPATH": str(tmp_path)}) as server:
        guest = server.ssh("ana")
        guest.wait_for(WELCOME)
        guest.send("x")
        assert "stopped by mistake" in last_words(guest)
        assert is_restored(guest)
        assert b"ZeroDivisionError" not in guest.output
        assert "  | ZeroDivisionError" in server.log


def test_no_process_outlives_its_guest_even_one_that_is_stuck(server):
    guest, process = server.process_of(lambda: server.at_home("ana"))
    os.kill(process, signal.SIGSTOP)
    guest.kill()
    wait_until(lambda: not is_alive(process))


def test_a_character_may_come_in_two_parts():
    keyboard = Keyboard()
    assert keyboard.filter("Zoë".encode()[:-1]) + keyboard.filter(b"\xab") == "Zoë".encode()
    assert environment("../../x", {"LANG": "a b"}) == {"TERM": "xterm"}

"""The real app on other people's terminals."""

import os
import re
import shutil
import signal
import subprocess
from itertools import cycle
from pathlib import Path
from random import Random

import pytest

from coup_protocol.net import Address
from coup_tui.client.window_title import RESTORE_TITLE, SAVE_TITLE
from tests.support.noise import NO_KEYS, noise
from tests.support.terminal import ENTER, ESCAPE, Terminal, program, wait_until

HOME, SETTINGS = "Play now", "Card names"
CTRL_Z, PROMPT = "\x1a", "shell>"
ON_SCREEN, OFF_SCREEN = b"\x1b[?1049h", b"\x1b[?1049l"
HOST = ("host", "--bind", "127.0.0.1", "--port", "0")


def test_no_input_ends_the_app():
    with Terminal(["coup"]) as terminal:
        terminal.wait_for(HOME)
        terminal.send(b"\xe9\xff\xc3(\xed\xa0\x80", *NO_KEYS, "o")
        terminal.wait_for(SETTINGS)


def test_nor_does_noise_in_a_game():
    random = Random(13)  # With this seed, no sequence happens to spell a key that quits.
    sent = b"".join(noise(random) for _ in range(1500))
    sent = re.sub(rb"[\x03\x11qQ]", b"", sent)  # These do mean to quit.
    with Terminal(["coup", "play", "--think", "3600"]) as terminal:
        terminal.wait_for("Court")
        terminal.send(sent, "\x1b[201~")
        # Not Ctrl+C: it overtakes the noise, which could then answer its question.
        keys = cycle([ESCAPE, "f"])  # Stray letters open the chat.
        terminal.press_until(keys, lambda text: "Why this deal is fair" in text)


def test_a_terminal_of_256_colours_gets_grey_panels_that_stand_out_from_the_table():
    with Terminal(["coup"], env={"COLORTERM": ""}) as terminal:
        terminal.wait_for(HOME, "Quit")
        *_, panel_edge, footer = (terminal.screen.buffer[row][0].bg for row in range(24))
    assert (panel_edge, footer) == ("121212", "262626")


_CRASHES = """
from coup_tui.cli import main
from coup_tui.fullscreen.driver import InputParser
from coup_tui.fullscreen.screens.home import HomeScreen
from coup_tui.plain.dialogue import TypedLine
{} = lambda *_: 1 / 0
main({})
"""


@pytest.mark.parametrize(
    ("broken", "options"),
    [("InputParser.feed", []), ("HomeScreen.on_key", []), ("TypedLine.text", ["--plain"])],
)
def test_a_crash_exits_with_1(broken, options):
    with Terminal(["python", "-c", _CRASHES.format(broken, options)]) as terminal:
        terminal.wait_for(HOME)
        terminal.send("x", ENTER)
        assert terminal.wait_for_exit() == 1
        assert b"Traceback" in terminal.output


def test_shift_is_no_key_and_is_not_asked_for():
    with Terminal(["coup", "play", "--think", "0"]) as terminal:
        terminal.wait_for("Court")
        terminal.send("\x1b[57441;2u", "\x1b[47;2;63u")
        terminal.wait_for("How to play")
        assert re.findall(rb"\x1b\[>(\d+)u", terminal.output) == [b"5"]


def test_russian_keys_open_the_chat_which_gets_all_that_is_typed():
    with Terminal(["coup", *HOST]) as terminal:
        terminal.wait_for("coup join")
        terminal.send("еДа,\u3000", b"caf\xe9")  # The last byte could begin a longer character.
        terminal.wait_for("Да, café")
        terminal.send("\x1b[200~ one\rtwo\x1b[201~")
        terminal.wait_for("Да, café one two")


def test_the_plain_mode_reads_latin_1_too():
    with Terminal(["coup", *HOST, "--plain", "--name", "Ana"]) as terminal:
        terminal.wait_for("coup join")
        terminal.send(b"say caf\xe9\r")
        terminal.wait_for("café")


def test_the_window_wins_over_columns_and_lines():
    with Terminal(["coup"], env={"COLUMNS": "200", "LINES": "60"}) as terminal:
        terminal.wait_for(HOME, "Quit")
        assert max(map(int, re.findall(rb"\x1b\[(\d+);\d+H", terminal.output))) == 24
        terminal.resize(100, 30)
        wait_until(lambda: "Quit" in terminal.lines[29])


@pytest.mark.parametrize(
    ("variables", "lacks"),
    [
        ("", False),
        ("LANG=C", True),
        ("LC_ALL=POSIX LANG=en_US.UTF-8", True),
        ("LC_CTYPE=C LANG=C.UTF-8", Path("/proc/self/environ").exists()),
        ("LC_CTYPE=C.UTF-8 LANG=C", False),
        ("LANG=xx_YY.UTF-8", False),
        ("LANG=xx_YY.ISO-8859-1", True),
        ("TERM=vt220 LANG=C.UTF-8", True),
        ("TERM=vte-256color", False),
        ("LC_ALL=C PYTHONUTF8=1", False),
        ("LC_ALL=C PYTHONIOENCODING=utf-8", False),
    ],
)
def test_what_says_that_a_terminal_lacks_unicode(variables, lacks):
    code = "from coup_tui.text.encoding import terminal_lacks_unicode as lacks; print(lacks())"
    env = dict(each.split("=") for each in variables.split())
    printed = subprocess.check_output(program(["python", "-c", code]), env=env, text=True)
    assert printed == f"{lacks}\n"


@pytest.mark.parametrize("env", [{"TERM": "vt100"}, {"LC_ALL": "C"}], ids=str)
def test_such_a_terminal_gets_ascii(env):
    with Terminal(["coup"], env=env) as terminal:
        terminal.wait_for(HOME, "Quit")
        assert terminal.output.isascii()


def test_the_settings_win_over_the_terminal():
    home = Path(os.environ["COUP_HOME"])
    home.mkdir()
    (home / "settings.toml").write_text("ascii = false\n")
    with Terminal(["coup"], env={"TERM": "vt100", "LC_ALL": "C"}) as terminal:
        terminal.wait_for(HOME, "►")


def test_a_letter_that_the_terminal_lacks_keeps_its_width():
    with Terminal(["coup", "--name", "日本"], env={"PYTHONIOENCODING": "latin-1"}) as terminal:
        terminal.wait_for(HOME, " ???? ")


@pytest.fixture
def shell():
    if not shutil.which("bash"):
        pytest.skip("job control needs a shell")
    env = {"PS1": PROMPT, "HISTFILE": os.devnull}
    with Terminal(["bash", "--norc", "--noediting", "-ib"], env=env) as terminal:
        terminal.wait_for(PROMPT)
        yield terminal


def coup_line(*arguments):
    return " ".join(program(["coup", *arguments]))


def answer(shell, keys, *wanted):
    """What is written from these keys on, once it holds all that is wanted."""
    start = len(shell.output)
    shell.send(keys)
    wait_until(lambda: all(w in shell.output[start:] for w in wanted), lambda: shell.text)
    return bytes(shell.output[start:])


def suspended(shell):
    return answer(shell, CTRL_Z, b"Stopped", PROMPT.encode())


@pytest.mark.parametrize("line", ["{}", "sh -c '{}; true'"], ids=["alone", "under a wrapper"])
def test_ctrl_z_suspends_and_fg_redraws(shell, line):
    answer(shell, line.format(coup_line()) + ENTER, HOME.encode())
    for _ in range(2):
        assert OFF_SCREEN in suspended(shell)
        assert answer(shell, "fg\r", HOME.encode(), b"Quit").count(ON_SCREEN) == 1
    answer(shell, "o", SETTINGS.encode())
    answer(shell, ESCAPE, HOME.encode())
    answer(shell, "q", OFF_SCREEN, PROMPT.encode())
    answer(shell, "echo status $?\r", b"echo status $?", b"status 0")


def test_fg_redraws_after_a_sigstop_too(shell):
    answer(shell, coup_line() + ENTER, HOME.encode())
    os.killpg(shell.foreground_job, signal.SIGSTOP)
    shell.wait_for("Stopped")
    answer(shell, "fg\r", HOME.encode())
    shell.press_until("o", lambda text: SETTINGS in text)  # Taking the terminal back drops keys.


async def test_in_the_background_a_table_stays_open_and_a_kill_ends_it(shell, friends):
    answer(shell, coup_line(*HOST, "--name", "Ana") + ENTER, b"coup join")
    address = re.search(r"coup join (\S+)", shell.wait_for("coup join 127"))[1]
    assert b"cut off from the table. Type fg soon" in suspended(shell)
    start = len(shell.output)
    shell.send("bg\r")
    await friends.join(Address.parse(address), "Cyrus")
    assert b"\x1b" not in shell.output[start:]
    answer(shell, "fg\r", ON_SCREEN, b"Cyrus")
    suspended(shell)
    answer(shell, "kill %1\r", b"Exit 143")


def test_the_plain_mode_tells_what_suspending_costs(shell):
    line = coup_line(*HOST, "--plain", "--bots", 1, "--grace", 45)
    answer(shell, line + ENTER, b"coup join", b"1. ")
    answer(shell, "ready\r", b"A game of")
    assert b"within 45 s to keep your seat" in suspended(shell)
    shell.send("fg\r")
    wait_until(lambda: shell.foreground_job != shell.process.pid)
    answer(shell, "rules\r", b"Duke")


def test_with_no_shell_ctrl_z_says_so():
    with Terminal(["coup"]) as terminal:
        terminal.wait_for(HOME)
        terminal.send(CTRL_Z)
        terminal.wait_for("cannot be suspended")


def test_the_window_has_the_title_only_while_the_game_waits_and_has_the_terminal(shell):
    titled, restored = b"\x1b]2;Your ", RESTORE_TITLE.encode()
    answer(shell, coup_line("play", "--bots", 1, "--think", 3600) + ENTER, titled)  # the draft
    assert restored in suspended(shell)
    answer(shell, "fg\r", titled)
    start = len(shell.output)
    os.killpg(shell.foreground_job, signal.SIGTERM)
    wait_until(lambda: PROMPT.encode() in shell.output[start:])
    assert shell.output.count(SAVE_TITLE.encode()) == shell.output.count(restored) == 2

"""The plain mode as a process: how it is chosen, and how it ends."""

import os
import signal
import subprocess
from pathlib import Path

import pytest

from coup_tui.config.paths import data_folder
from tests.support.plain_player import assert_plain, process_playing
from tests.support.terminal import PATIENCE, TITLE_SEQUENCE, Terminal, program, wait_until

SIGHUP = 1  # Windows has no name for it, but can run the tests with pipes.
PLAY = ("coup", "play", "--think", "0", "--bots", "1")


def run(*command, typed=b"", **env):
    done = subprocess.run(
        program(command), input=typed, capture_output=True, timeout=PATIENCE, env=os.environ | env
    )
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("--plain", "1. Play now."),
        ("--plain play", "A game of"),
        ("play --plain", "A game of"),
        ("host --plain --bind 127.0.0.1 --port 0", "A friend types: coup join 127.0.0.1"),
        ("join --plain", "1. Join by invite or address."),
        ("watch --plain", "1. Join by invite or address."),
        ("tutorial --plain", "Lesson 1 of"),
    ],
)
def test_each_command_starts_in_a_pipe_and_ends_with_its_input(typed, said):
    output = run("coup", *typed.split()).decode()
    assert said in output
    assert_plain(output)
    assert data_folder().saved_seats() == []


def test_a_dumb_terminal_and_the_setting_choose_it():
    assert b"1. Play now." in run("coup", TERM="dumb")
    home = Path(os.environ["COUP_HOME"])
    home.mkdir(exist_ok=True)
    (home / "settings.toml").write_text("Plain = yes\n")
    assert b"1. Play now." in run("coup")


def test_any_bytes_and_any_encoding_get_a_hint():
    junk = b"\xff\xfe\x00\x1b[A\r\n" + b"x" * 1_000_000 + b"\rhand"
    output = run(*PLAY, "--plain", "--name", "日本", typed=junk, PYTHONIOENCODING="ascii")
    assert b"A game of ?? and" in output
    assert b"You hold the" in output
    assert_plain(output.decode())


async def test_a_whole_game_through_pipes_loads_no_textual(tmp_path):
    code = "import atexit, sys; atexit.register(lambda: print('textual' in sys.modules))\n"
    code += "from coup_tui.cli import main; main()"
    async with process_playing(*program(["python", "-c", code, *PLAY[1:], "--plain"])) as ana:
        await ana.plays_until("^Fair deal")
        ana.end_input()
        assert (await ana.rest()).endswith("You have left the table.\nFalse\n")
        assert await ana.process.wait() == 0


@pytest.mark.parametrize(
    ("ending", "status", "kept"),
    [("\x04", 0, 0), ("\x03", 128 + signal.SIGINT, 1), (None, 128 + SIGHUP, 1)],
    ids=["ctrl+d", "ctrl+c", "closed window"],
)
def test_on_a_terminal_only_the_end_of_input_gives_up_the_seat(ending, status, kept):
    with Terminal([*PLAY, "--plain"]) as terminal:
        terminal.wait_for("1. ")
        terminal.send(ending) if ending else terminal.hang_up()
        wait_until(lambda: terminal.process.poll() is not None)
        assert terminal.process.returncode == status
        assert b"\x1b" not in TITLE_SEQUENCE.sub(b"", terminal.output)
        assert (
            terminal.output.count(b"\x1b[22;2t") == terminal.output.count(b"\x1b[23;2t")
            or not ending
        )
    assert len(data_folder().saved_seats()) == kept


def test_a_reader_that_goes_away_ends_it():
    pipe = subprocess.PIPE
    with subprocess.Popen(
        program([*PLAY, "--plain"]), stdin=pipe, stdout=pipe, stderr=pipe
    ) as coup:
        coup.stdout.close()
        assert (coup.wait(PATIENCE), coup.stderr.read()) == (0, b"")
    assert data_folder().saved_seats() == []

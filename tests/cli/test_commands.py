"""`coup`, `play`, `host`, `join` and `watch`, as they are typed."""

import re
import shlex
import signal
import socket
import subprocess

import pytest
from click.testing import CliRunner

from coup_protocol.wire.limits import PROTOCOL_VERSION
from coup_tui.cli import COMMANDS, main
from coup_tui.client import joining
from coup_tui.config.paths import data_folder
from tests.support.terminal import Terminal, program, wait_until

OURS = ("play", "host", "join", "watch")


def coup(*arguments, **environment):
    return CliRunner().invoke(main, arguments, prog_name="coup", env=environment)


def without_a_terminal(*arguments):
    command = program(["coup", *arguments])
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1), done.stderr
    return done.stderr


def test_the_version_names_the_protocol():
    assert re.fullmatch(rf"coup [\d.]+ \(protocol {PROTOCOL_VERSION}\)\n", coup("--version").output)


@pytest.mark.parametrize("name", ["", *COMMANDS])
def test_each_help_has_an_example(name):
    result = coup(*name.split(), "--help")
    assert result.exit_code == 0
    assert f"coup {name}".strip() in result.output.partition("Example")[2]


@pytest.mark.parametrize("name", [(), ("host",)])
def test_help_is_understood_as_a_command(name):
    result = coup("help", *name)
    assert (result.exit_code, result.output) == (0, coup(*name, "--help").output)


@pytest.mark.parametrize("name", OURS)
def test_the_examples_are_understood(name):
    command = main.get_command(None, name)
    examples = re.findall(rf"^  coup {name}((?: \S+)*)", command.epilog, re.MULTILINE)
    assert len(examples) >= 2
    for example in examples:
        command.make_context(name, shlex.split(example.replace("my_bot:Careful", "easy")))


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("play --bots 0", "seats 2 to 10 players: choose from 1 to 9"),
        ("play --bots 10", "seats 2 to 10 players: choose from 1 to 9"),
        ("host --bots 10", "room for 0 to 9 bots"),
        ("host --headless --start-at 1", "choose from 2 to 10"),
        ("host --headless --start-at 11", "choose from 2 to 10"),
        ("play --turn-time nan", "seconds from 0 to 3600"),
        ("host --answer-time -1", "seconds from 0 to 3600"),
        ("host --grace inf", "seconds from 0 to 3600"),
        ("play --think soon", "seconds from 0 to 3600"),
        ("play --level genius", "Choose easy, normal, hard"),
        ("host --level nowhere:Bot", "nowhere:Bot did not load"),
        ("join --name seventeen-letters", "1 to 16"),
        ("play --name \u202e", "1 to 16"),
        ("host --port 70000", "65535"),
        ("pley", "'play'"),
    ],
)
def test_wrong_usage_is_refused_with_the_choices(typed, said):
    result = coup(*typed.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert said in result.stderr


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("coup pl", "play"), ("coup host --inq", "--inquisitor"), ("coup play --level ha", "hard")],
)
def test_completion(typed, offered):
    words = {"COMP_WORDS": typed, "COMP_CWORD": str(typed.count(" "))}
    assert coup(_COUP_COMPLETE="bash_complete", **words).output == f"plain,{offered}\n"


def test_a_mistyped_address_is_one_sentence():
    result = coup("watch", "1.2.3.4:seven")
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert "is not an address" in result.stderr


def test_no_terminal_is_one_sentence():
    assert "needs a terminal" in without_a_terminal()


@pytest.mark.parametrize("on_a_terminal", [False, True])
def test_a_port_in_use_and_an_unreachable_table_are_one_sentence(on_a_terminal):
    with socket.create_server(("127.0.0.1", 0)) as busy, socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        cases = {
            f"host --bind 127.0.0.1 --port {busy.getsockname()[1]}": "is in use",
            f"join 127.0.0.1:{deaf.getsockname()[1]}": "No table answers",
        }
        for typed, said in cases.items():
            if not on_a_terminal:
                assert said in without_a_terminal(*typed.split())
                continue
            with Terminal(["coup", *typed.split()]) as terminal:
                assert terminal.wait_for_exit() == 1
                last_words = terminal.output.rpartition(b"\x1b")[2].decode()
                assert said in last_words
                assert last_words.count("\n") == 1


def test_a_kill_keeps_the_seat_and_restores_the_terminal():
    with Terminal(["coup", "--name", "Ana", "--ascii", "play", "--think", "0"]) as terminal:
        terminal.wait_for("Court")
        terminal.process.send_signal(signal.SIGTERM)
        assert terminal.wait_for_exit() == 128 + signal.SIGTERM
        assert b"\x1b[?1049l" in terminal.output
        assert terminal.output.isascii()
    assert [(saved.name, saved.solo) for saved in data_folder().saved_seats()] == [("Ana", True)]


def test_a_closed_window_keeps_the_seat():
    with Terminal(["coup", "play", "--think", "0"]) as terminal:
        terminal.wait_for("Court")
        terminal.hang_up()
        wait_until(lambda: terminal.process.poll() is not None)
        assert terminal.process.returncode == 128 + signal.SIGHUP
    assert len(data_folder().saved_seats()) == 1


_PAINTS_BEFORE_IT_HEARS_OF_THE_HANG_UP = """
import asyncio, os, time
from coup_tui.cli.launch import launch

async def opening(app):
    os.write(2, b"ready")
    while os.isatty(2):
        time.sleep(0.01)
    for _ in range(200):
        app.bell()
        time.sleep(0.001)
    await asyncio.Event().wait()

launch(opening)
"""


def test_a_window_that_closes_in_mid_paint_leaves_no_process_behind():
    with Terminal(["python", "-c", _PAINTS_BEFORE_IT_HEARS_OF_THE_HANG_UP]) as terminal:
        wait_until(lambda: b"ready" in terminal.output)
        terminal.hang_up()
        wait_until(lambda: terminal.process.poll() is not None)
        assert terminal.process.returncode == 128 + signal.SIGHUP


def test_the_first_screen_loads_nothing_heavy():
    heavy = ("cryptography", "zeroconf", "asyncssh", "tomlkit", "iroh")
    heavy += ("coup_tui.fullscreen.screens.game", "coup_engine.bots.network")
    command = ["python", "-X", "importtime", "-m", "coup_tui"]
    with Terminal(command) as terminal:
        wait_until(lambda: b"Welcome" in terminal.output)
        before = terminal.output.partition(b"Welcome")[0].decode()
    assert "coup_tui.fullscreen.screens.home" in before
    assert [name for name in heavy if name in before] == []


@pytest.mark.parametrize(
    ("typed", "evening"),
    [
        ("host --first-to 3 --hints", (3, True)),
        ("play --first-to 2", (2, False)),
        ("host", (0, False)),
    ],
)
def test_a_match_and_hints_reach_the_table(monkeypatch, typed, evening):
    tables = []
    for way in "host", "play":
        monkeypatch.setattr(joining, way, lambda _app, options, relays=None: tables.append(options))
        monkeypatch.setattr(f"coup_tui.cli.{way}.launch", lambda task, **_options: task(None))
    assert CliRunner().invoke(main, typed.split()).exit_code == 0
    assert [(table.first_to, table.hints) for table in tables] == [evening]

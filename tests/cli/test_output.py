"""Any command's output may be a full disk, or lack a letter."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from tests.support.lan import Lan
from tests.support.terminal import PATIENCE, program

RECORD = Path(__file__).parents[1] / "fixtures/v1/fair.coup"
TITLE = "Zoë 日本"


def run(typed, stdout, **env):
    return subprocess.run(
        program(["coup", *(RECORD if word == "RECORD" else word for word in typed.split())]),
        input=b"seat Ana 2 duke duke\nseat Bo 2 captain captain\n",
        stdout=stdout,
        stderr=subprocess.PIPE,
        env=os.environ | env,
        timeout=PATIENCE,
    )


@pytest.fixture
def full_disk():
    if not os.path.exists("/dev/full"):
        pytest.skip("this system has no /dev/full")
    with open("/dev/full", "wb") as file:
        yield file


@pytest.mark.parametrize(
    "typed",
    [
        *("verify RECORD", "replay RECORD", "stats", "stats --json", "referee -"),
        *("sim --bots easy,easy --games 1", "--help", "play --plain"),
    ],
)
def test_a_full_disk_is_one_sentence(full_disk, typed):
    done = run(typed, full_disk)
    assert (done.returncode, done.stderr.count(b"\n")) == (1, 1), done.stderr
    assert b"output cannot be written (No space left on device)" in done.stderr


@pytest.mark.parametrize("env", [{"PYTHONUNBUFFERED": "1"}, {"PYTHONIOENCODING": "ascii"}], ids=str)
def test_however_python_is_set_up_and_in_the_players_language(full_disk, env):
    done = run("stats", full_disk, LANGUAGE="fr", **env)
    assert (done.returncode, done.stderr.count(b"\n")) == (1, 1), done.stderr
    assert b"la sortie" in done.stderr


def test_a_reader_that_has_gone_is_no_news():
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as pipe:
        done = run("replay RECORD", pipe)
    assert (done.returncode, done.stderr) == (1, b"")


def test_a_title_that_the_pipe_cannot_spell():
    with Lan(1) as lan:
        table = lan.start(1, "coup", "host", "--headless", "--title", TITLE)
        assert "listening" in table.stdout.readline()

        def printed(*arguments):
            command = lan.on(1, "coup", *arguments)
            env = os.environ | {"PYTHONIOENCODING": "cp1252", "COUP_NO_DISCOVERY": ""}
            done = subprocess.run(command, env=env, capture_output=True, timeout=PATIENCE)
            assert done.stderr == b""
            return done.stdout.decode("cp1252")

        heading, row = printed("tables").splitlines()
        assert row.startswith("Zoë ??  ")
        assert row.index("coup join") == heading.index("TO JOIN")
        assert "“Zoë ??” is open" in printed("doctor")
        assert json.loads(printed("tables", "--json"))[0]["name"] == TITLE
        assert any(TITLE in each["text"] for each in json.loads(printed("doctor", "--json")))

"""The commands of a whole evening, with discovery on, where namespaces of our own cannot be made.

`.ci/windows` gives it a private network to run on, and names this machine's address there.
"""

import json
import os
import subprocess
import sys
from contextlib import ExitStack

import pytest

ADDRESS = os.environ.get("COUP_TEST_PRIVATE_ADDRESS")
PATIENCE = 120
TITLE = "Zoë 日本"  # Windows gives a pipe cp1252, which has only the first word.


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Starts a command, with a home of that name."""
    if not ADDRESS:
        pytest.skip("it announces a table, so it runs only on the network of .ci/windows")
    monkeypatch.delenv("COUP_NO_DISCOVERY")

    def start(home, *words):
        process = subprocess.Popen(
            [sys.executable, "-m", "coup_tui", *map(str, words)],
            env=os.environ | {"COUP_HOME": str(tmp_path / home)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        processes.enter_context(process)
        processes.callback(process.kill)
        return process

    with ExitStack() as processes:
        yield start


def output(process):
    said, _ = process.communicate(timeout=PATIENCE)
    assert process.returncode == 0, said
    assert "Traceback" not in said, said
    return said


def test_a_table_is_examined_found_played_at_and_verified(start, tmp_path):
    options = "--headless", "--name", TITLE, "--start-at", 2, "--games", 1
    host = start("Host", "host", *options)
    assert any("listening on" in line for line in host.stdout)

    doctor = output(start("Ana", "doctor"))
    assert f"“Zoë ??” is open. Friends type: coup join {ADDRESS}" in doctor
    assert "Zoë ??" in output(start("Ana", "tables", "--wait", 5))
    (table,) = json.loads(output(start("Ana", "tables", "--json", "--wait", 5)))
    assert (table["name"], table["address"]) == (TITLE, ADDRESS)

    for bot in [
        start(name, "bot", address, "--name", name, "--think", 0)
        for name, address in (("Ana", "127.0.0.1"), ("Bo", ADDRESS))
    ]:
        output(bot)
    assert "wins (fair)" in output(host)

    verdicts = output(start("Ana", "verify", "--json", *tmp_path.glob("*/records/*.coup")))
    assert [json.loads(line)["verdict"] for line in verdicts.splitlines()] == ["fair"] * 3
    assert list(tmp_path.glob("*/seats/*")) == []

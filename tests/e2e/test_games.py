"""Whole games between real processes, and what those say when they cannot start one."""

import socket
import subprocess

import pytest

from tests.support.evening import Evening, coup, refusal
from tests.support.terminal import PATIENCE, program

NAMES = ["Ana", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal"]


@pytest.fixture
def evening(tmp_path):
    with Evening(tmp_path) as evening:
        yield evening


@pytest.mark.parametrize(
    ("seats", "rules"),
    [(3, []), (2, []), (8, ["--inquisitor"]), (4, ["--reformation"])],
    ids=["three", "the draft", "eight with the Inquisitor", "Reformation"],
)
def test_bots_play_a_game_that_every_record_proves_fair(evening, seats, rules):
    host = evening.host("--start-at", seats, "--games", 1, *rules)
    bots = [evening.bot(name, host.address) for name in NAMES[:seats]]

    outcome = evening.outcome(host, *bots)

    assert (outcome["verdict"], outcome["dropped"]) == ("fair", [])
    assert sorted(outcome["seats"]) == NAMES[:seats]
    assert outcome["winner"] in NAMES[:seats]
    assert f"{outcome['winner']} wins (fair)" in host.output
    assert [process.seat_files for process in (host, *bots)] == [[]] * (seats + 1)


def test_a_table_closes_after_its_games_and_keeps_records_where_it_is_told(evening, tmp_path):
    folder = tmp_path / "the club’s records"
    host = evening.host("--start-at", 3, "--games", 2, "--record-dir", folder, "--bots", 1,
                        "--think", 0, "--passphrase", "red herring")  # fmt: skip
    assert "has a passphrase" in refusal(coup("bot", host.address))
    assert "not the table's passphrase" in refusal(coup("bot", host.address, "--passphrase", "x"))
    bots = [evening.bot(name, host.address, "--passphrase", "red herring") for name in NAMES[:2]]

    assert evening.outcome(*bots)["verdict"] == "fair"
    assert host.exit_status() == 0
    assert [len(process.records) for process in (host, *bots)] == [0, 2, 2]
    assert coup("verify", folder).stdout.count(": fair.") == 2


def test_a_table_outlives_whoever_read_its_output(evening):
    options = ["--headless", "--bind", "127.0.0.1", "--port", 0, "--start-at", 2, "--games", 1]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(program(["coup", "host", *options]), **pipes) as host:
        try:
            address = host.stdout.readline().split()[-1]
            host.stdout.close()
            bots = [evening.bot(name, address) for name in NAMES[:2]]
            assert evening.outcome(*bots)["verdict"] == "fair"
            assert (host.wait(PATIENCE), host.stderr.read()) == (0, "")
        finally:
            host.kill()


def test_a_plug_in_that_never_answers_is_played_by_its_timer_and_lets_the_program_end(evening):
    evening.hold_at(0)
    host = evening.host("--start-at", 2, "--games", 1, "--turn-time", 0.01, "--answer-time", 0.01)
    stuck = evening.bot("Ana", host.address, "--level", "tests.e2e.gated_bot:Gated")
    other = evening.bot("Bo", host.address, "--level", "honest")
    assert evening.outcome(host, stuck, other)["verdict"] == "fair"


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = coup("host", "--headless", "--bind", "127.0.0.1", "--port", port)
    assert f"Port {port} is in use" in refusal(result)


def test_an_address_where_nothing_listens_is_named():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        assert f"No table answers at {address}" in refusal(coup("bot", address))


def test_a_mistyped_address_is_wrong_usage():
    assert "“127.0.0:1” is not an address" in refusal(coup("bot", "127.0.0:1"), status=2)


def test_a_full_table_says_so(evening):
    host = evening.host("--bots", 10)
    assert "The table is full" in refusal(coup("bot", host.address))

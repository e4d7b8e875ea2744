"""Release 0.1.0 and today's code at one table, as real processes on loopback."""

import json
import re
import time

import pytest

from coup_protocol.core.records import read_history
from tests.compat.release import NEW_COUP, run
from tests.support.evening import Evening, refusal

PASSPHRASE = ("--passphrase", "red herring")
SILENCE = 4  # seconds without a byte, after which 0.1.0 takes its host for lost


@pytest.fixture
def evening(tmp_path):
    with Evening(tmp_path) as evening:
        yield evening


@pytest.fixture
def coup(old):
    return {"old": old.coup, "new": NEW_COUP}


@pytest.fixture
def seat(evening, coup):
    """Seats bots in the order given, which is also the order in which they succeed the host."""

    def seat(host, *options, **releases):
        bots = []
        for name, release in releases.items():
            bots.append(evening.bot(name, host.address, *options, command=coup[release]))
            bots[-1].wait_for(f"{name} is seated")
        return bots

    return seat


@pytest.fixture
def fair_to_both(coup):
    """The report on a game of version 1, which both releases find fair from each of its records."""

    def fair_to_both(records):
        report = fair_report(coup["old"], records)
        assert fair_report(coup["new"], records).items() >= report.items()
        assert version_of(records[0]) == 1
        return report

    return fair_to_both


def fair_report(coup, records):
    result = run(*coup, "verify", "--json", "--jobs", 1, *records)
    reports = [json.loads(line) | {"file": None} for line in result.stdout.splitlines()]
    assert (result.returncode, reports) == (0, reports[:1] * len(records)), result
    assert (reports[0]["verdict"], reports[0]["dropped"]) == ("fair", [])
    return reports[0]


def version_of(record):
    return read_history(record.read_bytes()).fairness.version


def game_ids(process):
    return re.findall(r"^game (\w+) starts", process.output, re.MULTILINE)


def records_of(game, *processes):
    """Each one's record of a game, once they have all ended well."""
    records = []
    for process in processes:
        assert process.exit_status() == 0, process.output
        (record,) = [path for path in process.records if game in path.name]
        records.append(record)
    return records


def only_game(*processes):
    """Each one's record of the one game that they played."""
    processes[0].exit_status()
    (game,) = game_ids(processes[0])
    return records_of(game, *processes)


@pytest.mark.parametrize(
    ("hosting", "guests", "options"),
    [
        pytest.param("old", {"Ana": "new", "Bo": "new"}, (), id="old host"),
        pytest.param("new", {"Ana": "new", "Bo": "old"}, (), id="old guest takes the last seat"),
        pytest.param("old", {"Ana": "new", "Bo": "new"}, PASSPHRASE, id="old host, passphrase"),
        pytest.param("new", {"Ana": "old", "Bo": "new"}, PASSPHRASE, id="old guest, passphrase"),
    ],
)
def test_old_and_new_play_a_fair_game(evening, coup, seat, fair_to_both, hosting, guests, options):
    own_seat = ("--bots", 1, "--level", "random", "--think", 0)
    host = evening.host("--start-at", 3, "--games", 1, *own_seat, *options, command=coup[hosting])
    if options:
        guess = run(*coup[guests["Ana"]], "bot", host.address, "--passphrase", "blue herring")
        assert "not the table's passphrase" in refusal(guess)
    bots = seat(host, *options, **guests)

    report = fair_to_both(only_game(host, *bots))

    assert report["seats"][1:] == ["Ana", "Bo"]
    for process in host, *bots:
        assert f"{report['winner']} wins (fair)" in process.output
        assert "looking for the host" not in process.output
        assert process.seat_files == []


@pytest.mark.parametrize(
    ("first", "second"), [("new", "old"), ("old", "new")], ids=["old heir", "new heir"]
)
def test_the_other_release_takes_over_from_a_killed_host(
    evening, coup, seat, fair_to_both, first, second
):
    evening.hold_at(4)
    host = evening.host("--start-at", 3, "--games", 2, command=coup[first])
    bots = seat(host, Ana=second, Bo="old", Cy="new")
    evening.play_to(4)
    host.kill()
    assert evening.heir_among(*bots).name == "Ana"
    evening.play_on()

    bots[0].exit_status()
    inherited, its_own = game_ids(bots[0])

    for game in inherited, its_own:
        assert fair_to_both(records_of(game, *bots))["seats"] == ["Ana", "Bo", "Cy"]
    assert "Traceback" not in host.output


def test_an_old_spectator_sees_a_game_between_new_players(evening, old, seat, fair_to_both):
    host = evening.host("--start-at", 2, "--games", 1)
    spectator = evening.start("Sam", [*old.python, "-m", "tests.compat.spectator", host.address])
    spectator.wait_for("watching")
    bots = seat(host, Ana="new", Bo="new")

    report = fair_to_both(only_game(host, spectator, *bots))

    assert report["seats"] == ["Ana", "Bo"]
    assert spectator.output == f"watching\n{report['winner']} wins (fair)\n"


@pytest.mark.parametrize("hosting", ["old", "new"], ids=["old host", "new host"])
def test_a_seat_that_the_old_release_saved_is_resumed_by_the_new(
    evening, coup, seat, fair_to_both, hosting
):
    evening.hold_at(3)
    host = evening.host("--start-at", 2, "--games", 1, command=coup[hosting])
    ana, bo = seat(host, Ana="old", Bo=hosting)
    evening.play_to(3)
    ana.kill()
    host.wait_for("Ana is away")
    before = evening.hands_of(ana)
    assert [path.suffix for path in ana.seat_files].count(".seat") == 1

    upgraded = evening.bot("Ana", host.address)
    evening.play_to(6)
    assert set(evening.hands_of(upgraded)[len(before) :]) == {before[-1]}
    evening.play_on()

    assert fair_to_both(only_game(host, upgraded, bo))["seats"] == ["Ana", "Bo"]
    assert (len(upgraded.records), upgraded.seat_files) == (1, [])


def test_an_old_copy_that_arrives_in_mid_game_waits_and_plays_the_next(
    evening, coup, seat, fair_to_both
):
    evening.hold_at(3)
    host = evening.host("--start-at", 2, "--games", 2)
    bots = seat(host, Ana="new", Bo="new")
    evening.play_to(3)
    (late,) = seat(host, Cy="old")
    evening.play_to(5)
    time.sleep(SILENCE + 2)  # Only time shows that the host keeps an idle link alive.
    evening.play_on()

    host.exit_status()
    first, second = game_ids(host)

    records = records_of(first, host, *bots)
    assert fair_report(coup["new"], records)["seats"] == ["Ana", "Bo"]
    assert fair_to_both(records_of(second, host, *bots, late))["seats"] == ["Ana", "Bo", "Cy"]
    assert "looking for the host" not in late.output
    assert (version_of(records[0]), game_ids(late), len(late.records)) == (2, [second], 1)

"""Real processes crash, quit, lose their cable and cheat, and the game goes on or says why not."""

import json
import stat

import pytest

from tests.support.evening import Evening, coup, refusal
from tests.support.lan import Lan
from tests.support.terminal import wait_until

SHORT = 3  # seconds of grace, where a test waits for its end
FAIR = ("fair", "fair-unopened")


@pytest.fixture
def evening(tmp_path):
    with Evening(tmp_path) as evening:
        yield evening


def dishonest(cheat):
    return "python", "-m", "tests.e2e.dishonest_host", cheat


# The host


def test_the_host_is_killed(evening):
    host, bots = evening.game_in_progress("Ana", "Bo", "Cy", "Di", games=2)
    host.kill()
    evening.play_on()

    outcome = evening.outcome(*bots)

    assert (outcome["verdict"], outcome["dropped"]) == ("fair", [])
    assert [len(bot.records) for bot in bots] == [2] * 4, "the heir closes after --games"
    assert coup("verify", *(bot.records[0] for bot in bots)).stdout.count(": fair.") == 4
    assert "unfinished" in coup("verify", *host.records).stdout


def test_the_second_host_is_killed_as_well(evening):
    host, bots = evening.game_in_progress("Ana", "Bo", "Cy", "Di", grace=SHORT)
    host.kill()
    heir = evening.heir_among(*bots)
    evening.play_to(9)
    heir.kill()
    evening.play_on()

    outcome = evening.outcome(*(bot for bot in bots if bot is not heir))

    assert outcome["verdict"] in FAIR
    assert outcome["dropped"] == [heir.name]


def test_a_host_that_quits_hands_over_without_a_grace(evening):
    host, bots = evening.game_in_progress("Ana", "Bo", grace=3600)
    host.process.terminate()
    assert host.exit_status() == 0
    evening.play_on()

    outcome = evening.outcome(*bots)

    assert (outcome["verdict"], outcome["dropped"]) == ("fair", [])
    assert host.seat_files == []


def test_a_table_that_loses_its_host_before_the_game_is_found_again(tmp_path):
    with Lan(5) as lan, Evening(tmp_path, lan) as evening:
        host = evening.host("--start-at", 3, "--games", 1, "--title", "Friday")
        bots = [evening.bot(name, host.address) for name in ("Ana", "Bo")]
        for bot in bots:
            bot.wait_for("Ana is seated")
            bot.wait_for("Bo is seated")
        host.kill()
        heir = evening.heir_among(*bots)

        (table,) = wait_until(lambda: json.loads(lan.run(5, "coup", "tables", "--json").stdout))
        address = f"{table['address']}:{table['port']}"
        assert (table["name"], address) == ("Friday", f"{lan.address(heir.machine)}:7717")
        assert evening.outcome(*bots, evening.bot("Cy", address))["verdict"] == "fair"


def test_the_hosts_cable_is_pulled(tmp_path):
    with Lan(4) as lan, Evening(tmp_path, lan) as evening:
        host, bots = evening.game_in_progress("Ana", "Bo", "Cy", grace=SHORT)
        lan.cut(host.machine)
        evening.play_on()

        outcome = evening.outcome(*bots)

        assert (outcome["verdict"], outcome["dropped"]) == ("fair", [])
        assert evening.outcome(host, status=1)["verdict"] == "unfinished"
        assert "waiting for most of the table" in host.output


# A seat


def test_a_seat_that_is_killed_and_stays_away_is_dropped(evening):
    host, (first, victim, last) = evening.game_in_progress("Ana", "Bo", "Cy", grace=SHORT)
    victim.kill()
    evening.play_to(7)  # The Court has been rebuilt by then.
    assert [len(set(evening.hands_of(bot))) for bot in (first, last)] == [1, 1]
    evening.play_on()

    outcome = evening.outcome(host, first, last)

    assert (outcome["verdict"], outcome["dropped"]) == ("fair-unopened", [victim.name])
    assert f"{victim.name} is away" in last.output


def test_a_seat_that_is_restarted_within_the_grace_plays_on_with_its_hand(evening):
    host, (victim, *others) = evening.game_in_progress("Ana", "Bo", "Cy")
    victim.kill()
    host.wait_for(f"{victim.name} is away")
    for path in (*victim.seat_files, victim.home / "seats"):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0, path
    before = evening.hands_of(victim)

    again = evening.bot(victim.name, host.address)
    evening.play_to(8)
    after = evening.hands_of(again)[len(before) :]
    evening.play_on()

    assert set(after) == set(before) == {before[0]}
    outcome = evening.outcome(host, again, *others)
    assert (outcome["verdict"], outcome["dropped"]) == ("fair", [])
    assert (len(again.records), again.seat_files) == (1, [])


def test_the_same_command_takes_a_seat_back_after_the_host_has_changed(evening):
    host, bots = evening.game_in_progress("Ana", "Bo", "Cy", "Di")
    host.process.terminate()
    heir = evening.heir_among(*bots)
    evening.play_to(9)
    victim, *others = sorted(bots, key=lambda bot: bot is heir)
    victim.kill()

    again = evening.bot(victim.name, host.address)
    evening.play_on()

    outcome = evening.outcome(again, *others)
    assert (outcome["verdict"], outcome["dropped"]) == ("fair", [])


def test_a_seat_that_quits_is_not_waited_for_and_leaves_its_seed(evening):
    host, (quitter, *others) = evening.game_in_progress("Ana", "Bo", "Cy", grace=3600)
    quitter.process.terminate()
    wait_until(lambda: not quitter.seat_files)
    evening.play_on()

    outcome = evening.outcome(host, *others)

    assert (outcome["verdict"], outcome["dropped"], quitter.exit_status()) == ("fair", [], 0)


def test_a_cable_that_is_pulled_for_less_than_the_grace_drops_nobody(tmp_path):
    with Lan(4) as lan, Evening(tmp_path, lan) as evening:
        host, bots = evening.game_in_progress("Ana", "Bo", "Cy")
        lan.cut(bots[0].machine)
        evening.play_on()
        host.wait_for(f"{bots[0].name} is away")
        bots[0].wait_for("looking for the host")
        lan.mend(bots[0].machine)

        outcome = evening.outcome(host, *bots)

        assert (outcome["verdict"], outcome["dropped"]) == ("fair", [])


def test_a_guest_on_the_smaller_side_waits_and_then_gives_up(evening):
    host, (alone, other) = evening.game_in_progress("Ana", "Bo", grace=SHORT)
    host.kill()
    other.kill()
    evening.play_on()

    assert evening.outcome(alone, status=1)["verdict"] == "unfinished"
    assert "looking for the host" in alone.output
    assert "Most of the table stayed out of reach" in alone.output


# The home


def test_two_copies_under_one_user_each_take_back_their_own_seat(evening, tmp_path):
    home = tmp_path / "shared"
    host, bots = evening.game_in_progress("Ana", "Bo", home=home)
    before = [evening.hands_of(bot) for bot in bots]
    for bot in bots:
        bot.kill()
    again = [evening.bot(bot.name, host.address, home=home) for bot in bots]
    evening.play_to(7)
    for bot, hands in zip(again, before, strict=True):
        assert set(evening.hands_of(bot)[len(hands) :]) == {hands[-1]}
    evening.play_on()

    assert evening.outcome(host, *again)["verdict"] == "fair"
    assert coup("verify", *again[0].records).stdout.count(": fair.") == 2
    assert again[0].seat_files == []


def test_a_read_only_or_full_home_costs_one_warning_and_no_game(tmp_path):
    with Lan(4) as lan, Evening(tmp_path, lan) as evening:
        for machine, name, options in (2, "Ana", "ro"), (3, "Bo", "size=16k"):
            (tmp_path / name).mkdir()
            mount = lan.run(machine, "mount", "-t", "tmpfs", "-o", options, "none", tmp_path / name)
            assert mount.returncode == 0, mount.stderr
        host = evening.host("--start-at", 3, "--games", 1, "--no-discovery")
        *unlucky, lucky = (evening.bot(name, host.address) for name in ("Ana", "Bo", "Cy"))

        assert evening.outcome(host, lucky)["verdict"] == "fair"
        for bot in unlucky:
            assert bot.exit_status() == 0
            assert bot.output.count("Nothing can be saved") == 1
        assert lan.run(3, "find", tmp_path / "Bo", "-name", "*.seat").stdout == ""
        assert ": unfinished." in lan.run(3, "coup", "verify", tmp_path / "Bo" / "records").stdout


def test_a_name_that_is_unknown_and_an_address_that_is_not_ours_are_named():
    with Lan(1, hosts_are_plugged=False) as lan:
        result = lan.run(1, "coup", "bot", "table.invalid")
        assert "No machine is called “table.invalid”" in refusal(result)
        result = lan.run(1, "coup", "host", "--headless", "--bind", lan.address(1))
        assert f"cannot listen on {lan.address(1)}" in refusal(result)


# A dishonest host


def test_a_host_that_shows_two_logs_is_caught(evening):
    host = evening.host("--start-at", 3, "--games", 1, command=dishonest("two-logs"))
    victim = evening.bot("Ana", host.address)
    host.wait_for("Ana is seated")
    for name in ("Bo", "Cy"):
        evening.bot(name, host.address)

    outcome = evening.outcome(victim, status=1)

    assert (outcome["verdict"], outcome["culprit"]) == ("foul", "Host")
    assert "The host, Host, showed different logs" in victim.output


@pytest.mark.parametrize(("cheat", "grace", "objectors"), [("hasty", 60, 3), ("patient", 1, 1)])
def test_a_host_that_declares_a_live_seat_gone_is_caught(evening, cheat, grace, objectors):
    """Everybody can see that the grace was not kept. If it was, only the seat knows better."""
    evening.hold_at(4)
    options = ("--start-at", 3, "--games", 1, "--grace", grace)
    host = evening.host(*options, command=dishonest(f"{cheat}-drop"))
    bots = [evening.bot("Ana", host.address)]
    host.wait_for("Ana is seated")
    bots += [evening.bot(name, host.address) for name in ("Bo", "Cy")]
    for bot in bots[:objectors]:
        bot.wait_for("nobody wins")
    evening.play_on()

    for bot in bots[:objectors]:
        outcome = evening.outcome(bot, status=1)
        assert (outcome["verdict"], outcome["dropped"]) == ("unfinished", [])
        assert "“The host, Host, declared Ana gone without waiting for them.”" in outcome["reason"]


def test_a_drop_without_witnesses_that_one_guest_sees_convicts_the_host_for_all(evening):
    evening.hold_at(4)
    host = evening.host("--start-at", 3, "--games", 1, command=dishonest("unwitnessed-drop"))
    bots = [evening.bot(name, host.address) for name in ("Ana", "Bo", "Cy")]

    outcome = evening.outcome(*bots, status=1)

    assert (outcome["verdict"], outcome["culprit"], outcome["dropped"]) == ("foul", "Host", [])

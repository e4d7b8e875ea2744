"""Real processes in different homes: the routes that they find, and the faults that they outlive.

Every pair of homes, and games under delay and loss, are in `every_home.py`.
"""

import pytest

from tests.support.internet import Internet
from tests.support.internet_evening import FAIR, InternetEvening

ONE_GAME_OF_TWO = ("--start-at", 2, "--games", 1, "--grace", 60)


@pytest.mark.parametrize(
    ("home", "routes"),
    [
        ("upnp", {"symmetric": "direct", "noudp": "relayed"}),
        ("refusing+6", {"cone+6": "direct", "symmetric": "relayed"}),
    ],
)
def test_each_guest_has_the_best_route_that_its_home_allows(tmp_path, home, routes):
    with InternetEvening(tmp_path, home, *routes) as evening:
        host, bots = evening.game_in_progress("Ana", "Bo")
        for bot in sorted(bots, key=lambda bot: bot.machine):
            evening.wait_for_route(host, bot, list(routes.values())[bot.machine - 2])
        assert evening.ending(host, *bots) == FAIR


# Faults


def test_the_host_is_killed_between_symmetric_homes(tmp_path):
    with InternetEvening(tmp_path, *["symmetric"] * 4) as evening:
        host, bots = evening.game_in_progress("Ana", "Bo")
        host.kill()
        heir = evening.heir_among(*bots)
        evening.start("Cy", ["coup", "watch", heir.invite, "--plain"]).wait_for("A game of")
        assert evening.ending(*bots) == FAIR


def test_routers_forget_their_mappings_and_a_player_moves(tmp_path):
    with InternetEvening(tmp_path, "public", "symmetric", "noudp", "cone") as evening:
        host, bots = evening.game_in_progress("Ana", "Bo")
        (ana,) = (bot for bot in bots if bot.name == "Ana")
        evening.wait_for_route(host, ana, "direct")
        for site in (2, 3):
            evening.internet.forget(site)
        evening.play_to(6)
        evening.internet.move(ana.machine, 4)
        evening.play_to(9)
        assert evening.ending(host, *bots) == FAIR


def test_either_of_two_relays_may_die(tmp_path):
    with InternetEvening(tmp_path, *["symmetric"] * 3, relays=2) as evening:
        first, second = evening.internet.relays
        host, bots = evening.game_in_progress("Ana", "Bo")
        first.kill()
        evening.play_to(6)
        first.start()
        second.kill()
        evening.play_to(9)
        assert evening.ending(host, *bots) == FAIR


def test_all_are_told_that_the_only_relay_has_died_and_play_on_when_it_is_back(tmp_path):
    with InternetEvening(tmp_path, *["symmetric"] * 3) as evening:
        (relay,) = evening.internet.relays
        host, bots = evening.game_in_progress("Ana", "Bo")
        assert "no relay" not in host.output
        relay.kill()
        for each in (host, *bots):
            each.wait_for("no relay answers")
        host.wait_for("Ana is away")
        relay.start()
        for news in ("a relay answers again", "Ana is back"):
            host.wait_for(news)
        bots[0].wait_for("in touch with the table")
        assert evening.ending(host, *bots) == FAIR


def test_the_same_commands_resume_a_guest_and_then_the_host(tmp_path):
    with InternetEvening(tmp_path, "symmetric", "symmetric", "cone") as evening:
        host, (victim, other) = evening.game_in_progress("Ana", "Bo")
        victim.kill()
        victim = evening.bot(victim.name, host.invite, machine=victim.machine)
        evening.play_to(6)
        host.kill()
        host = evening.host(*ONE_GAME_OF_TWO)
        host.wait_for("resumed the table")
        assert evening.ending(host, victim, other) == FAIR
        assert [len(each.records) for each in (host, victim)] == [1, 1]


# With no relay


@pytest.mark.parametrize(("home", "guests"), [("upnp", "symmetric"), ("cone+6", "cone+6")])
def test_with_no_relay_a_host_that_can_be_reached_is_enough(tmp_path, home, guests):
    with InternetEvening(tmp_path, home, guests, guests, relays=0) as evening:
        evening.internet.open_ipv6(1)  # With no relay, nothing can punch through its firewall.
        host, bots = evening.game_in_progress("Ana", "Bo")
        assert evening.ending(host, *bots) == FAIR


def test_with_no_relay_guests_behind_cones_outlive_a_public_host(tmp_path):
    with InternetEvening(tmp_path, "public", "cone", "cone", "cone", relays=0) as evening:
        host, bots = evening.game_in_progress("Ana", "Bo", "Cy")
        host.kill()
        assert evening.ending(*bots) == FAIR


def test_with_no_relay_a_host_that_cannot_be_reached_says_so():
    pytest.importorskip("iroh")
    with Internet("refusing") as internet:
        result = internet.run(1, "coup", "host", "--headless", "--internet", "--no-relay")
    (sentence,) = result.stderr.splitlines()
    assert (result.returncode, "invite" in result.stdout) == (1, False)
    assert "With no relay, nobody could reach this machine" in sentence


# With players on the host's LAN


def test_a_mixed_table_is_taken_over_by_the_one_whom_all_can_reach(tmp_path, old):
    """Only Bo has both: he is on the LAN of the old copy, and can go online."""
    with InternetEvening(tmp_path, "symmetric", "symmetric", "symmetric") as evening:
        host = evening.host("--start-at", 4, "--games", 1)
        on_the_lan = evening.internet.lan_address(1)
        evening.hold_at(5)
        bots = []
        for name, way, machine, command in (
            ("Cy", host.invite, 2, ("coup",)),  # By seniority alone, he would take over.
            ("Ana", on_the_lan, "1b", old.coup),
            ("Bo", on_the_lan, "1c", ("coup",)),
            ("Di", host.invite, 3, ("coup",)),
        ):
            bots.append(evening.bot(name, way, machine=machine, command=command))
            host.wait_for(f"{name} is seated")
        evening.play_to(5)
        evening.wait_for_route(host, bots[0], "relayed")
        evening.wait_for_route(host, bots[2], "lan")
        host.kill()
        assert evening.ending(*bots) == FAIR
        assert [bot.name for bot in bots if bot.is_heir] == ["Bo"]

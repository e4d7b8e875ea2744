from copy import copy
from itertools import islice
from random import Random

import pytest
from msgspec.structs import replace

from coup_engine import Rules
from coup_engine.bots import LEVELS, NAMES, decide, load_policy
from coup_engine.bots.self_play import play_game
from coup_engine.events import Secret
from tests.engine.bots.games import TABLES, choices, questions, seen_by
from tests.support.patching import patch

every_level = pytest.mark.parametrize("level", LEVELS)


def with_other_hidden_cards(game, seat, random):
    """The same game, but with all that the seat cannot see shuffled and dealt again."""
    twin = copy(game)
    patch(twin, "dealer", dealer := copy(game.dealer))
    others = [other for other in range(len(dealer.sights)) if other != seat]
    hidden = [card for other in others for card in dealer.sights[other].hand]
    patch(dealer, "court", dealer.court + hidden)
    random.shuffle(dealer.court)
    patch(dealer, "sights", list(dealer.sights))
    for other in others:
        hand = tuple(sorted(dealer.court.pop() for _ in dealer.sights[other].hand))
        dealer.sights[other] = replace(dealer.sights[other], hand=hand, drawn=hand)
    patch(twin, "events", [e for e in game.events if e.seat == seat or not isinstance(e, Secret)])
    return twin


@every_level
@pytest.mark.parametrize(("rules", "size"), TABLES)
def test_hidden_cards_never_change_a_decision(level, rules, size):
    """One bot has been in its seat all along, and the other has just sat down."""
    old_hands = [load_policy(level)() for _ in range(size)]
    swaps = 0
    for game, seat in islice(
        questions(rules, size, seed=size, leaving=0.005), 0, None, size * 2 - 2
    ):
        twin = with_other_hidden_cards(game, seat, Random(game.state.asked))
        swaps += twin.dealer.sights != game.dealer.sights
        move = decide(old_hands[seat], game.view(seat), seen_by(game, seat), Random(1))
        assert decide(load_policy(level)(), twin.view(seat), seen_by(twin, seat), Random(1)) == move
    assert swaps


@every_level
def test_a_bot_can_be_taken_back_in_time_or_given_no_events(level):
    moments = [
        (game.view(seat), seen_by(game, seat))
        for game, seat in questions(Rules(inquisitor=True), 3, seed=4)
        if seat == 0
    ]
    policy = load_policy(level)()
    for view, events in moments[::-2]:
        fresh = decide(load_policy(level)(), view, events, Random(2))
        assert decide(policy, view, events, Random(2)) == fresh
        assert load_policy(level)().choose(view, [], Random(2)) in view.moves


@pytest.mark.parametrize("level", ["easy", "normal"])
@pytest.mark.parametrize(("rules", "size"), TABLES[:-2])
def test_a_table_of_one_level_finishes_its_games(level, rules, size):
    for number in range(2):
        assert play_game(rules, [load_policy(level)] * size, 3, number).winner is not None


@pytest.mark.parametrize(
    ("better", "worse", "games"), [("normal", "easy", 60), ("hard", "easy", 20)]
)
def test_the_levels_are_in_order(better, worse, games):
    bots = [load_policy(better), load_policy(worse)]
    wins = sum(play_game(Rules(), bots, 0, number).winner == 0 for number in range(games))
    assert wins > 0.57 * games


DEAD_DUKES = "seat Me 2 contessa -duke; seat Bo 2 captain -duke; seat Cy 2 captain -duke"
LAST_CARD = "seat Bo 3 assassin duke; seat Me 2 captain -duke"


@every_level
def test_no_bot_claims_a_character_whose_copies_are_all_dead(level):
    assert "tax" not in choices(level, DEAD_DUKES, tries=6 if level == "hard" else 100)
    assert choices(level, f"{DEAD_DUKES}; Me income; Bo aid") == {"pass"}


@every_level
def test_every_bot_challenges_such_a_claim(level):
    assert choices(level, f"{DEAD_DUKES}; Me income; Bo tax") == {"challenge"}


@every_level
@pytest.mark.parametrize(
    "script",
    [
        DEAD_DUKES,
        # The Duke that blocked twice has died since.
        "seat Me 0 contessa -duke; seat Bo 0 captain -duke; seat Cy 0 captain duke"
        + "; Me aid; Bo block duke; all pass; Bo income; Cy income" * 2
        + "; Me income; Bo income; Cy exchange; Bo challenge; Cy reveal duke",
        "with inquisitor; seat Me 0 inquisitor -duke; seat Bo 0 captain -contessa"
        "; Me examine Bo; Bo pass; Bo show captain; Me return; Bo income",
    ],
    ids=["dead", "dead since", "seen"],
)
def test_no_bot_takes_income_for_fear_of_a_duke_that_nobody_can_have(level, script):
    made = choices(level, script, tries=60)
    assert "income" not in made
    assert "aid" in made or level == "hard"  # which may have something better


@every_level
def test_no_bot_keeps_a_contessa_against_assassins_that_are_all_dead(level):
    table = "seat Bo 7 duke -assassin; seat Cy 2 duke -assassin; seat Di 2 duke -assassin"
    assert choices(level, f"{table}; seat Me 2 contessa ambassador; Bo coup Me") == {
        "reveal contessa"
    }


@every_level
def test_no_bot_gives_its_last_card_to_an_assassin_without_a_fight(level):
    assert choices(level, f"{LAST_CARD}; Bo assassinate Me; Me pass") == {"block contessa"}
    no_contessas = (
        "seat Bo 3 assassin -contessa; seat Me 2 duke -contessa; seat Cy 2 duke -contessa"
    )
    assert choices(level, f"{no_contessas}; Bo assassinate Me") == {"challenge"}


@every_level
def test_no_bot_runs_into_the_same_block_for_ever(level):
    rebuff = "; Me steal Bo; Bo pass; Bo block ambassador; Me pass; Bo income"
    script = "seat Me 2 captain captain; seat Bo 2 ambassador contessa" + rebuff * 2
    assert "steal Bo" not in choices(level, script, tries=6)


@every_level
def test_no_bot_takes_less_than_its_own_duke_would_bring(level):
    script = "seat Me 5 duke contessa; seat Bo 6 captain assassin; seat Cy 6 captain ambassador"
    assert not choices(level, script, tries=6 if level == "hard" else 100) & {"income", "aid"}


@every_level
def test_no_bot_lies_low_for_ever(level):
    idling = "; Me exchange; all pass; Me keep ambassador contessa; Bo income; Cy income"
    table = "seat Me 2 ambassador contessa; seat Bo 0 duke captain; seat Cy 0 duke captain"
    assert "exchange" not in choices(level, table + idling * 2, tries=6)


@every_level
def test_a_bot_uses_what_an_examination_showed(level):
    script = "with inquisitor; seat Me 2 inquisitor duke; seat Bo 2 captain -contessa"
    script += "; Me examine Bo; Bo pass; Bo show captain; Me return"
    assert choices(level, f"{script}; Bo tax") == {"challenge"}
    assert choices(level, f"{script}; Bo steal Me") == {"pass"}


@pytest.mark.parametrize("level", ["normal", "hard"])
def test_a_sure_win_is_taken(level):
    assert choices(level, "seat Me 7 duke assassin; seat Bo 7 contessa -duke", 4) == {"coup Bo"}


def test_normal_sometimes_starts_a_bluff_and_then_keeps_to_it():
    table = "seat Me 0 contessa captain; seat Bo 0 duke assassin"
    assert {"tax"} < choices("normal", table)
    assert choices(
        "normal", f"{table}; Me tax; Bo pass; Bo tax; Me pass; Me tax; Bo pass;Bo aid"
    ) == {"block duke"}


@pytest.mark.parametrize("dealt", ["duke", "assassin", "captain", "contessa", "ambassador"])
def test_hard_has_more_than_one_pick_in_the_draft(dealt):
    script = f"with draft; seat Me 2 {dealt}; seat Bo 2 {'captain' if dealt == 'duke' else 'duke'}"
    assert len(choices("hard", script, tries=60)) > 1


def test_there_are_short_names_for_a_full_table_and_more():
    assert len(set(NAMES)) >= 20
    assert all(name.isalpha() and len(name) <= 8 for name in NAMES)

import pytest

from coup_engine import Character, Rules, Verb
from coup_engine.bots.beliefs import BeliefTracker
from coup_engine.moves import actions_for
from coup_engine.questions import Claim
from tests.engine.bots.games import TABLES, position, questions, seen_by

TABLE = "seat Bo 2 duke captain; seat Me 2 ambassador contessa; seat Cy 2 assassin contessa"
BO = 0
DUKE, CAPTAIN = Character.DUKE, Character.CAPTAIN


def beliefs(script):
    return BeliefTracker().beliefs(*position(script)[:2])


def test_before_any_move_the_chances_are_those_of_the_deal():
    assert beliefs(TABLE).holds(BO, DUKE) == pytest.approx(1 - (10 / 13) * (9 / 12))


def test_a_claim_counts_for_the_card_and_a_block_not_made_against_it():
    at_first = beliefs(TABLE).holds(BO, DUKE)
    assert beliefs(f"{TABLE}; Bo tax").holds(BO, DUKE) > at_first + 0.2
    assert beliefs(f"{TABLE}; Bo income; Me aid; Bo pass").holds(BO, DUKE) < at_first - 0.2


def test_a_card_that_was_proved_is_gone():
    proved = f"{TABLE}; Bo tax; Cy challenge; Bo reveal duke"
    assert beliefs(proved).holds(BO, DUKE) < 0.5


def test_cards_seen_in_the_court_are_in_nobody_s_hand():
    script = f"{TABLE}; draws captain captain; Bo income; Me exchange; all pass"
    kept = beliefs(f"{script}; Me keep ambassador contessa")
    assert all(hand != (CAPTAIN, CAPTAIN) for hand, _, chance in kept.guesses[BO] if chance)
    assert kept.holds(BO, CAPTAIN) < 0.6 * beliefs(f"{TABLE}; Bo income").holds(BO, CAPTAIN)


def test_an_examined_card_is_known_until_it_is_discarded():
    script = "with inquisitor; seat Me 2 inquisitor duke; seat Bo 2 captain contessa"
    script += "; Me examine Bo; Bo pass; Bo show captain"
    assert beliefs(f"{script}; Me return").holds(1, CAPTAIN) == pytest.approx(1)
    assert beliefs(f"{script}; Me discard").holds(1, CAPTAIN) < 0.6


def test_whoever_was_caught_bluffing_is_trusted_less():
    then = "Me income; Cy income; Bo tax"
    caught = beliefs(f"{TABLE}; Bo exchange; Cy challenge; Bo reveal captain; {then}")
    proved = "Bo steal Cy; Cy challenge; Bo reveal captain; Cy reveal assassin; Cy pass"
    cleared = beliefs(f"{TABLE}; {proved}; {then}")
    assert caught.bluff_chance(Claim(BO, DUKE)) > cleared.bluff_chance(Claim(BO, DUKE)) + 0.15


@pytest.mark.parametrize(
    ("verb", "cards"),
    [
        (Verb.AID, "seat Me 3 duke duke; seat Bo 2 captain -duke"),
        (Verb.ASSASSINATE, "seat Me 3 contessa -contessa; seat Bo 2 captain -contessa"),
        (
            Verb.STEAL,
            "seat Me 3 captain captain; seat Bo 2 duke -captain; seat Cy 2 duke -ambassador;"
            "seat Di 2 duke -ambassador; seat Ed 2 contessa -ambassador",
        ),
    ],
)
def test_no_block_is_feared_when_every_copy_is_dead_or_in_our_hand(verb, cards):
    action = actions_for(Rules())[verb]
    target = None if verb is Verb.AID else 1
    assert beliefs(cards).block_chance(action, target) == 0
    assert beliefs("seat Me 3 duke captain; seat Bo 2 duke duke").block_chance(action, target) > 0.2


def test_a_bluff_is_weighed_by_how_often_the_table_challenges():
    def risk(moves):
        return beliefs(f"{TABLE}; {moves}").challenge_chance(Claim(1, DUKE), None)

    assert risk("Bo tax; all pass") < risk("Bo income") < risk("Bo tax; Cy challenge")


@pytest.mark.parametrize(("rules", "size"), TABLES[:-1])
def test_the_truth_is_never_ruled_out(rules, size):
    for seed in range(24 // size):
        trackers = [BeliefTracker() for _ in range(size)]
        for game, seat in questions(rules, size, seed, "random" if seed % 2 else "easy", 0.01):
            found = trackers[seat].beliefs(game.view(seat), seen_by(game, seat))
            for other, guesses in found.guesses.items():
                hand = game.view(other).hand
                assert sum(chance for *_, chance in guesses) == pytest.approx(1)
                if len(hand) == game.state.seats[other].influence:
                    assert any(chance for guess, _, chance in guesses if guess == hand)
                    assert hand in found.possible_hands(other)

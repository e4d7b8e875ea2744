from collections import Counter
from itertools import islice
from random import Random

import pytest

from coup_engine import Character
from coup_engine.bots import load_policy
from coup_engine.bots.advice import Why
from coup_engine.bots.coach import advise
from coup_engine.script import write_move
from tests.engine.bots.games import TABLES, position, questions, seen_by

THEIR_CLAIM = {"seat", "character", "chance"}
FIELDS = {
    Why.ONLY_MOVE: set(),
    Why.CERTAIN_BLUFF: THEIR_CLAIM,
    Why.LIKELY_BLUFF: THEIR_CLAIM | {"count"},
    Why.WORTH_THE_RISK: THEIR_CLAIM,
    Why.LIKELY_TRUE: THEIR_CLAIM,
    Why.NOT_WORTH_THE_RISK: THEIR_CLAIM,
    Why.LAST_CHANCE: {"seat"},
    Why.HOLDS_CARD: {"character"},
    Why.GOOD_BLUFF: {"character", "chance"},
    Why.RISKY_BLUFF: {"character", "chance"},
    Why.THREAT: {"seat", "count"},
    Why.UNGUARDED: {"seat", "chance"},
    Why.BEST_HAND: {"chance"},
    Why.BEST_ODDS: {"chance"},
    Why.MIXED: {"chance"},
}


@pytest.mark.parametrize(("rules", "size"), TABLES[:5])
def test_the_advice_is_what_hard_does_and_its_reason_is_true(rules, size):
    for game, seat in islice(questions(rules, size, seed=8), 0, None, size - 1):
        view, events = game.view(seat), seen_by(game, seat)
        advice = advise(view, events, Random(3))
        assert advice.move == load_policy("hard")().choose(view, events, Random(3))
        filled = {name for name in THEIR_CLAIM | {"count"} if getattr(advice, name) is not None}
        assert filled == FIELDS[advice.why]
        assert 0 <= (advice.chance or 0) <= 1
        if advice.why is Why.HOLDS_CARD:
            assert advice.character in view.hand
        if advice.why in (Why.GOOD_BLUFF, Why.RISKY_BLUFF):
            assert advice.character not in view.hand
        if advice.why is Why.CERTAIN_BLUFF:
            assert advice.character not in game.view(advice.seat).hand


@pytest.mark.parametrize(
    ("script", "move", "why"),
    [
        ("seat Me 10 duke duke; seat Bo 2 captain captain", "coup Bo", Why.ONLY_MOVE),
        ("seat Bo 2 captain -duke; seat Me 2 duke duke; Bo tax", "challenge", Why.CERTAIN_BLUFF),
        (
            "seat Bo 3 assassin duke; seat Me 2 captain -duke; Bo assassinate Me; Me pass",
            "block contessa",
            Why.LAST_CHANCE,
        ),
        (
            "seat Bo 2 captain duke; seat Me 2 ambassador duke; Bo steal Me; Me pass",
            "block ambassador",
            Why.HOLDS_CARD,
        ),
        (
            "seat Me 10 duke contessa; seat Bo 7 captain assassin; seat Cy 0 captain -duke",
            "coup Bo",
            Why.THREAT,
        ),
    ],
)
def test_reasons(script, move, why):
    view, events, names = position(script)
    advice = advise(view, events, Random(0))
    assert (write_move(advice.move, names), advice.why) == (move, why)


def test_it_counts_the_characters_that_somebody_has_claimed():
    script = (
        "seat Bo 2 contessa contessa; seat Me 2 ambassador assassin;"
        "Bo tax; Me pass; Me income; Bo steal Me; Me pass; Me pass; Me income;"
        "Bo assassinate Me; Me pass; Me block contessa; Bo pass; Me aid; Bo pass; Bo exchange"
    )
    advice = advise(*position(script)[:2], Random(0))
    assert (advice.why, advice.seat, advice.count) == (Why.LIKELY_BLUFF, 0, 4)
    assert advice.character is Character.AMBASSADOR


def test_it_says_how_often_to_make_a_move_that_is_not_its_favourite():
    view, events, _ = position("with draft; seat Me 2 contessa; seat Bo 2 captain")
    advice = [advise(view, events, Random(seed)) for seed in range(300)]
    made = Counter(each.move for each in advice)
    mixed = {each.move: each.chance for each in advice if each.why is Why.MIXED}
    assert len(mixed) == len(made) - 1 > 0
    assert mixed == pytest.approx({move: made[move] / 300 for move in mixed}, abs=0.07)

"""The yardsticks are fixed. These are their definitions, case by case."""

from collections import Counter
from random import Random

import pytest

from coup_engine import Verb
from coup_engine.bots import load_policy
from tests.engine.bots.games import choices, position

OTHERS = "seat Bo 1 captain contessa; seat Cy 5 assassin -contessa; seat Di 0 duke ambassador"
BO = "seat Bo 3 captain assassin"


@pytest.mark.parametrize("bot", ["honest", "challenger"])
@pytest.mark.parametrize(
    ("me", "move"),
    [
        ("7 assassin duke", "coup Bo"),
        ("3 assassin duke", "assassinate Bo"),
        ("2 assassin duke", "tax"),
        ("2 captain duke", "tax"),
        ("2 captain ambassador", "steal Cy"),
        ("2 contessa ambassador", "exchange"),
        ("2 contessa assassin", "income"),
    ],
)
def test_the_honest_take_the_first_action_that_applies(bot, me, move):
    assert choices(bot, f"seat Me {me}; {OTHERS}") == {move}


@pytest.mark.parametrize(
    ("bot", "script", "moves"),
    [
        ("honest", "seat Me 2 captain contessa; seat Bo 1 duke duke", {"income"}),
        (
            "honest",
            "seat Me 7 duke duke; seat Bo 1 captain captain; seat Cy 1 contessa contessa",
            {"coup Bo", "coup Cy"},
        ),
        ("honest", f"{BO}; seat Me 2 duke duke; Bo tax", {"pass"}),
        ("honest", "seat Bo 2 captain -duke; seat Me 2 duke duke; Bo tax", {"challenge"}),
        ("honest", f"{BO}; seat Me 2 duke duke; Bo steal Me; Me pass", {"pass"}),
        ("honest", f"{BO}; seat Me 2 duke duke; Bo aid", {"block duke"}),
        ("challenger", f"{BO}; seat Me 2 contessa contessa; Bo tax", {"challenge"}),
        ("challenger", f"{BO}; seat Me 2 contessa contessa; Bo aid", {"pass"}),
        ("duke", f"seat Me 6 assassin captain; {OTHERS}", {"tax"}),
        ("duke", f"seat Me 7 assassin captain; {OTHERS}", {"coup Bo"}),
        ("duke", "seat Bo 2 captain -duke; seat Me 2 duke duke; Bo tax", {"pass"}),
        ("duke", f"{BO}; seat Me 2 duke duke; Bo assassinate Me; Me pass", {"block contessa"}),
        ("duke", f"{BO}; seat Me 2 duke duke; Bo steal Me; Me pass", {"block captain"}),
        ("duke", f"{BO}; seat Me 2 duke ambassador; Bo steal Me; Me pass", {"block ambassador"}),
        ("duke", f"{BO}; seat Me 2 captain ambassador; Bo steal Me; Me pass", {"block captain"}),
        ("duke", f"seat Me 2 duke contessa; {BO}; Me tax; Bo challenge", {"reveal duke"}),
        ("duke", f"seat Me 2 captain contessa; {BO}; Me tax; Bo challenge", {"reveal contessa"}),
        (
            "honest",
            f"seat Me 2 duke ambassador; {BO}; draws duke contessa; Me exchange; Bo pass",
            {"keep contessa duke"},
        ),
        ("honest", "with draft; seat Me 2 duke; seat Bo 2 captain", {"keep assassin"}),
        (
            "random",
            f"seat Me 2 duke contessa; {BO}; Me tax; Bo challenge",
            {"reveal duke", "reveal contessa"},
        ),
    ],
)
def test_other_choices(bot, script, moves):
    assert choices(bot, script) == moves


def test_random_picks_an_action_before_a_target():
    view, events, _ = position(f"seat Me 2 duke duke; {OTHERS}")
    policy, random = load_policy("random")(), Random(1)
    verbs = Counter(policy.choose(view, events, random).verb for _ in range(2000))
    assert verbs[Verb.STEAL] == pytest.approx(2000 / 5, abs=70)

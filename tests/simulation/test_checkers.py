"""Safety rules are broken on purpose, to see that the checkers notice."""

from functools import partial

import pytest

from coup_protocol import Kind
from coup_protocol.core import effects as fx
from coup_protocol.core.judge.rulings import Roster
from coup_protocol.core.local.deadlines import Deadlines
from coup_protocol.core.local.replica import Replica
from coup_protocol.core.local.seats import OwnSeats
from coup_protocol.dealer import Dealer
from coup_protocol.dealer import dealer as dealer_module
from tests.simulation import stories
from tests.simulation.checkers import Violation, check_all
from tests.simulation.stories import VERSION_1
from tests.simulation.world import TIMERS, World


def crash_with_an_answer_on_its_way():
    world = World.seated(3)
    victim = world.processes[1]
    victim.dies_after = lambda effect: isinstance(effect, fx.Send) and len(effect.data) > 2000
    world.network.longest_delay = 0.0005
    world.run_until(lambda: victim.node is None)
    world.network.reset(world.host)
    victim.restart()
    return world


def split_in_two():
    world = World.seated(5, kind=Kind.HUMAN, **VERSION_1)
    world.run_to_turn(2)
    world.network.split(world.processes[:2])
    world.run_for(4 * TIMERS.grace)
    world.network.mend()
    return world


def rewind_a_minority():
    return stories.minority_plays_on(**VERSION_1)


def lose_a_seat(**version):
    world = World.seated(4, **version)
    world.run_to_turn(2)
    world.processes[2].crash()
    return world


def forget_what_was_sent(patch):
    patch.setattr(OwnSeats, "restore", lambda self, saved: None)


def drop_seats_without_a_majority(patch):
    patch.setattr(Roster, "is_outnumbered", False)


def accept_any_hand_over(patch):
    patch.setattr(OwnSeats, "can_continue_in", lambda self, referee: True)
    patch.setattr(OwnSeats, "takes_back_a_card", lambda self, rival, length: False)
    patch.setattr(OwnSeats, "_is_ahead_of", lambda self, referee: False)


def rebuild_with_a_card_too_many(patch):
    rebuild = dealer_module._rebuild
    patch.setattr(dealer_module, "_rebuild", lambda table, pile: rebuild(table, (pile[0], *pile)))


def drop_a_seat_at_once(patch):
    patch.setattr(Deadlines, "grace_is_over", lambda self, node_state, now: True)


def keep_the_secrets(patch):
    patch.setattr(Replica, "counts_me", True)


CASES = [
    (forget_what_was_sent, crash_with_an_answer_on_its_way, "one answer to a step"),
    (drop_seats_without_a_majority, split_in_two, "agreement"),
    (accept_any_hand_over, rewind_a_minority, "nobody is rewound"),
    (rebuild_with_a_card_too_many, lose_a_seat, "cards are conserved"),
    (drop_a_seat_at_once, partial(lose_a_seat, **VERSION_1), "blame"),
    (keep_the_secrets, lose_a_seat, "secrets are deleted"),
]


def judge(story):
    world = story()
    world.finish()
    check_all(world)


@pytest.mark.parametrize(("breakage", "story", "rule"), CASES)
def test_a_broken_rule_is_noticed(breakage, story, rule, monkeypatch):
    judge(story)
    breakage(monkeypatch)
    Dealer.clear_cache()
    with pytest.raises(Violation) as caught:
        judge(story)
    Dealer.clear_cache()
    assert caught.value.rule == rule

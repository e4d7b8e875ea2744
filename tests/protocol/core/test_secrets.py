"""What is hidden stays hidden, whatever the host holds back or makes up."""

from collections import Counter

import pytest

from coup_engine import Character, Move, Rules, Verb
from coup_engine.moves import CHALLENGE
from coup_protocol import Reason, Timers, Verdict
from coup_protocol.dealer import unseal
from coup_protocol.wire import extensions, frames, limits
from coup_protocol.wire.messages import Answer, Leave
from tests.simulation.adversary.coalition import Branch, Coalition
from tests.simulation.adversary.election_moves import take_over
from tests.simulation.stories import (
    VERSION_1,
    all_pass,
    catch_bluffing,
    concede,
    each_version,
    finish_together,
    hand_of,
    key_of,
    make_move,
    on_turn,
    pass_the_turn_to,
    still_table,
    table_where,
)
from tests.support.patching import patch


def seed_of(process):
    return process.game.seats.secrets[process.game.seats.own_seat].seed


def has_seen_seed(us, process):
    return any(each.message.cards == seed_of(process) for each in us.signed(Answer))


@each_version
def test_a_false_ending_collects_no_seed_from_a_player_who_examined_a_live_card(version):
    world = still_table(3, rules=Rules(inquisitor=True), **version)
    host, out, live = world.processes
    pass_the_turn_to(world, out)
    make_move(out, Move(Verb.EXAMINE, 2))
    all_pass(world)
    make_move(live, live.scene.game.view.moves[0])
    make_move(out, Move(Verb.RETURN))
    for _ in range(2):
        catch_bluffing(world, out, host)
        concede(out)
    world.network.keep_apart(out, live)  # so that they cannot compare logs
    us, false = Coalition.of(host), Branch(host, host.game.referee.chain.entries)
    false.add(Leave(host.game.id))
    us.withhold([out], frames.Entry | extensions.Status)
    us.swallow_answers([out])
    us.send(host, out, *false.frames)
    world.run_for(limits.STALL_SLACK)
    assert out.scene.game.view.state.winner == 2
    assert [a.message.cards for a in us.signed(Answer) if a.author == key_of(out)] == [b""]


def test_the_last_loser_opens_its_seed_only_after_the_winner():
    world = still_table(2, rules=Rules(draft=False))
    host, loser = world.processes
    catch_bluffing(world, loser, host)
    concede(loser)
    catch_bluffing(world, loser, host)
    us, compose = Coalition.of(host), host.game.seats.compose
    patch(host.game.seats, "compose", lambda seat: None)
    concede(loser)
    assert loser.scene.game.view.state.winner == 0
    assert not has_seen_seed(us, loser)
    patch(host.game.seats, "compose", compose)
    assert finish_together(world, world.processes).verdict is Verdict.FAIR
    assert has_seen_seed(us, loser)


def hold_back_an_embezzlers_proof(**version):
    """Returns once the challenger has left, and the host has let the game go on."""
    lacks_duke = lambda world: Character.DUKE not in hand_of(world.processes[1])  # noqa: E731
    world = table_where(lacks_duke, 3, rules=Rules(reformation=True), **version)
    host, victim, friend = world.processes
    pass_the_turn_to(world, victim)
    make_move(victim, Move(Verb.EMBEZZLE))
    make_move(friend, CHALLENGE)
    Coalition.of(host).swallow_answers([victim], seconds=0.25)
    make_move(victim, victim.scene.game.view.default_move())
    friend.leave()
    world.run_for(5)
    return victim, {type(event).__name__ for event in victim.scene.game.events}


def test_a_challenge_is_answered_although_the_challenger_leaves():
    victim, happened = hold_back_an_embezzlers_proof()
    assert {"Proved", "Left"} <= happened  # so the cards that the host saw went into the Court
    assert victim.scene.game.view.state.playing == (0, 1)
    assert victim.notices == []


def test_with_an_older_copy_the_challenge_falls_and_the_player_is_told():
    victim, happened = hold_back_an_embezzlers_proof(**VERSION_1)
    assert "Proved" not in happened
    assert [notice.reason for notice in victim.notices] == [Reason.CARD_MAY_BE_SEEN]


def test_a_challenged_player_whom_all_the_others_leave_wins_without_answering():
    world = still_table(3)
    host, liar, friend = world.processes
    catch_bluffing(world, liar, friend)
    for process in (friend, host):
        process.leave()
        world.run_for(0.5)
    assert finish_together(world, [liar]).winner == "Bo"


@each_version
@pytest.mark.parametrize("cards", [1, 2], ids=["a card", "its last card, and its sealed seed"])
def test_a_seat_is_not_rewound_past(cards, version):
    world = still_table(3, **version)
    host, victim, friend = world.processes
    for _ in range(cards):
        catch_bluffing(world, victim, friend)
        log = list(host.game.referee.chain.entries)
        concede(victim)
    seeds = {0: seed_of(host), 2: seed_of(friend)}
    assert (1 in unseal(host.game.referee.play.dealer, seeds)) == (cards == 2)
    signed = len(victim.game.seats.sent)
    assert take_over(Coalition.of(host, friend), Branch(host, log), term=1)
    friend.leave()
    world.run_for(1)
    assert (victim.ending, len(victim.game.seats.sent)) == (Reason.REWOUND, signed)


def test_a_seat_that_forgot_its_log_is_not_rewound_past_its_retiring_either():
    world = still_table(3, **VERSION_1)
    host, victim, friend = world.processes
    for _ in range(2):
        catch_bluffing(world, victim, friend)
        log = list(host.game.referee.chain.entries)
        concede(victim)
    signed = len(victim.game.seats.sent)
    victim.crash()
    victim.records[victim.game.tag].clear()
    assert take_over(Coalition.of(host, friend), Branch(host, log), term=1)
    world.run_for(1)
    friend.leave()
    world.run_for(1)
    victim.restart()
    world.run_for(2 * limits.SILENCE)
    assert (victim.ending, len(victim.game.seats.sent)) == (Reason.REWOUND, signed)


def test_a_card_that_is_lost_to_the_timer_is_either_of_the_two():
    places = Counter()
    for seed in range(30):
        world = still_table(2, seed=seed, rules=Rules(draft=False), timers=Timers(0, 3, 15))
        liar = on_turn(world)
        if len(set(held := hand_of(liar))) == 2:
            catch_bluffing(world, liar, next(p for p in world.processes if p is not liar))
            world.run_for(3.5)
            places[held.index(*liar.scene.game.view.state.dead)] += 1
    assert min(places[0], places[1]) >= 7


def test_a_draft_pick_by_the_timer_is_not_always_the_same_card():
    worlds = (still_table(2, seed=seed) for seed in range(12))
    assert len({world.host.scene.game.view.default_move() for world in worlds}) >= 4

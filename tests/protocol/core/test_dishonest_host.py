"""The host only puts messages in order. Whatever else it tries is caught."""

import pytest

from coup_engine import Move, Verb
from coup_protocol import Reason, Verdict
from coup_protocol.core.records import verify
from coup_protocol.log.signed import sign
from coup_protocol.wire import frames
from coup_protocol.wire.messages import Answer, Gone, HandOver, Missing, Vote
from tests.simulation.dishonest import Forger
from tests.simulation.stories import (
    UNTIMED,
    VERSION_1,
    make_move,
    pass_the_turn_to,
    seat_of,
    still_table,
)
from tests.support.patching import patch


def answer(process, move=None, cards=b""):
    play = process.game.referee.play
    return Answer(process.game.id, seat_of(process), play.step, play.after, move, cards)


def check_convicted(guest, reason):
    assert guest.ending is reason
    assert guest.saved is None
    report = verify(guest.record)
    assert report == guest.scene.game.report
    assert (report.verdict, report.culprit, report.problem.reason) == (Verdict.FOUL, "Ana", reason)


def at_bos_turn(**version):
    world = still_table(4, **version)
    pass_the_turn_to(world, world.processes[1])
    return world


@pytest.fixture(params=[VERSION_1, {}], ids=["version 1", "version 2"])
def world(request):
    return at_bos_turn(**request.param)


@pytest.mark.parametrize("under_their_key", [False, True])
def test_a_host_that_forges_a_move(world, under_their_key):
    actor, witness = world.processes[1:3]
    raw = sign(world.host.node_state.key, answer(actor, Move(Verb.INCOME)))
    Forger(world, witness).show(actor.node_state.key.public + raw[32:] if under_their_key else raw)
    check_convicted(witness, Reason.HOST_FORGED)


def test_a_host_that_lets_in_a_move_out_of_turn(world):
    friend, witness = world.processes[2:]
    Forger(world, witness).show(sign(friend.node_state.key, answer(friend, Move(Verb.INCOME))))
    check_convicted(witness, Reason.HOST_LET_IN)
    assert "Cy moved out of turn" in str(witness.scene.problem)


def test_two_logs_are_caught_by_the_first_message_that_crosses(world):
    host, neighbour, witness = world.processes[:3]
    pass_the_turn_to(world, host)
    forger = Forger(world, witness)
    forger.show(answer(host, Move(Verb.AID)))
    del host.node._role._followers._senders[
        witness.node_state.key.public
    ]  # It hears the forger alone.
    patch(host.node._role._sequencer, "mark_and_drop_seats", lambda present: None)
    make_move(host, Move(Verb.INCOME))
    make_move(neighbour, Move(Verb.INCOME))
    forger.show(host.game.referee.chain.entries[-1][64:])
    check_convicted(witness, Reason.HOST_FORKED)


def test_two_entries_for_one_place_are_both_kept_as_evidence(world):
    host, _, witness, _ = world.processes
    pass_the_turn_to(world, host)
    Forger(world, witness).show(answer(host, Move(Verb.AID)))
    make_move(host, Move(Verb.INCOME))
    check_convicted(witness, Reason.HOST_FORKED)


def test_a_seat_declared_gone_with_no_warning(world):
    victim, witness = world.processes[1:3]
    Forger(world, witness).show(Gone(victim.game.id, victim.node_state.key.public))
    check_convicted(witness, Reason.HOST_DROPPED_LIVE_SEAT)


def test_a_seat_declared_late_when_there_is_no_timer(world):
    victim, witness = world.processes[1:3]
    Forger(world, witness).show(
        Missing(victim.game.id, victim.node_state.key.public, stalling=True)
    )
    check_convicted(witness, Reason.HOST_DROPPED_LIVE_SEAT)


def declare_gone(world, victim, witness, after):
    forger, about = Forger(world, witness), (victim.game.id, victim.node_state.key.public)
    forger.show(Missing(*about), settle=after)
    forger.show(Gone(*about))


def test_a_seat_declared_gone_long_before_its_grace_is_over():
    world = at_bos_turn(**VERSION_1)
    victim, witness = world.processes[1:3]
    declare_gone(world, victim, witness, after=1)
    assert witness.ending is Reason.HOST_DROPPED_LIVE_SEAT
    # A log holds no times, so the record has its keeper's word and no proof.
    report = verify(witness.record)
    assert (report.verdict, report.dropped) == (Verdict.UNFINISHED, ())
    assert "The host, Ana, declared Bo gone" in str(report.problem)


def test_a_guest_waits_out_the_rest_of_the_grace_by_its_own_clock():
    world = at_bos_turn(**VERSION_1)
    victim, witness = world.processes[1:3]
    declare_gone(world, victim, witness, after=UNTIMED.grace - 3)
    world.run_for(2)
    assert witness.scene.game.dropped == ()
    world.run_for(1.5)
    assert witness.scene.game.dropped == (1,)


def test_a_live_seat_is_never_persuaded_of_its_own_absence(world):
    victim = world.processes[1]
    declare_gone(world, victim, victim, after=UNTIMED.grace + 1)
    assert victim.ending is Reason.HOST_DROPPED_LIVE_SEAT


def test_an_honest_seat_gives_no_layer_that_its_own_engine_does_not_call_for(world):
    """There is no way to ask. The host's only lever is to make it look as if a draw were due."""
    host, _, witness, _ = world.processes
    signed_before = set(witness.game.seats.sent)
    entries = host.game.referee.chain.entries
    links = host.node_state.links
    link = links.callers[witness.node_state.key.public]
    for index, entry in enumerate(entries):  # the deal again, with its round of layers
        links.send(link, frames.Entry(host.game.id, index, entry))
    host.work()
    world.run_for(1)
    assert witness.is_up
    Forger(world, witness).show(answer(host, cards=entries[-1]))
    check_convicted(witness, Reason.HOST_LET_IN)
    assert set(witness.game.seats.sent) == signed_before
    with pytest.raises(ValueError, match="awaits nothing"):
        witness.game.seats.secrets[2].contribute(witness.game.referee.play.dealer, b"", bytes)


def test_a_faked_absence_collects_no_seed_without_the_players_word():
    world = still_table(3)
    host, away, me = world.processes
    away.crash()
    assert world.run_until(lambda: me.scene.game.dropped)
    world.run_for(1)
    host.is_idle = me.is_idle = False
    assert world.run_until(lambda: me.scene.game.view.state.winner is not None)
    me.is_idle = True
    assert me.scene.game.asked_to_open
    seed = me.game.seats.secrets[2].seed
    assert world.finish()  # by the timer, whose default is no
    assert seed not in host.record
    assert "Cy" in host.scene.game.report.unopened


def test_a_hand_over_without_votes_is_not_taken(world):
    usurper, witness = world.processes[1:3]
    key, game = usurper.node_state.key, usurper.game
    vote = sign(key, Vote(game.referee.start.table, 1, key.public, usurper.node_state.position))
    forger = Forger(world, witness)
    forger.key = key
    forger.show(HandOver(game.id, 1, (vote,)))
    # It was the host who passed it on. In version 2 only proof stops a game, and this is none.
    assert witness.ending is (None if game.is_witnessed else Reason.HOST_FORKED)
    assert witness.game.referee.roster.term == 0

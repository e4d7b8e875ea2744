"""A host uses its power to delay, to get a move, a card or a seed that it should not have."""

from itertools import count

import pytest
from msgspec.structs import replace

from coup_engine import Move, Rules, Verb
from coup_engine.moves import CHALLENGE
from coup_protocol import Reason, Timers, Verdict
from coup_protocol.core.host.sequencer import Sequencer
from coup_protocol.core.records import verify
from coup_protocol.core.state import lobby_rules as lobbies
from coup_protocol.dealer import unseal
from coup_protocol.log.signed import Signed
from coup_protocol.wire import frames, limits
from coup_protocol.wire.messages import Back, Gone, Missing, Submitted
from tests.simulation.dishonest import Forger
from tests.simulation.stories import (
    VERSION_1,
    make_move,
    on_turn,
    pass_the_turn_to,
    still_table,
    wake,
)
from tests.simulation.world import TIMERS, World
from tests.support.patching import patch


def swallow(host, victim):
    """The host keeps the victim's moves to itself. Returns the list in which it collects them."""
    sequencer, kept = host.node._role._sequencer, []

    def submit(raw, sender):
        author, message, _ = Signed.read(raw, Submitted)
        if author == victim.node_state.key.public and getattr(message, "move", None):
            kept.append(message.move)
        else:
            Sequencer.submit(sequencer, raw, sender)

    patch(sequencer, "submit", submit)
    host.is_honest = False
    return kept


def test_calling_a_seat_late_does_not_cut_its_time_short():
    world = still_table(3, timers=Timers(60, 20, 60))
    host, *guests = world.processes
    pass_the_turn_to(world, host)
    make_move(host, Move(Verb.TAX))
    for guest in guests:
        host.node._role._sequencer.chain_own(
            Missing(host.game.id, guest.node_state.key.public, True)
        )
    world.run_for(18)
    assert all(guest.scene.game.asked for guest in guests)


@pytest.mark.parametrize("crashes", [False, True])
def test_a_question_that_comes_back_gets_the_same_card(crashes):
    world = next(
        world
        for world in (still_table(4, seed=seed) for seed in count())
        if len(set(world.processes[1].scene.game.view.hand)) == 2
    )
    host, victim, _, friend = world.processes
    while Move(Verb.COUP, 1) not in host.scene.game.view.moves:
        make_move(on_turn(world), Move(Verb.INCOME))
    make_move(host, Move(Verb.COUP, 1))
    kept, choice = swallow(host, victim), victim.scene.game.view.moves[1]
    make_move(victim, choice)
    if crashes:
        victim.crash()
        victim.restart()
    friend.leave()
    world.run_for(3)
    assert not victim.scene.game.asked
    assert len(kept) >= 2
    assert set(kept) == {choice}


@pytest.mark.parametrize("crashes", [False, True])
def test_a_player_is_told_if_a_card_that_stays_in_hand_had_reached_the_host(crashes):
    world = still_table(4, **VERSION_1)
    host, victim, _, friend = world.processes
    pass_the_turn_to(world, victim)
    make_move(victim, Move(Verb.TAX))
    make_move(friend, CHALLENGE)
    swallow(host, victim)
    make_move(victim, victim.scene.game.view.moves[0])
    if crashes:
        victim.crash()
        victim.restart()
    friend.leave()
    world.run_for(1)
    assert [notice.reason for notice in victim.notices] == [Reason.CARD_MAY_BE_SEEN]


def test_a_host_that_sits_on_an_answer_is_seen_to_and_replaced():
    world = still_table(4, timers=TIMERS)
    host, victim, *_ = world.processes
    pass_the_turn_to(world, victim)
    swallow(host, victim)
    patch(host.node._role._sequencer, "mark_and_drop_seats", lambda present: None)
    make_move(victim, Move(Verb.INCOME))
    world.run_for(limits.STALL_SLACK + 1)
    assert [notice.reason for notice in victim.notices] == [Reason.ANSWER_HELD_BACK]
    for _ in range(6):  # Entries that say nothing are no sign of life.
        if world.host is host:
            host.node._role._sequencer.chain_own(Back(host.game.id, victim.node_state.key.public))
        world.run_for(8)
    assert world.host is victim
    wake(world)
    assert world.run_until(lambda: victim.game.report)
    assert victim.game.report.is_fair


def test_leaving_after_a_drop_seals_no_seed_to_those_who_stay():
    world = still_table(4)
    host, leaver, friend, absent = world.processes
    absent.crash()
    assert world.run_until(lambda: leaver.scene.game.dropped)
    world.run_for(2)
    leaver.leave()
    world.run_for(1)
    seeds = {0: host.game.seats.secrets[0].seed, 2: friend.game.seats.secrets[2].seed}
    assert 1 in host.game.referee.play.absent
    assert unseal(host.game.referee.play.dealer, seeds) == seeds


@pytest.mark.parametrize(
    "change",
    [
        lambda start: replace(start, rules=Rules(inquisitor=True)),
        lambda start: replace(start, timers=Timers(60, 0.001)),
        lambda start: replace(start, first=0),
        lambda start: replace(start, players=tuple(replace(p, added=True) for p in start.players)),
    ],
    ids=["rules", "timers", "first player", "the seat as a bot's"],
)
@pytest.mark.parametrize("start_at", [None, 2])
def test_a_guest_signs_only_the_game_that_it_was_ready_for(change, start_at, monkeypatch):
    honest = lobbies.first_entry
    monkeypatch.setattr(lobbies, "first_entry", lambda *args: change(honest(*args)))
    world = World()
    _, guest = world.open_table("Ana", start_at=start_at), world.join("Bo")
    for process in world.up:
        process.ask(frames.Ready(True, Rules(), TIMERS))
    world.run_for(1)
    assert (guest.ending, guest.game) == (Reason.HOST_CHANGED_TERMS, None)


def test_a_host_with_no_seat_cannot_have_a_player_blamed_by_taking_their_name():
    world = World()
    world.open_table("Bo", seated=None, start_at=2)
    witness, namesake = world.join("Ana"), world.join("Bo")
    world.run_for(0.1)
    Forger(world, witness).show(Gone(witness.game.id, namesake.node_state.key.public))
    report = verify(witness.record)
    assert (report.verdict, report.culprit) == (Verdict.FOUL, "Bo (host)")


def test_hanging_up_on_a_seat_does_not_make_it_accept_an_early_drop():
    world = still_table(2, timers=Timers(0, 0, 60))
    host, victim = world.processes
    sequencer, about = host.node._role._sequencer, (host.game.id, victim.node_state.key.public)
    patch(sequencer, "mark_and_drop_seats", lambda present: None)
    sequencer.chain_own(Missing(*about))
    world.run_for(0.5)
    world.network.reset(victim)
    sequencer.chain_own(Gone(*about))
    world.run_for(50)
    assert victim.scene.game.dropped == ()

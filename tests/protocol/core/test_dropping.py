"""It takes a majority to drop a player. One whom the host cuts off plays on through the others."""

import pytest
from msgspec.structs import replace

from coup_engine import Move, Verb
from coup_protocol import Contact, Kind, Problem, Reason, Timers, Verdict
from coup_protocol.core.records import verify
from coup_protocol.log.signed import sign
from coup_protocol.wire import extensions, frames, limits
from coup_protocol.wire.messages import Back, Gone, Leave, Missing, Position, Witness, WitnessedGone
from tests.simulation import dishonest
from tests.simulation.adversary import moves
from tests.simulation.adversary.coalition import Coalition
from tests.simulation.adversary.moves import branch_of
from tests.simulation.stories import (
    UNTIMED,
    VERSION_1,
    finish_together,
    key_of,
    make_move,
    pass_the_turn_to,
    still_table,
)
from tests.simulation.world import TIMERS, World
from tests.support.forged_records import record_of
from tests.support.patching import patch


def check_all_finish(world, players):
    report = finish_together(world, players)
    assert (report.verdict, report.dropped) == (Verdict.FAIR, ())


@pytest.mark.parametrize("timers", [UNTIMED, TIMERS], ids=["untimed", "timed"])
def test_a_player_whom_only_the_host_cannot_reach_plays_on(timers):
    world = still_table(3, timers=timers)
    host, far, other = world.processes
    world.network.keep_apart(host, far)
    world.run_for(limits.SILENCE + 3 * timers.grace)
    assert (far.scene.contact, world.host) == (Contact.TOGETHER, host)
    assert [process.scene.game.absences for process in (host, far, other)] == [{}] * 3
    assert [notice.reason for notice in far.notices] == [Reason.PLAYING_THROUGH_OTHERS]
    far.ask(frames.StepAway(True))
    assert far.scene.me.autopilot
    check_all_finish(world, world.processes)


@pytest.mark.parametrize(
    "move",
    [moves.cut_off, moves.withhold_entries, moves.swallow_answers, moves.send_away],
)
def test_a_lone_host_cannot_drop_a_player_whom_the_others_reach(move, monkeypatch):
    world = still_table(3, timers=TIMERS)
    host, victim, other = world.processes
    us = Coalition.of(host)
    monkeypatch.setattr(us, "some_honest", lambda: [victim])
    monkeypatch.setattr(moves, "a_while", lambda us: 600)
    move(us)
    world.run_for(3 * TIMERS.grace)
    report = finish_together(world, [victim, other])
    assert report.is_fair
    assert "Bo" not in report.dropped


def test_nor_can_a_host_with_friends_drop_a_large_minority_that_it_cuts_off():
    world = still_table(7, timers=TIMERS)
    us, victims = Coalition.of(*world.processes[:3]), world.processes[3:6]
    us.cut_off(victims)
    moves.drop_when_possible(us, victims)
    report = finish_together(world, us.honest)
    assert not {"Dee", "Eli", "Flo"} & set(report.dropped)


def test_a_host_that_shows_each_guest_the_others_going_is_convicted_by_all():
    world = still_table(5, timers=Timers(0, 0, 15))
    moves.show_each_the_others_go(Coalition.of(world.host))
    for guest in world.processes[1:]:
        report = verify(guest.record)
        assert (report.verdict, report.culprit, report.dropped) == (Verdict.FOUL, "Ana", ())


def test_a_host_that_says_that_a_present_table_is_away_is_replaced():
    world = still_table(5)
    host, *guests = world.processes
    sequencer = host.node._role._sequencer
    patch(sequencer, "mark_and_drop_seats", lambda present: None)
    for guest in guests[:3]:
        sequencer.chain_own(Missing(host.game.id, key_of(guest)))
    assert world.run_until(lambda: world.host is guests[0], UNTIMED.grace)
    check_all_finish(world, guests)


def test_a_guest_that_reaches_a_majority_does_not_follow_a_host_that_goes_on_alone():
    world = still_table(3, timers=Timers(0, 0, 5))
    host, *guests = world.processes
    us, false = Coalition.of(host), branch_of(host)
    us.withhold(guests, frames.Entry | extensions.Status)
    for word in (Missing, Gone):
        false.frames.clear()
        assert all(false.add(word(host.game.id, key_of(guest))) for guest in guests)
        for guest in guests:
            us.send(host, guest, *false.frames)
        world.run_for(6)
    for guest in guests:
        assert (guest.ending, guest.scene.game.view.state.playing[-2:]) == (None, (1, 2))


@pytest.mark.parametrize("witnesses", ["none", "its own", "of an earlier grace"])
def test_a_drop_without_a_majority_of_witnesses_is_a_foul_that_stops_everybody(witnesses):
    world = still_table(3, timers=Timers(0, 0, 1))
    host, victim, other = world.processes
    us, false, about = Coalition.of(host), branch_of(host), (host.game.id, key_of(victim))
    false.add(Missing(*about))
    signer = other if witnesses == "of an earlier grace" else host
    said = sign(signer.node_state.key, Witness(*about, false.referee.roster.mark_heads[about[1]]))
    if witnesses == "of an earlier grace":
        assert false.add(Back(*about))
        assert false.add(Missing(*about))
    word = Gone(*about) if witnesses == "none" else WitnessedGone(*about, (said,))
    assert not false.add(word, even_if_false=True)
    us.send(host, other, *false.frames)  # to one guest alone
    world.run_for(2)
    for guest in (victim, other):
        report = verify(guest.record)
        assert (report.verdict, report.culprit, report.dropped) == (Verdict.FOUL, "Ana", ())


@pytest.mark.parametrize("size", [100, 20_000, 40_000, 65_400])
def test_a_rival_entry_of_any_size_convicts_the_host_in_every_record(size):
    world = still_table(3)
    host, *guests = world.processes
    false = branch_of(host, 3)
    false.add(b"j" * size, even_if_false=True)
    Coalition.of(host).send(host, guests[0], *false.frames)
    world.run_for(1)
    assert [verify(guest.record).culprit for guest in guests] == ["Ana", "Ana"]


def test_a_foul_at_the_end_of_a_long_branch_stops_everybody_too():
    world = still_table(4)
    host, victim, *rest = world.processes
    us, false, true = Coalition.of(host), branch_of(host), branch_of(host)
    true.add(Back(host.game.id, key_of(victim)))
    for _ in range(limits.MARK_RATE[1] - 1):
        false.add(Back(host.game.id, key_of(rest[0])))
    false.add(b"junk" * 40, even_if_false=True)
    for guest in rest:
        us.send(host, guest, *true.frames)
    us.send(host, victim, *false.frames)
    world.run_for(3)
    assert [verify(guest.record).culprit for guest in (victim, *rest)] == ["Ana"] * 3


def test_a_new_host_that_is_shown_the_old_ones_foul_stops_everybody():
    world = still_table(5)
    old, *rest = world.processes
    world.network.split([old])
    assert world.run_until(lambda: world.host is not old)
    world.network.mend()
    world.run_for(6)
    false = branch_of(old, 3)
    assert false.add(Missing(old.game.id, key_of(world.host)))
    Coalition.of(old).send(old, world.host, *false.frames)
    world.run_for(1)
    assert [verify(process.record).culprit for process in rest] == ["Ana"] * 4


def test_a_host_that_pads_the_log_is_replaced_once_and_drops_nobody():
    world = still_table(4, timers=TIMERS)
    host, *guests = world.processes
    us = Coalition.of(host)
    us.some_honest = lambda: guests[-1:]
    moves.pad_the_log(us)
    report = finish_together(world, guests)
    assert report.is_fair
    assert set(report.dropped) <= {"Ana"}
    assert guests[0].game.referee.roster.term == 1


def test_a_guest_that_comes_and_goes_does_not_make_its_host_look_like_one_that_pads():
    world = still_table(3)
    host, guest, _ = world.processes
    for _ in range(300):
        world.network.reset(guest)
        world.run_for(0.15)
    assert (world.host, host.node_state.term) == (host, 0)


@pytest.mark.parametrize("cheat", [0, 3], ids=["the host", "a guest"])
def test_a_false_welcome_does_not_make_a_restarted_player_give_up_the_game(cheat):
    world = still_table(4)
    cheat, victim = world.processes[cheat], world.processes[1]
    world.run_for(2 * UNTIMED.grace)
    Coalition.of(cheat).withhold([victim], moves.LOG_FRAMES)
    lobby, called = replace(cheat.scene.lobby, host=key_of(cheat)), cheat.node._role.called
    welcome = frames.Welcome(lobby, Position())
    patch(
        cheat.node._role,
        "called",
        lambda link: (cheat.node_state.links.send(link, welcome), called(link)),
    )
    world.network.lags |= {frozenset((victim, p)): 0.1 for p in world.processes if p is not cheat}
    victim.crash()
    victim.restart()
    world.run_for(limits.SILENCE)
    assert victim.saved
    assert victim.game.counts_me


def test_a_guest_waits_out_the_grace_even_if_a_majority_does_not():
    world = still_table(4)
    host, victim, honest, friend = world.processes
    us, false = Coalition.of(host, victim, friend), branch_of(host)
    us.withhold([honest], frames.Entry | extensions.Status)
    us.ignore(lambda sender, frame: sender == key_of(honest))
    false.add(Missing(host.game.id, key_of(victim)))
    assert false.add(us.witnessed_gone(false.referee, key_of(victim)))
    us.send(host, honest, *false.frames)
    world.run_for(UNTIMED.grace - 1)
    assert honest.scene.game.dropped == ()
    world.run_for(2)
    assert honest.scene.game.dropped == (1,)


def test_a_host_cannot_hide_the_guests_from_each_other_in_mid_game():
    world = still_table(3, timers=TIMERS)
    moves.give_false_addresses(Coalition.of(world.host))
    assert not {"Bo", "Cy"} & set(finish_together(world, world.processes[1:]).dropped)


def test_the_fairness_screen_is_told_whom_this_machine_has_not_reached():
    world = World()
    world.open_table("Ana", start_at=4)
    bo, cy = world.join("Bo"), world.join("Cy")
    world.network.keep_apart(bo, cy)
    world.join("Dee")
    world.run_for(1)
    unreached = [process.scene.game.fairness.unreached for process in world.processes]
    assert unreached == [(), ("Cy",), ("Bo",), ()]


def test_one_of_two_may_go_on_without_a_staller_but_wins_nothing():
    world = World.seated(2, kind=Kind.HUMAN)
    me, staller = world.processes
    dishonest.stall(staller)
    assert world.run_until(lambda: me.scene.may_go_on)
    assert me.scene.game.dropped == ()
    me.goes_on = True
    report = finish_together(world, [me])
    assert (report.verdict, report.winner, report.dropped) == (Verdict.NO_MAJORITY, None, ("Bo",))


def test_a_final_farewell_ends_the_game_of_a_guest_that_has_nobody_else():
    world = still_table(2)
    host, guest = world.processes
    Coalition.of(host).send(host, guest, frames.Farewell(Problem(Reason.TABLE_CLOSED)))
    world.run_for(0.1)
    assert guest.ending is Reason.TABLE_CLOSED


def test_a_leave_cannot_be_moved_back_in_time():
    world = still_table(3)
    host, leaver, _ = world.processes
    us, earlier = Coalition.of(host), branch_of(host)
    pass_the_turn_to(world, leaver)
    make_move(leaver, Move(Verb.INCOME))
    now = branch_of(host)
    leaver.leave()
    world.run_for(0.5)
    (leave,) = us.signed(Leave)
    assert now.add(leave.raw)
    assert not earlier.add(leave.raw)


@pytest.mark.parametrize("stalling", [False, True], ids=["away", "late"])
def test_a_version_1_host_that_drops_everybody_one_by_one_wins_nothing(stalling):
    world = still_table(3, timers=TIMERS, **VERSION_1)
    host, game = world.host, world.host.game.id
    pass_the_turn_to(world, world.processes[1])
    false = branch_of(host)
    patch(host.game.seats, "may_open_seeds", True)
    for guest in world.processes[1:]:
        while stalling and (answer := answer_in(false, host)):
            assert false.add(answer)
        assert false.add(Missing(game, key_of(guest), stalling))
        assert false.add(Gone(game, key_of(guest)))
    assert false.add(answer_in(false, host))
    report = verify(record_of(host.node_state.key, false.referee.chain.entries))
    assert (report.verdict, report.winner) == (Verdict.NO_MAJORITY, None)


def answer_in(branch, member):
    """The member's honest answer in that log, if one is due."""
    member.game.seats.use_log(branch.referee)
    return member.game.seats.compose(0) if 0 in branch.referee.play.waiting else None

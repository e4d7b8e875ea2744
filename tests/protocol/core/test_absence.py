"""Seats that are away, timers, and hosts that go."""

import pytest

from coup_engine import Move, Verb, events
from coup_protocol import Contact, Kind, Reason, Timers, Verdict
from coup_protocol.core import effects as fx
from coup_protocol.core.records import verify
from coup_protocol.wire import frames
from tests.simulation import stories
from tests.simulation.checkers import check_all
from tests.simulation.stories import UNTIMED, make_move, on_turn, still_table, wake
from tests.simulation.world import TIMERS, World


def finish(world, processes=None):
    """Play to the end, and return the one report that these processes' records give."""
    processes = processes or world.up
    wake(world)
    assert world.finish()
    check_all(world)
    (report,) = {verify(process.record) for process in processes}
    return report


def test_a_pulled_cable_is_noticed_within_five_seconds_and_everybody_sees_the_grace():
    world = still_table(4)
    world.network.split([world.processes[2]])
    world.run_for(5)
    assert world.processes[2].scene.contact is Contact.SEARCHING
    for process in (world.processes[0], world.processes[3]):
        ((seat, absence),) = process.scene.game.absences.items()
        assert seat == 2
        assert absence.grace.ends - world.now == pytest.approx(UNTIMED.grace, abs=2)


def test_a_cut_shorter_than_the_grace_costs_nothing():
    world = still_table(3)
    world.network.split([world.processes[1]])
    world.run_for(UNTIMED.grace - 0.5)
    world.network.mend()
    report = finish(world)
    assert (report.verdict, report.dropped) == (Verdict.FAIR, ())


@pytest.mark.parametrize("victim", [0, 1], ids=["the host", "a guest"])
@pytest.mark.parametrize("seats", [2, 4])
def test_a_crashed_seat_comes_back_to_the_same_hand(seats, victim):
    world = World.seated(seats, kind=Kind.HUMAN)
    world.run_to_turn(1)
    victim = world.processes[victim]
    for process in world.processes:
        process.is_idle = True
    world.run_for(0.3)
    hand = victim.scene.game.view.hand
    victim.crash(power_cut=True)
    world.run_for(6)
    victim.restart()
    assert world.run_until(lambda: victim.scene.contact is Contact.TOGETHER)
    assert victim.scene.game.view.hand == hand
    assert finish(world).verdict is Verdict.FAIR


def test_an_answer_that_was_saved_but_not_sent_goes_out_unchanged():
    world = World.seated(3)
    victim = world.processes[1]
    victim.dies_after = lambda effect: isinstance(effect, fx.SaveSent)
    world.run_until(lambda: victim.node is None)
    unsent = victim.saved.sent[-1].message
    victim.restart()
    assert finish(world).verdict is Verdict.FAIR
    assert unsent in world.processes[0].record


def test_the_other_hands_stay_as_they_are_when_a_seat_is_dropped():
    world = still_table(4)
    world.processes[2].crash()
    hands = [process.scene.game.view.hand for process in world.up]
    assert world.run_until(lambda: world.host.scene.game.dropped)
    world.run_for(1)
    assert [process.scene.game.view.hand for process in world.up] == hands
    report = finish(world)
    assert (report.verdict, report.dropped) == (Verdict.FAIR_UNOPENED, ("Cy",))


def test_a_seat_that_leaves_is_not_waited_for_and_leaves_no_hole_in_the_audit():
    world = still_table(4)
    world.processes[2].leave()
    world.run_for(1)
    assert events.Left(2) in world.host.scene.game.events
    report = finish(world)
    assert (report.verdict, report.dropped) == (Verdict.FAIR, ())


def test_an_answer_given_just_as_a_seat_leaves_is_not_asked_for_again():
    world = still_table(4)
    stories.pass_the_turn_to(world, world.host)
    make_move(world.host, Move(Verb.TAX))
    me, leaver = world.processes[1:3]
    world.network.split([me])
    make_move(me, Move(Verb.PASS))
    leaver.leave()
    world.run_for(0.3)
    world.network.mend()
    world.run_for(2)
    assert world.host.scene.game.view.state.question.seats == (3,)


def test_a_host_that_quits_hands_over_at_once_to_the_next_seat():
    world = still_table(4)
    world.host.leave()
    world.run_for(0.5)
    assert world.host.name == "Bo"
    assert {process.scene.contact for process in world.up} == {Contact.TOGETHER}
    assert finish(world).verdict is Verdict.FAIR


def test_two_hosts_in_a_row_crash():
    world = still_table(4, headless=True)
    for successor in ("Ana", "Bo"):
        world.host.crash()
        world.run_for(3)
        assert world.host.name == successor
    assert finish(world).dropped == ("Ana",)


def test_a_host_that_was_cut_off_comes_back_as_a_guest():
    world = still_table(3)
    old = world.host
    world.network.split([old])
    world.run_for(10)
    assert (world.host.name, old.scene.contact) == ("Bo", Contact.OUTNUMBERED)
    world.network.mend()
    assert finish(world).verdict is Verdict.FAIR
    assert old.game.referee.roster.term == 1


def test_nobody_is_rewound_after_showing_a_card():
    world = stories.minority_plays_on()
    report = finish(world, world.processes[2:])
    assert world.processes[1].ending is Reason.REWOUND
    assert report.is_fair


@pytest.mark.parametrize("stays", [0, 1], ids=["the host", "the guest"])
def test_one_of_two_waits_until_its_player_chooses_to_go_on(stays):
    world = World.seated(2, kind=Kind.HUMAN)
    world.run_to_turn(1)
    me, other = world.processes[stays], world.processes[1 - stays]
    other.crash()
    world.run_for(TIMERS.grace - 2)
    me.ask(frames.GoOn())
    assert not me.scene.may_go_on
    world.run_for(10 * TIMERS.grace)
    assert me.scene.may_go_on
    assert me.scene.game.report is None
    me.goes_on = True
    report = finish(world)
    assert (report.verdict, report.dropped) == (Verdict.NO_MAJORITY, (other.name,))
    assert me.scene.game.view.state.winner == stays
    assert [member.wins for member in me.scene.lobby.members if member.name == me.name] == [0]


def test_a_smaller_side_of_bots_gives_up_with_its_seats_still_saved():
    world = World.seated(5)
    world.run_to_turn(1)
    few, most = world.processes[:2], world.processes[2:]
    world.network.split(few)
    assert finish(world, most).is_fair
    for process in few:
        assert process.ending is Reason.OUTNUMBERED
        assert verify(process.record).verdict is Verdict.UNFINISHED
        assert process.saved


def test_each_question_gets_a_fresh_timer():
    world = still_table(3, timers=TIMERS)
    actor = on_turn(world)
    world.run_for(TIMERS.turn - 2)
    make_move(actor, Move(Verb.TAX), settle=0.1)
    for process in world.up:
        countdown = process.scene.game.countdown
        assert countdown.ends - world.now == pytest.approx(TIMERS.answer, abs=0.2)


def test_coming_back_does_not_restart_somebody_elses_countdown():
    world = still_table(3, timers=Timers(60, 20, 60))
    stories.pass_the_turn_to(world, world.host)
    returner = world.processes[2]
    world.network.split([returner])
    world.run_for(14)
    world.network.mend()
    world.run_for(5)
    ends = world.host.scene.game.countdown.ends
    assert returner.scene.game.countdown.ends == pytest.approx(ends, abs=0.2)


def test_a_table_where_nobody_presses_a_key_plays_itself_to_the_end():
    world = still_table(3, timers=TIMERS)
    host = world.host
    assert world.finish()
    assert verify(host.record).verdict is Verdict.FAIR
    acted = {event.verb for event in host.scene.game.events if isinstance(event, events.Acted)}
    assert acted == {Verb.INCOME, Verb.COUP}

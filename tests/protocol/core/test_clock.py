"""Pauses, more time and timeouts, on real nodes in virtual time."""

import pytest
from msgspec.structs import replace

from coup_engine import Character, Move, Verb
from coup_engine import events as e
from coup_engine.moves import CHALLENGE, PASS
from coup_protocol import ClockKind, Contact, Kind, ProtocolError, Reason, Timers, Verdict
from coup_protocol.core.local.direct_contact import DirectContact
from coup_protocol.log.signed import Signed, sign
from coup_protocol.wire import limits
from coup_protocol.wire import messages as m
from tests.protocol.core.test_lobby import ready
from tests.simulation import dishonest
from tests.simulation.stories import (
    VERSION_1,
    finish_together,
    hand_of,
    key_of,
    make_move,
    on_turn,
    pass_the_turn_to,
    seat_of,
    still_table,
    table_where,
)
from tests.simulation.world import World
from tests.support.patching import patch

TIMERS = Timers(turn=20, answer=10, grace=15)


def timed_table(seats=3, **options):
    return still_table(seats, timers=TIMERS, **options)


def pause(process, paused=True):
    process.node.pause(paused)
    process.work()
    process.world.run_for(0.3)


def ask_more_time(process):
    process.node.ask_more_time()
    process.work()
    process.world.run_for(0.3)


def turn_of(world):
    return world.host.game.referee.play.state.turn.number


def notes(process):
    return [(note.kind, note.seat) for note in process.scene.game.clock_notes]


def ignore(host, kind):
    sequencer = host.node._role._sequencer
    chain, host.is_honest = sequencer._chain, False
    is_kind = lambda raw: isinstance(Signed.read(raw, m.AnyMessage).message, kind)  # noqa: E731
    patch(sequencer, "_chain", lambda raw: None if is_kind(raw) else chain(raw))


def test_a_pause_stops_the_timer_for_all_until_any_player_resumes():
    world = timed_table()
    ana, bo, cy = world.processes
    watcher, actor = world.join("Dee", seated=False), on_turn(world)
    world.run_for(8)
    left = actor.scene.game.countdown.ends - world.now
    pause(bo)
    make_move(actor, Move(Verb.INCOME))
    pause(watcher, False)
    world.run_for(5 * TIMERS.turn)
    games = [process.scene.game for process in world.processes]
    assert {(g.pause.seat, g.asked, g.countdown) for g in games} == {(seat_of(bo), False, None)}
    assert (turn_of(world), [game.pauses_left for game in games]) == (1, [2, 1, 2, 0])

    pause(cy, False)
    assert actor.scene.game.asked
    assert actor.scene.game.countdown.ends - world.now == pytest.approx(left, abs=0.5)
    assert notes(ana) == [(ClockKind.PAUSED, seat_of(bo)), (ClockKind.RESUMED, seat_of(cy))]
    assert finish_together(world, world.processes).verdict is Verdict.FAIR


def test_bots_wait_in_a_pause():
    world = still_table(1, bots=2, timers=TIMERS, seed=1)
    (ana,) = world.processes
    if ana.scene.game.asked:
        make_move(ana, Move(Verb.INCOME))
    assert ana.node.bot_questions()
    pause(ana)
    assert ana.node.bot_questions() == []


def test_an_answer_that_crosses_a_pause_still_counts():
    world = timed_table()
    _, bo, cy = world.processes
    pass_the_turn_to(world, bo)
    turn = turn_of(world)
    make_move(bo, Move(Verb.INCOME), settle=0)
    pause(world.host)
    assert (turn_of(world), bool(cy.scene.game.pause), bo.notices) == (turn + 1, True, [])


def test_a_laptop_that_sleeps_through_a_pause_keeps_its_seat():
    world = timed_table()
    ana, bo, cy = world.processes
    pause(bo)
    cy.sleep(5 * TIMERS.grace)
    world.run_for(5 * TIMERS.grace - 5)
    assert list(bo.scene.game.absences) == [seat_of(cy)]
    pause(ana, False)  # Its grace starts afresh.
    assert finish_together(world, world.processes).dropped == ()


def test_a_machine_that_stays_away_is_dropped_a_grace_after_the_pause():
    world = timed_table()
    ana, bo, cy = world.processes
    pause(cy)
    cy.crash()
    world.run_for(3 * TIMERS.grace)
    pause(bo, False)
    world.run_for(TIMERS.grace - 1)
    assert bo.scene.game.dropped == ()
    world.run_for(3)
    assert (bo.scene.game.dropped, world.host) == ((seat_of(cy),), ana)


def test_a_pause_outlasts_its_host_and_runs_out_by_itself(monkeypatch):
    monkeypatch.setattr(limits, "PAUSE_TIME", 60)
    world = timed_table()
    ana, bo, cy = world.processes
    pause(bo)
    ana.crash()
    world.run_for(58)
    assert (world.host, bool(cy.scene.game.pause)) == (bo, True)
    world.run_for(3)
    assert (cy.scene.game.pause, notes(cy)[-1]) == (None, (ClockKind.RESUMED, None))


def test_a_changed_program_gains_two_fresh_and_longer_timers_and_no_more():
    world = timed_table()
    _, bo, cy = world.processes
    pass_the_turn_to(world, bo)
    dishonest.stall(bo)
    began = world.now
    while not cy.scene.game.dropped:
        ask_more_time(bo)
        if cy.game.deadlines.time_in_step > TIMERS.turn + limits.MORE_TIME - 1:
            pause(bo)
            pause(cy, False)
        assert world.now - began < 400
    timers = (1 + limits.PAUSES) * (TIMERS.turn + limits.MORE_TIME)
    assert world.now - began == pytest.approx(timers + limits.STALL_SLACK + TIMERS.grace, abs=4)
    assert cy.scene.game.dropped == (seat_of(bo),)


def test_a_pause_in_the_last_second_leaves_five_and_then_the_time_runs_out():
    world = timed_table()
    actor, turn = on_turn(world), turn_of(world)
    world.run_for(actor.scene.game.countdown.ends - world.now - 1)
    pause(actor)
    pause(actor, False)
    world.run_for(4)
    assert turn_of(world) == turn
    world.run_for(1.5)
    assert {notes(each)[-1] for each in world.processes} == {(ClockKind.TIMED_OUT, seat_of(actor))}


def test_more_time_is_given_once_a_question_and_twice_a_game():
    world = timed_table()
    ana, bo, _ = world.processes
    lengths = []
    for _ in range(limits.MORE_TIMES + 1):
        pass_the_turn_to(world, bo)
        assert not ana.scene.game.may_ask_more_time
        for process in ana, bo, bo:
            ask_more_time(process)
        lengths.append([process.scene.game.countdown.length for process in (ana, bo)])
        turn = turn_of(world)
        world.run_for(lengths[-1][0] - 2)
        assert (turn_of(world), ana.scene.game.absences) == (turn, {})
        make_move(bo, Move(Verb.INCOME))
    assert lengths == [[50, 50], [50, 50], [20, 20]]
    assert notes(ana) == [(ClockKind.MORE_TIME, seat_of(bo))] * 2
    assert (bo.scene.game.more_times_left, ana.scene.game.more_times_left) == (0, 2)


@pytest.mark.parametrize("kind", [m.PauseGame, m.ResumeGame])
def test_a_host_that_sits_on_a_request_is_replaced(kind):
    world = still_table(3)
    ana, bo, cy = world.processes
    ignore(ana, kind)
    pause(cy)
    if kind is m.ResumeGame:
        pause(cy, False)
    world.run_for(2 * limits.STALL_SLACK)
    assert (world.host, bool(bo.scene.game.pause)) == (bo, kind is m.PauseGame)


def test_so_is_one_that_hangs_up_to_have_the_request_sent_again():
    world = still_table(3)
    ana, bo, cy = world.processes
    ignore(ana, m.PauseGame)
    pause(cy)
    for _ in range(3):
        world.run_for(0.7 * limits.STALL_SLACK)
        world.network.reset(ana, cy)
    assert (world.host, bool(bo.scene.game.pause)) == (bo, True)


def test_so_is_one_that_sits_on_a_pause_while_the_game_moves():
    world = timed_table()
    ana, bo, cy = world.processes
    ignore(ana, m.PauseGame)
    pause(cy)
    for _ in range(3):
        world.run_for(0.6 * limits.STALL_SLACK)
        if not cy.scene.game.pause:
            make_move(on_turn(world), Move(Verb.INCOME))
    assert (world.host, bool(bo.scene.game.pause)) == (bo, True)


@pytest.mark.parametrize("seconds_left", [8, 0.5])
@pytest.mark.parametrize("asker", [1, 2])  # The first is the next host.
@pytest.mark.parametrize(("kind", "ask"), [(m.PauseGame, pause), (m.MoreTime, ask_more_time)])
def test_a_host_cannot_force_a_timeout_by_sitting_on_a_request(kind, ask, asker, seconds_left):
    world = timed_table()
    ana, bo, actor = *world.processes[:2], world.processes[asker]
    ignore(ana, kind)
    pass_the_turn_to(world, actor)
    turn = turn_of(world)
    world.run_for(actor.scene.game.countdown.ends - world.now - seconds_left)
    ask(actor)
    world.run_for(2 * limits.STALL_SLACK)
    granted = ClockKind.PAUSED if kind is m.PauseGame else ClockKind.MORE_TIME
    assert (world.host, turn_of(world), notes(actor)) == (bo, turn, [(granted, seat_of(actor))])


def test_an_ignored_request_costs_no_seat_and_an_invalid_one_does_not_replace_it():
    world = timed_table()
    ana, bo, cy = world.processes
    ignore(ana, m.PauseGame)
    pass_the_turn_to(world, cy)
    world.network.keep_apart(bo, cy)  # So nobody else complains.
    world.network.reset(bo, cy)
    turn = turn_of(world)
    world.run_for(cy.scene.game.countdown.ends - world.now - 2)
    pause(cy)
    pause(cy, False)
    world.run_for(limits.STALL_SLACK)
    assert turn_of(world) == turn
    world.run_for(TIMERS.grace + 5)
    assert (world.host, turn_of(world), ana.scene.game.dropped) == (ana, turn + 1, ())


def test_a_host_gains_no_pauses_by_listing_its_bots_as_people():
    world = World()
    ana, bo = world.open_table("Ana", bots=("random",)), world.join("Bo")
    world.run_for(0.3)
    ana.is_honest, lobby = False, ana.node_state.lobby
    people = (replace(x, kind=Kind.HUMAN, ready=x.added) for x in lobby.members)
    patch(ana.node_state, "lobby", replace(lobby, members=tuple(people)))
    ana.is_idle = bo.is_idle = True
    ready(bo, ana)
    play = bo.game.referee.play
    may_pause = [play.allows(m.PauseGame(bo.game.id, seat, 0)) for seat in range(3)]
    assert may_pause == [not player.added for player in play.start.players]
    assert {player.kind for player in play.start.players} == {Kind.HUMAN}


def test_it_would_stay_if_requests_were_not_held(monkeypatch):
    monkeypatch.setattr(DirectContact, "hold", lambda *_: None)
    world = still_table(3)
    ignore(world.host, m.PauseGame)
    pause(world.processes[2])
    world.run_for(2 * limits.STALL_SLACK)
    assert world.host is world.processes[0]


def test_a_lone_guest_does_not_wait_for_ever_in_a_pause(monkeypatch):
    monkeypatch.setattr(limits, "PAUSE_TIME", 30)
    world = still_table(2)
    ana, bo = world.processes
    pause(ana)
    ignore(ana, m.ResumeGame)
    assert world.run_until(lambda: bo.scene.contact is Contact.SEARCHING, 30 + 10 + 15 + 1)


def test_a_bot_waits_for_a_host_that_sleeps_through_its_own_pause():
    world = World()
    ana = world.open_table("Ana", start_at=2)
    bot = world.join("Bo", Kind.BOT)
    world.run_for(0.5)
    pause(ana)
    ana.sleep(100)
    world.run_for(105)
    pause(ana, False)
    assert finish_together(world, [ana, bot]).verdict is Verdict.FAIR


def test_the_referee_refuses_what_no_honest_machine_signs():
    world = timed_table()
    ana, bo, cy = world.processes
    pass_the_turn_to(world, bo)
    referee, game = ana.game.referee, ana.game.id

    def refusal(signer, message):
        with pytest.raises(ProtocolError) as refused:
            referee.check(Signed.read(sign(signer.node_state.key, message), m.AnyMessage))
        return refused.value.problem.reason

    assert refusal(ana, m.PauseGame(game, seat_of(bo), 0)) is Reason.NOT_THEIR_SEAT
    assert refusal(ana, m.PauseGame(game, 9, 0)) is Reason.NOT_THEIR_SEAT
    assert refusal(bo, m.MoreTime(game, seat_of(bo), bytes(32))) is Reason.TOO_LATE
    assert refusal(bo, m.ResumeGame(game, None, 0)) is Reason.TOO_LATE
    pause(bo)
    pause(bo, False)
    assert refusal(bo, m.PauseGame(game, seat_of(bo), 0)) is Reason.TOO_LATE  # played again
    pause(bo)
    assert refusal(bo, m.ResumeGame(game, seat_of(bo), 0)) is Reason.TOO_LATE
    assert refusal(ana, m.Missing(game, key_of(bo), True)) is Reason.HOST_DROPPED_LIVE_SEAT
    bo.crash()
    cy.crash()
    world.run_for(1)
    assert refusal(ana, m.Gone(game, key_of(bo))) is Reason.HOST_DROPPED_LIVE_SEAT


def test_a_game_of_version_1_has_neither():
    world = timed_table(**VERSION_1)
    actor = on_turn(world)
    pause(world.processes[1])
    ask_more_time(actor)
    game = actor.scene.game
    assert (game.pause, game.pauses_left, game.more_times_left) == (None, 0, 0)
    assert (game.countdown.length, [each.notices for each in world.processes]) == (20, [[]] * 3)


@pytest.mark.parametrize("version", [VERSION_1, {}])
def test_everybody_is_told_of_a_timeout_and_not_of_a_slow_choice(version):
    world = timed_table(**version)
    watcher, actor = world.join("Dee", seated=False), on_turn(world)
    world.run_for(TIMERS.turn - 3)
    make_move(actor, Move(Verb.INCOME))
    actor = on_turn(world)
    world.run_for(TIMERS.turn + 1)
    for process in world.processes:
        game = process.scene.game
        assert notes(process) == [(ClockKind.TIMED_OUT, seat_of(actor))]
        acted = game.events[game.clock_notes[0].at]
        assert (type(acted), acted.seat, acted.verb) == (e.Acted, seat_of(actor), Verb.INCOME)
    assert watcher.scene.game.view.seat is None


def test_a_timeout_makes_a_true_block_and_only_its_player_is_told_that_it_was_one():
    world = table_where(lambda w: Character.CONTESSA in hand_of(w.processes[1]), 3, timers=TIMERS)
    ana, bo, cy = world.processes
    pass_the_turn_to(world, cy)
    make_move(cy, Move(Verb.INCOME))
    pass_the_turn_to(world, cy)
    make_move(cy, Move(Verb.ASSASSINATE, seat_of(bo)))
    make_move(ana, PASS)
    world.run_for(TIMERS.answer + 1)
    assert ana.scene.game.view.state.turn.block.character is Character.CONTESSA
    timeout = ClockKind.TIMED_OUT, seat_of(bo)
    assert [notes(each) for each in (ana, bo)] == [[], [timeout, timeout]]


def test_all_are_told_of_a_targets_timeout_that_blocks_nothing():
    blockers = {Character.CAPTAIN, Character.AMBASSADOR}
    world = table_where(lambda w: blockers.isdisjoint(hand_of(w.processes[1])), 3, timers=TIMERS)
    ana, bo, cy = world.processes
    pass_the_turn_to(world, cy)
    make_move(cy, Move(Verb.STEAL, seat_of(bo)))
    make_move(ana, PASS)
    world.run_for(TIMERS.answer + 1)
    game = ana.scene.game
    assert notes(ana) == [(ClockKind.TIMED_OUT, seat_of(bo))]
    assert game.events[game.clock_notes[0].at] == e.Passed(seat_of(bo), None)


def test_a_timeout_on_the_card_to_lose_leaves_the_whole_time_to_block():
    world = table_where(lambda w: Character.ASSASSIN in hand_of(w.processes[2]), 3, timers=TIMERS)
    _, bo, cy = world.processes
    pass_the_turn_to(world, cy)
    make_move(cy, Move(Verb.INCOME))
    pass_the_turn_to(world, cy)
    make_move(cy, Move(Verb.ASSASSINATE, seat_of(bo)))
    make_move(bo, CHALLENGE)
    make_move(cy, Move(Verb.REVEAL, cards=(Character.ASSASSIN,)), settle=1)
    world.run_for(2 * TIMERS.answer - 2)
    assert (len(hand_of(bo)), bo.scene.game.asked) == (1, True)
    assert Verb.BLOCK in {move.verb for move in bo.scene.game.view.moves}


def test_a_timeout_blocks_with_either_of_two_cards_so_that_it_tells_nothing_of_the_other():
    world = timed_table()
    ana, bo, cy = world.processes
    pass_the_turn_to(world, cy)
    make_move(cy, Move(Verb.STEAL, seat_of(bo)))
    make_move(ana, PASS)
    make_move(bo, PASS)
    view, hand = bo.scene.game.view, (Character.CAPTAIN, Character.AMBASSADOR)
    views = (replace(view, sight=replace(view.sight, hand=hand), secret_number=n) for n in (0, 1))
    assert {each.claim_of(each.default_move()).character for each in views} == set(hand)


def test_a_pass_after_somebody_elses_challenge_is_not_told_as_a_timeout():
    world = table_where(lambda w: Character.CAPTAIN in hand_of(w.processes[0]), 3, timers=TIMERS)
    ana, bo, cy = world.processes
    pass_the_turn_to(world, ana)
    cy.sleep(2)  # Its time ends after Bo's.
    make_move(ana, Move(Verb.STEAL, seat_of(bo)))
    assert world.run_until(lambda: seat_of(bo) not in ana.game.referee.play.waiting, 12)
    make_move(cy, CHALLENGE)
    make_move(ana, Move(Verb.REVEAL, cards=(Character.CAPTAIN,)), settle=1)
    make_move(cy, cy.scene.game.view.moves[0], settle=1)
    make_move(bo, PASS)
    assert e.Passed(seat_of(bo), None) in ana.scene.game.events
    assert notes(ana) == []

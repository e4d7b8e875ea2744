"""Each cheat of a seat is caught, its signer is named, and the others finish the game."""

from itertools import count

import pytest
from msgspec.structs import replace

from coup_engine import Character, Move, Verb
from coup_engine.moves import CHALLENGE, PASS
from coup_protocol import Reason, Verdict
from coup_protocol.core.judge.referee import read_entry
from coup_protocol.core.records import verify
from coup_protocol.crypto.primitives import SigningKey
from coup_protocol.log.signed import sign
from coup_protocol.wire import frames
from coup_protocol.wire.messages import Answer, Gone
from tests.simulation import dishonest
from tests.simulation.checkers import check_all
from tests.simulation.stories import (
    make_move,
    on_turn,
    pass_the_turn_to,
    seat_of,
    still_table,
    wake,
)
from tests.simulation.world import World
from tests.support import card_cheats


def convicted(world, cheat):
    """Finish the game, and see that every honest record names the cheat and its message."""
    assert world.finish()
    check_all(world)
    honest = [process for process in world.processes if process is not cheat]
    (report,) = {verify(process.record) for process in honest}
    assert (report.verdict, report.culprit) == (Verdict.FOUL, cheat.name)
    assert cheat.name in str(report.problem)
    evidence = read_entry(honest[0].game.referee.chain.entries[report.entry])
    assert evidence.author == cheat.node_state.key.public
    return report


@pytest.mark.parametrize("cheater", [0, 2], ids=["the host", "a guest"])
@pytest.mark.parametrize(
    "cheat",
    [
        card_cheats.change_the_lot,
        card_cheats.stack_the_court,
        card_cheats.double_a_card,
        card_cheats.swap_a_card,
        card_cheats.wrong_layer,
    ],
)
def test_a_false_step_in_the_deal(cheat, cheater):
    world = World.seated(3)
    dishonest.cheat_with_the_cards(world.processes[cheater], cheat)
    report = convicted(world, world.processes[cheater])
    assert report.dropped == (world.processes[cheater].name,)
    assert report.winner not in report.dropped


@pytest.mark.parametrize(
    "cheat", [card_cheats.forge_the_turned_card, card_cheats.misname_the_turned_card]
)
def test_a_lie_about_a_turned_card(cheat):
    world = next(
        world
        for world in (still_table(3, seed=seed) for seed in count())
        if Character.DUKE not in world.processes[1].scene.game.view.hand
    )
    challenger, liar = world.processes[:2]
    pass_the_turn_to(world, liar)
    make_move(liar, Move(Verb.TAX))
    make_move(challenger, CHALLENGE)
    dishonest.cheat_with_the_cards(liar, cheat, Move(Verb.REVEAL, cards=(Character.DUKE,)))
    make_move(liar, liar.scene.game.view.moves[0])
    assert challenger.scene.game.view.state.seats[seat_of(challenger)].influence == 2
    wake(world)
    assert convicted(world, liar).dropped == (liar.name,)


def test_a_seed_that_does_not_match_its_commitment():
    world = World.seated(2, headless=True)
    cheat = world.processes[1]

    def doctor(game, answer):
        is_over = game.referee.play.state.winner is not None
        return replace(answer, cards=bytes(32)) if is_over else answer

    dishonest.doctor_answers(cheat, doctor)
    assert "not the one committed to" in str(convicted(world, cheat).problem)


def test_a_true_shuffle_that_is_not_the_seeds_is_caught_by_the_audit():
    world = World.seated(3)
    dishonest.cheat_with_the_cards(world.processes[1], card_cheats.shuffle_off_the_seed)
    assert convicted(world, world.processes[1]).dropped == ()


def test_a_seat_that_stalls_is_dropped():
    world = World.seated(3)
    dishonest.stall(world.processes[1])
    host = world.host
    assert world.run_until(lambda: host.scene.game.absences)
    assert host.scene.game.absences[1].stalling
    assert world.finish()
    assert verify(host.record).dropped == ("Bo",)


def test_hanging_up_again_and_again_buys_a_staller_no_more_time():
    world = World.seated(3)
    host, staller = world.processes[:2]
    dishonest.stall(staller)
    for _ in range(12):
        world.run_for(5)
        world.network.reset(staller)
    assert host.game.referee.play.dropped == (1,)


def answer_of(process, move, **changes):
    play = process.game.referee.play
    return replace(
        Answer(process.game.id, seat_of(process), play.step, play.after, move), **changes
    )


REFUSED = {
    "out of turn": (lambda me, actor: answer_of(me, Move(Verb.INCOME)), Reason.OUT_OF_TURN),
    "another game": (lambda me, actor: answer_of(me, PASS, game=bytes(16)), Reason.OTHER_GAME),
    "another log": (lambda me, actor: answer_of(me, PASS, after=bytes(32)), Reason.OTHER_LOG),
    "another's seat": (lambda me, actor: answer_of(actor, Move(Verb.TAX)), Reason.NOT_THEIR_SEAT),
}


def submit(process, raw):
    """Returns the host's refusal, having seen that the message changed nothing."""
    world, process.is_honest = process.world, False
    before = world.host.game.referee.chain.head
    process.ask(frames.Submit(raw))
    world.run_for(0.5)
    assert world.host.game.referee.chain.head == before
    return process.notices.pop()


@pytest.mark.parametrize("case", REFUSED)
def test_a_message_with_no_place_in_the_log_is_refused_and_names_its_signer(case):
    world = still_table(3)
    actor, sender = world.processes[1:]
    pass_the_turn_to(world, actor)
    write, reason = REFUSED[case]
    refusal = submit(sender, sign(sender.node_state.key, write(sender, actor)))
    assert (refusal.reason, refusal.name) == (reason, "Cy")


def test_illegal_malformed_and_unsigned_messages_are_refused_and_the_game_goes_on():
    world = still_table(3)
    actor = world.processes[1]
    pass_the_turn_to(world, actor)
    key, income = actor.node_state.key, answer_of(actor, Move(Verb.INCOME))
    refusal = submit(actor, sign(key, answer_of(actor, Move(Verb.COUP, 0))))
    assert refusal.reason is Reason.ILLEGAL_MOVE
    assert "more coins than they have" in str(refusal)
    assert submit(actor, b"junk" * 50).reason is Reason.MALFORMED
    assert submit(actor, sign(key, Gone(actor.game.id, key.public))).reason is Reason.MALFORMED
    forged = key.public + sign(SigningKey(bytes(32)), income)[32:]
    assert submit(actor, forged).reason is Reason.BAD_SIGNATURE
    wake(world)
    assert world.finish()
    assert verify(actor.record).verdict is Verdict.FAIR


def test_the_slower_of_two_challengers_is_told_who_was_first():
    world = still_table(4)
    pass_the_turn_to(world, world.host)
    make_move(on_turn(world), Move(Verb.TAX))
    quick, slow = world.processes[1:3]
    world.network.split([slow])
    make_move(slow, CHALLENGE)
    make_move(quick, CHALLENGE)
    world.network.mend()
    world.run_for(0.5)
    assert [str(notice) for notice in slow.notices] == ["Bo challenged first."]
    assert quick.notices == []

"""What becomes of a turn when a seat leaves in the middle of it."""

from msgspec.structs import replace

from coup_engine import events as e
from coup_engine import operations as ops
from coup_engine import questions as q
from coup_engine.cards import without
from coup_engine.move_effects import answered_by
from coup_engine.state import AutoStep, Step
from coup_engine.turns import count_survivors
from coup_engine.working_state import WorkingState


def remove_seat(game: WorkingState, seat: int) -> None:
    """Take out a seat that is still in, or that is out but has not yet retired."""
    leaver = game.seats[seat]
    if leaver.influence:
        game.court += leaver.held
        game.change(seat, coins=0, influence=0, held=0, claims=(), left=True)
        game.events.append(e.Left(seat))
        if game.turn.number and seat in (game.turn.actor, game.turn.target):
            game.steps = [step for step in game.steps if _outlives_the_turn(step)]
    game.steps = [kept for step in game.steps if (kept := _without_seat(game, step, seat))]
    count_survivors(game)
    if game.steps and not isinstance(game.steps[-1], ops.Begin):
        deck = game.rules.deck(len(game.seats))
        game.steps.append(ops.Rebuild(without(deck, game.state().dead)))


def _outlives_the_turn(step: Step) -> bool:
    """A card that is owed is still lost, and one that is due is still drawn."""
    return step is AutoStep.END_TURN or isinstance(step, q.LoseCard | ops.Operation)


def _without_seat(game: WorkingState, step: Step, seat: int) -> Step | None:
    match step:
        case ops.Rebuild():
            return None  # it starts over
        case ops.SeatOperation() if step.seat == seat:
            return None
        case ops.Draw():
            counts = tuple(count for count in step.counts if count[0] != seat)
            return ops.Draw(counts) if counts else None
        case q.ChallengeWindow() | q.AnswerChallenge() if step.claim.seat == seat:
            game.turn = replace(game.turn, block=None)  # the block falls
            return None
        case q.AnswerChallenge() if step.challenger == seat:
            return q.ChallengeWindow(step.number, (), step.claim)  # as if all had passed
        case q.Question():
            return answered_by(step, seat)
    return step

"""The course of a turn: the steps that the engine takes by itself, on a copy of the state."""

from typing import Any

from msgspec.structs import replace

from coup_engine import events as e
from coup_engine import operations as ops
from coup_engine import questions as q
from coup_engine.events import Event
from coup_engine.moves import Verb
from coup_engine.questions import Question
from coup_engine.state import AutoStep, State, Step, Turn

StateAndEvents = tuple[State, list[Event]]


class WorkingState:
    """Collects the changes and events of one input. The state that it came from is untouched."""

    __slots__ = ("asked", "court", "events", "reserve", "rules", "seats", "steps", "turn", "winner")

    def __init__(self, state: State) -> None:
        self.rules = state.rules
        self.seats = list(state.seats)
        self.court = state.court
        self.reserve = state.reserve
        self.turn = state.turn
        self.steps: list[Step] = list(state.steps)
        self.asked = state.asked
        self.winner = state.winner
        self.events: list[Event] = []

    def state(self) -> State:
        return State(
            self.rules,
            tuple(self.seats),
            self.court,
            self.reserve,
            self.turn,
            tuple(self.steps),
            self.asked,
            self.winner,
        )

    def change(self, seat: int, **fields: Any) -> None:
        self.seats[seat] = replace(self.seats[seat], **fields)

    def add_coins(self, seat: int, coins: int) -> None:
        self.change(seat, coins=self.seats[seat].coins + coins)

    def add_cards(self, seat: int, count: int) -> None:
        self.change(seat, held=self.seats[seat].held + count)

    def ask(self, kind: type[Question], seats: tuple[int, ...], *details: Any) -> None:
        self.asked += 1
        self.steps.append(kind(self.asked, seats, *details))

    def playing_but(self, seat: int | None) -> tuple[int, ...]:
        return tuple([i for i, other in enumerate(self.seats) if other.influence and i != seat])

    def playing_from(self, seat: int) -> int:
        """The seat if it is still in, else the next that is."""
        while not self.seats[seat % len(self.seats)].influence:
            seat += 1
        return seat % len(self.seats)


def settle(game: WorkingState) -> StateAndEvents:
    """Take steps until the game waits for a player or the dealer, or is over."""
    while game.steps:
        step = game.steps[-1]
        if type(step) is AutoStep:
            game.steps.pop()
            _AUTO_STEPS[step](game)
        elif isinstance(step, q.Question) and not step.seats:
            game.steps.pop()
            if isinstance(step, q.ChallengeWindow):
                uphold(game, step.claim)
        else:
            break
    return game.state(), game.events


def uphold(game: WorkingState, claim: q.Claim) -> None:
    """A claim stands. An action then simply goes on; a block cancels the action's effect."""
    if claim.blocks:
        assert game.turn.action
        game.steps.remove(AutoStep.EFFECT)
        game.events.append(e.BlockStood(claim.seat, game.turn.actor, game.turn.action.verb))


def count_survivors(game: WorkingState) -> None:
    """End the game the moment that one player is left."""
    playing = game.playing_but(None)
    if len(playing) == 1:
        _clear_losers_coins(game)
        game.steps.clear()
        game.winner = playing[0]
        game.events.append(e.Won(game.winner))


def _begin_turn(game: WorkingState, seat: int) -> None:
    game.turn = Turn(game.turn.number + 1, game.playing_from(seat))
    game.events.append(e.TurnBegan(game.turn.actor, game.turn.number))
    game.steps.append(AutoStep.END_TURN)
    game.ask(q.ChooseAction, (game.turn.actor,))


def _first_turn(game: WorkingState) -> None:
    _begin_turn(game, game.turn.actor)


def _end_turn(game: WorkingState) -> None:
    _clear_losers_coins(game)
    _begin_turn(game, game.turn.actor + 1)


def _clear_losers_coins(game: WorkingState) -> None:
    for index, seat in enumerate(game.seats):
        if seat.coins and not seat.influence:
            game.change(index, coins=0)


def _open_blocks(game: WorkingState) -> None:
    turn = game.turn
    assert turn.action
    if turn.target is None:
        blockers = game.state().opponents(turn.actor)
    else:
        blockers = (turn.target,) if game.seats[turn.target].influence else ()
    game.ask(q.BlockWindow, blockers, turn.action.blockers)


def _take_effect(game: WorkingState) -> None:
    actor, action, target = game.turn.actor, game.turn.action, game.turn.target
    assert action
    if action.draws:
        game.ask(q.ChooseKeep, (actor,), game.seats[actor].influence)
        game.steps.append(ops.Draw(((actor, action.draws),)))
    elif target is None:
        coins = action.takes
        if action.verb is Verb.EMBEZZLE:
            coins, game.reserve = game.reserve, 0
        game.add_coins(actor, coins)
        game.events.append(e.Took(actor, coins, action.verb))
    elif action.takes:
        coins = min(action.takes, game.seats[target].coins)
        game.add_coins(target, -coins)
        game.add_coins(actor, coins)
        game.events.append(e.Took(actor, coins, action.verb, target))
    elif action.verb is Verb.CONVERT:
        side = game.seats[target].side
        assert side
        game.reserve += action.price(actor, target)
        game.change(target, side=side.other)
        game.events.append(e.Converted(target, side.other))
    elif not game.seats[target].influence:
        return  # a challenge has already put the target out
    elif action.verb is Verb.EXAMINE:
        game.ask(q.ChooseShow, (target,), actor)
    else:
        cause = q.Cause.COUP if action.verb is Verb.COUP else q.Cause.ASSASSINATION
        game.ask(q.LoseCard, (target,), cause)


_AUTO_STEPS = {
    AutoStep.FIRST_TURN: _first_turn,
    AutoStep.OPEN_BLOCKS: _open_blocks,
    AutoStep.EFFECT: _take_effect,
    AutoStep.COUNT_SURVIVORS: count_survivors,
    AutoStep.END_TURN: _end_turn,
}

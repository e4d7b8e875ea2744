"""The course of a turn: the steps that the engine takes by itself, on a copy of the state."""

from typing import Any

from msgspec.structs import replace

from coup_engine import events as e
from coup_engine import operations as ops
from coup_engine import questions as q
from coup_engine.events import Event
from coup_engine.moves import Verb
from coup_engine.state import (
    EFFECT,
    END_TURN,
    QUESTION_TYPES,
    AutoStep,
    State,
    Step,
    Turn,
    playing_but,
)

StateAndEvents = tuple[State, list[Event]]


class WorkingState:
    """Collects the changes and events of inputs. The state that it came from is untouched."""

    __slots__ = ("asked", "court", "events", "reserve", "rules", "seats", "steps", "turn", "winner")

    def __init__(self, state: State, events: list[Event] | None = None) -> None:
        self.rules = state.rules
        self.seats = list(state.seats)
        self.court = state.court
        self.reserve = state.reserve
        self.turn = state.turn
        self.steps: list[Step] = list(state.steps)
        self.asked = state.asked
        self.winner = state.winner
        self.events = events or []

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

    def add_coins(self, seat: int, coins: int) -> None:
        player = self.seats[seat]
        self.seats[seat] = replace(player, coins=player.coins + coins)

    def add_cards(self, seat: int, count: int) -> None:
        player = self.seats[seat]
        self.seats[seat] = replace(player, held=player.held + count)

    def next_number(self) -> int:
        """The number of a new question."""
        self.asked += 1
        return self.asked

    def playing_from(self, seat: int) -> int:
        """The seat if it is still in, else the next that is."""
        while not self.seats[seat % len(self.seats)].influence:
            seat += 1
        return seat % len(self.seats)


def settle(game: WorkingState) -> ops.Operation | None:
    """Take steps until the game is over or waits. Returns the operation, if it waits for one."""
    while game.steps:
        step: Any = game.steps[-1]
        if type(step) is AutoStep:
            game.steps.pop()
            _AUTO_STEPS[step](game)
        elif type(step) not in QUESTION_TYPES:
            operation: ops.Operation = step
            return operation
        elif step.seats:
            break
        else:
            game.steps.pop()
            if type(step) is q.ChallengeWindow:
                uphold(game, step.claim)
    return None


def uphold(game: WorkingState, claim: q.Claim) -> None:
    """A claim stands. An action then simply goes on; a block cancels the action's effect."""
    if claim.blocks:
        assert game.turn.action
        game.steps.remove(EFFECT)
        game.events.append(e.BlockStood(claim.seat, game.turn.actor, game.turn.action.verb))


def count_survivors(game: WorkingState) -> None:
    """End the game the moment that one player is left."""
    playing = playing_but(game.seats, None)
    if len(playing) == 1:
        _clear_losers_coins(game)
        game.steps.clear()
        game.winner = playing[0]
        game.events.append(e.Won(game.winner))


def _begin_turn(game: WorkingState, seat: int) -> None:
    number, actor = game.turn.number + 1, game.playing_from(seat)
    game.turn = Turn(number, actor)
    game.events.append(e.TurnBegan(actor, number))
    game.steps += (END_TURN, q.ChooseAction(game.next_number(), (actor,)))


def _first_turn(game: WorkingState) -> None:
    _begin_turn(game, game.turn.actor)


def _end_turn(game: WorkingState) -> None:
    _clear_losers_coins(game)
    _begin_turn(game, game.turn.actor + 1)


def _clear_losers_coins(game: WorkingState) -> None:
    for seat, player in enumerate(game.seats):
        if not player.influence and player.coins:
            game.add_coins(seat, -player.coins)


def _open_blocks(game: WorkingState) -> None:
    turn = game.turn
    assert turn.action
    if turn.target is None:
        blockers = game.state().opponents(turn.actor)
    else:
        blockers = (turn.target,) if game.seats[turn.target].influence else ()
    game.steps.append(q.BlockWindow(game.next_number(), blockers, turn.action.blockers))


def _take_effect(game: WorkingState) -> None:
    actor, action, target = game.turn.actor, game.turn.action, game.turn.target
    assert action
    if action.draws:
        game.steps.append(q.ChooseKeep(game.next_number(), (actor,), game.seats[actor].influence))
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
        game.seats[target] = replace(game.seats[target], side=side.other)
        game.events.append(e.Converted(target, side.other))
    elif not game.seats[target].influence:
        return  # a challenge has already put the target out
    elif action.verb is Verb.EXAMINE:
        game.steps.append(q.ChooseShow(game.next_number(), (target,), actor))
    else:
        cause = q.Cause.COUP if action.verb is Verb.COUP else q.Cause.ASSASSINATION
        game.steps.append(q.LoseCard(game.next_number(), (target,), cause))


_AUTO_STEPS = {
    AutoStep.FIRST_TURN: _first_turn,
    AutoStep.OPEN_BLOCKS: _open_blocks,
    AutoStep.EFFECT: _take_effect,
    AutoStep.COUNT_SURVIVORS: count_survivors,
    AutoStep.END_TURN: _end_turn,
}

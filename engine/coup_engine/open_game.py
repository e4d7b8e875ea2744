"""A game whose dealer knows every card: for scripts, the tutorial and simulations, never tables."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from random import Random
from typing import Self

from msgspec.structs import replace

from coup_engine import events as e
from coup_engine import inputs
from coup_engine import operations as ops
from coup_engine.cards import Cards, Character, without
from coup_engine.events import Event
from coup_engine.legality import check
from coup_engine.moves import Move
from coup_engine.rules import Rules
from coup_engine.state import State
from coup_engine.turns import StateAndEvents, WorkingState, settle
from coup_engine.view import Sight, View

NextCard = Callable[[Sequence[Character]], Character]
"""Says which card of the Court is drawn next."""


class OpenDealer:
    """Holds the `court` and each seat's `sights`, and draws the card that `next_card` names."""

    def __init__(self, court: Cards, hands: Sequence[Cards], next_card: NextCard) -> None:
        self.court = list(court)
        self.sights = [Sight(tuple(sorted(hand))) for hand in hands]
        self._next_card = next_card
        self._set_aside: Cards = ()

    def perform(self, operation: ops.Operation, choice: Cards) -> list[Event]:
        """Do the operation, with the mover's secret `choice`. Returns the secret events."""
        if type(operation) is ops.TurnOver:
            self._take(operation.seat, operation.cards)
            if operation.to_court:
                self.court += operation.cards
        elif type(operation) is ops.Draw:
            return [self._draw(seat, count) for seat, count in operation.counts]
        elif type(operation) is ops.Arrange:
            self._set_aside = without(self.sights[operation.seat].hand, choice)
        elif type(operation) is ops.Return:
            self._take(operation.seat, self._set_aside)
            self.court += self._set_aside
            return [e.Returned(operation.seat, self._set_aside)]
        elif type(operation) is ops.Pick:
            sight = self.sights[operation.seat]
            hand = tuple(sorted(sight.hand + choice))
            self.sights[operation.seat] = replace(sight, hand=hand, picked=choice[0])
            return [e.Drew(operation.seat, choice)]
        elif type(operation) is ops.Show:
            self._set_aside = choice
            for seat in (operation.seat, operation.to):
                self.sights[seat] = replace(self.sights[seat], shown=choice[0])
            return [e.Saw(operation.to, operation.seat, choice[0])]
        return []

    def drop(self, seat: int) -> None:
        """Put a leaver's cards back into the Court."""
        self.court += self.sights[seat].hand
        self.sights[seat] = Sight()

    def _draw(self, seat: int, count: int) -> e.Drew:
        cards = []
        for _ in range(count):
            cards.append(card := self._next_card(self.court))
            self.court.remove(card)
        sight, drawn = self.sights[seat], tuple(sorted(cards))
        self.sights[seat] = replace(sight, hand=tuple(sorted(sight.hand + drawn)), drawn=drawn)
        return e.Drew(seat, drawn)

    def _take(self, seat: int, cards: Cards) -> None:
        sight = self.sights[seat]
        self.sights[seat] = replace(sight, hand=without(sight.hand, cards))


class OpenGame:
    """A game with open cards: its `state`, and all `events` so far, every seat's secrets too."""

    def __init__(self, start: StateAndEvents, dealer: OpenDealer) -> None:
        self.dealer = dealer
        self.events: list[Event] = []
        self._advance(WorkingState(*start))

    @classmethod
    def deal(cls, ruleset: Rules, seats: int, random: Random, first: int | None = None) -> Self:
        """A new game whose cards, and first player unless one is given, come from `random`."""
        openings = _openings(ruleset, seats)
        state = openings[random.randrange(seats) if first is None else first % seats]
        return cls((state, []), OpenDealer(ruleset.deck(seats), [()] * seats, random.choice))

    def view(self, seat: int | None) -> View:
        """What this seat may know now, or a spectator if `seat` is None."""
        if seat is None:
            return View(self.state)
        return View(self.state, seat, self.dealer.sights[seat])

    def play(self, seat: int, move: Move) -> list[Event]:
        """Make a move, or raise IllegalMove. Returns the new events."""
        move = check(self.state, seat, move, self.dealer.sights[seat].hand)
        game = WorkingState(self.state)
        inputs.answer(game, seat, move)
        return self._advance(game, move.cards)

    def leave(self, seat: int) -> list[Event]:
        """Take a seat out, and return the new events. Raises IllegalMove if it no longer plays."""
        outcome = inputs.leave(self.state, seat)
        self.dealer.drop(seat)
        return self._advance(WorkingState(*outcome))

    def _advance(self, game: WorkingState, choice: Cards = ()) -> list[Event]:
        """Deal until a player is asked. Nobody sees the states on the way, so none is made."""
        while operation := settle(game):
            game.events += self.dealer.perform(operation, choice)
            inputs.complete(game)
        self.state = game.state()
        self.events += game.events
        return game.events


@lru_cache(maxsize=256)
def _openings(rules: Rules, seats: int) -> tuple[State, ...]:
    """The state before any card is drawn, for each first player."""
    state = inputs.new_game(rules, seats)
    return tuple(inputs.finish(state, first)[0] for first in range(seats))

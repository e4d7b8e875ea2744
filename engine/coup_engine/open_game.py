"""The engine and the open dealer together: a whole game in one object."""

from random import Random
from typing import Self

from coup_engine import inputs
from coup_engine.cards import Cards, Character
from coup_engine.events import Event
from coup_engine.moves import Move
from coup_engine.open_dealer import OpenDealer
from coup_engine.rules import Rules
from coup_engine.view import View
from coup_engine.working_state import Outcome


class OpenGame:
    """A game with open cards. `events` holds everything so far, all seats' secrets included."""

    def __init__(self, start: Outcome, dealer: OpenDealer) -> None:
        self.dealer = dealer
        self.events: list[Event] = []
        self._advance(start)

    @classmethod
    def deal(cls, ruleset: Rules, seats: int, random: Random, first: int | None = None) -> Self:
        """A new game whose cards, and first player unless one is given, come from `random`."""
        state = inputs.new_game(ruleset, seats)
        start = inputs.finish(state, random.randrange(seats) if first is None else first)
        return cls(start, OpenDealer(ruleset.deck(seats), [()] * seats, random.choice))

    def view(self, seat: int | None) -> View:
        if seat is None:
            return View(self.state)
        return View(self.state, seat, self.dealer.sights[seat])

    def play(self, seat: int, move: Move) -> list[Event]:
        """Make a move, or raise IllegalMove. Returns the new events."""
        outcome = inputs.play(self.state, seat, move, self.dealer.sights[seat].hand)
        return self._advance(outcome, move.cards and tuple(map(Character, move.cards)))

    def leave(self, seat: int) -> list[Event]:
        outcome = inputs.leave(self.state, seat)
        self.dealer.drop(seat)
        return self._advance(outcome)

    def _advance(self, outcome: Outcome, choice: Cards = ()) -> list[Event]:
        state, events = outcome
        while operation := state.operation:
            events += self.dealer.perform(operation, choice)
            state, more = inputs.finish(state)
            events += more
        self.state = state
        self.events += events
        return events

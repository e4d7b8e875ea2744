"""A working copy of the state, which lives for the length of one input."""

from typing import Any

from msgspec.structs import replace

from coup_engine.events import Event
from coup_engine.questions import Question
from coup_engine.state import State, Step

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

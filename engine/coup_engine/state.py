"""The public state of a game: all that a spectator could know, and nothing else."""

from collections.abc import Sequence
from enum import IntEnum, auto
from typing import Any, final

from msgspec import Struct

from coup_engine.cards import Cards, Side
from coup_engine.moves import Action
from coup_engine.operations import Operation
from coup_engine.questions import Claim, Question
from coup_engine.rules import Rules


class Seat(Struct, frozen=True):
    """What everybody can see of one player."""

    coins: int
    influence: int  # the cards that it can still lose; 0 when out
    held: int  # the cards in its hand now: more during an exchange, fewer before a draw
    dead: Cards = ()
    claims: Cards = ()  # claimed since its hand last changed unseen, oldest first
    side: Side | None = None
    left: bool = False


class Turn(Struct, frozen=True):
    """Whose turn it is, and what has been declared in it so far."""

    number: int  # from 1; 0 during the deal
    actor: int
    action: Action | None = None
    target: int | None = None
    block: Claim | None = None


@final
class AutoStep(IntEnum):
    """A step that the engine takes by itself."""

    FIRST_TURN = auto()
    OPEN_BLOCKS = auto()
    EFFECT = auto()
    COUNT_SURVIVORS = auto()
    END_TURN = auto()


# Python 3.11 is slow to find a member in its enum, and these are needed in every turn.
FIRST_TURN, OPEN_BLOCKS, EFFECT, COUNT_SURVIVORS, END_TURN = AutoStep

Step = Question | Operation | AutoStep

QUESTION_TYPES = frozenset(Question.__subclasses__())
"""What runs for every move goes by `type`: on a Struct, `isinstance` and `match` are slow."""


class State(Struct, frozen=True):
    """All that is public in a game. `court` counts cards, and `reserve` counts coins."""

    rules: Rules
    seats: tuple[Seat, ...]
    court: int
    reserve: int
    turn: Turn
    steps: tuple[Step, ...]  # a stack: the last is awaited now
    asked: int = 0  # questions so far
    winner: int | None = None

    @property
    def question(self) -> Question | None:
        """What players are being asked, unless the game awaits the dealer or is over."""
        step: Any = self.steps[-1] if self.steps else None
        return step if type(step) in QUESTION_TYPES else None

    @property
    def operation(self) -> Operation | None:
        """What the dealer is being asked, unless the game awaits players or is over."""
        step = self.steps[-1] if self.steps else None
        return step if isinstance(step, Operation) else None

    @property
    def playing(self) -> tuple[int, ...]:
        """The seats that are still in."""
        return playing_but(self.seats, None)

    @property
    def dead(self) -> Cards:
        """Every card that lies face up, in seat order."""
        return tuple([card for seat in self.seats for card in seat.dead])

    def opponents(self, seat: int) -> tuple[int, ...]:
        """Whom the seat may attack: the other side, or everybody if there is none."""
        others = playing_but(self.seats, seat)
        if not self.rules.reformation:
            return others
        side = self.seats[seat].side
        return tuple([i for i in others if self.seats[i].side is not side]) or others


def playing_but(seats: Sequence[Seat], seat: int | None) -> tuple[int, ...]:
    """The seats that are still in, other than this one."""
    others = []  # a comprehension costs a call in Python 3.11
    for index, other in enumerate(seats):
        if other.influence and index != seat:
            others.append(index)
    return tuple(others)

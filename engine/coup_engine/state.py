"""The public state of a game: all that a spectator could know, and nothing else."""

from enum import IntEnum, auto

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


class AutoStep(IntEnum):
    """A step that the engine takes by itself."""

    FIRST_TURN = auto()
    OPEN_BLOCKS = auto()
    EFFECT = auto()
    COUNT_SURVIVORS = auto()
    END_TURN = auto()


Step = Question | Operation | AutoStep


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
        step = self.steps[-1] if self.steps else None
        return step if isinstance(step, Question) else None

    @property
    def operation(self) -> Operation | None:
        """What the dealer is being asked, unless the game awaits players or is over."""
        step = self.steps[-1] if self.steps else None
        return step if isinstance(step, Operation) else None

    @property
    def playing(self) -> tuple[int, ...]:
        """The seats that are still in."""
        return tuple([index for index, seat in enumerate(self.seats) if seat.influence])

    @property
    def dead(self) -> Cards:
        """Every card that lies face up, in seat order."""
        return tuple(card for seat in self.seats for card in seat.dead)

    def opponents(self, seat: int) -> tuple[int, ...]:
        """Whom the seat may attack: the other side, or everybody if there is none."""
        others = [i for i, other in enumerate(self.seats) if other.influence and i != seat]
        if not self.rules.reformation:
            return tuple(others)
        side = self.seats[seat].side
        return tuple([i for i in others if self.seats[i].side is not side] or others)

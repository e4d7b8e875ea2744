"""What the engine asks of a dealer. It counts cards; only a dealer holds them."""

from msgspec import Struct

from coup_engine.cards import Cards


class Operation(Struct, frozen=True):
    """Something to be done with the cards before the game can go on."""


class Begin(Operation, frozen=True):
    """Make `pile` the Court, and draw lots for the first player unless `first` names one."""

    first: int | None
    pile: Cards


class Draw(Operation, frozen=True):
    """Give each (seat, count) its cards, after a shuffle if any card has entered the Court."""

    counts: tuple[tuple[int, int], ...]


class Rebuild(Operation, frozen=True):
    """A seat is gone: make a new Court of `pile`, the cards not dead, less those still held."""

    pile: Cards


class SeatOperation(Operation, frozen=True):
    """An operation on one seat's cards."""

    seat: int


class Return(SeatOperation, frozen=True):
    """Put the cards that were set aside, by `Arrange` or `Show`, into the Court."""

    count: int


class Retire(SeatOperation, frozen=True):
    """The seat is out. After this the dealer does not need it again."""


class MoversOperation(SeatOperation, frozen=True):
    """The part of a move that is done with the cards, by the mover alone and at once."""


class TurnOver(MoversOperation, frozen=True):
    """Show these cards to all. They leave the hand, for the Court or to lie dead."""

    cards: Cards
    to_court: bool


class Pick(MoversOperation, frozen=True):
    """Take a card of one's secret choice from a pile of one's own."""

    pile: Cards


class Arrange(MoversOperation, frozen=True):
    """Keep this many cards of one's secret choice, and set the rest aside."""

    keep: int


class Show(MoversOperation, frozen=True):
    """Show a card of one's secret choice to one seat, and set it aside."""

    to: int

"""What the dealer writes down for the audit: each thing that was done, without its proof."""

from msgspec import Struct

from coup_engine.cards import Cards
from coup_protocol.crypto.elgamal import Pile
from coup_protocol.crypto.group import Point


class Fact(Struct, frozen=True):
    """One line of the transcript."""


class SeatFact(Fact, frozen=True):
    """A line that one seat answers for, with the context of its message."""

    seat: int
    context: bytes


class Committed(SeatFact, frozen=True):
    """The seat committed to its seed and published its key."""


class Shuffled(SeatFact, frozen=True):
    """The seat shuffled the Court under `key`."""

    key: Point
    before: Pile
    after: Pile


class Layered(SeatFact, frozen=True):
    """The seat published its layer of each of these cards."""

    cards: Pile
    layers: tuple[Point, ...]


class Mixed(SeatFact, frozen=True):
    """The seat shuffled cards under its own key."""

    before: Pile
    after: Pile


class Sealed(SeatFact, frozen=True):
    """The seat, going out, sealed its seed to the keyholders that remained."""


class LaidOut(Fact, frozen=True):
    """These open cards became the Court."""

    cards: Cards


class Entered(Fact, frozen=True):
    """These cards, open or under the key of `holder`, went to the bottom of the Court."""

    holder: int
    cards: Pile


class Struck(Fact, frozen=True):
    """A pile with blanks for the held cards took the place of the Court."""

    size: int


class Rebuilt(Fact, frozen=True):
    """The `kept` places of that pile are the new Court. With the hands it should make `pile`."""

    kept: tuple[int, ...]
    hands: dict[int, Pile]
    pile: Cards


class Fingerprinted(Fact, frozen=True):
    """The Court, as it then lay, was given this fingerprint."""

    fingerprint: bytes


class Drawn(Fact, frozen=True):
    """The top cards of the Court went to `holder`, and are now under its key."""

    holder: int
    cards: Pile

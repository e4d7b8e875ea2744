"""What happened, for stories, screens and bots. Every event is about one `seat`."""

from msgspec import Struct

from coup_engine.cards import Cards, Character, Side
from coup_engine.moves import Verb
from coup_engine.questions import Cause, Claim


class Event(Struct, frozen=True):
    seat: int


class TurnBegan(Event, frozen=True):
    number: int


class Acted(Event, frozen=True):
    verb: Verb
    target: int | None
    claim: Claim | None
    paid: int


class Passed(Event, frozen=True):
    """The seat did not challenge `claim` or, if that is None, did not block."""

    claim: Claim | None


class Challenged(Event, frozen=True):
    claim: Claim


class Blocked(Event, frozen=True):
    claim: Claim
    actor: int
    verb: Verb


class Proved(Event, frozen=True):
    """The seat showed these cards, which go into the Court and are replaced."""

    claim: Claim
    cards: Cards
    challenger: int


class Conceded(Event, frozen=True):
    """The challenged claim failed."""

    claim: Claim
    challenger: int


class BlockStood(Event, frozen=True):
    actor: int
    verb: Verb


class Lost(Event, frozen=True):
    card: Character
    cause: Cause


class Took(Event, frozen=True):
    """Coins from the treasury, the Reserve (`embezzle`) or a `victim`."""

    coins: int
    verb: Verb
    victim: int | None = None


class Refunded(Event, frozen=True):
    coins: int


class Converted(Event, frozen=True):
    side: Side


class Picked(Event, frozen=True):
    """The seat made its pick in the draft."""


class Exchanged(Event, frozen=True):
    """The seat chose which cards to keep."""


class Showed(Event, frozen=True):
    to: int


class Judged(Event, frozen=True):
    holder: int
    discarded: bool


class WentOut(Event, frozen=True):
    pass


class Left(Event, frozen=True):
    pass


class Won(Event, frozen=True):
    pass


class Secret(Event, frozen=True):
    """An event that only `seat` sees."""


class Drew(Secret, frozen=True):
    cards: Cards


class Returned(Secret, frozen=True):
    cards: Cards


class Saw(Secret, frozen=True):
    holder: int
    card: Character


def is_visible(event: Event, seat: int | None) -> bool:
    """Whether a seat, or a spectator (None), sees the event."""
    return event.seat == seat or not isinstance(event, Secret)

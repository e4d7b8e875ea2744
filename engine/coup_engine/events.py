"""What happened, for stories, screens and bots. Every event is about one `seat`."""

from msgspec import Struct

from coup_engine.cards import Cards, Character, Side
from coup_engine.moves import Verb
from coup_engine.questions import Cause, Claim


class Event(Struct, frozen=True):
    """Something that happened to `seat`, or that it did."""

    seat: int


class TurnBegan(Event, frozen=True):
    """It is the seat's turn. The first has the `number` 1."""

    number: int


class Acted(Event, frozen=True):
    """The seat declared an action and `paid` for it. It may yet be challenged or blocked."""

    verb: Verb
    target: int | None
    claim: Claim | None
    paid: int


class Passed(Event, frozen=True):
    """The seat did not challenge `claim` or, if that is None, did not block."""

    claim: Claim | None


class Challenged(Event, frozen=True):
    """The seat was the first to challenge `claim`."""

    claim: Claim


class Blocked(Event, frozen=True):
    """The seat declared a block of `actor`'s action. It may yet be challenged."""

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
    """The seat's block went unchallenged or was proved, so `actor`'s action has no effect."""

    actor: int
    verb: Verb


class Lost(Event, frozen=True):
    """The seat turned `card` face up for good."""

    card: Character
    cause: Cause


class Took(Event, frozen=True):
    """Coins from the treasury, the Reserve (`embezzle`) or a `victim`."""

    coins: int
    verb: Verb
    victim: int | None = None


class Refunded(Event, frozen=True):
    """The seat's claim failed, so it got back what the action had cost."""

    coins: int


class Converted(Event, frozen=True):
    """The seat is now on `side`, by its own action or another's."""

    side: Side


class Picked(Event, frozen=True):
    """The seat made its pick in the draft."""


class Exchanged(Event, frozen=True):
    """The seat chose which cards to keep."""


class Showed(Event, frozen=True):
    """The seat showed a card to the Inquisitor at seat `to`."""

    to: int


class Judged(Event, frozen=True):
    """The seat examined `holder`'s card, and returned it or had it `discarded`."""

    holder: int
    discarded: bool


class WentOut(Event, frozen=True):
    """The seat lost its last card."""


class Left(Event, frozen=True):
    """The seat left or was dropped, and its hidden cards went back into the Court."""


class Won(Event, frozen=True):
    """The seat is the last one in, and the game is over."""


class Secret(Event, frozen=True):
    """An event that only `seat` sees."""


class Drew(Secret, frozen=True):
    """These cards joined the seat's hand, from the Court or as its pick in the draft."""

    cards: Cards


class Returned(Secret, frozen=True):
    """The seat put these cards into the Court, after an exchange or an examination."""

    cards: Cards


class Saw(Secret, frozen=True):
    """The seat was shown `holder`'s card in an examination."""

    holder: int
    card: Character


def is_visible(event: Event, seat: int | None) -> bool:
    """Whether a seat, or a spectator (None), sees the event."""
    return event.seat == seat or not isinstance(event, Secret)

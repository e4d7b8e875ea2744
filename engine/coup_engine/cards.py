"""The characters, and piles of them."""

from collections.abc import Iterable
from enum import StrEnum


class Character(StrEnum):
    """The face of a card. A game has the Ambassador or the Inquisitor, never both."""

    DUKE = "duke"
    ASSASSIN = "assassin"
    CAPTAIN = "captain"
    CONTESSA = "contessa"
    AMBASSADOR = "ambassador"
    INQUISITOR = "inquisitor"


class Side(StrEnum):
    """An allegiance in Reformation."""

    LOYALIST = "loyalist"
    REFORMIST = "reformist"

    @property
    def other(self) -> "Side":
        """The side that a conversion leads to."""
        return Side.REFORMIST if self is Side.LOYALIST else Side.LOYALIST


Cards = tuple[Character, ...]


def without(pile: Iterable[Character], cards: Iterable[Character]) -> Cards:
    """The pile less one copy of each of the cards. Raises ValueError if one is not there."""
    rest = list(pile)
    for card in cards:
        rest.remove(card)
    return tuple(rest)

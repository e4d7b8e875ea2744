"""The options that a table chooses, and the deck that follows from them."""

from msgspec import Struct

from coup_engine.cards import Cards, Character

MIN_SEATS = 2
MAX_SEATS = 10
HAND_SIZE = 2
STARTING_COINS = 2
FORCED_COUP_COINS = 10

_CONSTANT = (Character.DUKE, Character.ASSASSIN, Character.CAPTAIN, Character.CONTESSA)
_WITH_AMBASSADOR = (*_CONSTANT, Character.AMBASSADOR)
_WITH_INQUISITOR = (*_CONSTANT, Character.INQUISITOR)


class Rules(Struct, frozen=True, forbid_unknown_fields=True):
    """The rules in force. `draft` and `short_start` matter at a table of two only."""

    inquisitor: bool = False
    reformation: bool = False
    draft: bool = True
    short_start: bool = False

    @property
    def characters(self) -> Cards:
        """The five that are in the game."""
        return _WITH_INQUISITOR if self.inquisitor else _WITH_AMBASSADOR

    @property
    def fifth(self) -> Character:
        """The character that exchanges: the Inquisitor or the Ambassador."""
        return self.characters[-1]

    def drafts(self, seats: int) -> bool:
        """Whether a game with this many seats begins with a draft."""
        return self.draft and seats == 2

    def copies(self, seats: int) -> int:
        """How many cards of each character the box holds for this many seats."""
        return 3 if seats <= 6 else 4 if seats <= 8 else 5

    def deck(self, seats: int) -> Cards:
        """The pile that is shuffled and dealt from: in a draft, one of the three."""
        return self.characters * (1 if self.drafts(seats) else self.copies(seats))

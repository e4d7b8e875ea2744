"""What a player can say."""

from enum import StrEnum

from msgspec import Struct

from coup_engine.cards import Cards


class Verb(StrEnum):
    """The kinds of move: actions, answers to them, and choices about cards."""

    INCOME = "income"
    AID = "aid"
    COUP = "coup"
    TAX = "tax"
    ASSASSINATE = "assassinate"
    STEAL = "steal"
    EXCHANGE = "exchange"
    EXAMINE = "examine"
    CONVERT = "convert"
    EMBEZZLE = "embezzle"

    CHALLENGE = "challenge"
    BLOCK = "block"
    PASS = "pass"

    REVEAL = "reveal"
    PROVE = "prove"
    KEEP = "keep"
    SHOW = "show"
    RETURN = "return"
    DISCARD = "discard"


_SECRET_CHOICES = frozenset({Verb.KEEP, Verb.SHOW})


class Move(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A verb, with the seat that it aims at or the cards that it names, sorted."""

    verb: Verb
    target: int | None = None
    cards: Cards = ()

    def public(self) -> "Move":
        """The move as the table hears it: which cards are kept or shown stays secret."""
        return Move(self.verb, self.target) if self.verb in _SECRET_CHOICES else self


PASS = Move(Verb.PASS)
CHALLENGE = Move(Verb.CHALLENGE)


class IllegalMove(Exception):
    """The rules do not allow this now. The message says why, in a player's words."""

"""A move and the reason for it, as data that a screen can put into any language."""

from enum import StrEnum, auto

from msgspec import Struct

from coup_engine.cards import Character
from coup_engine.moves import Move


class Why(StrEnum):
    """Beside each reason are the fields of `Advice` that it fills."""

    ONLY_MOVE = auto()
    CERTAIN_BLUFF = auto()  # seat, character: every copy has been seen elsewhere
    LIKELY_BLUFF = auto()  # seat, character, count (characters claimed), chance (of a bluff)
    WORTH_THE_RISK = auto()  # seat, character, chance (of a bluff): passing would be worse
    LIKELY_TRUE = auto()  # seat, character, chance (of a bluff)
    NOT_WORTH_THE_RISK = auto()  # seat, character, chance (of a bluff)
    LAST_CHANCE = auto()  # seat (the assassin who would take the last card)
    HOLDS_CARD = auto()  # character
    GOOD_BLUFF = auto()  # character, chance (of a challenge)
    RISKY_BLUFF = auto()  # character (the bluff not made), chance (of a challenge)
    THREAT = auto()  # seat (the most dangerous opponent), count (their coins)
    UNGUARDED = auto()  # seat, chance (of a block)
    BEST_HAND = auto()  # chance (of winning with the cards that are left)
    BEST_ODDS = auto()  # chance (of winning)
    MIXED = auto()  # chance (that `hard` makes this move here): it prefers another


class Advice(Struct, frozen=True):
    """A `chance` is from 0 to 1. For an embezzler, a bluff means holding the Duke after all."""

    move: Move
    why: Why
    seat: int | None = None
    character: Character | None = None
    count: int | None = None
    chance: float | None = None

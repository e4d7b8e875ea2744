"""A move and the reason for it, as data that a screen can put into any language."""

from enum import StrEnum

from msgspec import Struct

from coup_engine.cards import Character
from coup_engine.moves import Move


class Why(StrEnum):
    """Each reason lists the fields of `Advice` that it fills, and a way to say it."""

    ONLY_MOVE = "only_move"
    """No fields. "There is nothing else to do." """

    CERTAIN_BLUFF = "certain_bluff"
    """seat, character. "From the cards that you have seen, Bo cannot hold the Duke." """

    LIKELY_BLUFF = "likely_bluff"
    """seat, character, count (characters claimed, at least 1), chance (of a bluff).
    "Bo has claimed three characters: about 60% that this is a bluff." """

    WORTH_THE_RISK = "worth_the_risk"
    """seat, character, chance (of a bluff).
    "Only about 30% that Bo is bluffing, but letting it pass is worse." """

    LIKELY_TRUE = "likely_true"
    """seat, character, chance (of a bluff). "Only about 20% that Bo is bluffing." """

    NOT_WORTH_THE_RISK = "not_worth_the_risk"
    """seat, character, chance (of a bluff).
    "About 55% that Bo is bluffing, but it is not worth staking a card." """

    LAST_CHANCE = "last_chance"
    """seat (the assassin). "Otherwise Bo takes your last card: you have nothing to lose." """

    HOLDS_CARD = "holds_card"
    """character. "You hold the Duke, so whoever challenges you loses a card." """

    GOOD_BLUFF = "good_bluff"
    """character, chance (of a challenge).
    "A bluff, but worth it: about 15% that somebody challenges your Duke." """

    RISKY_BLUFF = "risky_bluff"
    """character (the bluff not made), chance (of a challenge).
    "Bluffing the Contessa is not worth it: about 45% that somebody challenges." """

    THREAT = "threat"
    """seat, count (their coins). "Bo, with 6 coins, is your most dangerous opponent." """

    UNGUARDED = "unguarded"
    """seat, chance (of a block). "Only about 10% that Bo blocks this." """

    BEST_HAND = "best_hand"
    """chance (of winning). "That leaves you the best hand: about 40% to win with it." """

    BEST_ODDS = "best_odds"
    """chance (of winning). "Played out many times, this wins most often: about 35%." """


class Advice(Struct, frozen=True):
    """A `chance` is from 0 to 1. For an embezzler, a bluff means holding the Duke after all."""

    move: Move
    why: Why
    seat: int | None = None
    character: Character | None = None
    count: int | None = None
    chance: float | None = None

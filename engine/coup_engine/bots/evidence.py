"""What one opponent's moves say about their hand and their style."""

from collections.abc import Callable, Hashable
from functools import cache, lru_cache
from itertools import combinations_with_replacement
from operator import mul

from coup_engine.bots import styles
from coup_engine.bots.styles import CHALLENGE_RATES, STYLES
from coup_engine.cards import Cards, Character
from coup_engine.rules import Rules

Fits = dict[Cards, list[float]]
"""For each hand of one card or two, and each style: how well they explain what was seen."""


class Evidence:
    """Likelihoods only: which cards are left to hold is weighed in when a question is asked."""

    def __init__(self, rules: Rules) -> None:
        self.characters = rules.characters
        self.fits: Fits = {hand: [1.0] * len(STYLES) for hand in hands_of(self.characters)}
        self.rate_fits = [1.0] * len(CHALLENGE_RATES)

    def weigh(self, chance: Callable[..., float], *details: Hashable) -> None:
        """They did something whose chance is `chance(hand, style, *details)`."""
        table = _tabulate(self.characters, chance, details)
        fits = {hand: list(map(mul, row, table[hand])) for hand, row in self.fits.items()}
        best = max(map(max, fits.values()))
        if 0 < best < 1e-30:  # a long game must not underflow
            fits = {hand: [fit / best for fit in row] for hand, row in fits.items()}
        self.fits = fits

    def answered(self, challenged: bool, involved: bool) -> None:
        """They challenged a claim, or let it pass."""
        rates = CHALLENGE_RATES if involved else map(styles.onlooker_rate, CHALLENGE_RATES)
        chances = [rate if challenged else 1 - rate for rate in rates]
        self.rate_fits = styles.normalised(list(map(mul, self.rate_fits, chances)))

    def lost(self, card: Character, held: int) -> None:
        if held == 1:
            self._start_afresh(self.fits[card,])
            return
        for kept in self.characters:
            odds = [styles.gives_up(card, kept, style) for style in STYLES]
            self.fits[kept,] = list(map(mul, self.fits[_pair(card, kept)], odds))

    def replaced(self, card: Character | None, held: int) -> None:
        """One card, which we may not have seen, went into the Court and another was drawn."""
        gone = self.characters if card is None else (card,)
        if held == 1:
            self._start_afresh(_mean([self.fits[old,] for old in gone]))
            return
        kept = {c: _mean([self.fits[_pair(c, old)] for old in gone]) for c in self.characters}
        self.fits = {hand: _mean([kept[c] for c in hand]) for hand in self.fits}

    def redrew(self, old: Cards | None, held: int) -> None:
        """The whole hand, which we may not have seen, may be new. Only their style carries over."""
        rows = [row for hand, row in self.fits.items() if len(hand) == held]
        self._start_afresh(self.fits[old] if old else _mean(rows))

    def _start_afresh(self, row: list[float]) -> None:
        self.fits = dict.fromkeys(self.fits, row)


@cache
def hands_of(characters: Cards) -> tuple[Cards, ...]:
    ordered = sorted(characters)
    return (*[(card,) for card in ordered], *combinations_with_replacement(ordered, 2))


@lru_cache(maxsize=1024)
def _tabulate(characters: Cards, chance: Callable[..., float], details: tuple[Hashable]) -> Fits:
    return {
        hand: [chance(hand, style, *details) for style in STYLES] for hand in hands_of(characters)
    }


def _pair(one: Character, other: Character) -> Cards:
    return (one, other) if one < other else (other, one)


def _mean(rows: list[list[float]]) -> list[float]:
    return [sum(column) / len(rows) for column in zip(*rows, strict=True)]

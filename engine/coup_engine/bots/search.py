"""Every candidate move, played out from the same samples until one is clearly best."""

from itertools import islice
from math import sqrt
from random import Random

from coup_engine.bots.beliefs import Beliefs
from coup_engine.bots.heuristics import estimate
from coup_engine.bots.playout import DICE, Playout
from coup_engine.bots.sampling import samples
from coup_engine.moves import Move

_BUDGET = 5000  # simulated turns, not seconds, so that a seed repeats on any machine
_BATCH = 16  # samples between two comparisons of the moves
_CONFIDENCE = 1.7  # standard errors by which a move must trail to be dropped
_MOST_MOVES = 7
_MOST_TARGETS = 3
_WIN_SHARE_A_COIN = 0.016  # what a coin of a move's estimate counts for against the play-outs
_MOST_COINS_BEHIND = 4.0


def search(beliefs: Beliefs, moves: list[Move], random: Random) -> tuple[Move, float]:
    """The best of the moves, and our chance of winning with it."""
    bonus = _shortlist(beliefs, moves)
    playout, sampled = Playout(beliefs, random), samples(beliefs, random)
    results: dict[Move, list[float]] = {move: [] for move in bonus}
    while True:
        for sample in islice(sampled, _BATCH):
            luck = int(random.random() * DICE)
            for move, values in results.items():
                values.append(playout.value(sample, move, luck))
            playout.turns += len(sample.hands)
        means = {move: sum(values) / len(values) for move, values in results.items()}
        best = max(means, key=lambda move: means[move] + bonus[move])
        results = {
            move: values
            for move, values in results.items()
            if means[best] + bonus[best] - means[move] - bonus[move]
            <= _CONFIDENCE * _standard_error(values, results[best])
        }
        if len(results) == 1 or playout.turns >= _BUDGET:
            return best, means[best]


def _shortlist(beliefs: Beliefs, moves: list[Move]) -> dict[Move, float]:
    """The moves to play out, each with a handicap from its estimate, to settle close calls."""
    estimates = {move: estimate(beliefs, move) for move in moves}
    top = max(estimates.values())
    chosen: dict[Move, float] = {}
    for move in sorted(moves, key=lambda move: -estimates[move]):
        alike = [other for other in chosen if other.verb is move.verb and other.target is not None]
        if len(chosen) < _MOST_MOVES and len(alike) < _MOST_TARGETS:
            weight = _WIN_SHARE_A_COIN * 2 / (1 + len(beliefs.others))
            chosen[move] = -weight * min(_MOST_COINS_BEHIND, top - estimates[move])
    return chosen


def _standard_error(one: list[float], other: list[float]) -> float:
    """Of the mean difference. One game's worth is added, as a few equal results prove nothing."""
    gaps = [a - b for a, b in zip(one, other, strict=True)]
    spread = sum([gap * gap for gap in gaps]) - sum(gaps) ** 2 / len(gaps)
    return sqrt(spread + 1) / len(gaps)

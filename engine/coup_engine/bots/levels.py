"""The three levels of bot that people play against, and the search that `hard` does."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice
from math import sqrt
from random import Random

from coup_engine.bots.beliefs import Beliefs, BeliefTracker
from coup_engine.bots.heuristics import estimate, is_last_chance, sensible_moves
from coup_engine.bots.playout import DICE, Playout
from coup_engine.bots.sampling import samples
from coup_engine.events import Event
from coup_engine.moves import CHALLENGE, PASS, Move, Verb
from coup_engine.questions import ChallengeWindow
from coup_engine.view import View

_EASY_WEIGHTS = {
    Verb.COUP: 12.0,
    Verb.ASSASSINATE: 5.0,
    Verb.TAX: 4.0,
    Verb.STEAL: 3.0,
    Verb.EMBEZZLE: 2.0,
    Verb.CONVERT: 0.3,
}
_EASY_BLUFF = 0.04
_EASY_CHALLENGE = 0.15
_NEW_BLUFF_RATE = 0.55  # how often `normal` will consider a bluff that it has not made before
_NOISE = 0.35  # in coins: added to the estimates of `normal`, so that it cannot be predicted
_ONLOOKER_DOUBT = 0.45  # the chance of a bluff below which `hard`, as an onlooker, passes

_BUDGET = 5000  # simulated turns, not seconds, so that a seed repeats on any machine
_BATCH = 16  # samples between two comparisons of the moves
_CONFIDENCE = 1.7  # standard errors by which a move must trail to be dropped
_MOST_MOVES = 7
_MOST_TARGETS = 3
_WIN_SHARE_A_COIN = 0.016  # what a coin of a move's estimate counts for against the play-outs
_MOST_COINS_BEHIND = 4.0


class Easy(BeliefTracker):
    """Rarely bluffs, and picks its challenges, its targets and its cards at random."""

    def choose(self, view: View, events: Sequence[Event], random: Random) -> Move:
        beliefs = self.beliefs(view, events)
        moves = sensible_moves(beliefs)
        ways = Counter(move.verb for move in moves)

        def weight(move: Move) -> float:
            if move == CHALLENGE and not is_last_chance(view):
                return _EASY_CHALLENGE / len(beliefs.others)
            weight = _EASY_WEIGHTS.get(move.verb, 1.0) / ways[move.verb]
            return weight * _EASY_BLUFF if view.is_bluff(move) else weight

        return random.choices(moves, [weight(move) for move in moves])[0]


class Normal(BeliefTracker):
    """Bluffs when it seems to pay, and then goes on claiming the same character."""

    def choose(self, view: View, events: Sequence[Event], random: Random) -> Move:
        beliefs = self.beliefs(view, events)
        moves = sensible_moves(beliefs)
        if random.random() > _NEW_BLUFF_RATE:
            claims = view.state.seats[beliefs.me].claims
            moves = [
                move
                for move in moves
                if not (claim := view.claim_of(move))
                or claim.is_true(view.hand)
                or (claim.character in claims and not claim.denies)
            ] or moves
        return max(moves, key=lambda move: estimate(beliefs, move) + random.gauss(0, _NOISE))


class Hard(BeliefTracker):
    """Plays its moves out against what it believes, and takes the one that wins most."""

    def choose(self, view: View, events: Sequence[Event], random: Random) -> Move:
        beliefs = self.beliefs(view, events)
        moves = candidates(beliefs)
        return moves[0] if len(moves) == 1 else search(beliefs, moves, random)[0]


def candidates(beliefs: Beliefs) -> list[Move]:
    """The moves that deserve a search."""
    moves = sensible_moves(beliefs, most_blocks=2)  # the second time, it may challenge the block
    question, turn = beliefs.view.question, beliefs.state.turn
    onlooker = len(beliefs.others) > 1 and beliefs.me not in (turn.actor, turn.target)
    if onlooker and isinstance(question, ChallengeWindow):
        return moves if beliefs.bluff_chance(question.claim) >= _ONLOOKER_DOUBT else [PASS]
    # Nobody converts in play-outs, so a change of side would look more lasting than it is.
    return [
        move for move in moves if move.verb is not Verb.CONVERT or estimate(beliefs, move) > 0
    ] or moves


def search(beliefs: Beliefs, moves: list[Move], random: Random) -> tuple[Move, float]:
    """Play each move out from the same samples. Gives the best, and its chance of winning."""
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

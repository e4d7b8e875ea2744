"""The three levels of bot that people play against."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from coup_engine.bots.beliefs import BeliefTracker
from coup_engine.bots.heuristics import estimate, is_last_chance, sensible_moves
from coup_engine.bots.judgement import Judgement
from coup_engine.bots.reputation import Acquainted
from coup_engine.events import Event
from coup_engine.moves import CHALLENGE, Move, Verb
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


class Hard(BeliefTracker, Acquainted):
    """Mixes its moves as self-play taught it to, and leans against the habits that it has seen."""

    def choose(self, view: View, events: Sequence[Event], random: Random) -> Move:
        beliefs = self.beliefs(view, events)
        moves = sensible_moves(beliefs, bold=True)
        if len(moves) == 1:
            return moves[0]
        return Judgement(beliefs, moves, self.reputations).pick(random)

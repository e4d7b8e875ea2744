"""A bot for first games."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from coup_engine.bots.beliefs import BeliefTracker
from coup_engine.bots.blunders import is_last_chance, sensible_moves
from coup_engine.events import Event
from coup_engine.moves import CHALLENGE, Move, Verb
from coup_engine.view import View

_LIKING = {
    Verb.COUP: 12.0,
    Verb.ASSASSINATE: 5.0,
    Verb.TAX: 4.0,
    Verb.STEAL: 3.0,
    Verb.EMBEZZLE: 2.0,
    Verb.CONVERT: 0.3,
}
_BLUFF = 0.04
_CHALLENGE = 0.15


class Easy(BeliefTracker):
    """Rarely bluffs, challenges on a whim, and picks its targets and its cards at random."""

    def choose(self, view: View, events: Sequence[Event], random: Random) -> Move:
        beliefs = self.beliefs(view, events)
        moves = sensible_moves(beliefs)
        ways = Counter(move.verb for move in moves)

        def liking(move: Move) -> float:
            if move == CHALLENGE and not is_last_chance(view):
                return _CHALLENGE / len(beliefs.others)
            liking = _LIKING.get(move.verb, 1.0) / ways[move.verb]
            return liking * _BLUFF if view.is_bluff(move) else liking

        return random.choices(moves, [liking(move) for move in moves])[0]

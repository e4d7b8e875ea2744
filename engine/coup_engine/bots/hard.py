"""The strongest bot: beliefs and search."""

from collections.abc import Sequence
from random import Random

from coup_engine.bots.beliefs import Beliefs, BeliefTracker
from coup_engine.bots.blunders import sensible_moves
from coup_engine.bots.heuristics import estimate
from coup_engine.bots.search import search
from coup_engine.events import Event
from coup_engine.moves import PASS, Move, Verb
from coup_engine.questions import ChallengeWindow
from coup_engine.view import View

_ONLOOKER_DOUBT = 0.45  # the chance of a bluff below which an onlooker stays out of it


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

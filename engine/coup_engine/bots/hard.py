"""The strongest bot: beliefs and search."""

from collections.abc import Sequence
from random import Random

from coup_engine.bots.beliefs import Beliefs, Believer
from coup_engine.bots.search import search
from coup_engine.bots.sense import sensible_moves
from coup_engine.events import Event
from coup_engine.moves import Move
from coup_engine.view import View


class Hard(Believer):
    def choose(self, view: View, events: Sequence[Event], random: Random) -> Move:
        beliefs = self.beliefs(view, events)
        moves = candidates(beliefs)
        return moves[0] if len(moves) == 1 else search(beliefs, moves, random)[0]


def candidates(beliefs: Beliefs) -> list[Move]:
    """The moves that deserve a search. It may run into a block twice, to challenge it."""
    from coup_engine import questions as q
    from coup_engine.moves import PASS

    moves = sensible_moves(beliefs, patience=2)
    question = beliefs.view.question
    if isinstance(question, q.ChallengeWindow) and len(moves) > 1 and len(beliefs.others) > 1:
        turn = beliefs.state.turn
        if (
            beliefs.me not in (turn.actor, turn.target)
            and beliefs.bluff_chance(question.claim) < 0.45
        ):
            return [PASS]
    return moves

"""The default bot: beliefs and rules of thumb."""

from collections.abc import Sequence
from random import Random

from coup_engine.bots.beliefs import BeliefTracker
from coup_engine.bots.blunders import sensible_moves
from coup_engine.bots.heuristics import estimate
from coup_engine.events import Event
from coup_engine.moves import Move
from coup_engine.view import View

_NEW_BLUFF_RATE = 0.55  # how often it is in the mood to start a bluff
_NOISE = 0.35  # in coins: how far its liking for a move wanders, so that it cannot be read


class Normal(BeliefTracker):
    """Bluffs when it seems to pay, and then keeps to its story."""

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

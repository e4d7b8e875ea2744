"""The default bot."""

from random import Random

from coup_engine import questions as q
from coup_engine.bots.yardsticks import Honest
from coup_engine.cards import Character
from coup_engine.moves import Move, Verb
from coup_engine.view import View


class Normal(Honest):
    """Plays its cards, sometimes claims the Duke, and doubts whoever claims too much."""

    def act(self, view: View, random: Random) -> Move:
        move = super().act(view, random)
        if move.verb in (Verb.INCOME, Verb.STEAL) and random.random() < 0.4:
            return Move(Verb.TAX if view.unseen(Character.DUKE) else Verb.AID)
        return move

    def challenges(self, view: View, claim: q.Claim) -> bool:
        seat = view.state.seats[claim.seat]
        return super().challenges(view, claim) or len(seat.claims) > seat.influence

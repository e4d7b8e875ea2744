"""One short game of three seats that passes through every kind of round."""

from functools import cache
from typing import NamedTuple

from coup_engine import operations as ops
from coup_engine.cards import Character, without
from coup_protocol.dealer import Dealer, Secrets
from tests.support.dealer_seats import Party

KINDS = (
    *("commit", "lot", "shuffle", "deal", "pick", "arrange", "return", "show", "turn over"),
    *("retire", "strike", "blind", "sift"),
)
PILE = (Character.DUKE, Character.ASSASSIN, Character.CAPTAIN)


class Stop(NamedTuple):
    """An honest message, and the dealer that awaited it."""

    dealer: Dealer
    secrets: Secrets
    context: bytes
    payload: bytes

    def accept(self, payload):
        return self.dealer.accept(self.secrets.seat, payload, self.context)


class Tour(Party):
    """Plays the game, and keeps its `stops`."""

    def __init__(self, seed=0):
        super().__init__(3, seed)
        self.stops = []
        self.perform(ops.Begin(None, PILE * 2))
        self.perform(ops.Draw(((0, 1), (1, 1), (2, 1))))
        self.perform(ops.Pick(1, PILE), PILE[:1])
        self.perform(ops.Draw(((0, 1),)))
        self.perform(ops.Arrange(0, 1), self.hand(0)[:1])
        self.perform(ops.Return(0, 1))
        dead = self.hand(0)
        self.perform(ops.TurnOver(0, dead, to_court=False))
        self.perform(ops.Show(2, 1), self.hand(2))
        self.perform(ops.Show(1, 2), self.hand(1)[:1])
        self.perform(ops.TurnOver(1, self.hand(1)[:1], to_court=True))
        self.perform(ops.Retire(0))
        self.perform(ops.Rebuild(without(PILE * 2 + PILE[:1], dead)))

    def accept(self, seat, payload):
        self.stops.append(Stop(self.dealer, self.secrets[seat], self.context, payload))
        super().accept(seat, payload)


@cache
def stop_at(kind):
    """The message of the second seat to send in a round of this kind, or else of the only one."""
    return [stop for stop in _tour().stops if stop.dealer.open_round.kind == kind][:2][-1]


@cache
def _tour():
    return Tour()

"""Seats around one encrypted dealer, with no log and no network between them."""

from random import Random

from coup_engine import operations as ops
from coup_engine.rules import Rules
from coup_protocol.dealer import Dealer, Secrets, audit


class Party:
    """All seats' secrets and their dealer. Everything follows from `seed`."""

    def __init__(self, seats, seed=0):
        self.entropy = Random(seed).randbytes
        self.game = self.entropy(16)
        self.dealer = Dealer.new(self.game, seats)
        self.deck = None  # until it has begun
        self.secrets = [
            Secrets(self.game, seat, self.entropy(32), self.entropy(32)) for seat in range(seats)
        ]

    @classmethod
    def begun(cls, seats, seed=0):
        """A party with keys, and an open Court."""
        party = cls(seats, seed)
        party.deck = Rules(draft=False).deck(seats)
        party.perform(ops.Begin(None, party.deck))
        return party

    @classmethod
    def dealt(cls, seats, seed=0):
        """A party in which everybody holds two cards."""
        party = cls.begun(seats, seed)
        party.perform(deal(seats))
        return party

    @property
    def context(self):
        return b"round %d" % self.dealer.round

    def begin(self, operation):
        self.dealer = self.dealer.begin(operation)

    def payload(self, seat, choice=()):
        return self.secrets[seat].contribute(self.dealer, self.context, self.entropy, choice)

    def accept(self, seat, payload):
        self.dealer = self.dealer.accept(seat, payload, self.context)

    def step(self, choice=()):
        """Have one awaited seat send. Returns its payload."""
        seat = min(self.dealer.waiting)
        payload = self.payload(seat, choice)
        self.accept(seat, payload)
        return payload

    def finish(self, choice=()):
        """Play the operation in progress to its end. Returns the payloads."""
        payloads = []
        while self.dealer.waiting:
            payloads.append(self.step(choice))
        return payloads

    def perform(self, operation, choice=()):
        self.begin(operation)
        return self.finish(choice)

    def drop(self, seat, *, sealed=False):
        seal = self.secrets[seat].seal(self.dealer, self.entropy) if sealed else b""
        self.dealer = self.dealer.drop(seat, seal)

    def sight(self, seat):
        return self.secrets[seat].sight(self.dealer)

    def hand(self, seat):
        return self.sight(seat).hand

    def seeds(self, *seats):
        return {seat: self.secrets[seat].seed for seat in seats}

    def audit(self):
        """The audit, with the seeds of those who are still there."""
        return audit(self.dealer, self.seeds(*self.dealer.state.keyholders))


def deal(seats):
    return ops.Draw(tuple((seat, 2) for seat in range(seats)))

"""The rounds that work on the Court: shuffling it, drawing from it, returning to it, leaving it."""

from itertools import islice

from msgspec.structs import replace

from coup_engine.cards import Cards
from coup_protocol.crypto.elgamal import Ciphertext, Pile
from coup_protocol.crypto.group import total
from coup_protocol.crypto.primitives import Entropy
from coup_protocol.crypto.sealing import seal
from coup_protocol.dealer.faces import face_up, fingerprint
from coup_protocol.dealer.rounds import (
    Author,
    LayersRound,
    Payload,
    SoloRound,
    read_layers,
    write_layers,
)
from coup_protocol.dealer.seeds import SEALED_SEED_SIZE
from coup_protocol.dealer.state import DealerState, Seal
from coup_protocol.dealer.transcript import Drawn, Entered, Fingerprinted, LaidOut, Sealed, Shuffled

_READERS_SIZE = 2  # A bit for each seat.


def lay_out(cards: Cards, state: DealerState) -> DealerState:
    """Make the open cards the Court."""
    return replace(state, court=face_up(cards), shuffled=False).with_fact(LaidOut(cards))


def put_under(state: DealerState, cards: Pile, fact: Entered) -> DealerState:
    """Put cards that are under the joint key at the bottom of the Court."""
    return replace(state, court=state.court + cards, shuffled=False).with_fact(fact)


def take_fingerprint(state: DealerState) -> DealerState:
    """Everybody has shuffled: fix the Court's order before any card leaves it."""
    mark = fingerprint(state.court)
    state = replace(state, shuffled=True, fingerprints=(*state.fingerprints, mark))
    return state.with_fact(Fingerprinted(mark))


class ShuffleCourt(SoloRound, frozen=True):
    """One seat shuffles the Court, in the way that its seed dictates."""

    kind = "shuffle"

    def write(self, state: DealerState, author: Author) -> bytes:
        key = state.joint_key
        mix = state.hashes(self.seat).court_mix(author.seed, author.context, key, state.court)
        return author.shuffle(key, state.court, mix)[1]

    def read(self, state: DealerState, payload: Payload) -> DealerState:
        key = state.joint_key
        after = payload.shuffle(key, state.court)
        fact = Shuffled(self.seat, payload.context, key, state.court, after)
        return replace(state, court=after).with_fact(fact)


class Deal(LayersRound, frozen=True):
    """Seats take their layers off the top cards, each but for those that it is to get."""

    kind = "deal"
    counts: tuple[tuple[int, int], ...]

    def cards(self, state: DealerState, seat: int) -> Pile:
        return tuple(card for to, cards in self._dealt(state) if to != seat for card in cards)

    def close(self, state: DealerState) -> DealerState:
        layers = {seat: iter(share) for seat, share in state.shares.items()}
        for to, cards in self._dealt(state):
            theirs = [layers[seat] for seat in state.others(to)]
            drawn = tuple(Ciphertext(a, b - total(map(next, theirs))) for a, b in cards)
            state = state.with_holding(to, hand=state.hand(to) + drawn, drawn=drawn)
            state = replace(state, court=state.court[len(drawn) :]).with_fact(Drawn(to, drawn))
        return state

    def _dealt(self, state: DealerState) -> list[tuple[int, Pile]]:
        court = iter(state.court)
        return [(seat, tuple(islice(court, count))) for seat, count in self.counts]


class TakeBack(LayersRound, frozen=True):
    """The others put their layers on the last cards of a hand, which go into the Court."""

    kind = "return"
    holder: int
    count: int

    def cards(self, state: DealerState, seat: int) -> Pile:
        return () if seat == self.holder else self._divide(state)[1]

    def close(self, state: DealerState) -> DealerState:
        kept, returned = self._divide(state)
        layers = zip(returned, state.summed_shares(), strict=True)
        covered = tuple(Ciphertext(a, b + layer) for (a, b), layer in layers)
        state = state.with_holding(self.holder, hand=kept)
        return put_under(state, covered, Entered(self.holder, returned))

    def _divide(self, state: DealerState) -> tuple[Pile, Pile]:
        hand = state.hand(self.holder)
        return hand[: len(hand) - self.count], hand[len(hand) - self.count :]


class Withdraw(SoloRound, frozen=True):
    """A seat that is out takes its layers off the Court, and seals its seed to those who stay."""

    kind = "retire"

    def write(self, state: DealerState, author: Author) -> bytes:
        binding, key = state.hashes(self.seat).seal_binding(), state.key_of(state.others(self.seat))
        layers = write_layers(state, author, state.court)
        return layers + seal(binding, key, author.seed, author.entropy)

    def read(self, state: DealerState, payload: Payload) -> DealerState:
        state = read_layers(state, payload, state.court)
        sealed = Seal(state.others(self.seat), payload.take(SEALED_SEED_SIZE))
        return state.with_seal(self.seat, sealed).with_fact(Sealed(self.seat, payload.context))

    def close(self, state: DealerState) -> DealerState:
        layers = zip(state.court, state.shares[self.seat], strict=True)
        court = tuple(Ciphertext(a, b - layer) for (a, b), layer in layers)
        return replace(state, court=court, keyholders=state.others(self.seat))


def write_parting_seal(state: DealerState, seat: int, seed: bytes, entropy: Entropy) -> bytes:
    """A leaver's seed, sealed to the other keyholders. Empty while none of them has a key.

    It names them, because more may have gone by the time that it reaches the log.
    """
    readers = [other for other in state.others(seat) if other in state.committed]
    if not readers:
        return b""
    named = sum(1 << reader for reader in readers).to_bytes(_READERS_SIZE, "big")
    return named + seal(state.hashes(seat).seal_binding(), state.key_of(readers), seed, entropy)


def read_parting_seal(state: DealerState, seat: int, data: bytes) -> Seal | None:
    """The seal, or None if it is malformed: a leaver is free to give none at all."""
    named = int.from_bytes(data[:_READERS_SIZE], "big")
    readers = tuple(
        other for other in sorted(state.committed) if other != seat and named >> other & 1
    )
    sealed = data[_READERS_SIZE:]
    if not readers or len(readers) != named.bit_count() or len(sealed) != SEALED_SEED_SIZE:
        return None
    return Seal(readers, sealed)

"""A round, in which some seats each send one payload, and how a payload is written and read."""

from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar

from msgspec import Struct

from coup_engine.cards import Cards
from coup_protocol.crypto.elgamal import CIPHERTEXT_SIZE, Pile, decode_pile, encode_pile
from coup_protocol.crypto.group import POINT_SIZE, G, Point, decode_points, encode_points
from coup_protocol.crypto.primitives import Entropy
from coup_protocol.crypto.proofs import Relation, equation, proof_size, prove, verify_any
from coup_protocol.crypto.shuffle import Mix, prove_shuffle, shuffle_proof_size, verify_shuffle
from coup_protocol.dealer.state import DealerState
from coup_protocol.dealer.transcript import Layered


class Foul(Exception):
    """A message that no honest seat would send. Its text is a sentence that says why."""


class Author(Struct, frozen=True):
    """A seat as it writes one message. Every proof in it is tied to `binding`."""

    seat: int
    context: bytes
    binding: bytes
    seed: bytes
    lot: bytes
    secret: int  # of its card key
    hand: Cards  # slot by slot
    choice: Cards
    entropy: Entropy

    def prove(self, relation: Relation, *secrets: int) -> bytes:
        return prove(self.binding, relation, secrets, self.entropy)

    def shuffle(self, key: Point, pile: Pile, mix: Mix) -> tuple[Pile, bytes]:
        """The shuffled pile, and the bytes that carry it and its proof."""
        after = mix.apply(key, pile)
        proof = prove_shuffle(self.binding, key, pile, after, mix, self.entropy)
        return after, encode_pile(after) + proof

    def __repr__(self) -> str:
        return f"Author(seat={self.seat})"  # Keeps the secrets out of tracebacks.


class Payload:
    """A seat's payload, read from front to back. Each field's length is known beforehand."""

    def __init__(self, seat: int, context: bytes, binding: bytes, payload: bytes) -> None:
        self.seat = seat
        self.context = context
        self.proofs_checked = 0
        self._binding = binding
        self._payload = payload
        self._position = 0

    def take(self, size: int) -> bytes:
        start, self._position = self._position, self._position + size
        if self._position > len(self._payload):
            raise Foul("The message is too short.")
        return self._payload[start : self._position]

    def finish(self) -> None:
        if self._position != len(self._payload):
            raise Foul("The message is too long.")

    def points(self, number: int) -> tuple[Point, ...]:
        return decode_points(self.take(number * POINT_SIZE))

    def pile(self, size: int) -> Pile:
        return decode_pile(self.take(size * CIPHERTEXT_SIZE))

    def proof(self, *branches: Relation, otherwise: str) -> None:
        """Read a proof of the relation, or of any one of several."""
        proof = self.take(sum(map(proof_size, branches)))
        self._count(verify_any(self._binding, branches, proof), otherwise)

    def shuffle(self, key: Point, pile: Pile) -> Pile:
        """Read a shuffle of the pile, with its proof."""
        after = self.pile(len(pile))
        proof = self.take(shuffle_proof_size(len(pile)))
        holds = verify_shuffle(self._binding, key, pile, after, proof)
        self._count(holds, "The shuffle does not prove that it kept the same cards.")
        return after

    def _count(self, holds: bool, otherwise: str) -> None:
        if not holds:
            raise Foul(otherwise)
        self.proofs_checked += 1


class Round(Struct, frozen=True):
    """Keeps the writing of a message beside its check, so that the two cannot drift apart."""

    kind: ClassVar[str]
    """Goes into every proof of the round."""

    def senders(self, state: DealerState) -> Iterable[int]:
        """Who owes a message. They may send in any order."""
        return state.keyholders

    def write(self, state: DealerState, author: Author) -> bytes:
        """An honest seat's payload. It never depends on who else has already sent."""
        raise NotImplementedError

    def read(self, state: DealerState, payload: Payload) -> DealerState:
        """Check one message and take it in, or raise Foul."""
        raise NotImplementedError

    def close(self, state: DealerState) -> DealerState:
        """What follows once all messages are in."""
        return state

    def binding(self, state: DealerState, seat: int, context: bytes) -> bytes:
        """Ties a proof to the game, its prover, the kind of round and its place in the log."""
        return state.hashes(seat).digest("binding", self.kind.encode(), context)


class SoloRound(Round, frozen=True):
    """A round in which one seat sends."""

    seat: int

    def senders(self, state: DealerState) -> Iterable[int]:
        return (self.seat,)


Task = Round | Callable[[DealerState], DealerState]
"""A round, or something that everybody can do alone between rounds."""


def layers_relation(key: Point, cards: Pile, layers: Sequence[Point]) -> Relation:
    """The secret of `key` gives each card's layer."""
    pairs = zip(cards, layers, strict=True)
    return [equation(key, (0, G)), *(equation(layer, (0, card.a)) for card, layer in pairs)]


def write_layers(state: DealerState, author: Author, cards: Pile) -> bytes:
    """The author's layer of each card, and one proof for them all."""
    layers = [card.a.times_secret(author.secret) for card in cards]
    relation = layers_relation(state.key(author.seat), cards, layers)
    return encode_points(layers) + author.prove(relation, author.secret)


def read_layers(state: DealerState, payload: Payload, cards: Pile) -> DealerState:
    """Check what `write_layers` wrote. The layers become the sender's share of the round."""
    seat, layers = payload.seat, payload.points(len(cards))
    relation = layers_relation(state.key(seat), cards, layers)
    payload.proof(relation, otherwise="A card's layer was not made with the sender's key.")
    return state.with_share(seat, layers).with_fact(Layered(seat, payload.context, cards, layers))


class LayersRound(Round, frozen=True):
    """A round in which seats publish their layers of some cards."""

    def cards(self, state: DealerState, seat: int) -> Pile:
        """The cards whose layers this seat owes."""
        raise NotImplementedError

    def senders(self, state: DealerState) -> Iterable[int]:
        return [seat for seat in state.keyholders if self.cards(state, seat)]

    def write(self, state: DealerState, author: Author) -> bytes:
        return write_layers(state, author, self.cards(state, author.seat))

    def read(self, state: DealerState, payload: Payload) -> DealerState:
        return read_layers(state, payload, self.cards(state, payload.seat))

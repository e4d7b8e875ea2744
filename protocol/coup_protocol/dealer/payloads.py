"""The two ends of a dealer's message: the seat that writes it, and the strict reader."""

from msgspec import Struct

from coup_engine.cards import Cards
from coup_protocol.crypto.elgamal import CIPHERTEXT_SIZE, Pile, decode_pile, encode_pile
from coup_protocol.crypto.entropy import Entropy
from coup_protocol.crypto.group import POINT_SIZE, Point, decode_points
from coup_protocol.crypto.proofs import Relation, proof_size, prove, verify_any
from coup_protocol.crypto.shuffle import Mix, prove_shuffle, shuffle_proof_size, verify_shuffle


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

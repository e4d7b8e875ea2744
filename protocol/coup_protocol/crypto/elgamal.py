"""ElGamal encryption of points: M under the key K is (rG, M + rK)."""

from collections.abc import Iterable
from typing import NamedTuple

from coup_protocol.crypto.group import IDENTITY, POINT_SIZE, G, Point, decode_points

CIPHERTEXT_SIZE = 2 * POINT_SIZE


class Ciphertext(NamedTuple):
    """An encrypted point. With K = xG, its *layer* is x·a, and M is b less the layer."""

    a: Point
    b: Point

    @staticmethod
    def plain(point: Point) -> "Ciphertext":
        """The point in the open, which is an encryption of it under every key."""
        return Ciphertext(IDENTITY, point)

    def masked(self, key: Point, mask: int) -> "Ciphertext":
        """The same point under the same key, unrecognisable to whoever lacks the mask."""
        return Ciphertext(self.a + G.times_secret(mask), self.b + key.times_secret(mask))

    def decrypt(self, secret: int) -> Point:
        """The point, if this is under the key of that secret."""
        return self.b - self.a.times_secret(secret)


Pile = tuple[Ciphertext, ...]


def encode_pile(pile: Iterable[Ciphertext]) -> bytes:
    return b"".join([a.encode() + b.encode() for a, b in pile])


def decode_pile(data: bytes) -> Pile:
    points = decode_points(data)
    return tuple(Ciphertext(a, b) for a, b in zip(points[::2], points[1::2], strict=True))

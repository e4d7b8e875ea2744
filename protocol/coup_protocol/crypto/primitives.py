"""Randomness, hashes and Ed25519 signatures.

Each hash and signature carries a label, so that one made for one purpose is useless for another.
"""

import hashlib
from collections.abc import Callable
from functools import lru_cache

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

Entropy = Callable[[int], bytes]
"""Gives that many random bytes, as `os.urandom` does. A simulation passes one that repeats."""


def frame(label: str, *parts: bytes) -> bytes:
    """Join a label and parts, each after its length, so that they can be read one way only."""
    fields = (b"coup/1/" + label.encode(), *parts)
    return b"".join([len(field).to_bytes(4, "big") + field for field in fields])


def digest(label: str, *parts: bytes) -> bytes:
    """The SHA-256 of the labelled parts."""
    return hashlib.sha256(frame(label, *parts)).digest()


def expand(label: str, *parts: bytes, size: int) -> bytes:
    """Any number of bytes that depend on the labelled parts alone (SHAKE-256)."""
    return hashlib.shake_256(frame(label, *parts)).digest(size)


def split(data: bytes, size: int) -> list[bytes]:
    """Cut `data` into pieces of `size` bytes."""
    return [data[start : start + size] for start in range(0, len(data), size)]


class SigningKey:
    """A key pair, made from 32 secret bytes."""

    def __init__(self, secret: bytes) -> None:
        self._key = Ed25519PrivateKey.from_private_bytes(secret)
        self.secret = secret
        self.public: bytes = self._key.public_key().public_bytes_raw()

    def sign(self, label: str, data: bytes) -> bytes:
        """The 64-byte signature of `data`, good for the purpose that `label` names and no other."""
        return self._key.sign(digest(label, data))


def is_signed(public: bytes, label: str, data: bytes, signature: bytes) -> bool:
    """Whether the owner of `public` signed `data` under `label`. Junk is simply not signed."""
    if len(public) != 32 or len(signature) != 64:
        return False
    return _verify(public, digest(label, data), signature)


@lru_cache(maxsize=256)  # The seats of one process all check the same message.
def _verify(public: bytes, message: bytes, signature: bytes) -> bool:
    try:
        Ed25519PublicKey.from_public_bytes(public).verify(signature, message)
    except (InvalidSignature, ValueError):
        return False
    return True

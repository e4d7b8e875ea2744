"""Ed25519 signatures over labelled data."""

from functools import lru_cache

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from coup_protocol.crypto.hashing import digest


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

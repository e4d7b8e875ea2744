"""Sealing bytes to a key of the group: hashed ElGamal with ChaCha20-Poly1305."""

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

from coup_protocol.crypto.group import POINT_SIZE, G, Malformed, Point, random_scalars
from coup_protocol.crypto.primitives import Entropy, digest

SEAL_OVERHEAD = POINT_SIZE + 16
_NONCE = bytes(12)  # Each cipher key is used once.


def seal(binding: bytes, key: Point, message: bytes, entropy: Entropy) -> bytes:
    """Encrypt `message` for whoever knows the secret of `key`, and the same `binding`."""
    (once,) = random_scalars(1, entropy)
    hint = G.times_secret(once)
    cipher = _cipher(binding, hint, key.times_secret(once))
    return hint.encode() + cipher.encrypt(_NONCE, message, None)


def open_seal(binding: bytes, secret: int, sealed: bytes) -> bytes | None:
    """The message, or None if `sealed` is not a seal to the key of that secret."""
    try:
        hint = Point.decode(sealed[:POINT_SIZE])
        cipher = _cipher(binding, hint, hint.times_secret(secret))
        return cipher.decrypt(_NONCE, sealed[POINT_SIZE:], None)
    except (Malformed, InvalidTag):
        return None


def _cipher(binding: bytes, hint: Point, shared: Point) -> ChaCha20Poly1305:
    return ChaCha20Poly1305(digest("seal key", binding, hint.encode(), shared.encode()))

"""Hashes that carry a label, so that one made for one purpose is useless for another."""

import hashlib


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

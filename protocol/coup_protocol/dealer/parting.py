"""The seal that a seat leaves behind when it walks out in the middle of a game."""

from coup_protocol.crypto.entropy import Entropy
from coup_protocol.crypto.sealing import seal
from coup_protocol.dealer.seeds import SEALED_SEED_SIZE
from coup_protocol.dealer.state import DealerState, Seal

_READERS_SIZE = 2  # A bit for each seat.


def write_parting_seal(state: DealerState, seat: int, seed: bytes, entropy: Entropy) -> bytes:
    """The seed, sealed to the other keyholders. Empty while none of them has a key.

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

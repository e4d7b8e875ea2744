"""What a seat commits to before the deal, and all that follows from its seed."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from coup_protocol.crypto.elgamal import Pile, encode_pile
from coup_protocol.crypto.group import SCALAR_SIZE, Point, scalars_from
from coup_protocol.crypto.primitives import digest, expand
from coup_protocol.crypto.sealing import SEAL_OVERHEAD
from coup_protocol.crypto.shuffle import Mix, random_order

SEED_SIZE = LOT_SIZE = COMMITMENT_SIZE = 32
SEALED_SEED_SIZE = SEED_SIZE + SEAL_OVERHEAD


class SeatHashes(NamedTuple):
    """The hashes of one seat in one game. Each is worthless for any other seat or game."""

    game: bytes
    seat: int

    def digest(self, label: str, *parts: bytes) -> bytes:
        """A hash of the parts, for this seat and the purpose that `label` names."""
        return digest(label, self.game, bytes([self.seat]), *parts)

    def seed_commitment(self, seed: bytes) -> bytes:
        return self.digest("seed commitment", seed)

    def lot_commitment(self, lot: bytes) -> bytes:
        return self.digest("lot commitment", lot)

    def seal_binding(self) -> bytes:
        return self.digest("seal")

    def card_secret(self, seed: bytes) -> int:
        """The secret of the seat's card key."""
        return scalars_from(self.digest("card key", seed))[0]

    def court_mix(self, seed: bytes, context: bytes, key: Point, court: Pile) -> Mix:
        """The one way in which the seat may shuffle this Court at this point of the game."""
        root = self.digest("court shuffle", seed, context, key.encode(), encode_pile(court))
        order = random_order(len(court), lambda size: expand("court order", root, size=size))
        return Mix(order, scalars_from(expand("court masks", root, size=len(court) * SCALAR_SIZE)))


def draw_lots(game: bytes, lots: Mapping[int, bytes], seats: Sequence[int]) -> int:
    """The one of `seats` that the lots choose. One honest lot makes the choice even."""
    drawn = digest("first player", game, *(bytes([seat]) + lots[seat] for seat in sorted(lots)))
    return seats[int.from_bytes(drawn, "big") % len(seats)]

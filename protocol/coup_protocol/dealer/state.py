"""The cards as everybody sees them: encrypted."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, Self

from msgspec import Struct
from msgspec.structs import replace

from coup_protocol.crypto.elgamal import Ciphertext, Pile
from coup_protocol.crypto.group import Point, total
from coup_protocol.dealer.seeds import SeatHashes
from coup_protocol.dealer.transcript import Fact


class Holding(Struct, frozen=True):
    """What one seat can read. All of it is under that seat's key alone."""

    hand: Pile = ()
    drawn: Pile = ()
    shown: Ciphertext | None = None
    picked: Ciphertext | None = None


class Commitment(NamedTuple):
    """What a seat binds itself to before the deal."""

    seed_commitment: bytes
    lot_commitment: bytes
    key: Point


class Seal(NamedTuple):
    """A seed that opens with the seeds of all the `readers`."""

    readers: tuple[int, ...]
    sealed: bytes


class DealerState(Struct, frozen=True):
    """The dealer's public state. Its mappings are replaced, never changed."""

    game: bytes
    keyholders: tuple[int, ...]  # the seats that have neither retired nor been dropped, in order
    holdings: Mapping[int, Holding]
    committed: Mapping[int, Commitment] = {}
    lots: Mapping[int, bytes] = {}
    seals: Mapping[int, Seal] = {}
    first: int | None = None
    court: Pile = ()  # top card first, under the joint key
    shuffled: bool = False  # whether no card has entered the Court since its last shuffle
    fingerprints: tuple[bytes, ...] = ()  # one for each time that all shuffled, oldest first
    shares: Mapping[int, tuple[Point, ...]] = {}  # what each seat has sent in the open round
    probes: Pile = ()  # in a rebuild: for each place, a ciphertext that is zero if it is blank
    transcript: tuple[Fact, ...] = ()

    def hashes(self, seat: int) -> SeatHashes:
        return SeatHashes(self.game, seat)

    def key(self, seat: int) -> Point:
        return self.committed[seat].key

    def key_of(self, seats: Iterable[int]) -> Point:
        """The key that only all of these seats together can open."""
        return total(map(self.key, seats))

    @property
    def joint_key(self) -> Point:
        return self.key_of(self.keyholders)

    def others(self, seat: int) -> tuple[int, ...]:
        """The keyholders but this one."""
        return tuple(other for other in self.keyholders if other != seat)

    def hand(self, seat: int) -> Pile:
        return self.holdings[seat].hand

    def with_holding(self, seat: int, **changes: Pile | Ciphertext) -> Self:
        holding = replace(self.holdings[seat], **changes)
        return replace(self, holdings={**self.holdings, seat: holding})

    def with_share(self, seat: int, share: tuple[Point, ...]) -> Self:
        return replace(self, shares={**self.shares, seat: share})

    def with_seal(self, seat: int, seal: Seal) -> Self:
        return replace(self, seals={**self.seals, seat: seal})

    def with_fact(self, fact: Fact) -> Self:
        return replace(self, transcript=(*self.transcript, fact))

    def summed_shares(self) -> list[Point]:
        """Place by place, the sum of what all seats have sent in the open round."""
        return [total(place) for place in zip(*self.shares.values(), strict=True)]

"""The rounds before the deal: commitments and keys, then the lots for the first player."""

from collections.abc import Iterable

from msgspec.structs import replace

from coup_protocol.crypto.group import G, Point
from coup_protocol.crypto.proofs import Relation, equation
from coup_protocol.dealer.rounds import Author, Foul, Payload, Round
from coup_protocol.dealer.seeds import COMMITMENT_SIZE, LOT_SIZE, draw_lots
from coup_protocol.dealer.state import Commitment, DealerState
from coup_protocol.dealer.transcript import Committed


class Commit(Round, frozen=True):
    """Each seat commits to its seed and its lot, and publishes its key."""

    kind = "commit"

    def senders(self, state: DealerState) -> Iterable[int]:
        return [seat for seat in state.keyholders if seat not in state.committed]

    def write(self, state: DealerState, author: Author) -> bytes:
        hashes, key = state.hashes(author.seat), G.times_secret(author.secret)
        commitments = hashes.seed_commitment(author.seed) + hashes.lot_commitment(author.lot)
        return commitments + key.encode() + author.prove(_knows_secret(key), author.secret)

    def read(self, state: DealerState, payload: Payload) -> DealerState:
        commitments = payload.take(COMMITMENT_SIZE), payload.take(COMMITMENT_SIZE)
        (key,) = payload.points(1)
        # Without this a seat could pick a key that cancels the others', and read the Court alone.
        payload.proof(_knows_secret(key), otherwise="The sender does not prove the key its own.")
        state = replace(
            state, committed={**state.committed, payload.seat: Commitment(*commitments, key)}
        )
        return state.with_fact(Committed(payload.seat, payload.context))


class OpenLots(Round, frozen=True):
    """Each seat opens its lot. Together they choose the first player, unless `first` is given."""

    kind = "lot"
    first: int | None

    def senders(self, state: DealerState) -> Iterable[int]:
        return [seat for seat in state.keyholders if seat not in state.lots]

    def write(self, state: DealerState, author: Author) -> bytes:
        return author.lot

    def read(self, state: DealerState, payload: Payload) -> DealerState:
        seat, lot = payload.seat, payload.take(LOT_SIZE)
        if state.hashes(seat).lot_commitment(lot) != state.committed[seat].lot_commitment:
            raise Foul("The lot for the first player is not the one committed to.")
        return replace(state, lots={**state.lots, seat: lot})

    def close(self, state: DealerState) -> DealerState:
        if self.first is not None:
            return replace(state, first=self.first)
        return replace(state, first=draw_lots(state.game, state.lots, state.keyholders))


def _knows_secret(key: Point) -> Relation:
    return [equation(key, (0, G))]

"""The rounds before the deal: commitments and keys, then the lots for the first player."""

from collections.abc import Iterable

from msgspec.structs import replace

from coup_protocol.crypto.group import G, Point
from coup_protocol.crypto.proofs import Relation, equation
from coup_protocol.dealer.layout import Pledge, Table
from coup_protocol.dealer.payloads import Author, Foul, Message
from coup_protocol.dealer.rounds import Round
from coup_protocol.dealer.seeds import COMMITMENT_SIZE, LOT_SIZE, draw_lots
from coup_protocol.dealer.transcript import Committed


class Commit(Round, frozen=True):
    """Each seat commits to its seed and its lot, and publishes its key."""

    kind = "commit"

    def senders(self, table: Table) -> Iterable[int]:
        return [seat for seat in table.keyholders if seat not in table.pledges]

    def write(self, table: Table, author: Author) -> bytes:
        owner, key = table.owner(author.seat), G.times_secret(author.secret)
        commitments = owner.seed_commitment(author.seed) + owner.lot_commitment(author.lot)
        return commitments + key.encode() + author.prove(_knows_secret(key), author.secret)

    def read(self, table: Table, message: Message) -> Table:
        commitments = message.take(COMMITMENT_SIZE), message.take(COMMITMENT_SIZE)
        (key,) = message.points(1)
        # Without this a seat could pick a key that cancels the others', and read the Court alone.
        message.proof(_knows_secret(key), otherwise="The sender does not prove the key its own.")
        table = replace(table, pledges={**table.pledges, message.seat: Pledge(*commitments, key)})
        return table.with_note(Committed(message.seat, message.context))


class OpenLots(Round, frozen=True):
    """Each seat opens its lot. Together they choose the first player, unless `first` is given."""

    kind = "lot"
    first: int | None

    def senders(self, table: Table) -> Iterable[int]:
        return [seat for seat in table.keyholders if seat not in table.lots]

    def write(self, table: Table, author: Author) -> bytes:
        return author.lot

    def read(self, table: Table, message: Message) -> Table:
        seat, lot = message.seat, message.take(LOT_SIZE)
        if table.owner(seat).lot_commitment(lot) != table.pledges[seat].lot_commitment:
            raise Foul("The lot for the first player is not the one committed to.")
        return replace(table, lots={**table.lots, seat: lot})

    def close(self, table: Table) -> Table:
        if self.first is not None:
            return replace(table, first=self.first)
        return replace(table, first=draw_lots(table.game, table.lots, table.keyholders))


def _knows_secret(key: Point) -> Relation:
    return [equation(key, (0, G))]

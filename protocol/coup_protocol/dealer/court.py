"""The rounds that work on the Court: shuffling it, drawing from it, returning to it, leaving it."""

from itertools import islice

from msgspec.structs import replace

from coup_engine.cards import Cards
from coup_protocol.crypto.elgamal import Ciphertext, Pile
from coup_protocol.crypto.group import total
from coup_protocol.crypto.sealing import seal
from coup_protocol.dealer.faces import face_up, fingerprint
from coup_protocol.dealer.layout import Seal, Table
from coup_protocol.dealer.payloads import Author, Message
from coup_protocol.dealer.rounds import LayersRound, SoloRound, read_layers, write_layers
from coup_protocol.dealer.seeds import SEALED_SEED_SIZE
from coup_protocol.dealer.transcript import Drawn, Entered, Fingerprinted, LaidOut, Sealed, Shuffled


def lay_out(cards: Cards, table: Table) -> Table:
    """Make the open cards the Court."""
    return replace(table, court=face_up(cards), shuffled=False).with_note(LaidOut(cards))


def put_under(table: Table, cards: Pile, note: Entered) -> Table:
    """Put cards that are under the joint key at the bottom of the Court."""
    return replace(table, court=table.court + cards, shuffled=False).with_note(note)


def take_fingerprint(table: Table) -> Table:
    """Everybody has shuffled: fix the Court's order before any card leaves it."""
    mark = fingerprint(table.court)
    table = replace(table, shuffled=True, fingerprints=(*table.fingerprints, mark))
    return table.with_note(Fingerprinted(mark))


class ShuffleCourt(SoloRound, frozen=True):
    """One seat shuffles the Court, in the way that its seed dictates."""

    kind = "shuffle"

    def write(self, table: Table, author: Author) -> bytes:
        key = table.joint_key
        mix = table.owner(self.seat).court_mix(author.seed, author.context, key, table.court)
        return author.shuffle(key, table.court, mix)[1]

    def read(self, table: Table, message: Message) -> Table:
        key = table.joint_key
        after = message.shuffle(key, table.court)
        note = Shuffled(self.seat, message.context, key, table.court, after)
        return replace(table, court=after).with_note(note)


class Deal(LayersRound, frozen=True):
    """Seats take their layers off the top cards, each but for those that it is to get."""

    kind = "deal"
    counts: tuple[tuple[int, int], ...]

    def cards(self, table: Table, seat: int) -> Pile:
        return tuple(card for to, cards in self._dealt(table) if to != seat for card in cards)

    def close(self, table: Table) -> Table:
        layers = {seat: iter(share) for seat, share in table.shares.items()}
        for to, cards in self._dealt(table):
            theirs = [layers[seat] for seat in table.others(to)]
            drawn = tuple(Ciphertext(a, b - total(map(next, theirs))) for a, b in cards)
            table = table.with_holding(to, hand=table.hand(to) + drawn, drawn=drawn)
            table = replace(table, court=table.court[len(drawn) :]).with_note(Drawn(to, drawn))
        return table

    def _dealt(self, table: Table) -> list[tuple[int, Pile]]:
        court = iter(table.court)
        return [(seat, tuple(islice(court, count))) for seat, count in self.counts]


class TakeBack(LayersRound, frozen=True):
    """The others put their layers on the last cards of a hand, which go into the Court."""

    kind = "return"
    holder: int
    count: int

    def cards(self, table: Table, seat: int) -> Pile:
        return () if seat == self.holder else self._divide(table)[1]

    def close(self, table: Table) -> Table:
        kept, returned = self._divide(table)
        layers = zip(returned, table.summed_shares(), strict=True)
        covered = tuple(Ciphertext(a, b + layer) for (a, b), layer in layers)
        table = table.with_holding(self.holder, hand=kept)
        return put_under(table, covered, Entered(self.holder, returned))

    def _divide(self, table: Table) -> tuple[Pile, Pile]:
        hand = table.hand(self.holder)
        return hand[: len(hand) - self.count], hand[len(hand) - self.count :]


class Withdraw(SoloRound, frozen=True):
    """A seat that is out takes its layers off the Court, and seals its seed to those who stay."""

    kind = "retire"

    def write(self, table: Table, author: Author) -> bytes:
        binding, key = table.owner(self.seat).seal_binding(), table.key_of(table.others(self.seat))
        layers = write_layers(table, author, table.court)
        return layers + seal(binding, key, author.seed, author.entropy)

    def read(self, table: Table, message: Message) -> Table:
        table = read_layers(table, message, table.court)
        sealed = Seal(table.others(self.seat), message.take(SEALED_SEED_SIZE))
        return table.with_seal(self.seat, sealed).with_note(Sealed(self.seat, message.context))

    def close(self, table: Table) -> Table:
        layers = zip(table.court, table.shares[self.seat], strict=True)
        court = tuple(Ciphertext(a, b - layer) for (a, b), layer in layers)
        return replace(table, court=court, keyholders=table.others(self.seat))

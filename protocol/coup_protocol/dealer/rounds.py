"""A round: some seats each send one message. An operation is a queue of them."""

from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar

from msgspec import Struct

from coup_protocol.crypto.elgamal import Pile
from coup_protocol.crypto.group import G, Point, encode_points
from coup_protocol.crypto.proofs import Relation, equation
from coup_protocol.dealer.layout import Table
from coup_protocol.dealer.payloads import Author, Message
from coup_protocol.dealer.transcript import Layered


class Round(Struct, frozen=True):
    """Keeps the writing of a message beside its check, so that the two cannot drift apart."""

    kind: ClassVar[str]
    """Goes into every proof of the round."""

    def senders(self, table: Table) -> Iterable[int]:
        """Who owes a message. They may send in any order."""
        return table.keyholders

    def write(self, table: Table, author: Author) -> bytes:
        """An honest seat's payload. It never depends on who else has already sent."""
        raise NotImplementedError

    def read(self, table: Table, message: Message) -> Table:
        """Check one message and take it in, or raise Foul."""
        raise NotImplementedError

    def close(self, table: Table) -> Table:
        """What follows once all messages are in."""
        return table

    def binding(self, table: Table, seat: int, context: bytes) -> bytes:
        """Ties a proof to the game, its prover, the kind of round and its place in the log."""
        return table.owner(seat).digest("binding", self.kind.encode(), context)


class SoloRound(Round, frozen=True):
    """A round in which one seat sends."""

    seat: int

    def senders(self, table: Table) -> Iterable[int]:
        return (self.seat,)


Chore = Callable[[Table], Table]
"""Something that everybody can do alone, between rounds."""

Step = Round | Chore


def layers_relation(key: Point, cards: Pile, layers: Sequence[Point]) -> Relation:
    """The secret of `key` gives each card's layer."""
    pairs = zip(cards, layers, strict=True)
    return [equation(key, (0, G)), *(equation(layer, (0, card.a)) for card, layer in pairs)]


def write_layers(table: Table, author: Author, cards: Pile) -> bytes:
    """The author's layer of each card, and one proof for them all."""
    layers = [card.a.times_secret(author.secret) for card in cards]
    relation = layers_relation(table.key(author.seat), cards, layers)
    return encode_points(layers) + author.prove(relation, author.secret)


def read_layers(table: Table, message: Message, cards: Pile) -> Table:
    """Check what `write_layers` wrote. The layers become the sender's share of the round."""
    seat, layers = message.seat, message.points(len(cards))
    relation = layers_relation(table.key(seat), cards, layers)
    message.proof(relation, otherwise="A card's layer was not made with the sender's key.")
    return table.with_share(seat, layers).with_note(Layered(seat, message.context, cards, layers))


class LayersRound(Round, frozen=True):
    """A round in which seats publish their layers of some cards."""

    def cards(self, table: Table, seat: int) -> Pile:
        """The cards whose layers this seat owes."""
        raise NotImplementedError

    def senders(self, table: Table) -> Iterable[int]:
        return [seat for seat in table.keyholders if self.cards(table, seat)]

    def write(self, table: Table, author: Author) -> bytes:
        return write_layers(table, author, self.cards(table, author.seat))

    def read(self, table: Table, message: Message) -> Table:
        return read_layers(table, message, self.cards(table, message.seat))

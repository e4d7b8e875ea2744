"""A round: some seats each send one message. An operation is a queue of them."""

from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar

from msgspec import Struct

from coup_protocol.crypto.elgamal import Pile
from coup_protocol.crypto.group import G, Point, encode_points
from coup_protocol.crypto.proofs import Relation, equation
from coup_protocol.dealer.payloads import Author, Payload
from coup_protocol.dealer.state import DealerState
from coup_protocol.dealer.transcript import Layered


class Round(Struct, frozen=True):
    """Keeps the writing of a message beside its check, so that the two cannot drift apart."""

    kind: ClassVar[str]
    """Goes into every proof of the round."""

    def senders(self, state: DealerState) -> Iterable[int]:
        """Who owes a message. They may send in any order."""
        return state.keyholders

    def write(self, state: DealerState, author: Author) -> bytes:
        """An honest seat's payload. It never depends on who else has already sent."""
        raise NotImplementedError

    def read(self, state: DealerState, payload: Payload) -> DealerState:
        """Check one message and take it in, or raise Foul."""
        raise NotImplementedError

    def close(self, state: DealerState) -> DealerState:
        """What follows once all messages are in."""
        return state

    def binding(self, state: DealerState, seat: int, context: bytes) -> bytes:
        """Ties a proof to the game, its prover, the kind of round and its place in the log."""
        return state.hashes(seat).digest("binding", self.kind.encode(), context)


class SoloRound(Round, frozen=True):
    """A round in which one seat sends."""

    seat: int

    def senders(self, state: DealerState) -> Iterable[int]:
        return (self.seat,)


Chore = Callable[[DealerState], DealerState]
"""Something that everybody can do alone, between rounds."""

Step = Round | Chore


def layers_relation(key: Point, cards: Pile, layers: Sequence[Point]) -> Relation:
    """The secret of `key` gives each card's layer."""
    pairs = zip(cards, layers, strict=True)
    return [equation(key, (0, G)), *(equation(layer, (0, card.a)) for card, layer in pairs)]


def write_layers(state: DealerState, author: Author, cards: Pile) -> bytes:
    """The author's layer of each card, and one proof for them all."""
    layers = [card.a.times_secret(author.secret) for card in cards]
    relation = layers_relation(state.key(author.seat), cards, layers)
    return encode_points(layers) + author.prove(relation, author.secret)


def read_layers(state: DealerState, payload: Payload, cards: Pile) -> DealerState:
    """Check what `write_layers` wrote. The layers become the sender's share of the round."""
    seat, layers = payload.seat, payload.points(len(cards))
    relation = layers_relation(state.key(seat), cards, layers)
    payload.proof(relation, otherwise="A card's layer was not made with the sender's key.")
    return state.with_share(seat, layers).with_fact(Layered(seat, payload.context, cards, layers))


class LayersRound(Round, frozen=True):
    """A round in which seats publish their layers of some cards."""

    def cards(self, state: DealerState, seat: int) -> Pile:
        """The cards whose layers this seat owes."""
        raise NotImplementedError

    def senders(self, state: DealerState) -> Iterable[int]:
        return [seat for seat in state.keyholders if self.cards(state, seat)]

    def write(self, state: DealerState, author: Author) -> bytes:
        return write_layers(state, author, self.cards(state, author.seat))

    def read(self, state: DealerState, payload: Payload) -> DealerState:
        return read_layers(state, payload, self.cards(state, payload.seat))

"""The rounds that a seat does alone with its own cards, as part of a move."""

from coup_engine.cards import Cards, without
from coup_protocol.crypto.elgamal import Ciphertext, Pile
from coup_protocol.crypto.group import G, Point, encode_points, random_scalars
from coup_protocol.crypto.proofs import Relation, equation
from coup_protocol.crypto.shuffle import Mix, random_order
from coup_protocol.dealer.court import put_under
from coup_protocol.dealer.faces import FACES, face_up
from coup_protocol.dealer.messages import Author, Foul, Message
from coup_protocol.dealer.rounds import SoloRound, read_layers, write_layers
from coup_protocol.dealer.table import Table
from coup_protocol.dealer.transcript import Entered, Mixed


class Reveal(SoloRound, frozen=True):
    """The holder takes its layer off some cards, for all to see."""

    kind = "turn over"
    cards: Cards
    to_court: bool

    def write(self, table: Table, author: Author) -> bytes:
        slots = _places(author.hand, self.cards, author)[: len(self.cards)]
        hand = table.hand(self.seat)
        return bytes(slots) + write_layers(table, author, tuple(hand[slot] for slot in slots))

    def read(self, table: Table, message: Message) -> Table:
        hand = table.hand(self.seat)
        slots = message.slots(len(self.cards), hand)
        table = read_layers(table, message, tuple(hand[slot] for slot in slots))
        for slot, layer, card in zip(slots, table.shares[self.seat], self.cards, strict=True):
            if hand[slot].b - layer != FACES[card]:
                raise Foul("The card that was turned over is not the one named.")
        table = table.with_holding(self.seat, hand=_less(hand, slots))
        if not self.to_court:
            return table
        cards = face_up(self.cards)
        return put_under(table, cards, Entered(self.seat, cards))


class PickOne(SoloRound, frozen=True):
    """The holder shuffles an open pile under its own key, and keeps the first card."""

    kind = "pick"
    pile: Cards

    def write(self, table: Table, author: Author) -> bytes:
        mix = _chosen_first(self.pile, 1, author)
        return author.shuffle(table.key(self.seat), face_up(self.pile), mix)

    def read(self, table: Table, message: Message) -> Table:
        pile = face_up(self.pile)
        after = message.shuffle(table.key(self.seat), pile)
        hand = (*table.hand(self.seat), after[0])
        table = table.with_holding(self.seat, hand=hand, picked=after[0])
        return table.with_note(Mixed(self.seat, message.context, pile, after))


class SortHand(SoloRound, frozen=True):
    """The holder shuffles its hand, so that the cards that it keeps come first."""

    kind = "arrange"
    keep: int

    def write(self, table: Table, author: Author) -> bytes:
        mix = _chosen_first(author.hand, self.keep, author)
        return author.shuffle(table.key(self.seat), table.hand(self.seat), mix)

    def read(self, table: Table, message: Message) -> Table:
        hand = table.hand(self.seat)
        after = message.shuffle(table.key(self.seat), hand)
        table = table.with_holding(self.seat, hand=after)
        return table.with_note(Mixed(self.seat, message.context, hand, after))


class ShowOne(SoloRound, frozen=True):
    """The holder encrypts its layer of one card to one seat. The card moves to the last slot."""

    kind = "show"
    to: int

    def write(self, table: Table, author: Author) -> bytes:
        slot = _places(author.hand, _choice(author, 1), author)[0]
        card = table.hand(self.seat)[slot]
        (mask,) = random_scalars(1, author.entropy)
        layer = Ciphertext.plain(card.a.times_secret(author.secret))
        hidden = layer.masked(table.key(self.to), mask)
        proof = author.prove(self._relation(table, card, *hidden), author.secret, mask)
        return bytes([slot]) + encode_points(hidden) + proof

    def read(self, table: Table, message: Message) -> Table:
        hand = table.hand(self.seat)
        (slot,) = message.slots(1, hand)
        card, (hint, hidden_layer) = hand[slot], message.points(2)
        relation = self._relation(table, card, hint, hidden_layer)
        message.proof(relation, otherwise="The card that was shown is not the one in the hand.")
        table = table.with_holding(self.seat, hand=(*_less(hand, [slot]), card), shown=card)
        return table.with_holding(self.to, shown=Ciphertext(-hint, card.b - hidden_layer))

    def _relation(self, table: Table, card: Ciphertext, hint: Point, hidden: Point) -> Relation:
        return [
            equation(table.key(self.seat), (0, G)),
            equation(hint, (1, G)),
            equation(hidden, (0, card.a), (1, table.key(self.to))),
        ]


def _choice(author: Author, size: int) -> Cards:
    if len(author.choice) != size:
        raise ValueError(f"the choice must be of {size} cards, not {len(author.choice)}")
    return author.choice


def _places(cards: Cards, wanted: Cards, author: Author) -> list[int]:
    """All places of `cards`, those of the `wanted` first.

    Between alike cards chance decides: always to take the first would tell, whenever the second
    was taken, that the two differ.
    """
    try:
        without(cards, wanted)
    except ValueError:
        raise ValueError("the choice holds a card that is not there") from None
    rest = random_order(len(cards), author.entropy)
    first = []
    for card in wanted:
        first.append(next(place for place in rest if cards[place] is card))
        rest.remove(first[-1])
    return first + rest


def _chosen_first(cards: Cards, size: int, author: Author) -> Mix:
    """A shuffle that puts the author's choice first, and is otherwise random."""
    choice = _choice(author, size)
    # A choice comes sorted. Left so, one card turned over would tell of its neighbour.
    wanted = tuple(choice[place] for place in random_order(size, author.entropy))
    return Mix(_places(cards, wanted, author), random_scalars(len(cards), author.entropy))


def _less(hand: Pile, slots: list[int]) -> Pile:
    return tuple(card for slot, card in enumerate(hand) if slot not in slots)

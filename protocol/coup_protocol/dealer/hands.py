"""The rounds that a seat does alone with its own cards, as part of a move."""

from coup_engine.cards import Cards, without
from coup_protocol.crypto.elgamal import Ciphertext, Pile
from coup_protocol.crypto.group import G, Point, encode_points, random_scalars
from coup_protocol.crypto.proofs import Relation, equation
from coup_protocol.crypto.shuffle import Mix, random_order
from coup_protocol.dealer.court import put_under
from coup_protocol.dealer.faces import FACES, face_up
from coup_protocol.dealer.rounds import Author, Foul, Payload, SoloRound, read_layers, write_layers
from coup_protocol.dealer.state import DealerState
from coup_protocol.dealer.transcript import Entered, Mixed


class Reveal(SoloRound, frozen=True):
    """The holder moves some cards to the end of its hand, and takes its layer off them."""

    kind = "turn over"
    cards: Cards
    to_court: bool

    def write(self, state: DealerState, author: Author) -> bytes:
        hand, sorting = _write_sorting(state, author, self.cards)
        return sorting + write_layers(state, author, hand[-len(self.cards) :])

    def read(self, state: DealerState, payload: Payload) -> DealerState:
        state = _read_sorting(state, payload)
        hand = state.hand(self.seat)
        kept, turned = hand[: -len(self.cards)], hand[-len(self.cards) :]
        state = read_layers(state, payload, turned)
        faces = [
            card.b - layer for card, layer in zip(turned, state.shares[self.seat], strict=True)
        ]
        if faces != [FACES[card] for card in self.cards]:
            raise Foul("The card that was turned over is not the one named.")
        state = state.with_holding(self.seat, hand=kept)
        if not self.to_court:
            return state
        cards = face_up(self.cards)
        return put_under(state, cards, Entered(self.seat, cards))


class PickOne(SoloRound, frozen=True):
    """The holder shuffles an open pile under its own key, and keeps the first card."""

    kind = "pick"
    pile: Cards

    def write(self, state: DealerState, author: Author) -> bytes:
        mix = _chosen_first(self.pile, 1, author)
        return author.shuffle(state.key(self.seat), face_up(self.pile), mix)[1]

    def read(self, state: DealerState, payload: Payload) -> DealerState:
        pile = face_up(self.pile)
        after = payload.shuffle(state.key(self.seat), pile)
        hand = (*state.hand(self.seat), after[0])
        state = state.with_holding(self.seat, hand=hand, picked=after[0])
        return state.with_fact(Mixed(self.seat, payload.context, pile, after))


class SortHand(SoloRound, frozen=True):
    """The holder shuffles its hand, so that the cards that it keeps come first."""

    kind = "arrange"
    keep: int

    def write(self, state: DealerState, author: Author) -> bytes:
        mix = _chosen_first(author.hand, self.keep, author)
        return author.shuffle(state.key(self.seat), state.hand(self.seat), mix)[1]

    def read(self, state: DealerState, payload: Payload) -> DealerState:
        return _read_shuffled_hand(state, payload)


class ShowOne(SoloRound, frozen=True):
    """The holder moves a card to the end of its hand, and encrypts its layer of it to one seat."""

    kind = "show"
    to: int

    def write(self, state: DealerState, author: Author) -> bytes:
        (*_, card), sorting = _write_sorting(state, author, _choice(author, 1))
        (mask,) = random_scalars(1, author.entropy)
        layer = Ciphertext.plain(card.a.times_secret(author.secret))
        hidden = layer.masked(state.key(self.to), mask)
        proof = author.prove(self._relation(state, card, *hidden), author.secret, mask)
        return sorting + encode_points(hidden) + proof

    def read(self, state: DealerState, payload: Payload) -> DealerState:
        state = _read_sorting(state, payload)
        card, (hint, hidden_layer) = state.hand(self.seat)[-1], payload.points(2)
        relation = self._relation(state, card, hint, hidden_layer)
        payload.proof(relation, otherwise="The card that was shown is not the one in the hand.")
        state = state.with_holding(self.seat, shown=card)
        return state.with_holding(self.to, shown=Ciphertext(-hint, card.b - hidden_layer))

    def _relation(
        self, state: DealerState, card: Ciphertext, hint: Point, hidden: Point
    ) -> Relation:
        return [
            equation(state.key(self.seat), (0, G)),
            equation(hint, (1, G)),
            equation(hidden, (0, card.a), (1, state.key(self.to))),
        ]


def _write_sorting(state: DealerState, author: Author, cards: Cards) -> tuple[Pile, bytes]:
    """The hand shuffled so that it ends with these cards, and the bytes that prove it.

    To name their places instead would tell which card it is: the one dealt or the one drafted,
    the one that an Inquisitor saw or its twin. A single card has nothing to hide among.
    """
    hand, places = state.hand(author.seat), _places(author.hand, cards, author)
    if len(hand) == 1:
        return hand, b""
    order = places[len(cards) :] + places[: len(cards)]
    mix = Mix(order, random_scalars(len(hand), author.entropy))
    return author.shuffle(state.key(author.seat), hand, mix)


def _read_sorting(state: DealerState, payload: Payload) -> DealerState:
    return state if len(state.hand(payload.seat)) == 1 else _read_shuffled_hand(state, payload)


def _read_shuffled_hand(state: DealerState, payload: Payload) -> DealerState:
    seat, hand = payload.seat, state.hand(payload.seat)
    after = payload.shuffle(state.key(seat), hand)
    return state.with_holding(seat, hand=after).with_fact(Mixed(seat, payload.context, hand, after))


def _choice(author: Author, size: int) -> Cards:
    if len(author.choice) != size:
        raise ValueError(f"the choice must be of {size} cards, not {len(author.choice)}")
    return author.choice


def _places(cards: Cards, wanted: Cards, author: Author) -> list[int]:
    """All places of `cards`: those of the `wanted` first, then the rest in a random order."""
    try:
        without(cards, wanted)
    except ValueError:
        raise ValueError("the choice holds a card that is not there") from None
    rest = random_order(len(cards), author.entropy)
    first = []
    for card in wanted:
        first.append(next(place for place in rest if cards[place] == card))
        rest.remove(first[-1])
    return first + rest


def _chosen_first(cards: Cards, size: int, author: Author) -> Mix:
    """A shuffle that puts the author's choice first, and is otherwise random."""
    choice = _choice(author, size)
    # A choice comes sorted. Left so, where a card lies would tell something of what it is.
    wanted = tuple(choice[place] for place in random_order(size, author.entropy))
    return Mix(_places(cards, wanted, author), random_scalars(len(cards), author.entropy))

"""A new Court, when a seat has vanished with its layer of the old one.

The living cards are laid out in the open, a column for each character. Every holder secretly
strikes out its own cards, leaving blanks. After a shuffle the blanks are found and thrown away.
"""

from collections.abc import Sequence
from itertools import groupby

from msgspec.structs import replace

from coup_engine.cards import Cards, Character
from coup_protocol.crypto.elgamal import Ciphertext, Pile, encode_pile
from coup_protocol.crypto.group import (
    IDENTITY,
    G,
    Point,
    encode_points,
    hashed_weights,
    random_scalars,
    total,
)
from coup_protocol.crypto.proofs import Relation, equation, prove_any
from coup_protocol.dealer.faces import BLANK, FACES
from coup_protocol.dealer.rounds import Author, Foul, LayersRound, Payload, Round, SoloRound
from coup_protocol.dealer.state import DealerState
from coup_protocol.dealer.transcript import Rebuilt, Struck


class Strike(SoloRound, frozen=True):
    """For each card that it holds, the seat takes one of its kind off the pile, unseen."""

    kind = "strike"
    layout: Cards  # sorted, so that each character has one column

    def write(self, state: DealerState, author: Author) -> bytes:
        key, pile, payload = state.joint_key, state.court, b""
        columns = self._columns()
        for card, character in zip(state.hand(self.seat), author.hand, strict=True):
            masks = random_scalars(len(pile), author.entropy)
            moved = _move_up(pile, columns[character])
            after = tuple(each.masked(key, mask) for each, mask in zip(moved, masks, strict=True))
            weights = self._weights(state, author.context, card, pile, after)
            folded = sum(weight * mask for weight, mask in zip(weights, masks, strict=True))
            branches = self._branches(state, card, pile, after, weights)
            true, secrets = list(columns).index(character), (author.secret, folded)
            payload += encode_pile(after)
            payload += prove_any(author.binding, branches, true, secrets, author.entropy)
            pile = after
        return payload

    def read(self, state: DealerState, payload: Payload) -> DealerState:
        pile = state.court
        for card in state.hand(self.seat):
            after = payload.pile(len(pile))
            weights = self._weights(state, payload.context, card, pile, after)
            payload.proof(
                *self._branches(state, card, pile, after, weights),
                otherwise="The card taken out of the new Court is not the one in the hand.",
            )
            pile = after
        return replace(state, court=pile).with_fact(Struck(len(pile)))

    def _columns(self) -> dict[Character, list[int]]:
        places = groupby(range(len(self.layout)), self.layout.__getitem__)
        return {character: list(column) for character, column in places}

    def _weights(
        self, state: DealerState, context: bytes, card: Ciphertext, before: Pile, after: Pile
    ) -> list[int]:
        binding = self.binding(state, self.seat, context)
        statement = state.joint_key.encode(), encode_pile([card, *before, *after])
        return hashed_weights(len(before), "strike weights", binding, *statement)

    def _branches(
        self,
        state: DealerState,
        card: Ciphertext,
        before: Pile,
        after: Pile,
        weights: Sequence[int],
    ) -> list[Relation]:
        """For each character: the card is that one, and its column is the one that moved."""

        def change(old: Pile, column: list[int]) -> Ciphertext:
            """Σ weight·(new − old) over a column: an encryption of zero if only masks differ."""
            return Ciphertext(
                total([(after[j].a - old[j].a).times_public(weights[j]) for j in column]),
                total([(after[j].b - old[j].b).times_public(weights[j]) for j in column]),
            )

        columns, key = self._columns(), state.joint_key
        if_still = {character: change(before, column) for character, column in columns.items()}
        branches: list[Relation] = []
        for character, column in columns.items():
            changes = {**if_still, character: change(_move_up(before, column), column)}.values()
            branches.append(
                [
                    equation(state.key(self.seat), (0, G)),
                    equation(card.b - FACES[character], (0, card.a)),
                    equation(total([a for a, _ in changes]), (1, G)),
                    equation(total([b for _, b in changes]), (1, key)),
                ]
            )
        return branches


class Blind(Round, frozen=True):
    """Each seat scales every (card − blank) by a fresh secret: zero stays, all else turns noise."""

    kind = "blind"

    def write(self, state: DealerState, author: Author) -> bytes:
        differences = _less_blank(state.court)
        factors = random_scalars(len(differences), author.entropy)
        pairs = zip(differences, factors, strict=True)
        scaled = [point.times_secret(factor) for card, factor in pairs for point in card]
        return encode_points(scaled) + author.prove(_scaling(differences, scaled), *factors)

    def read(self, state: DealerState, payload: Payload) -> DealerState:
        scaled = payload.points(2 * len(state.court))
        relation = _scaling(_less_blank(state.court), scaled)
        payload.proof(relation, otherwise="The test for blanks was not made of the new Court.")
        return state.with_share(payload.seat, scaled)

    def close(self, state: DealerState) -> DealerState:
        sums = state.summed_shares()
        if IDENTITY in sums[::2]:
            raise Foul("The test for blanks cancels out, which would make a card look blank.")
        return replace(state, probes=tuple(map(Ciphertext, sums[::2], sums[1::2])))


class Sift(LayersRound, frozen=True):
    """The seats open the probes together. Places that are not blank are the new Court."""

    kind = "sift"
    layout: Cards

    def cards(self, state: DealerState, seat: int) -> Pile:
        return state.probes

    def close(self, state: DealerState) -> DealerState:
        opened = enumerate(zip(state.probes, state.summed_shares(), strict=True))
        kept = tuple(place for place, (probe, layers) in opened if probe.b != layers)
        hands = {seat: state.hand(seat) for seat in state.keyholders}
        if len(kept) + sum(map(len, hands.values())) != len(self.layout):
            raise Foul("The new Court and the hands do not add up to the living cards.")
        state = replace(state, court=tuple(state.court[place] for place in kept), probes=())
        return state.with_fact(Rebuilt(kept, hands, self.layout))


def _move_up(pile: Pile, column: list[int]) -> Pile:
    """The pile without the column's first card, and with a blank at the column's end."""
    start, end = column[0], column[-1] + 1
    return (*pile[:start], *pile[start + 1 : end], Ciphertext.plain(BLANK), *pile[end:])


def _less_blank(pile: Pile) -> Pile:
    return tuple(Ciphertext(a, b - BLANK) for a, b in pile)


def _scaling(pile: Pile, scaled: Sequence[Point]) -> Relation:
    """Both points of each ciphertext were multiplied by one secret."""
    originals = [(place, point) for place, card in enumerate(pile) for point in card]
    return [equation(point, term) for point, term in zip(scaled, originals, strict=True)]

"""Shuffling a pile of ciphertexts, with the Terelius–Wikström proof that nothing else was done.

The proof follows Haenni, Locher, Koenig and Dubuis, "Pseudo-Code Algorithms for Verifiable
Re-Encryption Mix-Nets" (2017).
"""

from collections.abc import Sequence
from math import prod
from operator import mul
from typing import NamedTuple

from coup_protocol.crypto.elgamal import Pile, encode_pile
from coup_protocol.crypto.group import (
    ORDER,
    POINT_SIZE,
    SCALAR_SIZE,
    G,
    Malformed,
    Point,
    decode_points,
    encode_points,
    hashed_weights,
    named_point,
    random_scalars,
    total,
)
from coup_protocol.crypto.primitives import Entropy, split
from coup_protocol.crypto.proofs import CHALLENGE_SIZE, Equation, Relation, equation, prove, verify

_SORT_KEY_SIZE = 16
_SUMS = 4  # The secrets s₁…s₄, which come before the n weights and the n blinders of the chain.


class Mix(NamedTuple):
    """The secret of a shuffle: place i gets the card from place `order[i]`, under `masks[i]`."""

    order: Sequence[int]
    masks: Sequence[int]

    def apply(self, key: Point, pile: Pile) -> Pile:
        moves = zip(self.order, self.masks, strict=True)
        return tuple(pile[source].masked(key, mask) for source, mask in moves)


def random_order(size: int, entropy: Entropy) -> list[int]:
    """The places 0 to size − 1, in an order as likely as any other."""
    keys = split(entropy(size * _SORT_KEY_SIZE), _SORT_KEY_SIZE)
    return sorted(range(size), key=keys.__getitem__)


def shuffle_proof_size(size: int) -> int:
    """The length of the proof for a pile of that size."""
    return 2 * size * POINT_SIZE + CHALLENGE_SIZE + (_SUMS + 2 * size) * SCALAR_SIZE


def prove_shuffle(
    binding: bytes, key: Point, before: Pile, after: Pile, mix: Mix, entropy: Entropy
) -> bytes:
    """Prove that `after` holds the same points as `before`, without telling where each went."""
    size = len(before)
    link, *generators = _generators(size)
    blinders = random_scalars(size, entropy)
    generator_of = dict(zip(mix.order, generators, strict=True))
    commitments = [G.times_secret(r) + generator_of[j] for j, r in enumerate(blinders)]

    weights = _weights(binding, key, before, after, commitments)
    moved = [weights[source] for source in mix.order]
    chain_blinders = random_scalars(size, entropy)
    chain = []
    end_blinder = 0
    for weight, blinder in zip(moved, chain_blinders, strict=True):
        link = G.times_secret(blinder) + link.times_secret(weight)
        chain.append(link)
        end_blinder = (blinder + weight * end_blinder) % ORDER

    secrets = [
        sum(blinders),
        end_blinder,
        sum(map(mul, weights, blinders)),
        -sum(map(mul, moved, mix.masks)),
        *moved,
        *chain_blinders,
    ]
    relation = _relation(key, before, after, commitments, chain, weights)
    return encode_points(commitments + chain) + prove(binding, relation, secrets, entropy)


def verify_shuffle(binding: bytes, key: Point, before: Pile, after: Pile, proof: bytes) -> bool:
    """Whether `proof` shows that `after` is a shuffle of `before`, under `key`."""
    size = len(before)
    if len(after) != size or len(proof) != shuffle_proof_size(size):
        return False
    points_end = 2 * size * POINT_SIZE
    try:
        points = decode_points(proof[:points_end])
    except Malformed:
        return False
    commitments, chain = points[:size], points[size:]
    weights = _weights(binding, key, before, after, commitments)
    relation = _relation(key, before, after, commitments, chain, weights)
    return verify(binding, relation, proof[points_end:])


def _generators(size: int) -> list[Point]:
    """The start of the chain, then one generator for each place."""
    return [named_point(f"shuffle {index}") for index in range(size + 1)]


def _weights(
    binding: bytes, key: Point, before: Pile, after: Pile, commitments: Sequence[Point]
) -> list[int]:
    statement = (key.encode(), encode_pile(before), encode_pile(after), encode_points(commitments))
    return hashed_weights(len(before), "shuffle weights", binding, *statement)


def _relation(
    key: Point,
    before: Pile,
    after: Pile,
    commitments: Sequence[Point],
    chain: Sequence[Point],
    weights: Sequence[int],
) -> Relation:
    size = len(before)
    start, *generators = _generators(size)
    links = [start, *chain]

    def weighted(points: Sequence[Point]) -> list[tuple[int, Point]]:
        return list(zip(weights, points, strict=True))

    def moved(points: Sequence[Point]) -> list[tuple[int, Point]]:
        return list(enumerate(points, _SUMS))

    return [
        # The commitments are to a permutation: its rows sum to one, and it keeps the product...
        equation(total(commitments) - total(generators), (0, G)),
        Equation([(1, links[-1]), (-prod(weights), start)], [(1, G)]),
        # ...of the weights, which it moves just as the shuffle moved the cards.
        Equation(weighted(commitments), [(2, G), *moved(generators)]),
        Equation(weighted([a for a, _ in before]), [(3, G), *moved([a for a, _ in after])]),
        Equation(weighted([b for _, b in before]), [(3, key), *moved([b for _, b in after])]),
        *(
            equation(links[i + 1], (_SUMS + i, links[i]), (_SUMS + size + i, G))
            for i in range(size)
        ),
    ]

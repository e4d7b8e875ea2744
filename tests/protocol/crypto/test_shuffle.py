"""A shuffle keeps the cards, and nothing else can be proved to be one."""

from collections import Counter
from random import Random

import pytest

from coup_protocol.crypto.elgamal import Ciphertext
from coup_protocol.crypto.group import POINT_SIZE, G, Point, named_point, random_scalars
from coup_protocol.crypto.shuffle import (
    Mix,
    prove_shuffle,
    random_order,
    shuffle_proof_size,
    verify_shuffle,
)

SECRET = 1234
KEY = G.times_secret(SECRET)


class Shuffle:
    def __init__(self, size, encrypted=True):
        self.entropy = Random(size).randbytes
        self.points = [named_point(f"test {number % 5}") for number in range(size)]
        self.before = tuple(map(Ciphertext.plain, self.points))
        if encrypted:
            self.before = Mix(range(size), random_scalars(size, self.entropy)).apply(
                KEY, self.before
            )
        self.mix = Mix(random_order(size, self.entropy), random_scalars(size, self.entropy))
        self.after = self.mix.apply(KEY, self.before)

    def prove(self):
        return prove_shuffle(b"here", KEY, self.before, self.after, self.mix, self.entropy)

    def verify(self, proof):
        return verify_shuffle(b"here", KEY, self.before, self.after, proof)


def changed_piles(pile):
    for place, (a, b) in enumerate(pile):
        for card in [Ciphertext(a + G, b), Ciphertext(a, b + G), pile[place].masked(KEY, 1)]:
            yield (*pile[:place], card, *pile[place + 1 :])
    yield pile[::-1]


@pytest.mark.parametrize("encrypted", [False, True])
@pytest.mark.parametrize("size", [1, 2, 3, 15, 25])
def test_a_shuffle_keeps_the_cards_and_is_proved(size, encrypted):
    shuffle = Shuffle(size, encrypted)
    opened = [card.decrypt(SECRET) for card in shuffle.after]
    assert opened == [shuffle.points[source] for source in shuffle.mix.order]
    assert not set(shuffle.after) & set(shuffle.before)
    proof = shuffle.prove()
    assert len(proof) == shuffle_proof_size(size)
    assert shuffle.verify(proof)


def test_no_field_of_the_proof_can_be_changed():
    shuffle = Shuffle(3)
    proof, points_end = shuffle.prove(), 6 * POINT_SIZE
    # A point's first byte is its sign, so changing that leaves a valid point.
    for at in [*range(0, points_end, POINT_SIZE), *range(15, len(proof), 16)]:
        assert not shuffle.verify(proof[:at] + bytes([proof[at] ^ 1]) + proof[at + 1 :])
    assert not any(map(shuffle.verify, [b"", proof[:-1], proof + b"\0"]))


def test_no_field_of_the_statement_can_be_changed():
    shuffle = Shuffle(3)
    before, after, proof = shuffle.before, shuffle.after, shuffle.prove()
    assert not verify_shuffle(b"there", KEY, before, after, proof)
    assert not verify_shuffle(b"here", KEY + G, before, after, proof)
    for other in changed_piles(before):
        assert not verify_shuffle(b"here", KEY, other, after, proof)
    for other in [*changed_piles(after), after[:-1], after + after[:1]]:
        assert not verify_shuffle(b"here", KEY, before, other, proof)


def test_the_prover_cannot_prove_a_changed_pile():
    shuffle = Shuffle(3)
    for changed in changed_piles(shuffle.after):
        shuffle.after = changed
        assert not shuffle.verify(shuffle.prove())


def test_changes_that_cancel_in_the_sum_are_caught():
    shuffle = Shuffle(3)
    (a, b), (c, d), last = shuffle.after
    shuffle.after = (Ciphertext(a, b + G), Ciphertext(c, d - G), last)
    assert not shuffle.verify(shuffle.prove())


def test_the_prover_multiplies_in_constant_time(monkeypatch):
    with monkeypatch.context() as patch:
        patch.delattr(Point, "times_public")
        shuffle = Shuffle(3)
        proof = shuffle.prove()
    assert shuffle.verify(proof)


def test_all_orders_are_equally_likely():
    entropy = Random(0).randbytes
    counts = Counter(tuple(random_order(4, entropy)) for _ in range(24_000))
    assert len(counts) == 24
    chi_squared = sum((count - 1000) ** 2 / 1000 for count in counts.values())
    assert chi_squared < 49.7  # One fair run in a thousand is above this.

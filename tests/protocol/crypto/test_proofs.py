"""True statements are proved, and no field of a statement or of its proof can be changed."""

from random import Random

import pytest

from coup_protocol.crypto.group import ORDER, G, Point, named_point
from coup_protocol.crypto.proofs import (
    Equation,
    equation,
    proof_size,
    prove,
    prove_any,
    verify,
    verify_any,
)

H = named_point("test")


def relation(x, y):
    return [
        equation(G.times_secret(x), (0, G)),
        Equation([(x, H), (2 * y, G)], [(0, H), (1, G + G)]),
    ]


BRANCHES = [relation(3, 4), relation(5, 6), relation(7, 8)]


@pytest.fixture
def entropy():
    return Random(0).randbytes


def changed_relations(original):
    """The relation with each of its numbers and points changed in turn."""
    for number, each in enumerate(original):
        for side, terms in each._asdict().items():
            for place, (scalar, point) in enumerate(terms):
                for term in [(scalar ^ 1, point), (scalar, point + H)]:
                    other = each._replace(**{side: [*terms[:place], term, *terms[place + 1 :]]})
                    yield [*original[:number], other, *original[number + 1 :]]


def changed_bytes(proof):
    return [proof[:at] + bytes([proof[at] ^ 1]) + proof[at + 1 :] for at in range(len(proof))]


def test_a_true_statement_is_proved(entropy):
    proof = prove(b"here", BRANCHES[0], [3, 4], entropy)
    assert len(proof) == proof_size(BRANCHES[0]) == 80
    assert verify(b"here", BRANCHES[0], proof)
    assert not verify(b"there", BRANCHES[0], proof)


@pytest.mark.parametrize("secrets", [[3, 5], [4, 4], [0, 0]])
def test_wrong_secrets_prove_nothing(secrets, entropy):
    assert not verify(b"", BRANCHES[0], prove(b"", BRANCHES[0], secrets, entropy))


def test_nothing_of_a_proof_or_its_statement_can_be_changed(entropy):
    proof = prove(b"", BRANCHES[0], [3, 4], entropy)
    for other in [*changed_bytes(proof), proof[:-1], proof + b"\0", b"", bytes(80)]:
        assert not verify(b"", BRANCHES[0], other)
    for other in changed_relations(BRANCHES[0]):
        assert not verify(b"", other, proof)


def test_the_challenge_covers_the_statement(entropy):
    """If it did not, a proof could be shifted to a key whose secret nobody knows."""
    key = G.times_secret(3)
    proof = prove(b"", [equation(key, (0, G))], [3], entropy)
    challenge, response = int.from_bytes(proof[:16]), int.from_bytes(proof[16:])
    shifted = proof[:16] + ((response - challenge) % ORDER).to_bytes(32)
    assert not verify(b"", [equation(key + G, (0, G))], shifted)


def test_a_response_must_be_reduced():
    zero = [equation(G - G, (0, G))]
    proof = prove(b"", zero, [0], bytes)  # With no randomness the response is 1.
    assert verify(b"", zero, proof)
    assert not verify(b"", zero, proof[:16] + (ORDER + 1).to_bytes(32))


@pytest.mark.parametrize("true", range(3))
def test_any_one_true_branch_is_enough(true, entropy):
    proof = prove_any(b"here", BRANCHES, true, [3 + 2 * true, 4 + 2 * true], entropy)
    assert verify_any(b"here", BRANCHES, proof)
    assert not verify_any(b"there", BRANCHES, proof)
    assert not verify_any(b"here", BRANCHES, prove_any(b"here", BRANCHES, true, [1, 2], entropy))


def test_nothing_of_an_or_proof_or_its_statement_can_be_changed(entropy):
    proof = prove_any(b"", BRANCHES, 1, [5, 6], entropy)
    for other in [*changed_bytes(proof), proof[:80], proof + proof[:80]]:
        assert not verify_any(b"", BRANCHES, other)
    for number, branch in enumerate(BRANCHES):
        for other in changed_relations(branch):
            assert not verify_any(b"", [*BRANCHES[:number], other, *BRANCHES[number + 1 :]], proof)


def test_provers_multiply_in_constant_time_and_alike_for_every_branch(entropy, monkeypatch):
    bases, times_secret = [], Point.times_secret
    monkeypatch.delattr(Point, "times_public")
    monkeypatch.setattr(Point, "times_secret", lambda p, s: bases.append(p) or times_secret(p, s))
    prove(b"", BRANCHES[0], [3, 4], entropy)
    work = set()
    for true in range(3):
        bases.clear()
        prove_any(b"", BRANCHES, true, [3 + 2 * true, 4 + 2 * true], entropy)
        work.add(tuple(bases))
    assert len(work) == 1

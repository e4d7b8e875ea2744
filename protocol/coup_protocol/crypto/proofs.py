"""Zero-knowledge proofs of secrets that satisfy linear equations between points.

A Schnorr proof made non-interactive by Fiat–Shamir, and its OR variant (Cramer, Damgård and
Schoenmakers). A challenge hashes the caller's `binding`, every equation and every commitment.
"""

from collections.abc import Sequence
from typing import NamedTuple

from coup_protocol.crypto.group import (
    SCALAR_SIZE,
    Malformed,
    Point,
    decode_scalars,
    encode_points,
    encode_scalar,
    random_scalars,
    total,
)
from coup_protocol.crypto.primitives import Entropy, digest, split

CHALLENGE_SIZE = 16
_CHALLENGES = 1 << 8 * CHALLENGE_SIZE


class Equation(NamedTuple):
    """Σ weight·point over `known` equals Σ secrets[index]·point over `hidden`.

    The known side is left as a sum because a prover only hashes it, and need not work it out.
    """

    known: Sequence[tuple[int, Point]]
    hidden: Sequence[tuple[int, Point]]


Relation = Sequence[Equation]
"""Equations that share one list of secrets."""


def equation(point: Point, *hidden: tuple[int, Point]) -> Equation:
    """The equation whose known side is one point."""
    return Equation(((1, point),), hidden)


def proof_size(relation: Relation) -> int:
    """The length of a proof. That of an OR-proof is the sum over its branches."""
    return CHALLENGE_SIZE + SCALAR_SIZE * _count_secrets(relation)


def prove(binding: bytes, relation: Relation, secrets: Sequence[int], entropy: Entropy) -> bytes:
    """Prove knowledge of `secrets` that satisfy the relation."""
    nonces = random_scalars(len(secrets), entropy)
    commitments = [
        total([point.times_secret(nonces[index]) for index, point in hidden])
        for _, hidden in relation
    ]
    challenge = _challenge(binding, [relation], commitments)
    return _encode(challenge, [k - challenge * x for k, x in zip(nonces, secrets, strict=True)])


def verify(binding: bytes, relation: Relation, proof: bytes) -> bool:
    """Whether `proof` proves the relation, which is an OR of one branch."""
    return verify_any(binding, [relation], proof)


def prove_any(
    binding: bytes,
    branches: Sequence[Relation],
    true: int,
    secrets: Sequence[int],
    entropy: Entropy,
) -> bytes:
    """Prove that `secrets` satisfy one of the branches, without telling that it is `true`."""
    # Every branch is simulated, the true one too, so that the work is the same whichever it is.
    noise = entropy(CHALLENGE_SIZE * len(branches))
    challenges = [int.from_bytes(piece, "big") for piece in split(noise, CHALLENGE_SIZE)]
    responses = [random_scalars(_count_secrets(branch), entropy) for branch in branches]
    commitments = [
        total([point.times_secret(scalar) for scalar, point in _terms(each, challenge, answers)])
        for branch, challenge, answers in zip(branches, challenges, responses, strict=True)
        for each in branch
    ]
    # Knowing its secrets, we can move the true branch to any challenge and keep its commitments.
    simulated = challenges[true]
    shortfall = _challenge(binding, branches, commitments) - sum(challenges)
    challenges[true] = (simulated + shortfall) % _CHALLENGES
    shift = challenges[true] - simulated
    responses[true] = [s - shift * x for s, x in zip(responses[true], secrets, strict=True)]
    return b"".join(map(_encode, challenges, responses))


def verify_any(binding: bytes, branches: Sequence[Relation], proof: bytes) -> bool:
    """Whether `proof` proves at least one of the branches."""
    sizes = [proof_size(branch) for branch in branches]
    if len(proof) != sum(sizes):
        return False
    commitments: list[Point] = []
    claimed = 0
    for branch, size in zip(branches, sizes, strict=True):
        challenge = int.from_bytes(proof[:CHALLENGE_SIZE], "big")
        try:
            responses = decode_scalars(proof[CHALLENGE_SIZE:size])
        except Malformed:
            return False
        commitments += [
            total([point.times_public(s) for s, point in _terms(each, challenge, responses)])
            for each in branch
        ]
        claimed += challenge
        proof = proof[size:]
    return claimed % _CHALLENGES == _challenge(binding, branches, commitments)


def _count_secrets(relation: Relation) -> int:
    return 1 + max([index for _, hidden in relation for index, _ in hidden])


def _terms(each: Equation, challenge: int, responses: Sequence[int]) -> list[tuple[int, Point]]:
    """The products whose sum is the commitment that this challenge and these responses answer."""
    return [(challenge * weight, point) for weight, point in each.known] + [
        (responses[index], point) for index, point in each.hidden
    ]


def _challenge(binding: bytes, branches: Sequence[Relation], commitments: list[Point]) -> int:
    statements = [b"".join(map(_describe, branch)) for branch in branches]
    hashed = digest("challenge", binding, *statements, encode_points(commitments))
    return int.from_bytes(hashed[:CHALLENGE_SIZE], "big")


def _describe(each: Equation) -> bytes:
    known, hidden = each
    return b"".join(
        [len(known).to_bytes(2, "big"), len(hidden).to_bytes(2, "big")]
        + [encode_scalar(weight) + point.encode() for weight, point in known]
        + [index.to_bytes(2, "big") + point.encode() for index, point in hidden]
    )


def _encode(challenge: int, responses: Sequence[int]) -> bytes:
    return challenge.to_bytes(CHALLENGE_SIZE, "big") + b"".join(map(encode_scalar, responses))

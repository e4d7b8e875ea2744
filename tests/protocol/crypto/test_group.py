"""The adapter agrees with the library's own wrappers, and adds the identity and zero."""

from random import Random

import pytest
from btclib_secp256k1 import keys

from coup_protocol.crypto import group
from coup_protocol.crypto.group import IDENTITY, ORDER, G, Malformed, Point, named_point, total

P = named_point("test")
FIELD = 2**256 - 2**32 - 977
TIMES = [Point.times_secret, Point.times_public]


@pytest.mark.parametrize("times", TIMES)
def test_multiplication_agrees_with_the_library(times):
    for scalar in [1, 2, ORDER - 1, *group.random_scalars(10, Random(0).randbytes)]:
        assert times(G, scalar).encode() == keys.pubkey_from_prvkey(scalar)
        assert times(P, scalar).encode() == keys.pubkey_tweak_mul(P.encode(), scalar)


@pytest.mark.parametrize("times", TIMES)
@pytest.mark.parametrize("point", [G, P])
def test_scalars_are_taken_modulo_the_order(times, point):
    assert times(point, 0) == times(point, ORDER) == times(IDENTITY, 5) == IDENTITY
    assert times(point, -1) == -point
    assert times(point, ORDER + 2) == point + point


def test_sums_may_pass_through_the_identity_and_end_there():
    assert total([]) == P - P == -IDENTITY == total([P, G, -P, -G]) == IDENTITY
    assert total([P, -P, G]) == G + IDENTITY == G
    assert IDENTITY - P == -P != P


def test_no_operation_changes_its_operand():
    point = Point.decode(P.encode())
    assert point.times_public(2) == point.times_secret(2) == point - -point
    assert point + G == P + G


@pytest.mark.parametrize(
    "data",
    [
        b"",
        IDENTITY.encode(),
        G.encode()[:-1],
        G.encode() + b"\0",
        b"\4" + G.encode()[1:],
        keys.pubkey_from_prvkey(1, compressed=False),
        b"\2" + (5).to_bytes(32),  # on no point
        b"\2" + (FIELD + 1).to_bytes(32),  # 1 is on a point, but this is not reduced
    ],
)
def test_a_point_has_one_encoding(data):
    with pytest.raises(Malformed):
        Point.decode(data)


@pytest.mark.parametrize("data", [ORDER.to_bytes(32), b"\xff" * 32, bytes(31), bytes(33)])
def test_a_scalar_has_one_encoding(data):
    with pytest.raises(Malformed):
        group.decode_scalars(data)


def test_a_random_scalar_is_never_zero():
    assert group.scalars_from(bytes(32) + (ORDER - 1).to_bytes(32)) == [1, 1]


def test_named_points_differ():
    assert len({named_point(str(number)) for number in range(50)} | {G}) == 51

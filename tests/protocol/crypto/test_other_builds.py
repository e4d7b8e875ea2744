"""A release of btclib-secp256k1 may drop or change the one undocumented symbol that we pass."""

import runpy

import btclib_secp256k1
import pytest
from btclib_secp256k1 import ecdh, ffi, keys, lib

from coup_protocol.crypto import group

SYMBOL = "btclib_secp256k1_ecdh_hash_function_xy"


class OtherBuild:
    """The library, with something else or nothing under that name."""

    def __init__(self, symbol):
        self._symbol = symbol

    def __getattr__(self, name):
        if name == SYMBOL and self._symbol is None:
            raise AttributeError(name)
        return self._symbol if name == SYMBOL else getattr(lib, name)


@pytest.mark.parametrize(
    "symbol", [None, "not a callback", ffi.NULL], ids=["gone", "another type", "hashes"]
)
def test_the_public_function_takes_its_place(monkeypatch, symbol):
    calls, public = [], ecdh.shared_point
    monkeypatch.setattr(ecdh, "shared_point", lambda *a, **k: calls.append(a) or public(*a, **k))
    monkeypatch.setattr(btclib_secp256k1, "lib", OtherBuild(symbol))
    point = runpy.run_path(group.__file__)["named_point"]("test")
    scalars = [1, 2, group.ORDER // 3, group.ORDER - 1]
    for scalar in scalars:
        assert point.times_secret(scalar).encode() == keys.pubkey_tweak_mul(point.encode(), scalar)
    assert len(calls) == len(scalars)


def test_the_locked_release_needs_no_wrapper(monkeypatch):
    monkeypatch.delattr(ecdh, "shared_point")
    point = group.named_point("test")
    assert point.times_secret(2) == point + point

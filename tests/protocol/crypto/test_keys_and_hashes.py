"""Labelled hashes, signatures and seals."""

import hashlib
from random import Random

import pytest

from coup_protocol.crypto.group import G
from coup_protocol.crypto.primitives import SigningKey, digest, expand, is_signed
from coup_protocol.crypto.sealing import SEAL_OVERHEAD, open_seal, seal


def flipped(data):
    return [data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :] for at in range(len(data))]


def test_hashes_are_of_length_prefixed_fields():
    framed = b"\0\0\0\x08coup/1/a" + b"\0\0\0\2bc" + b"\0\0\0\0"
    assert digest("a", b"bc", b"") == hashlib.sha256(framed).digest()
    assert expand("a", b"bc", b"", size=99) == hashlib.shake_256(framed).digest(99)


def test_the_same_bytes_cut_differently_hash_differently():
    cuts = [("a", b"bc"), ("ab", b"c"), ("a", b"b", b"c"), ("a", b"bc", b""), ("abc",)]
    assert len({digest(*cut) for cut in cuts}) == len(cuts)


def test_a_key_is_that_of_rfc_8032():
    secret = bytes.fromhex("9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60")
    key = SigningKey(secret)
    assert key.secret == secret
    assert key.public.hex() == "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a"


def test_a_signature_holds_for_one_key_label_and_text():
    key = SigningKey(bytes(32))
    signature = key.sign("move", b"tax")
    assert is_signed(key.public, "move", b"tax", signature)
    assert not is_signed(key.public, "vote", b"tax", signature)
    assert not is_signed(key.public, "move", b"aid", signature)
    for other in [*flipped(signature), b"", signature[:-1], signature + b"\0"]:
        assert not is_signed(key.public, "move", b"tax", other)
    for other in [*flipped(key.public), b"", key.public + b"\0", b"\xff" * 32]:
        assert not is_signed(other, "move", b"tax", signature)


@pytest.fixture
def sealed():
    return seal(b"here", G.times_secret(7), b"a seed", Random(0).randbytes)


def test_a_seal_opens_with_its_secret_and_binding_alone(sealed):
    assert len(sealed) == len(b"a seed") + SEAL_OVERHEAD
    assert open_seal(b"here", 7, sealed) == b"a seed"
    assert open_seal(b"here", 8, sealed) is None
    assert open_seal(b"there", 7, sealed) is None


def test_a_changed_seal_does_not_open(sealed):
    for other in [*flipped(sealed), b"", sealed[:33], sealed[:-1], sealed + b"\0"]:
        assert open_seal(b"here", 7, other) is None

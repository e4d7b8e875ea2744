"""What version 1 sends, every later version 1 must send and read. docs/protocol.md must tell it."""

import hashlib
import json
import re
from pathlib import Path
from typing import get_args

import msgpack
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from msgspec import inspect
from spake2 import ed25519_basic as curve

from coup_protocol.core.saved import SavedNode, Sent
from coup_protocol.log.signed import Signed
from coup_protocol.wire import limits
from coup_protocol.wire.codec import decode
from coup_protocol.wire.extensions import AnyFrame, Offer
from coup_protocol.wire.frames import Frame
from coup_protocol.wire.messages import Message
from coup_protocol.wire.problems import Reason
from tests.fixtures.kept import VERSION_2, WIRE_VECTORS
from tests.support import wire_examples

VECTORS = json.loads(WIRE_VECTORS.read_text())


@pytest.fixture(scope="module")
def manual():
    return (Path(__file__).parents[3] / "docs" / "protocol.md").read_text(encoding="utf-8")


def test_this_version_writes_the_vectors():
    assert wire_examples.vectors() == VECTORS


def test_this_version_reads_the_vectors():
    frames = [decode(bytes.fromhex(vector["framed"])[4:], Frame) for vector in VECTORS["frames"]]
    assert frames == wire_examples.FRAMES
    assert set(map(type, frames)) == set(get_args(Frame))
    messages = wire_examples.MESSAGES + wire_examples.OTHER_SIGNED
    for message, vector in zip(messages, VECTORS["messages"], strict=True):
        signed = Signed.read(bytes.fromhex(vector["signed"]), type(message))
        assert (signed.message, signed.is_genuine) == (message, True)
    assert set(map(type, wire_examples.MESSAGES)) == set(get_args(Message))


def test_this_version_writes_and_reads_the_vectors_of_version_2():
    vectors = json.loads((VERSION_2 / "wire-vectors.json").read_text())
    assert wire_examples.vectors_of_version_2() == vectors
    frames = [decode(bytes.fromhex(v["framed"])[4:], AnyFrame | Offer) for v in vectors["frames"]]
    assert frames == wire_examples.EXTENSION_FRAMES
    assert {*map(type, frames), *get_args(Frame)} == set(get_args(AnyFrame | Offer))


def sha(*parts):
    return hashlib.sha256(b"".join(parts)).digest()


def digest(label, *parts):
    return sha(*(len(field).to_bytes(4) + field for field in (b"coup/1/" + label, *parts)))


def test_the_passphrase_can_be_checked_from_the_manual_alone(manual):
    vector, transcript = VECTORS["passphrase"], bytes.fromhex(VECTORS["handshake"]["transcript"])
    pw, sides = vector["passphrase"].encode(), (vector["caller"], vector["listener"])
    w = int.from_bytes(HKDF(SHA256(), 48, None, b"SPAKE2 pw").derive(pw)) % curve.L
    x, y = (int(side["scalar"], 16) for side in sides)
    masks = map(bytes.fromhex, re.findall(r"^[MN] = (\w{64})$", manual, re.MULTILINE))
    points = [
        curve.Base.scalarmult(secret).add(curve.bytes_to_element(mask).scalarmult(w)).to_bytes()
        for secret, mask in zip((x, y), masks, strict=True)
    ]
    shared = curve.Base.scalarmult(x * y).to_bytes()
    key = sha(sha(pw), sha(transcript), sha(b"coup"), *points, shared)
    assert [side["share"] for side in sides] == [f"41{points[0].hex()}", f"42{points[1].hex()}"]
    for name in "caller", "listener":
        assert vector[name]["confirmation"] == digest(f"passphrase {name}".encode(), key).hex()


def test_the_log_can_be_checked_from_the_manual_alone():
    host, head = bytes.fromhex(VECTORS["keys"][0]["public"]), b""
    for vector in VECTORS["messages"][: len(wire_examples.MESSAGES)]:
        entry = bytes.fromhex(vector["entry"])
        by_host, author, signature, body = entry[:64], entry[64:96], entry[96:160], entry[160:]
        head = digest(b"entry", head, entry[64:])
        Ed25519PublicKey.from_public_bytes(host).verify(by_host, digest(b"entry", head))
        Ed25519PublicKey.from_public_bytes(author).verify(signature, digest(b"message", body))
        assert (head.hex(), msgpack.unpackb(body)["is"]) == (vector["head"], vector["value"]["is"])


def test_the_manual_gives_every_limit(manual):
    for name, value in vars(limits).items():
        if name.isupper():
            (row,) = re.findall(rf"^\| `{name}` \|([^|]*)\|", manual, re.MULTILINE)
            stated = [float(number.replace(",", "")) for number in re.findall(r"\d[\d,.]*", row)]
            assert stated == list(value if isinstance(value, tuple) else [value]), name


def test_the_manual_gives_every_field_of_every_shape(manual):
    def check(info):
        if isinstance(info, inspect.StructType):
            name = re.escape(info.tag or info.cls.__name__)
            row = re.findall(rf"^\| `?{name}`? \|([^|]*)\|", manual, re.MULTILINE)[0]
            assert re.findall(r"`(\w+)`:", row) == [field.name for field in info.fields], name
            parts = [field.type for field in info.fields]
        else:
            parts = getattr(info, "types", None) or [getattr(info, "item_type", None)]
        for part in filter(None, parts):
            check(part)

    signed = map(type, wire_examples.OTHER_SIGNED + wire_examples.SIGNED_IN_VERSION_2)
    for kind in AnyFrame, Offer, Message, SavedNode, Sent, *signed:
        check(inspect.type_info(kind))


def test_the_manual_gives_every_reason(manual):
    assert [reason for reason in Reason if f"`{reason}`" not in manual] == []

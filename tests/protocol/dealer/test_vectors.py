"""What version 1 wrote, every later version must read. If this fails, old records are lost."""

import json
from pathlib import Path

import msgspec
import pytest

from coup_engine import operations as ops
from coup_protocol.crypto.group import named_point
from coup_protocol.crypto.primitives import digest, expand, frame
from coup_protocol.dealer import Dealer, Secrets, audit, fingerprint_words
from coup_protocol.dealer.seeds import SeatHashes
from tests.protocol.dealer.tour import KINDS

VECTORS = json.loads((Path(__file__).parents[2] / "fixtures" / "proof-vectors.json").read_bytes())
GAME = bytes.fromhex(VECTORS["game"])
SEEDS = {seat: bytes.fromhex(each["seed"]) for seat, each in enumerate(VECTORS["seats"])}


def test_hashes():
    vector = VECTORS["hashes"]
    inputs = (vector["label"], *map(bytes.fromhex, vector["parts"]))
    assert frame(*inputs).hex() == vector["frame"]
    assert digest(*inputs).hex() == vector["digest"]
    assert expand(*inputs, size=40).hex() == vector["expand_40"]


@pytest.mark.parametrize("name", VECTORS["points"])
def test_named_points(name):
    assert named_point(name).encode().hex() == VECTORS["points"][name]


@pytest.mark.parametrize("seat", SEEDS)
def test_card_keys(seat):
    assert SeatHashes(GAME, seat).card_secret(SEEDS[seat]) == int(
        VECTORS["seats"][seat]["secret"], 16
    )


def test_a_game_with_every_kind_of_round():
    dealer, kinds = Dealer.new(GAME, len(SEEDS)), set()
    players = [Secrets(GAME, seat, seed) for seat, seed in SEEDS.items()]
    for step in VECTORS["steps"]:
        if "drop" in step:
            dealer = dealer.drop(step["drop"], bytes.fromhex(step["seal"]))
            continue
        operation = msgspec.convert(step["arguments"], getattr(ops, step["operation"]))
        dealer = dealer.begin(operation)
        for message in step["messages"]:
            assert dealer.open_round.kind == message["round"]
            kinds.add(message["round"])
            payload, context = bytes.fromhex(message["payload"]), bytes.fromhex(message["context"])
            dealer = dealer.accept(message["seat"], payload, context)
        assert not dealer.waiting
        assert [list(player.sight(dealer).hand) for player in players] == step["hands"]
        if "seen" in step:
            assert players[operation.to].sight(dealer).shown == step["seen"]

    assert kinds == set(KINDS)
    assert dealer.first == VECTORS["first"]
    marks = [{"digest": f.hex(), "words": fingerprint_words(f)} for f in dealer.state.fingerprints]
    assert marks == VECTORS["fingerprints"]
    # The seeds of the seat that went out and of the one that left must come from their seals.
    result = audit(dealer, {seat: SEEDS[seat] for seat in dealer.state.keyholders})
    assert (result.seeds, result.foul) == (SEEDS, None)

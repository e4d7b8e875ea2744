"""Payloads are read strictly, and are good for one seat at one place of one game."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from coup_protocol.crypto.group import POINT_SIZE, Point
from coup_protocol.dealer import Dealer, Foul
from coup_protocol.dealer.seeds import SEALED_SEED_SIZE
from tests.protocol.dealer.tour import KINDS, Tour, stop_at

PROVED = [kind for kind in KINDS if kind != "lot"]
FUZZ = settings(max_examples=300, deadline=None, derandomize=True, database=None)


def checked_part(kind):
    """The bytes that `accept` can check. The audit checks the commitments and the seal."""
    size = len(stop_at(kind).payload)
    return {"commit": range(64, size), "retire": range(size - SEALED_SEED_SIZE)}.get(
        kind, range(size)
    )


def altered(payload, place, mask=1):
    return payload[:place] + bytes([payload[place] ^ mask]) + payload[place + 1 :]


def test_the_tour_has_every_kind_of_round_and_is_fair():
    tour = Tour()
    assert {stop.dealer.open_round.kind for stop in tour.stops} == set(KINDS)
    assert (tour.audit().missing, tour.audit().foul) == ((), None)


@pytest.mark.parametrize("kind", KINDS)
def test_no_field_can_be_altered(kind):
    stop = stop_at(kind)
    # No field is shorter than a challenge's 16 bytes.
    for place in checked_part(kind)[::16]:
        with pytest.raises(Foul):
            stop.accept(altered(stop.payload, place))


@pytest.mark.parametrize("kind", PROVED)
def test_no_point_can_be_replaced_by_another_valid_one(kind, monkeypatch):
    """Half of all altered points are off the curve, and never reach the proof. These all do."""
    stop, points, decode = stop_at(kind), [], Point.decode
    Dealer.clear_cache()
    with monkeypatch.context() as patch:
        patch.setattr(Point, "decode", lambda data: points.append(data) or decode(data))
        stop.accept(stop.payload)
    assert points
    for point in points:
        with pytest.raises(Foul) as caught:
            stop.accept(altered(stop.payload, stop.payload.index(point)))  # its negative
        assert "not a point" not in str(caught.value)


@pytest.mark.parametrize("kind", KINDS)
def test_a_payload_has_one_length(kind):
    stop = stop_at(kind)
    for payload, reason in [
        (b"", "too short"),
        (stop.payload[:-1], "too short"),
        (stop.payload + b"\0", "too long"),
    ]:
        with pytest.raises(Foul, match=reason):
            stop.accept(payload)


def test_the_identity_is_no_point_of_a_message():
    stop = stop_at("shuffle")
    with pytest.raises(Foul, match="not a point"):
        stop.accept(bytes(POINT_SIZE) + stop.payload[POINT_SIZE:])


@pytest.mark.parametrize("kind", PROVED)
def test_a_payload_is_refused_in_another_context(kind):
    stop = stop_at(kind)
    stop.accept(stop.payload)
    with pytest.raises(Foul):
        stop._replace(context=b"elsewhere").accept(stop.payload)


@pytest.mark.parametrize("kind", KINDS)
def test_a_payload_is_refused_in_another_game(kind):
    stop = stop_at(kind)
    other = replace(stop.dealer, state=replace(stop.dealer.state, game=b"other"), history=b"other")
    with pytest.raises(Foul):
        stop._replace(dealer=other).accept(stop.payload)


def test_a_key_cannot_be_copied_from_another_seat():
    stop = stop_at("commit")
    with pytest.raises(Foul, match="prove the key"):
        stop.dealer.accept(2, stop.payload, stop.context)


@pytest.mark.parametrize("seat", [-1, 0, 2, 3, 1000])
def test_only_an_awaited_seat_may_send(seat):
    stop = stop_at("shuffle")
    with pytest.raises(Foul, match="awaited"):
        stop.dealer.accept(seat, stop.payload, stop.context)


def test_nothing_is_accepted_between_operations():
    with pytest.raises(Foul, match="awaited"):
        Dealer.new(b"game", 2).accept(0, b"", b"")


@FUZZ
@given(st.sampled_from(KINDS), st.data())
def test_any_changed_byte_is_a_foul(kind, data):
    stop = stop_at(kind)
    place, mask = data.draw(st.sampled_from(checked_part(kind))), data.draw(st.integers(1, 255))
    with pytest.raises(Foul):
        stop.accept(altered(stop.payload, place, mask))


@FUZZ
@given(st.sampled_from(KINDS), st.binary(max_size=200), st.integers(0, 2000), st.booleans())
def test_junk_raises_nothing_but_foul(kind, junk, start, same_length):
    stop = stop_at(kind)
    size = len(stop.payload)
    payload = stop.payload[: start % size] + junk
    if same_length:
        payload = (payload + stop.payload[len(payload) :])[:size]
    with suppress(Foul):
        stop.accept(payload)
        unchanged = [payload[place] == stop.payload[place] for place in checked_part(kind)]
        assert all(unchanged)


@FUZZ
@given(st.binary(max_size=100) | st.binary(min_size=83, max_size=83))
def test_any_parting_seal_can_be_passed(seal):
    assert stop_at("deal").dealer.drop(1, seal).state.keyholders == (0, 2)

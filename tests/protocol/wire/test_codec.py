import math
import tracemalloc

import msgpack
import pytest

from coup_protocol import ProtocolError, Reason, clean
from coup_protocol.wire import frames as f
from coup_protocol.wire import limits
from coup_protocol.wire.codec import Framer, decode, framed
from coup_protocol.wire.lobby import Lobby, Timers, Wish
from coup_protocol.wire.messages import Chat
from coup_protocol.wire.problems import SENTENCES, Problem

LOBBY = {"table": bytes(16), "title": "Friday", "host": bytes(32)}
ENTRY = {"is": "entry", "game": bytes(16), "index": 1, "entry": b""}


def read(plain, kind=f.Frame):
    return decode(plain if isinstance(plain, bytes) else msgpack.packb(plain), kind)


def test_the_frame_that_the_next_test_spoils_is_good():
    assert read(ENTRY) == f.Entry(bytes(16), 1, b"")


@pytest.mark.parametrize(
    "plain",
    [
        b"",
        msgpack.packb(ENTRY) + b"\x00",
        msgpack.packb(ENTRY)[:-1],
        b"\x85" + msgpack.packb(ENTRY)[1:] + msgpack.packb("index") + b"\x02",
        list(ENTRY.values()),
        ENTRY | {"is": "exit"},
        ENTRY | {"extra": 1},
        ENTRY | {1: 1},
        ENTRY | {b"index": 1},
        ENTRY | {"game": bytes(15)},
        ENTRY | {"entry": "AAAA"},
        ENTRY | {"entry": msgpack.ExtType(1, b"")},
        ENTRY | {"entry": msgpack.Timestamp(1)},
        *(ENTRY | {"index": index} for index in (-1, 2**63, 1.0, True, "1", None)),
    ],
    ids=lambda plain: "",
)
def test_decoding_is_strict(plain):
    with pytest.raises(ProtocolError) as raised:
        read(plain)
    assert raised.value.problem.reason is Reason.MALFORMED


def test_the_items_of_a_list_are_limited():
    def lobby(size):
        return LOBBY | {"standbys": [{"machine": bytes(32), "address": "", "port": 1}] * size}

    assert len(read(lobby(limits.MAX_ITEMS), Lobby).standbys) == limits.MAX_ITEMS
    with pytest.raises(ProtocolError):
        read(lobby(limits.MAX_ITEMS + 1), Lobby)


def test_the_fields_of_a_map_are_limited():
    fields = {str(number): number for number in range(limits.MAX_FIELDS)}
    assert read(fields, dict[str, int]) == fields
    with pytest.raises(ProtocolError):
        read(fields | {"more": 0}, dict[str, int])


@pytest.mark.parametrize(
    "unit",
    [b"\x91", b"\x81\xa1a", b"\xdc\x00\x80", b"\xdd\x00\x00\xff\xff", b"\xc6\xff\xff\xff\xff"],
    ids=["nested lists", "nested maps", "wide and nested", "too wide", "a false length"],
)
def test_a_frame_cannot_make_its_reader_allocate_much(unit):
    bomb = unit * (limits.MAX_FRAME // len(unit))
    tracemalloc.start()
    try:
        with pytest.raises(ProtocolError):
            read(bomb)
        assert tracemalloc.get_traced_memory()[1] < 32 * limits.MAX_FRAME
    finally:
        tracemalloc.stop()


def test_timers_are_limited():
    assert read({"grace": limits.MAX_TIMER}, Timers).grace == limits.MAX_TIMER
    for seconds in (limits.MAX_TIMER + 1, -1, math.nan, math.inf):
        with pytest.raises(ProtocolError):
            read({"grace": seconds}, Timers)


@pytest.mark.parametrize(
    ("kind", "others", "field", "limit"),
    [
        (Wish, {}, "name", limits.MAX_NAME),
        (Lobby, LOBBY, "title", limits.MAX_TITLE),
        (Lobby, LOBBY, "passphrase", limits.MAX_PASSPHRASE),
        (Chat, {"table": bytes(16)}, "text", limits.MAX_CHAT),
    ],
)
def test_text_is_cleaned_and_cut_as_it_is_read(kind, others, field, limit):
    shape = read(others | {field: "\x1b\u202e" + "é" * 1000}, kind)
    assert getattr(shape, field) == "é" * limit


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("  Ana \t\r\n Maria ", "Ana Maria"),
        ("Zoe\u0301 李", "Zoé 李"),
        ("\x1b]0;x\x07\x9b2J", "]0;x2J"),
        ("a\u202eb\u200bc\ufe0f\ud800", "abc"),
        ("x" + "\u0300" * 50, "x\u0300\u0300"),
        ("x" + "\u0300\u200b" * 50, "x\u0300\u0300"),
        ("e\u200b\u0301", "é"),
        ("\U0001faff\U000e0fff\uffff", "\U0001faff"),
        ("[bold]{0}", "[bold]{0}"),
    ],
    ids=lambda text: ascii(text[:4]),
)
def test_clean_text(text, shown):
    assert clean(text, 16) == clean(shown, 16) == shown


@pytest.mark.parametrize("piece", [1, 3, 7, 1000])
def test_frames_are_the_same_however_the_bytes_arrive(piece):
    bodies = [b"one", b"", b"x" * 100, b"last"]
    stream, framer = b"".join(map(framed, bodies)), Framer(100)
    pieces = [stream[start : start + piece] for start in range(0, len(stream), piece)]
    assert [body for data in pieces for body in framer.feed(data)] == bodies
    assert framer.unread == 0


def test_every_reason_has_a_sentence_in_which_others_text_stays_text():
    assert set(SENTENCES) == set(Reason)
    for reason in Reason:
        assert "\x1b" not in str(ProtocolError(reason, "\x1b{0}", "{name.x}\x1b"))
    assert str(Problem(Reason.OUT_OF_TURN, "{detail}")) == "{detail} moved out of turn."

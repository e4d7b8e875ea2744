"""The record file: a format version, the keeper's label, the log, and perhaps an objection."""

from typing import Annotated, NamedTuple

from msgspec import Meta

from coup_protocol.log.signed import KEY_SIZE, SIGNATURE_SIZE, Signed
from coup_protocol.wire import limits
from coup_protocol.wire.codec import Framer, framed
from coup_protocol.wire.problems import Problem, ProtocolError, Reason
from coup_protocol.wire.shapes import Count, Id, SeatNumber, Tagged

FORMAT_VERSION = 1
_MAGIC = b"COUP"
_PREFIX = _MAGIC + FORMAT_VERSION.to_bytes(2, "big")
_NOTE, _ENTRY = b"N", b"E"
_SHORTEST = KEY_SIZE + SIGNATURE_SIZE  # so that a file of tiny frames is refused at its first


class Label(Tagged, frozen=True, tag="label"):
    """Who kept this record, and when. It is signed so that no byte of the file is free."""

    game: Id
    played_at: Annotated[float, Meta(ge=0, lt=2**35)]
    seat: SeatNumber | None = None


class Objection(Tagged, frozen=True, tag="objection"):
    """Why the keeper stopped. `rival` is a second entry that the host signed for `index`."""

    problem: Problem
    index: Count = 0
    rival: bytes = b""


class Record(NamedTuple):
    """As much as could be read. If that is not the whole file, `damage` says why."""

    label: Label
    entries: list[bytes]
    objection: Objection | None = None
    damage: Problem | None = None
    keeper: bytes = b""  # the key that signed the notes


def header(signed_label: bytes) -> bytes:
    return _PREFIX + note_frame(signed_label)


def note_frame(signed_note: bytes) -> bytes:
    return framed(_NOTE + signed_note)


def entry_frame(entry: bytes) -> bytes:
    return framed(_ENTRY + entry)


def parse(data: bytes) -> Record:
    """Cut a record into its parts. Raises ProtocolError if not even its label can be read."""
    _check_prefix(data)
    framer = Framer(limits.MAX_FRAME)
    label: Signed | None = None
    objection: Signed | None = None
    entries: list[bytes] = []
    try:
        for frame in framer.feed(data[len(_PREFIX) :]):
            if label is None:
                label = _read_note(frame, Label)
            elif objection or len(frame) < _SHORTEST:
                raise ProtocolError(Reason.RECORD_ALTERED)
            elif frame.startswith(_ENTRY):
                entries.append(frame[1:])
            else:
                objection = _read_note(frame, Objection, label.author)
        fault = Reason.RECORD_CUT if framer.unread or not entries else None
    except ProtocolError:
        fault = Reason.RECORD_ALTERED
    if label is None:
        raise ProtocolError(fault or Reason.RECORD_CUT, detail="0")
    damage = Problem(fault, detail=str(len(entries))) if fault else None
    said = objection.message if objection else None
    return Record(label.message, entries, said, damage, label.author)


def _check_prefix(data: bytes) -> None:
    if not data:
        raise ProtocolError(Reason.RECORD_EMPTY)
    if len(data) > limits.MAX_RECORD:
        raise ProtocolError(Reason.RECORD_TOO_LARGE)
    start = data[: len(_PREFIX)]
    if not _PREFIX.startswith(start):
        newer = start.startswith(_MAGIC) and start > _PREFIX
        raise ProtocolError(Reason.RECORD_TOO_NEW if newer else Reason.NOT_A_RECORD)


def _read_note(frame: bytes, kind: type, keeper: bytes | None = None) -> Signed:
    note = Signed.read(frame[1:], kind)
    if not frame.startswith(_NOTE) or not note.is_genuine or keeper not in (None, note.author):
        raise ProtocolError(Reason.RECORD_ALTERED)
    return note

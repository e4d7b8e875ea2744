"""A user's folder: the records of their games, and the seats that they can go back to."""

import os
from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Literal, NamedTuple

from coup_protocol.core.saved import SavedNode, Sent
from coup_protocol.net.address import Address
from coup_protocol.net.storage.atomic import replacing
from coup_protocol.net.storage.held_files import patiently
from coup_protocol.wire import limits
from coup_protocol.wire.codec import Framer, decode, encode, framed
from coup_protocol.wire.problems import ProtocolError, Reason

_HEADER = b"SEAT\x00\x01"  # with the format's version
_LOCK_WAIT = 0.03  # seconds: another copy that only lists the seats holds a lock for less


class SavedSeat(NamedTuple):
    """A seat in an unfinished game, for `resume`. `saved_at` is in seconds since 1970."""

    path: Path
    table: bytes
    title: str
    name: str  # empty for a host with no seat
    saved_at: float
    solo: bool
    addresses: tuple[Address, ...]  # where the table's other machines listen


@dataclass(frozen=True, init=False)
class Folder:
    """Where one user's files go. Its folders are made when they are first needed."""

    path: Path
    records: Path

    def __init__(self, path: Path, records: Path | None = None) -> None:
        object.__setattr__(self, "path", path)
        object.__setattr__(self, "records", records or path / "records")

    @property
    def seats(self) -> Path:
        """The folder of saved seats, which hold secrets."""
        return self.path / "seats"

    def saved_seats(self) -> list[SavedSeat]:
        """Those that are not being played just now, newest first."""
        found = []
        with suppress(OSError):
            for path in self.seats.glob("*.seat"):
                with suppress(OSError, ProtocolError):
                    found.append(_describe(path))
        return sorted(found, key=lambda seat: -seat.saved_at)

    def forget(self, seat: SavedSeat) -> None:
        """Delete a saved seat, unless it is being played. It raises nothing."""
        with suppress(OSError, ProtocolError), closing(SeatFile(seat.path)) as file:
            file.delete()


def _describe(path: Path) -> SavedSeat:
    file = SeatFile(path)
    file.close()  # at once, so that a look at the seat keeps nobody from playing it
    place, _ = file.load()
    return SavedSeat(
        path=path,
        table=place.lobby.table,
        title=place.lobby.title,
        name=place.wish.name if place.wish else "",
        saved_at=path.stat().st_mtime,
        solo=place.solo,
        addresses=tuple(Address(known.address, known.port) for known in place.addresses),
    )


def read_record(path: Path) -> bytes:
    """A record's bytes. Raises ProtocolError if they cannot be read, or are too many."""
    try:
        with patiently(lambda: path.open("rb")) as file:
            data = file.read(limits.MAX_RECORD + 1)
    except (OSError, ValueError) as error:
        detail = getattr(error, "strerror", None) or str(error)
        raise ProtocolError(Reason.RECORD_UNREADABLE, detail=detail) from None
    if len(data) > limits.MAX_RECORD:
        raise ProtocolError(Reason.RECORD_TOO_LARGE)
    return data


class SeatFile:
    """Holds a machine's secrets and signed answers for the length of one game.

    It is locked while it is open, so that two copies of the app never play one seat. One that could
    not be deleted has a `.stale` file beside it, and never opens again: it may lack an answer.
    """

    def __init__(self, path: Path) -> None:
        from filelock import FileLock, Timeout  # Most starts of the app have no seat to look at.

        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        self.path, self._durable = path, True
        self._draft, self._stale_mark = path.with_suffix(".new"), path.with_suffix(".stale")
        self._lock = FileLock(path.with_suffix(".lock"), mode=0o600, thread_local=False)
        try:
            self._lock.acquire(timeout=_LOCK_WAIT, poll_interval=_LOCK_WAIT / 10)
        except Timeout:
            raise ProtocolError(Reason.SEAT_IN_USE) from None
        try:
            if self._stale_mark.exists():
                self._erase()
        except OSError:
            self.close()
            raise

    def load(self) -> tuple[SavedNode, list[Sent]]:
        with patiently(lambda: self.path.open("rb")) as file:
            return parse_seat_file(file.read(limits.MAX_RECORD))

    def replace(self, place: SavedNode, sent: Iterable[Sent]) -> None:
        self._durable = not place.solo  # Alone, a lost answer was seen by nobody.
        frames = (framed(encode(note)) for note in (place, *sent))
        with replacing(self.path, self._draft) as draft:
            _write(_open(draft, "wb"), _HEADER + b"".join(frames), self._durable)
        if self._durable:
            _force_to_disk(self.path.parent)

    def add(self, sent: Sent) -> None:
        _write(patiently(lambda: _open(self.path, "ab")), framed(encode(sent)), self._durable)

    def delete(self) -> None:
        """If the system refuses, the seat is spoilt now and deleted when it is next opened."""
        try:
            patiently(self._erase)
        except OSError:
            # Either is enough. A full disk may allow only the second, and a held file the first.
            for path in (self._stale_mark, self.path):
                with suppress(OSError):
                    _write(_open(path, "wb"), b"", durable=True)
            _force_to_disk(self.path.parent)
        self.close()
        with suppress(OSError):
            self.path.with_suffix(".lock").unlink()

    def close(self) -> None:
        self._lock.release()

    def _erase(self) -> None:
        for path in (self.path, self._draft):
            path.unlink(missing_ok=True)
        if self._durable:
            _force_to_disk(self.path.parent)  # A power cut must not bring it back unmarked.
        self._stale_mark.unlink(missing_ok=True)


def parse_seat_file(data: bytes) -> tuple[SavedNode, list[Sent]]:
    """An answer that a crash cut short was never sent, so it is left out."""
    try:
        frames = list(Framer(limits.MAX_RECORD).feed(data[len(_HEADER) :]))
        if data.startswith(_HEADER) and frames:
            return decode(frames[0], SavedNode), [decode(frame, Sent) for frame in frames[1:]]
    except ProtocolError:
        pass
    raise ProtocolError(Reason.SEAT_UNREADABLE)


def _open(path: Path, mode: Literal["wb", "ab"]) -> BinaryIO:
    return open(path, mode, opener=lambda name, flags: os.open(name, flags, 0o600))


def _write(file: BinaryIO, data: bytes, durable: bool) -> None:
    with file:
        file.write(data)
        if durable:
            file.flush()
            os.fsync(file.fileno())


def _force_to_disk(folder: Path) -> None:
    """So that a renamed file survives a power cut. Windows cannot open a folder, nor needs to."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)

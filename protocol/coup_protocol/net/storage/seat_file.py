"""The file that holds a machine's secrets and signed answers for the length of one game."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Self

from coup_protocol.core.saved import SavedNode, Sent
from coup_protocol.net.storage.atomic import replacing
from coup_protocol.wire import limits
from coup_protocol.wire.codec import decode, encode
from coup_protocol.wire.framing import Framer, framed
from coup_protocol.wire.problems import ProtocolError, Reason

_HEADER = b"SEAT\x00\x01"  # with the format's version
_LOCK_WAIT = 0.03  # seconds: another copy that only lists the seats holds a lock for less


class SeatFile:
    """Locked while it is open, so that two copies of the app never play one seat."""

    def __init__(self, path: Path) -> None:
        from filelock import FileLock, Timeout  # Most starts of the app have no seat to look at.

        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        self.path = path
        self._lock = FileLock(path.with_suffix(".lock"), mode=0o600, thread_local=False)
        try:
            self._lock.acquire(timeout=_LOCK_WAIT, poll_interval=_LOCK_WAIT / 10)
        except Timeout:
            raise ProtocolError(Reason.SEAT_IN_USE) from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def load(self) -> tuple[SavedNode, list[Sent]]:
        with self.path.open("rb") as file:
            return parse(file.read(limits.MAX_RECORD))

    def replace(self, place: SavedNode, sent: Iterable[Sent]) -> None:
        frames = (framed(encode(note)) for note in (place, *sent))
        with replacing(self.path, self.path.with_suffix(".new")) as draft:
            _write(draft, "wb", _HEADER + b"".join(frames), durable=not place.solo)
        if not place.solo:
            _force_to_disk(self.path.parent)

    def add(self, sent: Sent, *, durable: bool) -> None:
        _write(self.path, "ab", framed(encode(sent)), durable=durable)

    def delete(self) -> None:
        for path in (self.path, self.path.with_suffix(".new")):
            path.unlink(missing_ok=True)
        self.close()
        with suppress(OSError):
            self.path.with_suffix(".lock").unlink()

    def close(self) -> None:
        self._lock.release()


def parse(data: bytes) -> tuple[SavedNode, list[Sent]]:
    """An answer that a crash cut short was never sent, so it is left out."""
    try:
        frames = list(Framer(limits.MAX_RECORD).feed(data[len(_HEADER) :]))
        if data.startswith(_HEADER) and frames:
            return decode(frames[0], SavedNode), [decode(frame, Sent) for frame in frames[1:]]
    except ProtocolError:
        pass
    raise ProtocolError(Reason.SEAT_UNREADABLE)


def _write(path: Path, mode: str, data: bytes, *, durable: bool) -> None:
    with open(path, mode, opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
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

"""A digest of each saved record, kept in one file so that no record is checked twice.

The file is only a cache. Whatever it lacks, or holds for a record that has changed since,
is read again from the records; so it may be damaged, deleted or overwritten at any time.
"""

import contextlib
import os
import tempfile
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import msgspec
from msgspec import Struct

from coup_protocol import History, Reason
from coup_tui.stats.digest import Digest, digest_of, read_digest

# Change the number whenever a digest's shape or meaning changes.
_HEADER = b"coup summary 1\n"
_CHECKSUM_SIZE = 4
_SECONDS_BETWEEN_SAVES = 3.0
# These may pass without the file changing: a permission is granted, or Coup is upgraded.
_NOT_WORTH_KEEPING = (Reason.RECORD_UNREADABLE, Reason.RECORD_TOO_NEW)

_Stamp = tuple[int, int]
Reader = Callable[[Iterable[Path]], Iterable[Digest]]
"""Reads these records, and gives their digests in the same order."""


class Entry(Struct, frozen=True, array_like=True, gc=False):
    file: bytes  # its name, which need not be valid text
    stamp: _Stamp
    digest: Digest

    @property
    def time(self) -> float:
        """When the game was played or, failing that, when its file was written."""
        return self.digest.played_at or self.stamp[0] / 1e9


def one_by_one(paths: Iterable[Path]) -> Iterable[Digest]:
    return map(read_digest, paths)


class Summary:
    """One thread at a time may change it, while any other reads `entries` and `unread`."""

    def __init__(self, records: Path) -> None:
        self._records = records
        self._file = records.with_name(f"{records.name}.summary")
        self._known: dict[bytes, Entry] = {}
        self._unread: dict[bytes, _Stamp] = {}

    @property
    def entries(self) -> list[Entry]:
        """The records that have been read, newest first."""
        return sorted(self._known.copy().values(), key=lambda entry: entry.time, reverse=True)

    @property
    def unread(self) -> int:
        return len(self._unread)

    @property
    def size(self) -> int:
        return len(self._known) + len(self._unread)

    def path_of(self, entry: Entry) -> Path:
        return self._records / os.fsdecode(entry.file)

    def refresh(self) -> None:
        """Find out which records there are, and which of them have yet to be read."""
        stamps = dict(self._scan())
        self._known = {
            entry.file: entry
            for entry in (*self._known.values(), *self._load())
            if stamps.get(entry.file) == entry.stamp
        }
        self._unread = {file: stamp for file, stamp in stamps.items() if file not in self._known}

    def catch_up(self, reader: Reader = one_by_one) -> Iterator[None]:
        """Read the unread records, newest first, pausing after each. Closing it loses nothing."""
        queue = sorted(self._unread.items(), key=lambda item: item[1], reverse=True)
        if not queue:
            return
        digests = reader(self._records / os.fsdecode(file) for file, _ in queue)
        saved_at = time.monotonic()
        try:
            for (file, stamp), digest in zip(queue, digests, strict=True):
                self._known[file] = Entry(file, stamp, digest)
                del self._unread[file]
                if time.monotonic() - saved_at > _SECONDS_BETWEEN_SAVES:
                    self._save()
                    saved_at = time.monotonic()
                yield
        finally:
            self._save()

    def remember(self, record: Path, history: History) -> None:
        """Take in a game that has just been played, and so is checked already."""
        with contextlib.suppress(OSError):
            file = os.fsencode(record.name)
            self._known[file] = Entry(file, _stamp(record.stat()), digest_of(history))
            self._save()

    def _scan(self) -> Iterator[tuple[bytes, _Stamp]]:
        with contextlib.suppress(OSError), os.scandir(os.fsencode(self._records)) as files:
            for file in files:
                try:
                    if file.name.lower().endswith(b".coup") and file.is_file():
                        yield file.name, _stamp(file.stat())
                except OSError:
                    continue  # deleted a moment ago

    def _load(self) -> list[Entry]:
        try:
            data = self._file.read_bytes()
            body = data[len(_HEADER) + _CHECKSUM_SIZE :]
            intact = data.startswith(_heading(body))
            return msgspec.msgpack.decode(body, type=list[Entry]) if intact else []
        except (OSError, msgspec.DecodeError):
            return []

    def _save(self) -> None:
        """Replace the file in one step, with what other copies of the app have added to it."""
        stamps = dict(self._scan())
        entries = {
            entry.file: entry
            for entry in (*self._load(), *self._known.values())
            if stamps.get(entry.file) == entry.stamp and _is_lasting(entry.digest)
        }
        body = msgspec.msgpack.encode(list(entries.values()))
        # In a read-only or full folder the records are simply read again the next time.
        with contextlib.suppress(OSError):
            handle, draft = tempfile.mkstemp(prefix=self._file.name, dir=self._file.parent)
            try:
                with open(handle, "wb") as file:
                    file.write(_heading(body) + body)
                os.replace(draft, self._file)
            except OSError:
                os.unlink(draft)


def _heading(body: bytes) -> bytes:
    return _HEADER + zlib.crc32(body).to_bytes(_CHECKSUM_SIZE)


def _stamp(status: os.stat_result) -> _Stamp:
    return status.st_mtime_ns, status.st_size


def _is_lasting(digest: Digest) -> bool:
    return digest.problem is None or digest.problem.reason not in _NOT_WORTH_KEEPING

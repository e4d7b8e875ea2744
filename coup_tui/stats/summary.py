"""A digest of each saved record, kept in one file so that no record is checked twice.

The file is only a cache. Whatever it lacks, or holds for a record that has changed since,
is read again from the records; so it may be damaged, deleted or overwritten at any time.
"""

import contextlib
import os
import tempfile
import threading
import time
import zlib
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from coup_protocol import History, Reason
from coup_protocol.net.storage.atomic import replacing
from coup_tui.stats.digest import Digest, digest_of, read_digest

# Change the number whenever a digest's shape or meaning changes, or the way to judge a record.
_HEADER = b"coup summary 2\n"
_CHECKSUM_SIZE = 4
_SECONDS_BETWEEN_SAVES = 3.0
# These may pass without the file changing: a permission is granted, or Coup is upgraded.
_NOT_WORTH_KEEPING = (Reason.RECORD_UNREADABLE, Reason.RECORD_TOO_NEW)

_Stamp = tuple[int, int]
Reader = Callable[[Sequence[Path]], Iterable[Digest]]
"""Reads these records, and gives their digests in the same order."""


class ListedGame(Struct, frozen=True, array_like=True, gc=False):
    """A record's digest, with the time and size of the file that it was read from."""

    file: bytes  # its name, which need not be valid text
    stamp: _Stamp
    digest: Digest

    @property
    def time(self) -> float:
        """When the game was played or, failing that, when its file was written."""
        return self.digest.played_at or self.stamp[0] / 1e9


def one_by_one(paths: Sequence[Path]) -> Iterable[Digest]:
    return map(read_digest, paths)


class Summary:
    """Any thread may use it. `games` and `unread` never wait for one that is reading."""

    def __init__(self, records: Path) -> None:
        self._records = records
        self._file = records.with_name(f"{records.name}.summary")
        self._known: dict[bytes, ListedGame] = {}
        self._lock = threading.Lock()
        self.unread = 0

    @property
    def games(self) -> list[ListedGame]:
        """The records that have been read, newest first."""
        return sorted(self._known.copy().values(), key=lambda game: game.time, reverse=True)

    def path_of(self, game: ListedGame) -> Path:
        return self._records / os.fsdecode(game.file)

    def catch_up(self, reader: Reader = one_by_one) -> Generator[None, None, None]:
        """Find the records, then read those that are new, the latest first.

        It pauses after finding them, and after each. Closing it early keeps what was read.
        """
        with self._lock:
            stamps = dict(self._scan())
            self._known = self._up_to_date(stamps)
            unread = sorted(stamps.keys() - self._known, key=stamps.__getitem__, reverse=True)
            self.unread = len(unread)
            yield
            if unread:
                yield from self._read(reader, {file: stamps[file] for file in unread})

    def remember(self, record: Path, history: History) -> None:
        """Take in a game that has just been played, and so is checked already."""
        with self._lock, contextlib.suppress(OSError):
            file = os.fsencode(record.name)
            self._known[file] = ListedGame(file, _stamp(record.stat()), digest_of(history))
            self._save()

    def _read(self, reader: Reader, stamps: dict[bytes, _Stamp]) -> Iterator[None]:
        digests = reader([self._records / os.fsdecode(file) for file in stamps])
        saved_at = time.monotonic()
        try:
            for (file, stamp), digest in zip(stamps.items(), digests, strict=True):
                self._known[file] = ListedGame(file, stamp, digest)
                self.unread -= 1
                if time.monotonic() - saved_at > _SECONDS_BETWEEN_SAVES:
                    self._save()
                    saved_at = time.monotonic()
                yield
        finally:
            self._save()

    def _up_to_date(self, stamps: dict[bytes, _Stamp]) -> dict[bytes, ListedGame]:
        """What this copy of the app and any other have read of the records as they are now."""
        return {
            game.file: game
            for game in (*self._load(), *self._known.values())
            if stamps.get(game.file) == game.stamp and _is_lasting(game.digest)
        }

    def _scan(self) -> Iterator[tuple[bytes, _Stamp]]:
        with contextlib.suppress(OSError), os.scandir(os.fsencode(self._records)) as files:
            for file in files:
                try:
                    if file.name.lower().endswith(b".coup") and file.is_file():
                        yield file.name, _stamp(file.stat())
                except OSError:
                    continue  # deleted a moment ago

    def _load(self) -> list[ListedGame]:
        try:
            data = self._file.read_bytes()
            body = data[len(_HEADER) + _CHECKSUM_SIZE :]
            intact = data.startswith(_heading(body))
            return msgspec.msgpack.decode(body, type=list[ListedGame]) if intact else []
        except (OSError, msgspec.DecodeError):
            return []

    def _save(self) -> None:
        """Replace the file in one step, so that nobody ever reads half of it."""
        body = msgspec.msgpack.encode(list(self._up_to_date(dict(self._scan())).values()))
        # In a read-only or full folder the records are simply read again the next time.
        with contextlib.suppress(OSError):
            handle, draft = tempfile.mkstemp(prefix=self._file.name, dir=self._file.parent)
            with replacing(self._file, Path(draft)), open(handle, "wb") as file:
                file.write(_heading(body) + body)


@cache
def summary_of(records: Path) -> Summary:
    """The same one each time, so that even where nothing can be saved a record is read once."""
    return Summary(records)


def _heading(body: bytes) -> bytes:
    return _HEADER + zlib.crc32(body).to_bytes(_CHECKSUM_SIZE)


def _stamp(status: os.stat_result) -> _Stamp:
    return status.st_mtime_ns, status.st_size


def _is_lasting(digest: Digest) -> bool:
    return digest.problem is None or digest.problem.reason not in _NOT_WORTH_KEEPING

"""A digest of each saved record, kept in one file so that no record is checked twice.

The file is only a cache. Whatever it lacks, or holds for a record that has changed since,
is read again from the records; so it may be damaged, deleted or overwritten at any time.
"""

import contextlib
import hashlib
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

from coup_engine import Character, Rules
from coup_protocol import History, Kind, Problem, ProtocolError, Reason, Verdict
from coup_protocol.net.storage.atomic import replacing
from coup_tui.stats.tally import ClaimResult, Tally, claims_of, tallies_of

# Change the number whenever a digest's shape or meaning changes, or the way to judge a record.
_HEADER = b"coup summary 2\n"
_CHECKSUM_SIZE = 4
_SECONDS_BETWEEN_SAVES = 3.0
# These may pass without the file changing: a permission is granted, or Coup is upgraded.
_NOT_WORTH_KEEPING = (Reason.RECORD_UNREADABLE, Reason.RECORD_TOO_NEW)

_Stamp = tuple[int, int]


class SeatDigest(Struct, frozen=True, array_like=True, gc=False):
    """What the table of rivals needs to know of each seat."""

    name: str
    claims: int
    bluffs: int


class Digest(Struct, frozen=True, array_like=True, gc=False):
    """`seat` and what follows it are about the player who kept the record."""

    verdict: Verdict
    problem: Problem | None = None  # of a record that could not be read, or that has a `claim`
    game: bytes = b""  # the same in every copy of a game
    played_at: float = 0.0
    rules: Rules = Rules()
    turns: int = 0
    players: tuple[SeatDigest, ...] = ()
    winner: int | None = None
    seat: int | None = None
    by_bot: bool = False
    tally: Tally | None = None
    got_away: tuple[Character, ...] = ()  # the character of each bluff
    caught: tuple[Character, ...] = ()
    claim: Problem | None = None  # why the keeper says that the game stopped

    @property
    def name(self) -> str | None:
        return None if self.seat is None else self.players[self.seat].name

    @property
    def is_finished(self) -> bool:
        return self.verdict in (Verdict.FAIR, Verdict.FAIR_UNOPENED)

    @property
    def won(self) -> bool:
        return self.seat is not None and self.seat == self.winner


def digest_of(history: History) -> Digest:
    claims = claims_of(history)
    tallies = tallies_of(history, claims)
    seat, report = history.seat, history.report
    last = history.moments[-1].state if history.moments else None
    mine = [(each.claim.character, each.result) for each in claims if each.claim.seat == seat]
    commitments = b"".join(value for _, value in sorted(history.fairness.commitments.items()))
    return Digest(
        report.verdict,
        problem=report.problem if report.claim else None,
        game=hashlib.sha256(commitments).digest()[:12],
        played_at=history.played_at,
        rules=last.rules if last else Rules(),
        turns=report.turns,
        players=tuple(
            SeatDigest(player.name, tally.claims, tally.bluffs)
            for player, tally in zip(history.players, tallies, strict=True)
        ),
        winner=last.winner if last and report.is_fair else None,
        seat=seat,
        by_bot=seat is not None and history.players[seat].kind is Kind.BOT,
        tally=None if seat is None else tallies[seat],
        got_away=tuple(card for card, result in mine if result is ClaimResult.GOT_AWAY),
        caught=tuple(card for card, result in mine if result is ClaimResult.CAUGHT),
        claim=report.claim,
    )


def open_record(path: Path) -> History:
    """Check a record and open its hands, which takes a moment. Raises ProtocolError."""
    from coup_protocol.core.records import read_history
    from coup_protocol.net import read_record

    return read_history(read_record(path))


def read_digest(path: Path) -> Digest:
    try:
        return digest_of(open_record(path))
    except ProtocolError as error:
        return Digest(Verdict.DAMAGED, error.problem)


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

"""A user's folder: the records of their games, and the seats that they can go back to."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from coup_protocol.net.address import Address
from coup_protocol.net.storage.seat_file import SeatFile
from coup_protocol.wire import limits
from coup_protocol.wire.problems import ProtocolError, Reason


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
        with suppress(OSError, ProtocolError), SeatFile(seat.path) as file:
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
        with path.open("rb") as file:
            data = file.read(limits.MAX_RECORD + 1)
    except (OSError, ValueError) as error:
        detail = getattr(error, "strerror", None) or str(error)
        raise ProtocolError(Reason.RECORD_UNREADABLE, detail=detail) from None
    if len(data) > limits.MAX_RECORD:
        raise ProtocolError(Reason.RECORD_TOO_LARGE)
    return data

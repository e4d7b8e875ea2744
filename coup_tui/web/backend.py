"""A browser's way to the tables that this process is at. Each seat is a session of its own."""

import asyncio
import hmac
import shutil
import socket
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from pathlib import Path

from coup_protocol import Contact, Kind, ProtocolError, Reason, clean, net
from coup_protocol.core.link.links import Bucket
from coup_protocol.core.link.passphrase import Guesses
from coup_protocol.net import Address, Profile, SavedSeat, Session, TableOptions
from coup_protocol.net.table_pool import Listing, OpenTables
from coup_protocol.wire.limits import HANDSHAKE_TIME, MAX_PASSPHRASE
from coup_tui.client.backend import Backend, OnProgress
from coup_tui.client.ways_in import ALL_INTERFACES, PhoneServer, WaysIn, ways_in
from coup_tui.web import limits

_MOST_KEPT = 1024  # addresses or secrets, so that many cannot fill the memory


class Rates:
    """One rate for each address."""

    def __init__(self, rate: tuple[float, int]) -> None:
        self._bucket_of = lru_cache(_MOST_KEPT)(lambda origin: Bucket(rate))

    def allow(self, origin: str) -> bool:
        return self._bucket_of(origin).take(time.monotonic())


@dataclass
class ServedTables:
    """What all the browsers of one process share."""

    open_tables: OpenTables
    machine: Backend  # the serving machine's own, whose settings hold for its phones
    folder: Path  # with one for each browser, for as long as it has a seat
    commands: Callable[[Session], Sequence[str]]  # that bring a friend to a table
    password: str = ""  # a server's
    most_guests: int = limits.MAX_GUESTS
    most_from_one_address: int = limits.MAX_GUESTS_FROM_ONE_ADDRESS
    url: Callable[[], str] = str
    # For each secret, so that guessing at one table's keeps nobody from another.
    guesses: Callable[[str], Guesses] = field(
        default_factory=lambda: lru_cache(_MOST_KEPT)(lambda secret: Guesses())
    )
    joins: Rates = field(default_factory=lambda: Rates(limits.JOIN_RATE))
    _ways_in: dict[bytes, WaysIn] = field(default_factory=dict)

    @property
    def is_server(self) -> bool:
        return self.open_tables.guests_open_tables

    @property
    def ids(self) -> list[bytes]:
        return [listing.card.table for listing in self.open_tables.listings]

    def ways_in(self, table: bytes) -> WaysIn:
        """As the serving machine knows them. With no such table, its own address is all."""
        if table not in self._ways_in:
            ways, player = WaysIn(), ""
            with suppress(ProtocolError):
                session = self.open_tables.session_of(table)
                ways = ways_in(session.scene, self.commands(session))
                player = session.scene.me.name if session.scene.me else ""
            self._ways_in[table] = ways._replace(phones=[PhoneServer(self.url(), player)])
        return self._ways_in[table]

    def forget_ways_in(self) -> None:
        """They are kept between two calls, as listing this machine's addresses takes time."""
        self._ways_in.clear()


class BrowserBackend(Backend):
    allows_addresses = False
    allows_files = False

    def __init__(self, tables: ServedTables, folder_name: str) -> None:
        machine, folder = tables.machine, net.Folder(tables.folder / folder_name)
        super().__init__(folder, Kind.SSH, machine.think, discovery=machine.discovery)
        self.entropy = machine.entropy
        self.tables, self.allows_hosting = tables, tables.is_server
        self.origin = ""  # where it first called from, which its limits go by

    def profile(self, name: str) -> Profile:
        return replace(super().profile(name), on_phone=True, lan_only=self.tables.machine.lan_only)

    def check_passphrase(self, typed: str, true: str) -> None:
        """Raises ProtocolError. Here, or one phone's guesses would count against them all."""
        if not typed:
            raise ProtocolError(Reason.PASSPHRASE_NEEDED)
        self.tables.guesses(true).count(self.origin, time.monotonic())
        if not hmac.compare_digest(clean(typed, MAX_PASSPHRASE).encode(), true.encode()):
            raise ProtocolError(Reason.PASSPHRASE_WRONG)
        self.tables.guesses(true).was_right(self.origin)

    async def host(self, name: str, options: TableOptions) -> Session:
        self._count_join()
        listing = await self.tables.open_tables.open(options, self.folder.path.name)
        return await self._join_through(name, listing.card.table)

    async def join(
        self, name: str, address: Address, watch: bool, passphrase: str, on_progress: OnProgress
    ) -> Session:
        """The address only picks one of the tables: see `address_of`."""
        table = bytes.fromhex(address.host)
        serving = self.tables.open_tables.session_of(table)
        if serving.scene.lobby.passphrase:
            self.check_passphrase(passphrase, serving.scene.lobby.passphrase)
        self._count_join()
        if self.tables.is_server:  # It calls nobody, and so neither do its phones.
            return await self._join_through(name, table, watch, passphrase)
        with suppress(TimeoutError):  # Until it has a host, it cannot say where that is.
            found = serving.until(lambda scene: scene.contact is not Contact.SEARCHING)
            await asyncio.wait_for(found, HANDSHAKE_TIME)
        # As any other machine would, so that the seat outlives the host, even if that is this one.
        # It may come to host in turn, so it listens where the serving session does.
        address, bind = _way_to_host(serving), serving.bind
        how = watch, passphrase, self.discovery, self.entropy
        return await net.join(self.profile(name), address, *how, on_progress=on_progress, bind=bind)

    def saved_seats(self) -> list[SavedSeat]:
        return [seat for seat in super().saved_seats() if seat.table in self.tables.ids]

    async def resume(self, saved: SavedSeat) -> Session:
        if not self.tables.is_server:
            return await super().resume(saved)
        profile = self.profile(saved.name)
        return await net.resume(profile, saved, connect=lambda: self._connect(saved.table))

    def delete_files(self, but: Path | None = None) -> None:
        """The records but this one. Given none, the whole folder, unless it holds a seat."""
        with suppress(OSError):
            if but:
                for record in set(self.folder.records.iterdir()) - {but}:
                    record.unlink()
            elif not any(self.folder.seats.glob("*.seat")):
                shutil.rmtree(self.folder.path)

    def _count_join(self) -> None:
        if not self.tables.joins.allow(self.origin):
            raise ProtocolError(Reason.TOO_FAST)

    async def _join_through(
        self, name: str, table: bytes, watch: bool = False, passphrase: str = ""
    ) -> Session:
        connect = partial(self._connect, table)
        return await net.join_through(self.profile(name), connect, watch, passphrase)

    async def _connect(self, table: bytes) -> socket.socket:
        if table not in self.tables.ids:
            raise ConnectionRefusedError("the table has closed")
        ours, theirs = socket.socketpair()
        self.tables.open_tables.session_of(table).admit(theirs)
        return ours


def address_of(listing: Listing) -> Address:
    return Address(listing.card.table.hex(), listing.port)


def _way_to_host(serving: Session) -> Address:
    if address := serving.address:
        loopback = "::1" if address.host == "::" else "127.0.0.1"
        return address._replace(host=loopback) if address.host in ALL_INTERFACES else address
    if serving.scene.invite:
        return Address(serving.scene.invite, 0)
    raise ProtocolError(Reason.TABLE_LOST)

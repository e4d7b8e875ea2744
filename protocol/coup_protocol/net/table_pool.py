"""The tables of a server. They run in its process, so that no guest's leaving closes one."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from logging import Logger

from msgspec import Struct

from coup_engine.bots import LEVELS
from coup_protocol import Contact, Kind, ProtocolError, Reason, TableCard
from coup_protocol.net.new_session import host, resume
from coup_protocol.net.options import Profile, TableOptions
from coup_protocol.net.session import Session

MAX_TABLES_OF_ONE_GUEST = 3
DESERTED_LOBBY = 30.0  # seconds for which a table with nobody at it stays open
DESERTED_GAME = 30 * 60.0


class Listing(Struct, frozen=True):
    card: TableCard
    port: int


@dataclass
class _Table:
    session: Session
    opener: str
    opened: float = field(default_factory=time.monotonic)
    deserted: float | None = None  # since when
    logged_game: bytes = b""

    @property
    def listing(self) -> Listing:
        return Listing(self.session.card, self.session.address.port if self.session.address else 0)

    @property
    def has_people(self) -> bool:
        """Not if most of its machines are away: they may be playing on without this one."""
        scene = self.session.scene
        here = (m for m in scene.lobby.members if m.kind is not Kind.BOT and not m.away)
        return scene.contact is Contact.TOGETHER and any(here)


class OpenTables:
    """Lists tables that somebody else opens and closes, such as a player's own."""

    guests_open_tables = False
    think: float | None = None

    def __init__(self, log: Logger) -> None:
        self.listings: tuple[Listing, ...] = ()
        self.watchers: set[Callable[[], None]] = set()  # called when the listings change
        self._log = log
        self._tables: dict[bytes, _Table] = {}

    def add(self, session: Session, opener: str = "") -> Listing:
        table = self._tables[session.scene.lobby.table] = _Table(session, opener)
        session.subscribe(lambda: self._changed(table))
        self._changed(table)
        return table.listing

    async def open(self, options: TableOptions, opener: str) -> Listing:
        raise ProtocolError(Reason.NOT_OWNER)

    async def sweep(self) -> None:
        """Close the tables that everybody has left, if they are ours to close."""

    def session_of(self, table_id: bytes) -> Session:
        if table_id not in self._tables:
            raise ProtocolError(Reason.TABLE_CLOSED)
        return self._tables[table_id].session

    def _changed(self, table: _Table) -> None:
        scene, title = table.session.scene, table.session.scene.lobby.title
        if scene.ended and scene.lobby.table in self._tables:
            del self._tables[scene.lobby.table]
            self._log.info("Table %r is no longer open. %s", title, scene.problem or "")
        if table.has_people:
            table.deserted = None
        elif table.deserted is None:
            table.deserted = time.monotonic()
        if (game := scene.game) and game.report and game.id != table.logged_game:
            table.logged_game = game.id
            self._log.info("A game at %r has ended: %s.", title, game.report.verdict.value)
        if scene.ended or table.listing not in self.listings:
            self.listings = tuple(each.listing for each in self._tables.values())
            for watcher in self.watchers:
                watcher()


class TablePool(OpenTables):
    """A server's own tables, which guests open. Each has a port for native players too."""

    guests_open_tables = True

    def __init__(
        self, profile: Profile, bind: str, first_port: int, discovery: bool, most: int, log: Logger
    ) -> None:
        super().__init__(log)
        self.think = profile.think
        self._profile = profile
        self.bind = bind
        self.first_port = first_port
        self.discovery = discovery
        self._most = most
        self._one_at_a_time = asyncio.Lock()

    async def reopen(self) -> int:
        """Bring back the games that were in play when the server stopped."""
        for saved in self._profile.folder.saved_seats():
            try:
                self.add(await resume(self._profile, saved, self.discovery))
            except ProtocolError as error:
                self._log.warning("The game at %r cannot go on. %s", saved.title, error)
        return len(self._tables)

    async def open(self, options: TableOptions, opener: str) -> Listing:
        # A level that is not built in would name a module for the server to import.
        bots = tuple(level for level in options.bots if level in LEVELS)
        options = replace(options, bots=bots, seated=False, start_at=None, closes_after=None)
        async with self._one_at_a_time:
            own = [table for table in self._tables.values() if table.opener == opener]
            await self._make_room(own, MAX_TABLES_OF_ONE_GUEST)
            await self._make_room(list(self._tables.values()), self._most)
            listing = self.add(await self._listen(options), opener)
        self._log.info("Table %r has opened, on port %d.", listing.card.title, listing.port)
        return listing

    async def sweep(self) -> None:
        for table in list(self._tables.values()):
            if table.deserted is not None and time.monotonic() > _closing_time(table):
                await self._close(table)

    async def suspend(self) -> None:
        """Games are kept for the next start. Those at a table between games are told it closes."""
        sessions = [table.session for table in self._tables.values()]
        await asyncio.gather(*(s.suspend() if s.card.playing else s.leave() for s in sessions))

    async def _make_room(self, tables: list[_Table], most: int) -> None:
        if len(tables) >= most:
            deserted = [table for table in tables if table.deserted is not None]
            if not deserted:
                raise ProtocolError(Reason.TOO_MANY_TABLES)
            await self._close(min(deserted, key=_closing_time))

    async def _close(self, table: _Table) -> None:
        await table.session.leave()
        self._changed(table)

    async def _listen(self, options: TableOptions) -> Session:
        """On the lowest free port, so that one range in a firewall covers all the tables."""
        first = self.first_port
        taken = {listing.port for listing in self.listings}
        ports = range(first, min(first + self._most, 65536)) if first else [0]
        for port in (port for port in ports if port not in taken):
            try:
                return await host(self._profile, options, self.bind, port, self.discovery)
            except ProtocolError as error:
                if error.problem.reason is not Reason.PORT_IN_USE:
                    raise
        raise ProtocolError(Reason.TOO_MANY_TABLES)


def _closing_time(table: _Table) -> float:
    assert table.deserted is not None
    if table.session.card.playing:
        return table.deserted + max(DESERTED_GAME, table.session.scene.lobby.timers.grace)
    may_return = any(member.kind is not Kind.BOT for member in table.session.scene.lobby.members)
    return (table.deserted if may_return else table.opened) + DESERTED_LOBBY

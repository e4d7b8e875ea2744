"""The tables that guests can reach. They live here, so that no guest's leaving closes one."""

import asyncio
import logging
import socket
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from coup_engine.bots import LEVELS
from coup_protocol import Contact, Kind, ProtocolError, Reason, net
from coup_protocol.net import Profile, Session, TableOptions
from coup_tui.ssh import ipc, limits

log = logging.getLogger(__name__)


@dataclass
class _Table:
    session: Session
    opener: str
    opened: float = field(default_factory=time.monotonic)
    deserted: float | None = None  # since when
    logged_game: bytes = b""

    @property
    def has_people(self) -> bool:
        """Not if most of its machines are away: they may be playing on without this one."""
        scene = self.session.scene
        here = (m for m in scene.lobby.members if m.kind is not Kind.BOT and not m.away)
        return scene.contact is Contact.TOGETHER and any(here)


class OpenTables:
    """Tables that somebody else opens and closes: a player's own, with `coup host --ssh`."""

    guests_open_tables = False
    think: float | None = None

    def __init__(self) -> None:
        self.tables = ipc.TableList(())
        self.watchers: set[Callable[[], None]] = set()
        self._tables: dict[bytes, _Table] = {}

    def add(self, session: Session, opener: str = "") -> None:
        table = self._tables[session.scene.lobby.table] = _Table(session, opener)
        session.subscribe(lambda: self._changed(table))
        self._changed(table)

    async def open(self, options: TableOptions, opener: str) -> ipc.Listing:
        raise ProtocolError(Reason.NOT_OWNER)

    async def sweep(self) -> None:
        """Close the tables that everybody has left, if they are ours to close."""

    async def enter(self, table_id: bytes, line: socket.socket) -> None:
        """Connect a guest's line to a table. Unless this raises, the line is now the table's."""
        table = self._tables.get(table_id)
        if table is None:
            raise ProtocolError(Reason.TABLE_CLOSED)
        await ipc.send(line, ipc.Done())
        table.session.admit(line)

    def _changed(self, table: _Table) -> None:
        scene = table.session.scene
        if scene.ended and scene.lobby.table in self._tables:
            del self._tables[scene.lobby.table]
            log.info("Table %r is no longer open. %s", scene.lobby.title, scene.problem or "")
        if table.has_people:
            table.deserted = None
        elif table.deserted is None:
            table.deserted = time.monotonic()
        if (game := scene.game) and game.report and game.id != table.logged_game:
            table.logged_game = game.id
            log.info("A game at %r has ended: %s.", scene.lobby.title, game.report.verdict.value)
        tables = ipc.TableList(tuple(_listing(each.session) for each in self._tables.values()))
        if tables != self.tables:
            self.tables = tables
            for watcher in self.watchers:
                watcher()


class TablePool(OpenTables):
    """A server's own tables, which guests open. Each has a port for native players too."""

    guests_open_tables = True

    def __init__(
        self, profile: Profile, bind: str, first_port: int, discovery: bool, most: int
    ) -> None:
        super().__init__()
        self.think = profile.think
        self._profile = profile
        self._bind = bind
        self._first_port = first_port
        self._discovery = discovery
        self._most = most
        self._opening = asyncio.Lock()

    async def reopen(self) -> int:
        """Bring back the games that were in play when the server stopped."""
        for saved in self._profile.folder.saved_seats():
            try:
                self.add(await net.resume(self._profile, saved, self._discovery))
            except ProtocolError as error:
                log.warning("The game at %r cannot go on. %s", saved.title, error)
        return len(self._tables)

    async def open(self, options: TableOptions, opener: str) -> ipc.Listing:
        # A level that is not built in would name a module for the server to import.
        bots = tuple(level for level in options.bots if level in LEVELS)
        options = replace(options, bots=bots, seated=False, start_at=None, closes_after=None)
        async with self._opening:
            own = [table for table in self._tables.values() if table.opener == opener]
            await self._make_room(own, limits.MAX_TABLES_OF_ONE_GUEST)
            await self._make_room(list(self._tables.values()), self._most)
            session = await self._listen(options)
            self.add(session, opener)
        listing = _listing(session)
        log.info("Table %r has opened, on port %d.", listing.card.title, listing.port)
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
        first = self._first_port
        taken = {listing.port for listing in self.tables.listings}
        ports = range(first, min(first + self._most, 65536)) if first else [0]
        for port in (port for port in ports if port not in taken):
            try:
                return await net.host(self._profile, options, self._bind, port, self._discovery)
            except ProtocolError as error:
                if error.problem.reason is not Reason.PORT_IN_USE:
                    raise
        raise ProtocolError(Reason.TOO_MANY_TABLES)


def _closing_time(table: _Table) -> float:
    assert table.deserted is not None
    if table.session.card.playing:
        return table.deserted + max(limits.DESERTED_GAME, table.session.scene.lobby.timers.grace)
    may_return = any(member.kind is not Kind.BOT for member in table.session.scene.lobby.members)
    return (table.deserted if may_return else table.opened) + limits.DESERTED_LOBBY


def _listing(session: Session) -> ipc.Listing:
    return ipc.Listing(session.card, session.address.port if session.address else 0)

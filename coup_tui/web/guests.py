"""The browsers that this process knows, each by its cookie. A guest outlives their connections."""

import asyncio
import shutil
import time
from contextlib import suppress
from contextvars import Context
from pathlib import Path

from coup_protocol.net import Session
from coup_tui.client.joining import may_be_awaited
from coup_tui.web import limits
from coup_tui.web.absence import Absence
from coup_tui.web.backend import BrowserBackend, ServedTables
from coup_tui.web.guest import Guest

_LAST_ENTRIES = 3.0  # seconds for a phone to learn by itself that its table has closed


class NoRoom(Exception):
    """There are too many guests, in all or from one address."""


class Guests:
    def __init__(self, tables: ServedTables) -> None:
        self._tables = tables
        self._known: dict[str, tuple[Guest, Absence]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._table_ids: list[bytes] = []
        self._is_open = True
        self._delete_old_folders()
        tables.open_tables.watchers.add(self._follow_tables)
        self._follow_tables()
        self._ticking = asyncio.create_task(self._tick())

    @property
    def names(self) -> list[str]:
        sessions = (guest.session for guest in self._all if not guest.is_screen)
        return [session.scene.me.name for session in sessions if session and session.scene.me]

    @property
    def _all(self) -> list[Guest]:
        return [guest for guest, _absence in self._known.values()]

    def arrive(self, key: str, origin: str, language: str) -> Guest:
        """Raises NoRoom."""
        if key not in self._known:
            near = [guest for guest in self._all if guest.backend.origin == origin]
            self._make_room(near, self._tables.most_from_one_address)
            self._make_room(self._all, self._tables.most_guests)
            self._add(key)
        guest, absence = self._known[key]
        guest.backend.origin = guest.backend.origin or origin
        guest.speak(language)
        absence.end(guest.session)
        return guest

    def record_of(self, key: str) -> Path | None:
        return self._known[key][0].record if key in self._known else None

    async def leave(self, serving: Session) -> None:
        """Before the serving player does, one at a time, so that the game goes on without them."""
        if serving.scene.ended:
            await asyncio.gather(*(_wait_for_end(s) for g in self._all if (s := g.session)))
        for guest in sorted(self._all, key=lambda g: bool(g.session and g.session.scene.hosting)):
            await guest.lose_table()

    async def close(self) -> None:
        self._is_open = False
        self._ticking.cancel()
        self._tables.open_tables.watchers.discard(self._follow_tables)
        await asyncio.gather(*(guest.close(keeps_seat=True) for guest in self._all), *self._tasks)

    def _add(self, key: str) -> Guest:
        guest = Context().run(Guest, BrowserBackend(self._tables, key), key.startswith("screen"))
        self._known[key] = guest, Absence()
        return guest

    def _make_room(self, guests: list[Guest], most: int) -> None:
        stood_up = [guest for guest, absence in self._known.values() if absence.has_stood_up]
        unused = [g for g in guests if not (g.is_here or g.is_seated or g in stood_up)]
        if not self._is_open or (len(guests) >= most and not unused):
            raise NoRoom
        if len(guests) >= most:
            self._forget(unused[0])

    def _forget(self, guest: Guest) -> None:
        del self._known[guest.backend.folder.path.name]
        self._start(asyncio.create_task(guest.close(keeps_seat=False)))

    def _start(self, task: asyncio.Task[None]) -> None:
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def _follow_tables(self) -> None:
        """A resumed table gets its phones' seats back at once, as they may all be asleep."""
        before, self._table_ids = self._table_ids, self._tables.ids
        for folder in self._folders() if {*self._table_ids} - {*before} else ():
            is_new = folder.name not in self._known
            seats = BrowserBackend(self._tables, folder.name).saved_seats() if is_new else []
            if any(map(may_be_awaited, seats)):
                self._add(folder.name)
        self._tables.forget_ways_in()
        for guest in self._all:
            guest.changed()

    async def _tick(self) -> None:
        while True:
            await asyncio.sleep(limits.HEARTBEAT)
            self._tables.forget_ways_in()
            for guest, absence in list(self._known.values()):
                guest.changed()  # Even with no news: that is its heartbeat.
                if (session := guest.session) and session.scene.lobby.table not in self._table_ids:
                    self._start(asyncio.create_task(self._see_out(guest, session)))
                elif not guest.is_here:
                    absence.count(limits.HEARTBEAT, session)
                    if absence.is_too_long(None if guest.is_screen else session):
                        self._forget(guest)

    async def _see_out(self, guest: Guest, session: Session) -> None:
        """The serving machine is no longer at that table."""
        await _wait_for_end(session)
        if guest.session is session:
            await guest.lose_table()

    def _folders(self) -> list[Path]:
        with suppress(OSError):
            return list(self._tables.folder.glob("*-*"))
        return []

    def _delete_old_folders(self) -> None:
        for folder in self._folders():
            with suppress(OSError):
                newest = max(path.stat().st_mtime for path in (folder, *folder.iterdir()))
                if time.time() - newest > limits.KEEP_FOLDER:
                    shutil.rmtree(folder)


async def _wait_for_end(session: Session) -> None:
    with suppress(TimeoutError):
        await asyncio.wait_for(session.until(lambda scene: scene.ended), _LAST_ENTRIES)

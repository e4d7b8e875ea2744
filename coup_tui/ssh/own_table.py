"""SSH for a player's own table, from `coup host --ssh` or from the lobby.

Every start of the app imports this, so the server itself is imported only when it is needed.
"""

import asyncio
import logging
import socket
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from coup_tui.client.backend import Backend
from coup_tui.client.ssh_guests import CannotServe, SshGuests
from coup_tui.client.ways_in import reachable_at, url_of
from coup_tui.ssh import ServerError, limits
from coup_tui.text import N_

if TYPE_CHECKING:
    from coup_protocol.net import Session
    from coup_tui.ssh.folders import ServerFolders
    from coup_tui.ssh.server import Server

log = logging.getLogger(__name__)

HOST_LEFT = N_("The host has left, and the table cannot be reached over SSH without them.")
HOST_STOPPED = N_("The host's Coup has stopped. Your seat is kept, in case it comes back.")


class SshService(SshGuests):
    """The table's own passphrase is what keeps strangers out, as it does for native players."""

    can_serve = True

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._listening: tuple[socket.socket, ServerFolders] | None = None
        self._server: Server | None = None
        self._session: Session | None = None

    @property
    def url(self) -> str:
        if self._server is None:
            return ""
        return url_of("ssh", reachable_at(self._backend.bind), self._server.port)

    @property
    def host_key(self) -> str:
        return self._server.folders.host_key.get_fingerprint() if self._server else ""

    def listen(self, port: int | None = None) -> None:
        """Take the port, so that a command can fail before it opens a table. Raises CannotServe.

        None is the first of the usual ports that is free, or any.
        """
        from coup_tui.ssh import hooks, listener
        from coup_tui.ssh.folders import ServerFolders

        ports = (*limits.USUAL_PORTS, 0) if port is None else (port,)
        try:
            hooks.check_asyncssh()
            folders = ServerFolders(self._backend.folder.path / "ssh")
            self._listening = listener.listen(self._backend.bind, ports, "--ssh-port"), folders
        except ServerError as error:
            raise CannotServe(str(error)) from None

    async def open(self) -> None:
        # On a thread, because importing asyncssh takes long enough to delay a key.
        await asyncio.to_thread(import_module, "coup_tui.ssh.server")
        if self._session and not self._listening:
            self.listen()
        self._serve()

    async def follow(self, session: "Session | None") -> None:
        before, self._session = self._session, session
        if self._server and before:
            await self._send_guests_away(self._server, before)
            await self._stop(HOST_LEFT)
        self._serve()

    async def close(self) -> None:
        await self._stop(HOST_STOPPED)

    def _serve(self) -> None:
        if self._server or not (self._listening and self._session):
            return
        from coup_protocol.net.table_pool import OpenTables
        from coup_tui.ssh.access import Access
        from coup_tui.ssh.server import Server

        (listening, folders), tables = self._listening, OpenTables(log)
        _log_to_file(folders.root / "host.log")
        tables.add(self._session)
        self._server = Server(listening, folders, tables, Access(), limits.Limits())
        self._server.open()

    async def _send_guests_away(self, server: "Server", session: "Session") -> None:
        """They leave first, so that those who stay do not wait for them to come back."""
        from coup_tui.client.leaving import Departure

        departure = Departure.of(session.scene, self._backend)
        if not (departure.staying or departure.on_phones):
            await session.leave()  # Or their going would make a winner of the one who gives up.
        with suppress(TimeoutError):
            async with asyncio.timeout(limits.LEAVING_TIME):
                await server.send_away(HOST_LEFT)
                await session.until(
                    lambda scene: all(m.away for m in Departure.of(scene, self._backend).over_ssh)
                )

    async def _stop(self, sentence: str) -> None:
        server, listening = self._server, self._listening
        self._server = self._listening = None
        if server:
            await server.stop(sentence)
        elif listening:
            listening[0].close()


def _log_to_file(path: Path) -> None:
    """The terminal is the player's. The file holds the latest run only."""
    root = logging.getLogger("coup_tui.ssh")
    if root.handlers:
        return
    root.setLevel(logging.INFO)
    root.propagate = False
    root.addHandler(logging.NullHandler())
    with suppress(OSError):
        file = logging.FileHandler(path, "w", encoding="utf-8")
        file.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        root.addHandler(file)

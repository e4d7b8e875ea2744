"""The server: it admits guests, runs the app for each, and keeps them to their limits."""

import asyncio
import logging
import socket
import time
from contextlib import suppress
from functools import partial

import asyncssh

from coup_protocol.net.origins import origin_of
from coup_protocol.net.table_pool import OpenTables
from coup_tui.ssh import ipc, limits, listener, terminal
from coup_tui.ssh.access import Access
from coup_tui.ssh.channel import GuestChannel
from coup_tui.ssh.folders import GuestId, ServerFolders
from coup_tui.ssh.forkserver import ForkServer
from coup_tui.ssh.login import Login
from coup_tui.ssh.storage import GuestStorage
from coup_tui.text import N_

log = logging.getLogger(__name__)

WRONG_CODE = N_("No guest has that code: check it, or connect without it to start afresh.")
TOO_MANY_CODES = N_("Too many wrong codes were tried: wait a minute.")
CRASHED = N_("Coup has stopped by mistake. Connect again: your seat is kept for a while.")
IDLE = N_("You were idle for too long: connect again to come back.")
REPLACED = N_(
    "You have connected again from elsewhere. "
    "To be a second player, add -o PubkeyAuthentication=no to your ssh command."
)

_DISK_CHECK = 60.0  # seconds between two checks of every folder in use


class Server:
    """Serves SSH on a listening socket, from `open` to `stop`."""

    def __init__(
        self,
        listening: socket.socket,
        folders: ServerFolders,
        tables: OpenTables,
        access: Access,
        most: limits.Limits,
        public_name: str = "",
    ) -> None:
        self.listening = listening
        self.folders = folders
        self.access = access
        self.public_name = public_name
        self.port: int = listening.getsockname()[1]
        self.fork_server = ForkServer()
        self._tables = tables
        self._limits = most
        self._running: dict[GuestChannel, asyncio.Task[None]] = {}  # until the process is gone
        self._latest: dict[GuestId, GuestChannel] = {}
        self._storage = GuestStorage(folders, most)
        self._options = asyncssh.SSHServerConnectionOptions(
            server_host_keys=[folders.host_key],
            server_version=listener.VERSION,
            login_timeout=limits.LOGIN_TIME,
            keepalive_interval=limits.KEEPALIVE,
            compression_algs=["none"],
            max_auth_tries=None,  # `Login` counts them. asyncssh's 6 is too few for a full agent.
            accept_env=sorted(terminal.VARIABLES),
            line_editor=False,
            agent_forwarding=False,
            x11_forwarding=False,
            gss_host=None,
            x509_trusted_certs=None,
        )

    def open(self) -> None:
        self._listener = listener.SshListener(self.listening, self._limits, self._serve)
        self._enforcing = asyncio.create_task(self._enforce_limits())

    async def send_away(self, sentence: str) -> None:
        """Guests leave their tables for good, one at a time, so that a game can go on without."""
        for channel in self._running:
            channel.farewell = sentence
        for channel, app in list(self._running.items()):
            channel.process.ask_to_leave()
            await asyncio.wait([app])

    async def stop(self, sentence: str) -> None:
        self._listener.close()
        self._enforcing.cancel()
        for channel in list(self._running):
            channel.disconnect(sentence, status=0)
        self.fork_server.close()
        if self._running:
            await asyncio.wait(self._running.values())
        await self._listener.wait_closed(2.0)

    async def _serve(self, caller: listener.Caller) -> None:
        address, admit = caller.address, partial(self._admit, caller)
        login = Login(
            self.access,
            address,
            lambda key: GuestChannel(address, key, self.public_name, self._tables, admit),
        )
        with suppress(OSError, asyncssh.Error):
            connection = await asyncssh.run_server(
                caller.socket, options=self._options, server_factory=lambda: login
            )
            try:
                await connection.wait_closed()
            finally:
                connection.abort()

    def _admit(self, caller: listener.Caller, channel: GuestChannel) -> str | None:
        """Start the guest's app in place of any that they have, or say why not."""
        address, key = channel.address, channel.key
        if not channel.code:
            guest = self.folders.of_key(key) if key else self.folders.with_new_code()
        elif not self.access.may_guess(address):
            return TOO_MANY_CODES
        elif known := self.folders.of_code(channel.code):
            self.access.guessed_right(address)
            guest = known
        else:
            return WRONG_CODE
        earlier = self._latest.get(guest)
        others = [other for other in self._latest.values() if other is not earlier]
        if len(others) >= self._limits.guests or not self._listener.is_open:
            return listener.FULL
        neighbours = sum(origin_of(other.address) == caller.origin for other in others)
        if neighbours >= self._limits.from_one_address:
            return listener.CROWDED
        if earlier:  # Often it is a dead connection, which nobody has noticed yet.
            earlier.disconnect(REPLACED)
        channel.guest, self._latest[guest] = guest, channel
        caller.is_guest = True
        app = self._running[channel] = asyncio.create_task(self._run_app(channel, guest, earlier))
        app.add_done_callback(lambda _: setattr(caller, "is_guest", False))
        return None

    async def _run_app(
        self, channel: GuestChannel, guest: GuestId, earlier: GuestChannel | None
    ) -> None:
        log.info("%r has come from %s, with %s.", channel.name, channel.address, guest.label)
        process = channel.process
        try:
            if earlier in self._running:  # Its process holds the guest's seat until it is gone.
                await asyncio.wait([self._running[earlier]])
            has_room = await self._storage.arrive(guest.folder)
            channel.tell_notes()
            await process.start(self.fork_server, channel.size)
            await process.serve(self._config(channel, guest, has_room))
        except OSError as error:
            log.error("A guest's app could not start: %s.", error)
        finally:
            if process.exited_cleanly:
                channel.disconnect(status=0)
            else:
                channel.disconnect(CRASHED)
            await process.close()
            await self._storage.leave(guest.folder)
            del self._running[channel]
            if self._latest.get(guest) is channel:
                del self._latest[guest]
            log.info("%r, from %s, has gone.", channel.name, channel.address)

    def _config(self, channel: GuestChannel, guest: GuestId, has_room: bool) -> ipc.GuestConfig:
        return ipc.GuestConfig(
            name=channel.name,
            environment=channel.environment,
            has_terminal=channel.has_terminal,
            folder=str(guest.folder),
            private=str(self.folders.root),
            disk_bytes=self._limits.disk_bytes,
            host=channel.host,
            port=self.port,
            return_command=channel.return_command,
            think=self._tables.think,
            one_table=not self._tables.guests_open_tables,
            tables=ipc.TableList(self._tables.listings),
            has_room=has_room,
        )

    async def _enforce_limits(self) -> None:
        """Each second: disconnect idle guests, close deserted tables, and bound folders."""
        checked_at = -_DISK_CHECK
        while True:
            for channel in list(self._running):
                if 0 < self._limits.idle_seconds < channel.idle_seconds:
                    channel.disconnect(IDLE)
            await self._tables.sweep()
            if time.monotonic() - checked_at > _DISK_CHECK:
                checked_at = time.monotonic()
                await self._storage.check()
            # Only here: a server that is stopping has no tables, and yet its games will go on.
            await self._storage.take_back(self._games())
            await asyncio.sleep(1)

    def _games(self) -> list[bytes]:
        """The ids of the games at the tables."""
        sessions = (self._tables.session_of(each.card.table) for each in self._tables.listings)
        return [game.id for session in sessions if (game := session.scene.game)]

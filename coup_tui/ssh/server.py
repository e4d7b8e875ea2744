"""The server: it lets guests in, keeps them to their limits, and sees them out."""

import asyncio
import logging
import socket
import sys
import time
from contextlib import suppress

import asyncssh

assert sys.platform != "win32"

from coup_protocol.net.table_pool import OpenTables
from coup_protocol.net.transport.listener import ip_of
from coup_tui.ssh import folders, limits, listener
from coup_tui.ssh.access import Access
from coup_tui.ssh.channel import GuestChannel, GuestRefused
from coup_tui.ssh.forkserver import ForkServer
from coup_tui.ssh.login import Login
from coup_tui.text.i18n import N_

log = logging.getLogger(__name__)

WRONG_CODE = N_("No guest has that code: check it, or connect without it to start afresh.")
TOO_MANY_CODES = N_("Too many wrong codes were tried: wait a minute.")
IDLE = N_("You were idle for too long: connect again to come back.")
REPLACED = N_(
    "You have connected again from elsewhere. "
    "To be a second player, add -o PubkeyAuthentication=no to your ssh command."
)

_TIDYING = 60.0  # seconds between looks at the disk
_TABLES_DISK = 10  # The server's own records may take as much as this many guests.


class Server:
    def __init__(
        self,
        listening: socket.socket,
        kept: folders.ServerFolders,
        hall: OpenTables,
        access: Access,
        most: limits.Limits,
        public_name: str = "",
    ) -> None:
        self.homes = kept
        self.hall = hall
        self.limits = most
        self.port: int = listening.getsockname()[1]
        self.fork_server = ForkServer()
        self._listener = listening
        self._access = access
        self._public_name = public_name
        self._stays: set[GuestChannel] = set()
        self._latest: dict[folders.GuestId, GuestChannel] = {}
        self._untidy: set[folders.GuestId] = set()
        self._options = asyncssh.SSHServerConnectionOptions(
            server_host_keys=[kept.host_key],
            server_version=listener.VERSION,
            login_timeout=limits.LOGIN_TIME,
            keepalive_interval=limits.KEEPALIVE,
            compression_algs=["none"],
            line_editor=False,
            agent_forwarding=False,
            x11_forwarding=False,
            gss_host=None,
            x509_trusted_certs=None,
        )

    def open(self) -> None:
        self._door = listener.SshListener(self._listener, self.limits, self._serve)
        self._rounds = asyncio.create_task(self._make_rounds())

    async def stop(self, farewell: str) -> None:
        self._door.close()
        self._rounds.cancel()
        stays = list(self._stays)
        for stay in stays:
            stay.dismiss(farewell, status=0)
        self.fork_server.close()
        await asyncio.gather(*(stay.over.wait() for stay in stays))
        await self._door.wait_closed(2.0)

    def name_for(self, own_address: tuple[str, int]) -> str:
        """What to call this machine in commands, for a guest who reached it at this address."""
        return self._public_name or ip_of(own_address)

    def admit(self, stay: GuestChannel) -> tuple[folders.GuestId, GuestChannel | None]:
        """Who the guest is, and the stay of theirs that this one replaces. Raises GuestRefused."""
        identity = self._identify(stay)
        earlier = self._latest.get(identity)
        others = [other for other in self._latest.values() if other is not earlier]
        if len(others) >= self.limits.guests or not self._door.is_open:
            raise GuestRefused(listener.FULL)
        if sum(other.address == stay.address for other in others) >= self.limits.from_one_address:
            raise GuestRefused(listener.CROWDED)
        if earlier:  # Often it is a dead connection, which nobody has noticed yet.
            earlier.dismiss(REPLACED)
        self._latest[identity] = stay
        self._stays.add(stay)
        return identity, earlier

    def remove(self, stay: GuestChannel, identity: folders.GuestId) -> None:
        self._stays.remove(stay)
        self._untidy.add(identity)
        if self._latest.get(identity) is stay:
            del self._latest[identity]

    def _identify(self, stay: GuestChannel) -> folders.GuestId:
        if not stay.code:
            return self.homes.of_key(stay.key) if stay.key else self.homes.with_new_code()
        if not self._access.may_guess(stay.address):
            raise GuestRefused(TOO_MANY_CODES)
        if identity := self.homes.of_code(stay.code):
            self._access.guessed_right(stay.address)
            return identity
        raise GuestRefused(WRONG_CODE)

    async def _serve(self, client: socket.socket, address: str) -> None:
        login = Login(self._access, address, lambda key: GuestChannel(self, address, key))
        with suppress(OSError, asyncssh.Error):
            connection = await asyncssh.run_server(
                client, options=self._options, server_factory=lambda: login
            )
            self._door.has_logged_in()
            try:
                await connection.wait_closed()
            finally:
                connection.abort()

    async def _make_rounds(self) -> None:
        tidied_at = -_TIDYING
        while True:
            for stay in list(self._stays):
                if 0 < self.limits.idle_seconds < stay.idle_seconds:
                    stay.dismiss(IDLE)
            await self.hall.sweep()
            if everything := time.monotonic() - tidied_at > _TIDYING:
                tidied_at = time.monotonic()
                self._untidy.update(self._latest)
            if everything or self._untidy:
                untidy, self._untidy = self._untidy, set()
                with suppress(OSError):
                    await asyncio.to_thread(self._tidy, untidy, everything)
            await asyncio.sleep(1)

    def _tidy(self, identities: set[folders.GuestId], everything: bool) -> None:
        for identity in identities:
            folders.trim(identity.folder, self.limits.disk_bytes)
        if everything:
            folders.trim(self.homes.tables, _TABLES_DISK * self.limits.disk_bytes)
            self.homes.forget_old_codes()

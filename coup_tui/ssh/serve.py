"""`coup serve`: a server with tables of its own, from its greeting to the signal that stops it."""

import asyncio
import logging
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

assert sys.platform != "win32"

import resource

from coup_protocol import net
from coup_protocol.net.discovery.interfaces import serving
from coup_protocol.net.table_pool import TablePool
from coup_tui.ssh import ServerError
from coup_tui.ssh.access import Access
from coup_tui.ssh.folders import ServerFolders
from coup_tui.ssh.limits import Limits
from coup_tui.ssh.server import Server
from coup_tui.ssh.wording import reachable_at, ssh_command
from coup_tui.text.i18n import N_

log = logging.getLogger(__name__)

STOPPING = N_("The server is stopping. Connect again when it is back: a game in play will go on.")


@dataclass
class StandaloneServer:
    listener: socket.socket
    homes: ServerFolders
    access: Access
    limits: Limits
    bind: str
    table_port: int
    discovery: bool
    public_name: str
    think: float | None

    async def run(self, greet: Callable[[str], None]) -> None:
        _allow_many_files()
        stopping = asyncio.Event()
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            if signal.getsignal(number) is not signal.SIG_IGN:  # as it is under nohup
                asyncio.get_running_loop().add_signal_handler(number, stopping.set)
        house = net.House(self.access.native_passphrase())
        profile = net.Profile("", net.Folder(self.homes.tables), think=self.think, house=house)
        hall = TablePool(
            profile, self.bind, self.table_port, self.discovery, self.limits.guests, log
        )
        server = Server(self.listener, self.homes, hall, self.access, self.limits, self.public_name)
        try:
            await server.fork_server.start()
        except OSError as error:
            raise ServerError(f"No guest could be served ({error}): reinstall Coup.") from None
        resumed = await hall.reopen()
        server.open()
        greet(self._greeting(server.port, resumed))
        await stopping.wait()
        log.info("Stopping.")
        # Together, so that no table sees its guests go, and no guest sees their table go.
        await asyncio.gather(hall.suspend(), server.stop(STOPPING))

    def _greeting(self, port: int, resumed: int) -> str:
        host = self.public_name or reachable_at(self.bind)
        lines = [
            f"listening on {net.Address(self.listener.getsockname()[0], port)}",
            f"Guests type:  {ssh_command(host, port)}",
            f"Host key:     {self.homes.host_key.get_fingerprint()} (ED25519)",
            f"Access:       {self.access.describe()}",
        ]
        if self.table_port:
            announced = self.discovery and serving(self.bind)
            how = "are announced on this network, and " if announced else ""
            lines.append(f"Tables:       {how}take `coup join` on ports from {self.table_port}")
        if resumed:
            lines.append(f"Resumed:      {resumed} game{'s' * (resumed > 1)}")
        return "\n".join(lines)


def _allow_many_files() -> None:
    """A guest takes five descriptors, and some systems start a process with room for 256."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(OSError, ValueError):
        wanted = 10240 if hard == resource.RLIM_INFINITY else hard
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))

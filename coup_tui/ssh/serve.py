"""The two ways to run the server: `coup serve`, and `coup host --ssh` for a player's own table."""

import asyncio
import logging
import resource
import signal
from collections.abc import Callable, Iterator
from contextlib import suppress

from coup_protocol import net
from coup_protocol.net import Session, TableOptions
from coup_protocol.net.interfaces import serving
from coup_protocol.net.table_pool import OpenTables, TablePool
from coup_tui.client.backend import Backend
from coup_tui.client.front_end import FrontEnd, Task
from coup_tui.client.phones import Phones
from coup_tui.client.ways_in import ADDRESS_CHECK, reachable_at, ssh_command, url_of
from coup_tui.ssh import ServerError, hooks, listener
from coup_tui.ssh.access import Access
from coup_tui.ssh.folders import ServerFolders
from coup_tui.ssh.limits import Limits
from coup_tui.ssh.server import Server
from coup_tui.text import N_, _

log = logging.getLogger(__name__)

STOPPING = N_("The server is stopping. Connect again when it is back: a game in play will go on.")
HOST_LEFT = N_("The host has left, and the table cannot be reached over SSH without them.")


async def run(
    server: Server, pool: TablePool, greet: Callable[[str], None], phones: Phones | None = None
) -> None:
    phones = phones or Phones()
    _allow_many_files()
    stopping = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        if signal.getsignal(number) is not signal.SIG_IGN:  # as it is under nohup
            asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    try:
        await server.fork_server.start()
    except OSError as error:
        raise ServerError(f"No guest could be served ({error}): reinstall Coup.") from None
    resumed = await pool.reopen()
    server.open()
    await phones.open()
    offering = asyncio.create_task(_keep_offering(server, pool, phones))
    greet("\n".join(_greeting(server, pool, resumed)))
    await stopping.wait()
    log.info("Stopping.")
    offering.cancel()
    # Together, so that no table sees its guests go, and no guest sees their table go.
    await asyncio.gather(pool.suspend(), server.stop(STOPPING), phones.close())


def shown_host(server: Server, pool: TablePool) -> str:
    """What guests are told to call."""
    return server.public_name or reachable_at(pool.bind)


async def _keep_offering(server: Server, pool: TablePool, phones: Phones) -> None:
    while True:
        if pool.listings:
            urls = [url_of("ssh", shown_host(server, pool), server.port)]
            urls.append(phones.url)
            for listing in pool.listings:
                pool.session_of(listing.card.table).offer_ways_in(urls)
        await asyncio.sleep(ADDRESS_CHECK)


def _greeting(server: Server, pool: TablePool, resumed: int) -> Iterator[str]:
    yield f"listening on {net.Address(server.listening.getsockname()[0], server.port)}"
    yield f"Guests type:  {ssh_command(shown_host(server, pool), server.port)}"
    yield f"Host key:     {server.folders.host_key.get_fingerprint()} (ED25519)"
    yield f"Access:       {server.access.describe()}"
    if pool.first_port:
        how = "are announced on this network, and " if pool.discovery and serving(pool.bind) else ""
        yield f"Tables:       {how}take `coup join` on ports from {pool.first_port}"
    if resumed:
        yield f"Resumed:      {resumed} game{'s' * (resumed > 1)}"


def _allow_many_files() -> None:
    """A guest takes six descriptors, and some systems start a process with room for 256."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(OSError, ValueError):
        wanted = 10240 if hard == resource.RLIM_INFINITY else hard
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


class SharedBackend(Backend):
    """The table's own passphrase is what keeps strangers out, as it does for native players."""

    def __init__(self, own: Backend, ssh_port: int) -> None:
        """Raises ServerError."""
        hooks.check_asyncssh()
        super().__init__(**vars(own))
        self._listener = listener.listen(self.bind, ssh_port, "--ssh-port")
        self._folders = ServerFolders(self.folder.path / "ssh")
        self._tables = OpenTables(log)

    async def share(self, app: FrontEnd, host: Task) -> object:
        """Serve guests for as long as the task hosts its table."""
        _log_to_file(self._folders)
        server = Server(self._listener, self._folders, self._tables, Access(), Limits())
        server.open()
        sentence = _("Guests' ssh will show this host key: {fingerprint}")
        fingerprint = self._folders.host_key.get_fingerprint()
        app.announce(sentence.format(fingerprint=fingerprint))
        try:
            return await host(app)
        finally:
            await server.stop(HOST_LEFT)

    async def host(self, name: str, options: TableOptions) -> Session:
        session = await super().host(name, options)
        self._tables.add(session)
        return session

    def own_ways_in(self) -> list[str]:
        over_ssh = url_of("ssh", reachable_at(self.bind), self._listener.getsockname()[1])
        return [over_ssh, *super().own_ways_in()]


def _log_to_file(folders: ServerFolders) -> None:
    """The terminal is the player's. The file holds the latest run only."""
    root = logging.getLogger("coup_tui.ssh")
    root.setLevel(logging.INFO)
    root.propagate = False
    root.addHandler(logging.NullHandler())
    with suppress(OSError):
        file = logging.FileHandler(folders.root / "host.log", "w", encoding="utf-8")
        file.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        root.addHandler(file)

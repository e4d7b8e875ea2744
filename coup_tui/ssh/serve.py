"""The server as `coup serve` runs it, with tables of its own."""

import asyncio
import logging
import resource
import signal
from collections.abc import Callable, Iterator
from contextlib import suppress

from coup_protocol import net
from coup_protocol.net.interfaces import serving
from coup_protocol.net.table_pool import TablePool
from coup_tui.client.phones import Phones
from coup_tui.client.ways_in import ADDRESS_CHECK, reachable_at, ssh_command, url_of
from coup_tui.ssh import ServerError
from coup_tui.ssh.server import Server
from coup_tui.text import N_

log = logging.getLogger(__name__)

STOPPING = N_("The server is stopping. Connect again when it is back: a game in play will go on.")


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

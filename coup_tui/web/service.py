"""This machine's server for phones: where it listens, and the address that its code holds."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from coup_protocol import ProtocolError, Reason
from coup_protocol.net import Address
from coup_tui.client.backend import Backend
from coup_tui.client.phones import Phones
from coup_tui.client.ways_in import ALL_INTERFACES, url_of
from coup_tui.web import limits

if TYPE_CHECKING:
    from ssl import SSLContext

    from coup_protocol.net import Session
    from coup_protocol.net.transport.tcp import TcpTransport
    from coup_tui.web.backend import ServedTables
    from coup_tui.web.guests import Guests
    from coup_tui.web.listener import Listener


@dataclass(frozen=True)
class WebOptions:
    bind: str | None = None  # None: where the table listens
    port: int | None = None  # None: the first of the usual ports that is free
    url: str = ""  # in place of this machine's own address
    public_name: str = ""  # in place of the address only
    tls: "SSLContext | None" = None


class PhoneService(Phones):
    """It serves the table of the backend's own player, unless it is given a server's `tables`."""

    can_serve = True

    def __init__(
        self,
        backend: Backend,
        options: WebOptions | None = None,
        tables: "ServedTables | None" = None,
    ) -> None:
        self._backend, self._options, self._tables = backend, options or WebOptions(), tables
        self._tcp: TcpTransport | None = None
        self._guests: Guests | None = None
        self._listener: Listener | None = None
        self._session: Session | None = None
        self._chosen_host = ""

    @property
    def url(self) -> str:
        if not (self._tcp and self._tcp.address):
            return ""
        scheme = "https" if self._options.tls else "http"
        return self._options.url or url_of(scheme, self._hosts()[0], self._tcp.address.port)

    @property
    def has_other_addresses(self) -> bool:
        return bool(self.url) and not self._options.url and len(self._hosts()) > 1

    @property
    def names(self) -> Sequence[str]:
        return self._guests.names if self._guests else ()

    def listen(self) -> None:
        """Take the port, so that a command can fail before it opens a table."""
        from coup_protocol.net.transport.tcp import TcpTransport

        options, tcp = self._options, TcpTransport()
        bind = self._backend.bind if options.bind is None else options.bind
        ports = (*limits.USUAL_PORTS, 0) if options.port is None else (options.port,)
        for port in () if self._tcp else ports:
            try:
                tcp.listen(Address(bind, port))
            except ProtocolError as error:
                if port == ports[-1] or error.problem.reason is not Reason.PORT_IN_USE:
                    raise
            else:
                self._tcp = tcp
                return

    async def open(self) -> None:
        self.listen()
        # On a thread, because importing aiohttp takes long enough to delay a key.
        await asyncio.to_thread(import_module, "coup_tui.web.listener")
        from coup_tui.web.guests import Guests
        from coup_tui.web.listener import Listener
        from coup_tui.web.site import Site

        if self._guests or not (self._tcp and self._tcp.address):
            return
        self._tables = self._tables or self._own_tables()
        self._tables.url = lambda: self.url
        self._guests = Guests(self._tables)
        names = self._options.url, self._options.public_name.lower()
        site = Site(self._guests, self._tcp.address.port, names, bool(self._options.tls))
        self._listener = Listener(self._tcp, site, self._options.tls)
        if self._session:
            self._tables.open_tables.add(self._session)

    def next_address(self) -> None:
        hosts = self._hosts()
        self._chosen_host = hosts[1 % len(hosts)]

    async def follow(self, session: "Session | None") -> None:
        before, self._session = self._session, session
        if session is before:
            return
        if self._guests and before:
            await self._guests.leave(before)
        if self._guests and self._tables and session:
            self._tables.open_tables.add(session)
        elif self._tcp and session:
            await self.open()

    async def close(self) -> None:
        guests, listener, tcp = self._guests, self._listener, self._tcp
        self._guests = self._listener = self._tcp = None
        if guests and listener:
            await guests.close()
            await listener.close()
        if tcp:
            tcp.stop_listening()

    def _hosts(self) -> list[str]:
        """From the chosen one on, if this machine still has it."""
        from coup_protocol.net.interfaces import serving

        assert self._tcp
        assert self._tcp.address
        bind, name = self._tcp.address.host, self._options.public_name
        if name or bind not in ALL_INTERFACES:
            return [name or bind]
        # No browser opens a link-local IPv6 address.
        hosts = [str(each.ip) for each in serving(bind) if not each.needs_scope] or ["127.0.0.1"]
        first = hosts.index(self._chosen_host) if self._chosen_host in hosts else 0
        return hosts[first:] + hosts[:first]

    def _own_tables(self) -> "ServedTables":
        from coup_protocol.net.table_pool import OpenTables
        from coup_tui.web.backend import ServedTables

        backend = self._backend
        folder = Path(backend.folder.path, "web")
        return ServedTables(
            OpenTables(logging.getLogger(__name__)), backend, folder, backend.invitations
        )

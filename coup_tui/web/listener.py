"""Takes browsers' connections, within the limits that a table has for its own callers."""

import asyncio
import logging
import time
from asyncio import sslproto
from ssl import SSLContext

from aiohttp import web

from coup_protocol.core.link.links import Bucket
from coup_protocol.net.driver import Caller, Callers
from coup_protocol.net.origins import origin_of
from coup_protocol.net.transport import tls
from coup_protocol.net.transport.tcp import TcpTransport
from coup_tui.web import limits
from coup_tui.web.backend import Rates
from coup_tui.web.guest import report_bug
from coup_tui.web.site import Site

# aiohttp logs each malformed request, so a stranger could write on the player's terminal.
_SILENT = logging.Logger(__name__, logging.CRITICAL + 1)
_KEEP_ALIVE = 2.0  # seconds: enough to load the page

# asyncio keeps a buffer of 256 kB at each end of a TLS link. The seats of a game all have links to
# each other, so for nine phones those buffers would be most of the memory.
sslproto.SSLProtocol.max_size = 16 * 1024


class _Connection(web.RequestHandler):
    def __init__(self, server: web.Server, origin: str) -> None:
        loop = asyncio.get_running_loop()
        super().__init__(
            server,
            loop=loop,
            keepalive_timeout=_KEEP_ALIVE,
            logger=_SILENT,
            access_log=_SILENT,
            lingering_time=0,
            auto_decompress=False,
        )
        self.origin, self.is_page = origin, False
        self.closed: asyncio.Future[None] = loop.create_future()
        self._allowance = Bucket(limits.KILOBYTE_RATE)
        self._wire: asyncio.Transport | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._wire = self.transport

    def data_received(self, data: bytes) -> None:
        now = time.monotonic()
        if all(self._allowance.take(now) for _kilobyte in range(0, len(data), 1024)):
            super().data_received(data)
        else:
            self.abort()

    def connection_lost(self, exc: BaseException | None) -> None:
        super().connection_lost(exc)
        self.closed.set_result(None)

    def abort(self) -> None:
        if self._wire and not self.closed.done():
            self._wire.abort()


class Listener:
    def __init__(self, tcp: TcpTransport, site: Site, context: SSLContext | None) -> None:
        self._site, self._context = site, context
        self._server = web.Server(self._respond)
        self._calls = Rates(limits.CALL_RATE)
        self._tasks: set[asyncio.Task[None]] = set()
        self._accepting = asyncio.create_task(Callers(self._start).accept_from(tcp))

    async def close(self) -> None:
        tasks = [self._accepting, *self._tasks]
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)

    def _start(self, caller: Caller) -> asyncio.Task[None]:
        task = asyncio.create_task(self._serve(caller))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def _serve(self, caller: Caller) -> None:
        connection = _Connection(self._server, origin_of(caller.stream.origin))
        caller.is_stranger = lambda: not connection.is_page
        if not self._calls.allow(connection.origin):
            caller.stream.socket.close()
        elif await tls.run_accepted(caller.stream, connection, self._context):
            try:
                await asyncio.wait([connection.closed], timeout=limits.REQUEST_TIME)
                if connection.is_page:
                    await asyncio.shield(connection.closed)
            finally:
                connection.abort()

    async def _respond(self, request: web.BaseRequest) -> web.StreamResponse:
        connection = request.protocol
        assert isinstance(connection, _Connection)
        if refusal := self._site.refusal(request):
            return refusal
        if request.path != "/socket":
            return self._site.file(request)
        connection.is_page = True
        try:
            return await self._site.socket(request, connection.origin)
        except Exception as error:
            if not isinstance(error, ConnectionError):
                report_bug(error)
            raise
        finally:  # Its last words may go out, but it is not waited for.
            connection.is_page = False
            asyncio.get_running_loop().call_later(limits.HEARTBEAT, connection.abort)

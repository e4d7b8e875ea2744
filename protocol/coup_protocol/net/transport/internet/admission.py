"""Who may call this machine's endpoint. It is settled before any TLS of ours, in two steps.

The protocol that a caller names depends on the invite's secret, or on the table's id. So a stranger
fails at the first packet, inside iroh, and is never waited for. But a relay can read that name. So
the stream then begins with a ticket, which is good for one caller's key and travels encrypted.
"""

import asyncio
from collections.abc import Callable
from hmac import compare_digest

import iroh

from coup_protocol.core.config import Online
from coup_protocol.crypto.primitives import digest
from coup_protocol.wire import limits

_TICKET = 32


def protocol_name(known: bytes, listener: bytes) -> bytes:
    """The ALPN, for a caller that knows this secret or table."""
    return b"coup/1/" + digest("protocol name", known, listener)[:16]


def ticket(secret: bytes, caller: bytes, listener: bytes) -> bytes:
    return digest("ticket", secret, caller, listener)


class Admission:
    def __init__(
        self, own_key: bytes, on_admitted: Callable[[iroh.Connection, iroh.BiStream], None]
    ) -> None:
        self.online: Online | None = None
        self._own_key, self._on_admitted = own_key, on_admitted
        self._waiting: dict[asyncio.Task[None], None] = {}  # the oldest first

    @property
    def protocol_names(self) -> list[bytes]:
        known = (self.online.secret, self.online.table) if self.online else ()
        return [protocol_name(each, self._own_key) for each in known]

    async def serve(self, endpoint: iroh.Endpoint) -> None:
        """Until the endpoint closes."""
        while incoming := await endpoint.accept_next():
            try:
                accepting = await incoming.accept()
            except iroh.IrohError:
                continue
            # A friend needs one round trip, so those who have waited longest give up their places.
            if len(self._waiting) >= limits.MAX_WITHOUT_TICKET:
                self._cut_off(next(iter(self._waiting)))
            task = asyncio.create_task(self._check(accepting))
            self._waiting[task] = None
            task.add_done_callback(lambda done: self._waiting.pop(done, None))

    def close(self) -> None:
        for task in list(self._waiting):
            self._cut_off(task)

    def _cut_off(self, task: asyncio.Task[None]) -> None:
        del self._waiting[task]
        task.cancel()

    async def _check(self, accepting: iroh.Accepting) -> None:
        connection = None
        try:
            async with asyncio.timeout(limits.SILENCE):
                connection = await accepting.connect()
                stream = await connection.accept_bi()
                shown = await stream.recv().read_exact(_TICKET)
            if self._lets_in(connection.remote_id().to_bytes(), shown):
                self._on_admitted(connection, stream)
                connection = None
        except (iroh.IrohError, OSError):
            pass
        finally:
            if connection:
                connection.close(0, b"")

    def _lets_in(self, caller: bytes, shown: bytes) -> bool:
        """A player needs no ticket: the invite may have been replaced while they were away."""
        if self.online is None:
            return False
        is_invited = compare_digest(shown, ticket(self.online.secret, caller, self._own_key))
        return is_invited or caller in self.online.endpoints

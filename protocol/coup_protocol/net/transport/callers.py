"""The limits on callers, for all transports together. The excess is turned away before any TLS."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress

from coup_protocol.net.transport import tls
from coup_protocol.net.transport.base import Stream, Transport
from coup_protocol.wire import limits

_SLOW_HANDSHAKE = 1.0  # A stranger that is slower than this may be cut off to make room.


class Caller:
    def __init__(self, transport: Transport, stream: Stream) -> None:
        self.transport, self.stream = transport, stream
        self.since = time.monotonic()
        self.is_stranger: Callable[[], bool] = lambda: True  # It has not proved its key yet.


class Callers:
    """`serve` starts a task that lasts as long as the connection, and closes it if cancelled."""

    def __init__(self, serve: Callable[[Caller], asyncio.Task[None]]) -> None:
        self._serve = serve
        self._counted: dict[asyncio.Task[None], Caller] = {}

    async def accept_from(self, transport: Transport) -> None:
        """Until cancelled."""
        while True:
            try:
                caller = Caller(transport, await transport.accept())
            except OSError:  # out of descriptors, or the caller gave up
                await asyncio.sleep(0.1)
                continue
            if transport.is_private:
                self._serve(caller)
            elif self._make_room(caller):
                task = self._serve(caller)
                self._counted[task] = caller
                task.add_done_callback(lambda done: self._counted.pop(done, None))
            else:
                _turn_away(caller.stream)
            await asyncio.sleep(0)  # A flood of callers must not starve the game.

    def _make_room(self, new: Caller) -> bool:
        counted = self._counted
        near = [task for task in counted if counted[task].stream.origin == new.stream.origin]
        for crowd, most, most_strangers in (
            (near, limits.MAX_CONNECTIONS_FROM_ONE_ADDRESS, limits.MAX_STRANGERS_FROM_ONE_ADDRESS),
            (counted, limits.MAX_CONNECTIONS, limits.MAX_STRANGERS),
        ):
            strangers = [task for task in crowd if counted[task].is_stranger()]
            if len(crowd) >= most or len(strangers) >= most_strangers:
                if not strangers or new.since - counted[strangers[0]].since < _SLOW_HANDSHAKE:
                    return False
                strangers[0].cancel()
                del counted[strangers[0]]
        return True


def _turn_away(stream: Stream) -> None:
    with stream.socket as sock, suppress(OSError):
        sock.setblocking(False)
        sock.send(tls.BUSY)
        sock.recv(limits.MAX_FRAME)  # Closing with unread data would discard the alert.

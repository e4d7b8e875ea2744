"""One stream, as a link of a node."""

import asyncio
import time
from collections.abc import Callable
from typing import cast

from coup_protocol.core.node import Node
from coup_protocol.net.transport import tls
from coup_protocol.wire import limits


class Connection(asyncio.Protocol):
    """`opened` is given the fingerprint of the listener's certificate, and returns the link."""

    def __init__(
        self,
        node: Node,
        registry: dict[int, "Connection"],
        opened: Callable[[bytes], int],
        wake: Callable[[], None],
    ) -> None:
        self._loop = asyncio.get_running_loop()
        self.closed: asyncio.Future[None] = self._loop.create_future()
        self._node, self._registry, self._opened, self._wake = node, registry, opened, wake
        self._link = 0
        self._closing = False

    def send(self, data: bytes) -> None:
        if self._closing or self._transport.is_closing():
            return
        self._transport.write(data)
        if self._transport.get_write_buffer_size() > limits.MAX_BACKLOG:
            self.abort()

    def close(self) -> None:
        """Close after what has been sent, but do not wait long for the other side to read it."""
        if not self._closing:
            self._closing = True
            self._transport.close()
            patience = self._loop.call_later(limits.HEARTBEAT, self.abort)
            # Or the timer would hold the TLS buffers of every closed connection for that long.
            self.closed.add_done_callback(lambda _: patience.cancel())

    def abort(self) -> None:
        self._closing = True
        if not self.closed.done():
            self._transport.abort()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._transport.set_write_buffer_limits(high=limits.MAX_FRAME)
        self._link = self._opened(tls.listener_fingerprint(transport))
        self._registry[self._link] = self
        if not self._node.is_open(self._link):
            self.abort()  # The node gave up on it while it was opening.
        self._wake()

    def data_received(self, data: bytes) -> None:
        if self._node.received(time.monotonic(), self._link, data):
            self._wake()

    def pause_writing(self) -> None:
        self._node.jammed(time.monotonic(), self._link, True)

    def resume_writing(self) -> None:
        self._node.jammed(time.monotonic(), self._link, False)
        self._wake()

    def connection_lost(self, exc: Exception | None) -> None:
        self._registry.pop(self._link, None)
        self.closed.set_result(None)
        self._node.closed(time.monotonic(), self._link)
        self._wake()

"""Copies between a QUIC stream and one end of a socket pair, whose other end asyncio can use."""

import asyncio
import socket
from contextlib import suppress

import iroh

from coup_protocol.net.transport.base import Path, Stream
from coup_protocol.wire import limits
from coup_protocol.wire.internet import RouteKind
from coup_protocol.wire.places import endpoint_address, is_public


class Pump:
    """`run` lasts until the socket of `stream` is closed, and then closes the connection."""

    def __init__(self, connection: iroh.Connection, quic: iroh.BiStream) -> None:
        self.key: bytes = connection.remote_id().to_bytes()
        self._connection, self._send, self._receive = connection, quic.send(), quic.recv()
        self._loop = asyncio.get_running_loop()
        self._socket, outer = socket.socketpair()
        for each in self._socket, outer:
            each.setblocking(False)
            with suppress(OSError):  # On Windows the pair is one of TCP.
                each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.stream = Stream(outer, endpoint_address(self.key), path=self.path)

    def path(self) -> Path | None:
        path = next((each for each in self._connection.paths() if each.is_selected), None)
        if path is None:
            return None
        if path.is_relay:
            return Path(RouteKind.RELAYED)
        kind = RouteKind.DIRECT if is_public(path.remote_addr) else RouteKind.LAN
        return Path(kind, path.remote_addr)

    async def run(self) -> None:
        incoming = asyncio.create_task(self._copy_in())
        try:
            await self._copy_out()
        finally:
            self._connection.close(0, b"")
            incoming.cancel()
            try:
                await asyncio.wait([incoming])
            finally:
                self._socket.close()

    async def _copy_in(self) -> None:
        with suppress(iroh.IrohError, OSError):
            while data := await self._receive.read(limits.MAX_FRAME):
                await self._loop.sock_sendall(self._socket, data)
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_WR)

    async def _copy_out(self) -> None:
        with suppress(OSError):
            while data := await self._loop.sock_recv(self._socket, limits.MAX_FRAME):
                with suppress(iroh.IrohError):  # The other end has gone, as `_copy_in` will tell.
                    # Without a limit, one that never reads would keep this from ever ending.
                    async with asyncio.timeout(2 * limits.SILENCE):
                        await self._send.write_all(data)
        # To close a connection is to drop all that the other end has not received.
        with suppress(iroh.IrohError, TimeoutError):
            async with asyncio.timeout(limits.HEARTBEAT):
                await self._send.finish()
                await self._send.stopped()

"""A listening socket that counts its callers, and turns the excess away before any TLS."""

import asyncio
import errno
import socket
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from ipaddress import ip_address
from typing import Any

from coup_protocol.net.address import Address
from coup_protocol.net.transport import tls
from coup_protocol.net.transport.tcp import listening_socket
from coup_protocol.wire import limits
from coup_protocol.wire.problems import ProtocolError, Reason

_SLOW_HANDSHAKE = 1.0  # A stranger that is slower than this may be turned out to make room.


class Caller:
    def __init__(self, address: str) -> None:
        self.address = address
        self.since = time.monotonic()
        self.is_stranger: Callable[[], bool] = lambda: True


Serve = Callable[[socket.socket, Caller], Coroutine[Any, Any, None]]
"""Serves one connection until it closes, or closes it when cancelled."""


class Listener:
    def __init__(self, host: str, port: int) -> None:
        """An empty `host` means every interface. Raises ProtocolError."""
        try:
            self._socket = listening_socket(host, port, prefer_ipv4=True)
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                raise ProtocolError(Reason.PORT_IN_USE, detail=str(port)) from None
            raise ProtocolError(Reason.CANNOT_LISTEN, detail=str(Address(host, port))) from None
        except UnicodeError:
            raise ProtocolError(Reason.BAD_ADDRESS, detail=host) from None
        self._socket.setblocking(False)
        bound = self._socket.getsockname()
        self.address = Address(ip_of(bound) if host else "", bound[1])
        self._callers: dict[asyncio.Task[None], Caller] = {}
        self._accepting: asyncio.Task[None] | None = None

    def start(self, serve: Serve) -> None:
        self._accepting = asyncio.create_task(self._accept(serve))

    async def stop(self) -> None:
        """Take no more callers. Those that are being served stay."""
        if accepting := self._accepting:
            self._accepting = None
            # A caller who comes just as `sock_accept` is cancelled makes asyncio log an error.
            with suppress(NotImplementedError):
                asyncio.get_running_loop().remove_reader(self._socket)
            accepting.cancel()
            await asyncio.wait([accepting])
        self._socket.close()

    async def close(self) -> None:
        await self.stop()
        for task in self._callers:
            task.cancel()
        await asyncio.gather(*self._callers, return_exceptions=True)

    async def _accept(self, serve: Serve) -> None:
        loop = asyncio.get_running_loop()
        while True:
            try:
                connection, peer = await loop.sock_accept(self._socket)
            except OSError:  # out of descriptors, or the caller gave up
                await asyncio.sleep(0.1)
                continue
            caller = Caller(ip_of(peer))
            if self._make_room(caller):
                task = asyncio.create_task(serve(connection, caller))
                self._callers[task] = caller
                task.add_done_callback(lambda done: self._callers.pop(done, None))
            else:
                _turn_away(connection)
            await asyncio.sleep(0)  # A flood of callers must not starve the game.

    def _make_room(self, new: Caller) -> bool:
        near = [task for task, caller in self._callers.items() if caller.address == new.address]
        for crowd, most, most_strangers in (
            (near, limits.MAX_CONNECTIONS_FROM_ONE_ADDRESS, limits.MAX_STRANGERS_FROM_ONE_ADDRESS),
            (self._callers, limits.MAX_CONNECTIONS, limits.MAX_STRANGERS),
        ):
            strangers = [task for task in crowd if self._callers[task].is_stranger()]
            if len(crowd) >= most or len(strangers) >= most_strangers:
                if not strangers or new.since - self._callers[strangers[0]].since < _SLOW_HANDSHAKE:
                    return False
                strangers[0].cancel()
                del self._callers[strangers[0]]
        return True


def ip_of(name: tuple[Any, ...]) -> str:
    """The address in a socket's name, with its zone, and IPv4 as itself on a dual socket."""
    address = ip_address(name[0].partition("%")[0])
    zone = f"%{name[3]}" if name[3:] and name[3] else ""
    return str(getattr(address, "ipv4_mapped", None) or f"{address}{zone}")


def _turn_away(connection: socket.socket) -> None:
    with connection, suppress(OSError):
        connection.send(tls.BUSY)
        connection.recv(limits.MAX_FRAME)  # Closing with unread data would discard the alert.

"""Runs a node on asyncio: its sockets, its clock and its disk."""

import asyncio
import socket
import time
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from traceback import clear_frames
from typing import Any

from coup_protocol.core import effects as fx
from coup_protocol.core.node import Node
from coup_protocol.net.address import Address
from coup_protocol.net.connection import Connection
from coup_protocol.net.greeting import explained
from coup_protocol.net.storage.store import Store
from coup_protocol.net.transport import tls
from coup_protocol.net.transport.callers import Caller, Listener, ip_of
from coup_protocol.wire import limits
from coup_protocol.wire.problems import Problem, ProtocolError

Connect = Callable[[], Awaitable[socket.socket]]
"""Opens a private line to a table in another process of the same server."""

_TICK = 0.25
_SLICE = 0.01  # Work for longer than this is followed by a pause, in which a screen can paint.
_PAUSE = 0.001


class Driver:
    def __init__(
        self,
        node: Node,
        store: Store,
        on_change: Callable[[], None],
        on_notice: Callable[[Problem], None],
        listener: Listener | None = None,
        connect: Connect | None = None,
    ) -> None:
        self.node, self.store, self.listener = node, store, listener
        self.dial_failure: Problem | None = None
        self._on_change, self._on_notice, self._connect = on_change, on_notice, connect
        self._loop = asyncio.get_running_loop()
        self._connections: dict[int, Connection] = {}
        self._dials: dict[int, asyncio.Task[None]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._next_work: asyncio.Handle | None = None
        self._ticker = self._loop.call_later(_TICK, self._tick)
        if listener:
            listener.start(self._serve)
        self.wake()

    def wake(self) -> None:
        """The node has had some input."""
        if self._next_work is None:
            self._next_work = self._loop.call_soon(self._work)

    def admit(self, line: socket.socket) -> None:
        """Serve a process of the same server. Guesses are counted apart from the network's."""
        self._spawn(self._serve(line, Caller("local"), local=True))

    async def close(self) -> None:
        """Once the node has ended: let its last words go out, and free everything."""
        self._ticker.cancel()
        self._carry_out()
        self.store.close()
        if self.listener:
            await self.listener.stop()
        if closing := [connection.closed for connection in self._connections.values()]:
            await asyncio.wait(closing, timeout=limits.HEARTBEAT)
        for connection in list(self._connections.values()):
            connection.abort()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        if self.listener:
            await self.listener.close()

    def _tick(self) -> None:
        self._ticker = self._loop.call_later(_TICK, self._tick)
        self.node.tick(time.monotonic())
        self.wake()

    def _work(self) -> None:
        self._next_work, until = None, time.monotonic() + _SLICE
        busy = True
        while busy and (now := time.monotonic()) < until:
            busy = self.node.work(now)
            self._carry_out()
        if busy:
            self._next_work = self._loop.call_later(_PAUSE, self._work)
        self._on_change()

    def _carry_out(self) -> None:
        for effect in self.node.effects():
            match effect:
                case fx.Send():
                    if connection := self._connections.get(effect.link):
                        connection.send(effect.data)
                case fx.HangUp():
                    if dial := self._dials.pop(effect.link, None):
                        dial.cancel()
                    if connection := self._connections.get(effect.link):
                        connection.abort() if effect.dead else connection.close()
                case fx.Dial():
                    self._dials[effect.link] = self._spawn(self._dial(effect))
                case fx.Notify():
                    self._on_notice(effect.problem)
                case _:
                    self.store.carry_out(effect)

    async def _dial(self, dial: fx.Dial) -> None:
        def opened(connection: Connection) -> int:
            self._dials.pop(dial.link, None)
            address = dial.address
            if not self._connect:
                address = ip_of(connection.info("peername"))
                self._listen_as_standby(ip_of(connection.info("sockname")))
            self.node.connected(time.monotonic(), dial.link, address, connection.certificate)
            return dial.link

        try:
            with explained(Address(dial.address, dial.port)):
                make = self._connection_maker(opened)
                if self._connect:
                    await self._loop.create_connection(make, sock=await self._connect())
                else:
                    context = tls.caller_context()
                    await self._loop.create_connection(make, dial.address, dial.port, ssl=context)
        except ProtocolError as error:
            self.dial_failure = error.problem
            self.node.closed(time.monotonic(), dial.link)
            self.wake()

    def _listen_as_standby(self, address: str) -> None:
        """Listen where the table can reach this machine, in case it has to become the host."""
        if self.listener is None:
            with suppress(ProtocolError, OSError):  # Without one it can still play and vote.
                tls.own_certificate()
                self.listener = Listener(address, 0)
                self.listener.start(self._serve)
                self.node.listening(*self.listener.address)

    async def _serve(self, line: socket.socket, caller: Caller, local: bool = False) -> None:
        identity = None if local else tls.own_certificate()

        def opened(connection: Connection) -> int:
            certificate = identity.fingerprint if identity else b""
            link_id = self.node.accepted(time.monotonic(), caller.address, certificate, local)
            caller.is_stranger = lambda: not self.node.is_established(link_id)
            return link_id

        try:
            _, connection = await self._loop.connect_accepted_socket(
                self._connection_maker(opened),
                line,
                ssl=identity.context if identity else None,
                ssl_handshake_timeout=limits.HANDSHAKE_TIME if identity else None,
            )
        except OSError as error:
            # Its frames hold the TLS buffers in a cycle, which junk could pile up between sweeps.
            clear_frames(error.__traceback__)
            error.__traceback__ = None
            line.close()
            return
        try:
            await asyncio.shield(connection.closed)
        finally:
            connection.abort()

    def _connection_maker(self, opened: Callable[[Connection], int]) -> Callable[[], Connection]:
        return lambda: Connection(self.node, self._connections, opened, self.wake)

    def _spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = self._loop.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

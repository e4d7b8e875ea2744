"""Runs a node on asyncio: its callers, its connections, its clock and its disk."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any, cast

from coup_protocol.core import effects as fx
from coup_protocol.core.node import Node
from coup_protocol.net import ports
from coup_protocol.net.address import Address
from coup_protocol.net.clock import clock
from coup_protocol.net.options import Stage
from coup_protocol.net.storage.store import Store
from coup_protocol.net.transport import Transports, tls
from coup_protocol.net.transport.base import Stream, Transport, dial_errors
from coup_protocol.wire import limits
from coup_protocol.wire.problems import Problem, ProtocolError

_SLOW_HANDSHAKE = 1.0  # A stranger that is slower than this may be cut off to make room.
_TICK = 0.25
_TICKS_A_SURVEY = 4  # between two looks at which way the links go
_SLICE = 0.01  # Work for longer than this is followed by a pause, in which a screen can paint.
_PAUSE = 0.001


class Caller:
    def __init__(self, transport: Transport, stream: Stream) -> None:
        self.transport, self.stream = transport, stream
        self.since = time.monotonic()
        self.is_stranger: Callable[[], bool] = lambda: True  # It has not proved its key yet.


class Callers:
    """The limits on callers, for all transports together. The excess is turned away before any TLS.

    `serve` starts a task that lasts as long as the connection, and closes it if cancelled.
    """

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


class Driver:
    """Feeds the node bytes and the time, and carries out its effects in order."""

    def __init__(
        self,
        node: Node,
        store: Store,
        transports: Transports,
        on_change: Callable[[], None],
        on_notice: Callable[[Problem], None],
    ) -> None:
        self.node, self.store, self._transports = node, store, transports
        self.dial_failure: Problem | None = None
        self._on_change, self._on_notice = on_change, on_notice
        self._loop = asyncio.get_running_loop()
        self.connections: dict[int, Connection] = {}
        self._dials: dict[int, asyncio.Task[None]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._callers = Callers(lambda caller: self._spawn(self._serve(caller)))
        self._accepting: list[asyncio.Task[None]] = []
        self._next_work: asyncio.Handle | None = None
        self._ticks, self._ticker = 0, self._loop.call_later(_TICK, self._tick)
        transports.internet.secret_key = node.config.endpoint_secret
        for transport in transports.all:
            if transport.address:
                self._accept_from(transport)
        self.wake()

    def wake(self) -> None:
        """The node has had some input."""
        if self._next_work is None:
            self._next_work = self._loop.call_soon(self._work)

    async def close(self) -> None:
        """Once the node has ended: let its last words go out, and free everything."""
        self._ticker.cancel()
        self._carry_out()
        self.store.close()
        for task in self._accepting:
            task.cancel()
        for transport in self._transports.all:
            transport.stop_listening()
        if closing := [connection.closed for connection in self.connections.values()]:
            await asyncio.wait(closing, timeout=limits.HEARTBEAT)
        for connection in list(self.connections.values()):
            connection.abort()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        for transport in self._transports.all:
            await transport.aclose()

    def _tick(self) -> None:
        pause = limits.HEARTBEAT if self.node.is_idle else _TICK
        self._ticker = self._loop.call_later(pause, self._tick)
        self._ticks += 1
        if not self._ticks % _TICKS_A_SURVEY:
            internet = self._transports.internet
            self.node.reachable_at(internet.public_addresses, internet.lacks_relay)
            for connection in self.connections.values():
                connection.report_path()
        self.node.tick(clock.now())
        self.wake()

    def _work(self) -> None:
        self._next_work, until = None, clock.now() + _SLICE
        busy = True
        while busy and (now := clock.now()) < until:
            busy = self.node.work(now)
            self._carry_out()
        if busy:
            self._next_work = self._loop.call_later(_PAUSE, self._work)
        self._transports.internet.follow(self.node.online)
        self._on_change()

    def _carry_out(self) -> None:
        for effect in self.node.effects():
            match effect:
                case fx.Send():
                    if connection := self.connections.get(effect.link):
                        connection.send(effect.data)
                case fx.HangUp():
                    if dial := self._dials.pop(effect.link, None):
                        dial.cancel()
                    if connection := self.connections.get(effect.link):
                        connection.abort() if effect.dead else connection.close()
                case fx.Dial():
                    self._dials[effect.link] = self._spawn(self._dial(effect))
                case fx.Notify():
                    self._on_notice(effect.problem)
                case _:
                    self.store.carry_out(effect)

    async def _dial(self, dial: fx.Dial) -> None:
        address = Address(dial.address, dial.port)
        transport = self._transports.to(address)

        def opened(stream: Stream, certificate: bytes) -> int:
            self._dials.pop(dial.link, None)
            self._transports.on_progress(Stage.SEAT)
            if stream.own_host and not transport.address:
                self._listen_as_standby(transport, stream.own_host)
            self.node.connected(clock.now(), dial.link, stream.origin, certificate)
            return dial.link

        try:
            with dial_errors(address):
                await tls.dial(transport, address, lambda s: Connection(self, s, opened))
        except ProtocolError as error:
            self.dial_failure = error.problem
            self.node.closed(clock.now(), dial.link)
            self.wake()

    def _listen_as_standby(self, transport: Transport, host: str) -> None:
        """Listen where the table can reach this machine, in case it has to become the host."""
        if address := ports.listen_on_usual(transport, ports.standby_host(host)):
            self.node.listening(*address)
            self._accept_from(transport)

    def _accept_from(self, transport: Transport) -> None:
        self._accepting.append(self._spawn(self._callers.accept_from(transport)))

    async def _serve(self, caller: Caller) -> None:
        def opened(stream: Stream, certificate: bytes) -> int:
            origin, is_private = stream.origin, caller.transport.is_private
            link_id = self.node.accepted(clock.now(), origin, certificate, is_private)
            caller.is_stranger = lambda: not self.node.is_established(link_id)
            return link_id

        connection = Connection(self, caller.stream, opened)
        if await tls.answer(caller.transport, caller.stream, connection):
            try:
                await asyncio.shield(connection.closed)
            finally:
                connection.abort()

    def _spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = self._loop.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task


class Connection(asyncio.Protocol):
    """One stream, as a link. `opened` takes the listener's fingerprint, and gives the link's id."""

    def __init__(
        self, driver: Driver, stream: Stream, opened: Callable[[Stream, bytes], int]
    ) -> None:
        self._loop = asyncio.get_running_loop()
        self.closed: asyncio.Future[None] = self._loop.create_future()
        self._driver, self._node, self._opened = driver, driver.node, opened
        self._stream, self._link = stream, 0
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

    def report_path(self) -> None:
        if self._stream.path and (path := self._stream.path()):
            self._node.routed(self._link, *path)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._transport.set_write_buffer_limits(high=limits.MAX_FRAME)
        self._link = self._opened(self._stream, tls.listener_fingerprint(transport))
        self.report_path()
        self._driver.connections[self._link] = self
        if not self._node.is_open(self._link):
            self.abort()  # The node gave up on it while it was connecting.
        self._driver.wake()

    def data_received(self, data: bytes) -> None:
        if self._node.received(clock.now(), self._link, data):
            self._driver.wake()

    def pause_writing(self) -> None:
        self._node.jammed(clock.now(), self._link, True)

    def resume_writing(self) -> None:
        self._node.jammed(clock.now(), self._link, False)
        self._driver.wake()

    def connection_lost(self, exc: Exception | None) -> None:
        self._driver.connections.pop(self._link, None)
        self.closed.set_result(None)
        self._node.closed(clock.now(), self._link)
        self._driver.wake()

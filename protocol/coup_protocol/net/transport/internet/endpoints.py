"""This machine's iroh endpoints: one for each relay, all with one key.

One endpoint with two relays would cling to the first, even after it has died.
"""

import asyncio
from collections.abc import Callable, Coroutine, Iterable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

import iroh

from coup_protocol.core.config import Online
from coup_protocol.net.transport.base import Stream
from coup_protocol.net.transport.internet.admission import Admission, protocol_name, ticket
from coup_protocol.net.transport.internet.pump import Pump
from coup_protocol.wire import limits
from coup_protocol.wire.places import is_public
from coup_protocol.wire.problems import ProtocolError, Reason

_T = TypeVar("_T")
_UNKNOWN_PROTOCOL = "error 120"  # TLS's alert, which the binding gives only in its message
_TIME_FOR_ROUTER = 1.0  # to map a port, when there is an IPv6 address already
_POLL = 0.05
_TIME_FOR_RELAY = 4.0  # to answer again, before the player is told
_NO_RELAY: list[str | None] = [None]


class Endpoints:
    def __init__(self, secret_key: bytes, on_call: Callable[[Stream], None]) -> None:
        self._secret_key = secret_key
        self._key: bytes = iroh.SecretKey.from_bytes(secret_key).public().to_bytes()
        self._admission = Admission(self._key, lambda *call: on_call(self._pump(*call)))
        self._by_relay: dict[str | None, iroh.Endpoint] = {}
        self._pumps: dict[asyncio.Task[None], Pump] = {}
        self._tasks: set[asyncio.Task[Any]] = set()
        self.lacks_relay = False  # It has relays, and none has answered for some seconds.
        self._spawn(self._watch_relays())

    async def bind(self, relays: Sequence[str], port: int = 0) -> None:
        """Add the endpoints that are lacking. A relay that iroh refuses is left out."""
        for relay in [*relays] or _NO_RELAY:
            if relay not in self._by_relay and len(self._by_relay) < 2 * limits.MAX_RELAYS:
                # With no relay, others know this machine by its port, which must outlast a restart.
                ports = () if relay else filter(None, (port, *limits.USUAL_PORTS))
                if endpoint := await self._bind_one(relay, ports):
                    self._by_relay[relay] = endpoint
                    endpoint.set_alpns(self._admission.protocol_names)
                    self._spawn(self._admission.serve(endpoint))

    def admit(self, online: Online) -> None:
        self._admission.online = online
        for endpoint in self._by_relay.values():
            endpoint.set_alpns(self._admission.protocol_names)

    def public_addresses(self) -> tuple[str, ...]:
        """Of the endpoint with no relay: its own, and one that the router has mapped for it."""
        endpoint = self._by_relay.get(None)
        addresses = filter(is_public, endpoint.addr().direct_addresses() if endpoint else ())
        return tuple(sorted(addresses, key=lambda address: (address.startswith("["), address)))

    async def wait_for_relay(self) -> str:
        """The first that answers. It waits for ever if none does."""
        waits = {self._spawn(each.online()): relay for relay, each in self._by_relay.items()}
        if not waits:
            await asyncio.Event().wait()
        try:
            done, _ = await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
            return waits[done.pop()] or ""
        finally:
            for wait in waits:
                wait.cancel()

    async def wait_until_reachable(self) -> tuple[str, ...]:
        """Returns the relays, with one that answers first."""
        if relays := tuple(filter(None, self._by_relay)):
            return tuple(dict.fromkeys([await self.wait_for_relay(), *relays]))
        until = asyncio.get_running_loop().time() + _TIME_FOR_ROUTER
        while True:
            addresses = self.public_addresses()
            is_late = asyncio.get_running_loop().time() > until
            if addresses and (is_late or not addresses[0].startswith("[")):
                return ()
            await asyncio.sleep(_POLL)

    async def dial(
        self, key: bytes, table: bytes | None, secret: bytes, addresses: Sequence[str]
    ) -> Stream:
        """Through all the relays at once. `table` is None for a machine that is not at it yet."""
        if not self._by_relay:
            raise TimeoutError  # as with a relay that never answers
        name = protocol_name(table or secret, key)
        try:
            connection = await self._connect(iroh.EndpointId.from_bytes(key), name, addresses)
            quic = await connection.open_bi()
            await quic.send().write_all(ticket(secret, self._key, key))
        except iroh.IrohError as error:
            if _UNKNOWN_PROTOCOL in error.message() and table is None:
                raise ProtocolError(Reason.INVITE_REPLACED) from None
            raise ConnectionError from None
        return self._pump(connection, quic)

    async def aclose(self) -> None:
        self._admission.close()
        if self._pumps:  # They are sending the last words.
            await asyncio.wait(self._pumps, timeout=limits.HEARTBEAT)
        closing = [self._spawn(endpoint.close()) for endpoint in self._by_relay.values()]
        self._by_relay.clear()
        if closing:  # It would wait for seconds on calls that were never answered.
            await asyncio.wait(closing, timeout=limits.HEARTBEAT / 2)
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _watch_relays(self) -> None:
        while True:
            if any(self._by_relay):
                waiting = self._spawn(self.wait_for_relay())
                self.lacks_relay = not (await asyncio.wait([waiting], timeout=_TIME_FOR_RELAY))[0]
                waiting.cancel()
            await asyncio.sleep(limits.HEARTBEAT)

    async def _bind_one(self, relay: str | None, ports: Iterable[int]) -> iroh.Endpoint | None:
        choices = [(f"0.0.0.0:{port}", f"[::]:{port}") for port in ports]
        for sockets in (*choices, *(each[:1] for each in choices), ()):
            builder = iroh.EndpointBuilder()  # type: ignore[no-untyped-call]
            builder.apply_minimal()  # The other presets publish the key in iroh's DNS.
            builder.secret_key(self._secret_key)
            with suppress(iroh.IrohError):
                builder.relay_mode(_relay_mode(relay))
                for address in sockets:
                    builder.bind_addr(address)
                return await builder.bind()
        return None

    async def _connect(
        self, key: iroh.EndpointId, name: bytes, addresses: Sequence[str]
    ) -> iroh.Connection:
        calls = {
            self._spawn(
                endpoint.connect(iroh.EndpointAddr(key, relay, [] if relay else [*addresses]), name)
            )
            for relay, endpoint in self._by_relay.items()
        }
        try:
            while True:
                done, calls = await asyncio.wait(calls, return_when=asyncio.FIRST_COMPLETED)
                errors = [error for call in done if (error := call.exception())]
                if answered := [call.result() for call in done if not call.exception()]:
                    return answered[0]  # Any other closes as it is dropped.
                if not calls or any(_UNKNOWN_PROTOCOL in str(error) for error in errors):
                    raise errors[0]
        finally:
            for call in calls:
                call.cancel()

    def _pump(self, connection: iroh.Connection, quic: iroh.BiStream) -> Stream:
        pump = Pump(connection, quic)
        task = self._spawn(pump.run())
        self._pumps[task] = pump
        task.add_done_callback(self._pumps.pop)
        return pump.stream

    def _spawn(self, work: Coroutine[Any, Any, _T]) -> asyncio.Task[_T]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task


def _relay_mode(relay: str | None) -> iroh.RelayMode:
    if relay is None:
        return iroh.RelayMode.disabled()
    relays = iroh.RelayMap.from_urls([relay])
    if relay.startswith("http:"):  # It cannot tell a caller its address, and asking takes 3 s.
        relays.insert(iroh.RelayConfig(url=relay, quic_port=None))
    return iroh.RelayMode.custom(relays)

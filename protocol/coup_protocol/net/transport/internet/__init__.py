"""QUIC by iroh: it dials by key, directly where the routers allow it and else through a relay.

Nothing is imported, bound or sent until an invite is dialled or `go_online` is called.
"""

from __future__ import annotations

import asyncio
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from coup_protocol.core.config import Online
from coup_protocol.net.address import Address
from coup_protocol.net.interfaces import interfaces
from coup_protocol.net.options import Stage
from coup_protocol.net.transport.base import Stream, Transport
from coup_protocol.wire.invite import Invite, find_invite
from coup_protocol.wire.places import is_endpoint
from coup_protocol.wire.problems import ProtocolError, Reason

if TYPE_CHECKING:
    from coup_protocol.net.transport.internet.endpoints import Endpoints

TIME_TO_REACH = 7.0  # seconds, for a relay and then the host. iroh itself would wait for 30.
_ANY = Address("@", 0)


def obstacle() -> Reason | None:
    """Why this machine cannot or must not go online."""
    if os.environ.get("COUP_NO_INTERNET", "") not in ("", "0"):
        return Reason.INTERNET_OFF
    return None if find_spec("iroh") else Reason.NO_IROH


class InternetTransport(Transport):
    """An origin is an endpoint's key. Those cost nothing, so only the invited become streams."""

    def __init__(self, on_progress: Callable[[Stage], None] = lambda stage: None) -> None:
        self.secret_key = os.urandom(32)  # A node gives its own, before the first use.
        self._on_progress = on_progress
        self._endpoints: Endpoints | None = None
        self._accepted: asyncio.Queue[Stream] = asyncio.Queue()
        self._online: Online | None = None
        self._opening: asyncio.Task[None] | None = None
        self.listen(_ANY)

    @property
    def public_addresses(self) -> tuple[str, ...]:
        return self._endpoints.public_addresses() if self._endpoints else ()

    @property
    def lacks_relay(self) -> bool:
        return self._endpoints is not None and self._endpoints.lacks_relay

    def can_dial(self, address: Address) -> bool:
        return is_endpoint(address.host) or address.is_invite

    async def dial(self, address: Address) -> Stream:
        if not is_endpoint(address.host):
            invite = find_invite(address.host)
            assert invite
            return await self._dial_invite(invite)
        if self._opening:
            await asyncio.shield(self._opening)
        if not (self._endpoints and self._online):
            raise ProtocolError(Reason.UNREACHABLE)
        key, online = bytes.fromhex(address.host[1:]), self._online
        addresses = online.endpoints.get(key, ())
        return await self._endpoints.dial(key, online.table, online.secret, addresses)

    async def go_online(
        self, relays: Sequence[str], port: int = 0, check: Callable[[], None] = lambda: None
    ) -> tuple[str, ...]:
        """Returns the relays, with one that answers first. `check` may raise, if it is too late.

        It raises ProtocolError unless this machine can be reached, and is then offline again.
        """
        try:
            endpoints = await self._bind(relays, port)
            async with asyncio.timeout(TIME_TO_REACH):
                in_order = await endpoints.wait_until_reachable()
            check()
            return in_order
        except BaseException as error:
            await self._go_offline()
            if isinstance(error, TimeoutError):
                raise _no_way_out(relays) from None
            raise

    def follow(self, online: Online | None) -> None:
        """Take calls as the node's table now allows, going online first if need be."""
        before, self._online = self._online, online
        if online is None or online == before:
            return
        if before is None or before.relays != online.relays:
            self._opening = asyncio.create_task(self._open(self._opening, online.relays))
        if self._endpoints:
            self._endpoints.admit(online)

    def listen(self, address: Address) -> Address:
        self.address = address
        return address

    async def accept(self) -> Stream:
        return await self._accepted.get()

    def stop_listening(self) -> None:
        self.address = None
        while not self._accepted.empty():
            self._accepted.get_nowait().socket.close()

    async def aclose(self) -> None:
        self.stop_listening()
        if self._opening:
            self._opening.cancel()
            await asyncio.wait([self._opening])
        await self._go_offline()

    async def _dial_invite(self, invite: Invite) -> Stream:
        self._on_progress(Stage.RELAY if invite.relays else Stage.HOST)
        endpoints = await self._bind(invite.relays)
        reaching = asyncio.create_task(self._reach_relay(endpoints))
        try:
            async with asyncio.timeout(TIME_TO_REACH):
                return await endpoints.dial(invite.key, None, invite.secret, invite.addresses)
        except OSError as error:
            if isinstance(error, TimeoutError) and invite.relays and not reaching.done():
                raise _no_way_out(invite.relays) from None
            reason = Reason.INVITE_OUTDATED if invite.relays else Reason.NO_DIRECT_ROUTE
            raise ProtocolError(reason) from None
        finally:
            reaching.cancel()

    async def _reach_relay(self, endpoints: Endpoints) -> None:
        await endpoints.wait_for_relay()
        self._on_progress(Stage.HOST)

    async def _open(self, earlier: asyncio.Task[None] | None, relays: Sequence[str]) -> None:
        """With no check of the network: a machine that has lost it goes online when it is back."""
        if earlier:
            await earlier
        with suppress(
            ProtocolError
        ):  # Its calls then fail, as they do to any machine out of reach.
            endpoints = await self._load()
            await endpoints.bind(relays)
            if self._online:
                endpoints.admit(self._online)

    async def _bind(self, relays: Sequence[str], port: int = 0) -> Endpoints:
        endpoints = await self._load()
        if not interfaces():
            raise ProtocolError(Reason.NO_NETWORK)
        await endpoints.bind(relays, port)
        return endpoints

    async def _load(self) -> Endpoints:
        if reason := obstacle():
            raise ProtocolError(reason)
        try:  # On a thread, because it takes long enough to delay a key.
            module = await asyncio.to_thread(import_module, f"{__name__}.endpoints")
        except (ImportError, OSError):
            raise ProtocolError(Reason.NO_IROH) from None
        self._endpoints = self._endpoints or module.Endpoints(self.secret_key, self._take)
        return self._endpoints

    def _take(self, stream: Stream) -> None:
        if self.address:
            self._accepted.put_nowait(stream)
        else:
            stream.socket.close()

    async def _go_offline(self) -> None:
        endpoints, self._endpoints = self._endpoints, None
        if endpoints:
            await endpoints.aclose()


def _no_way_out(relays: Sequence[str]) -> ProtocolError:
    if relays:
        return ProtocolError(Reason.NO_RELAY, detail=", ".join(relays))
    return ProtocolError(Reason.NOT_REACHABLE)

"""Finding tables on the local network, with multicast DNS.

Anybody can announce anything, and a killed host takes nothing back. So a record only says where
to ask: what is listed is the card that the table itself gives over TCP, for as long as it does.
"""

from __future__ import annotations

import asyncio
import os
import secrets
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from importlib import import_module
from ipaddress import ip_address
from typing import TYPE_CHECKING

from msgspec import Struct

from coup_protocol.net.address import Address
from coup_protocol.net.discovery.interfaces import Interface, serving
from coup_protocol.net.greeting import ask_table
from coup_protocol.wire.limits import PROTOCOL_VERSION
from coup_protocol.wire.lobby import TableCard
from coup_protocol.wire.problems import ProtocolError

if TYPE_CHECKING:
    from zeroconf import ServiceInfo, ServiceStateChange, Zeroconf
    from zeroconf.asyncio import AsyncZeroconf

SERVICE = "_coup._tcp.local."
MAX_RECORDS = 64  # that one browser follows
_MAX_ADDRESSES = 4  # of one record
_CONFIRM = 3.0  # seconds between questions to a listed table
_RETRY = (0.3, 1.0, 3.0, 3.0, 3.0, 10.0)  # after so many questions without an answer
_SETTLE = 0.25  # the least time between two announcements, or two questions to one table
_RESCAN = 3.0  # seconds between looks at the interfaces: a laptop may join the network late


def is_turned_off() -> bool:
    return os.environ.get("COUP_NO_DISCOVERY", "") not in ("", "0")


class Multicast:
    """Runs `work` in the background on the interfaces that there are, anew when they change."""

    def __init__(
        self, bind: str, work: Callable[[AsyncZeroconf, list[Interface]], Awaitable[None]]
    ) -> None:
        self._bind = bind
        self._work = work
        self._task: asyncio.Task[None] | None = None
        self._closed = False

    def start(self) -> None:
        if self._task is None and not self._closed and not is_turned_off():
            self._task = asyncio.create_task(self._run())

    async def close(self) -> None:
        self._closed = True
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])

    async def _run(self) -> None:
        while True:
            # On a thread, like the import below: both are slow enough to make a screen stutter.
            if own := await asyncio.to_thread(serving, self._bind):
                await asyncio.to_thread(import_module, "zeroconf.asyncio")
                # The port may be another program's alone, or the interface gone already.
                with suppress(OSError, RuntimeError):
                    await self._run_on(own)
                    continue
            await asyncio.sleep(_RESCAN)

    async def _run_on(self, own: list[Interface]) -> None:
        from zeroconf.asyncio import AsyncZeroconf

        async with AsyncZeroconf(_multicast_choice(own)) as mdns:
            work = asyncio.ensure_future(self._work(mdns, own))
            try:
                while True:
                    await asyncio.sleep(_RESCAN)
                    if work.done() or await asyncio.to_thread(serving, self._bind) != own:
                        return
            finally:
                work.cancel()
                await asyncio.wait([work])


def _multicast_choice(own: list[Interface]) -> list[str | int]:
    """One socket for each adapter and family: zeroconf takes IPv4 by address, IPv6 by index."""
    four = list({each.index: str(each.ip) for each in own if each.ip.version == 4}.values())
    six = list({each.index for each in own if each.ip.version == 6})
    # On macOS and the BSDs one socket cannot join the groups of both families.
    both = sys.platform in ("linux", "win32")
    return [*four, *six] if both or not four else [*four]


class FoundTable(Struct, frozen=True):
    card: TableCard
    address: Address


class Announcer:
    """Announces the table that listens at `address`, from the first `update` until `close`."""

    def __init__(self, address: Address) -> None:
        self._address = address
        self._name = f"coup-{secrets.token_hex(8)}"
        self._card: TableCard | None = None
        self._changed = asyncio.Event()
        self._multicast = Multicast(address.host, self._announce)

    def update(self, card: TableCard) -> None:
        if card != self._card:
            self._card = card
            self._changed.set()
            self._multicast.start()

    async def close(self) -> None:
        await self._multicast.close()

    async def _announce(self, mdns: AsyncZeroconf, own: list[Interface]) -> None:
        # The name is random, so there is no need to spend a second asking whether it is taken.
        sent = await mdns.async_register_service(self._record(own), cooperating_responders=True)
        while True:
            await sent
            await self._changed.wait()
            await asyncio.sleep(_SETTLE)
            sent = await mdns.async_update_service(self._record(own))

    def _record(self, own: list[Interface]) -> ServiceInfo:
        from zeroconf import ServiceInfo

        assert self._card is not None
        self._changed.clear()
        return ServiceInfo(
            SERVICE,
            f"{self._name}.{SERVICE}",
            port=self._address.port,
            server=f"{self._name}.local.",
            addresses=[each.ip.packed for each in own],
            properties={
                "version": str(PROTOCOL_VERSION),
                "title": self._card.title,
                "seats": str(self._card.seats),
                "playing": str(int(self._card.playing)),
            },
        )


class _Service:
    """One announced service, and what has come of asking at its address."""

    def __init__(self, follow: Callable[[_Service], Awaitable[None]]) -> None:
        self.table: FoundTable | None = None
        self.misses = 0
        self.updated = asyncio.Event()
        self.task = asyncio.ensure_future(follow(self))


class Browser:
    """Calls `on_change` with all the tables that answer, by title, whenever that list changes."""

    def __init__(self, on_change: Callable[[list[FoundTable]], None]) -> None:
        self._on_change = on_change
        self._services: dict[str, _Service] = {}
        self._listed: list[FoundTable] = []
        self._multicast = Multicast("", self._browse)

    async def start(self) -> None:
        self._multicast.start()

    async def close(self) -> None:
        self._on_change = lambda tables: None
        await self._multicast.close()

    async def _browse(self, mdns: AsyncZeroconf, own: list[Interface]) -> None:
        from zeroconf import DNSQuestionType, ServiceStateChange
        from zeroconf.asyncio import AsyncServiceBrowser

        def hear(
            zeroconf: Zeroconf, service_type: str, name: str, state_change: ServiceStateChange
        ) -> None:
            if state_change is ServiceStateChange.Removed:
                self._forget(name)
            elif name in self._services:
                self._services[name].updated.set()
            elif self._make_room():
                self._services[name] = _Service(lambda new: self._follow(new, zeroconf, name, own))

        try:
            # A unicast answer would reach only one of the programs that share the port here.
            async with AsyncServiceBrowser(
                mdns.zeroconf, SERVICE, handlers=[hear], question_type=DNSQuestionType.QM
            ):
                await asyncio.Future()
        finally:
            for name in list(self._services):
                self._forget(name)

    def _make_room(self) -> bool:
        """A flood of records pushes out those that gave no answer, never a listed table."""
        if len(self._services) >= MAX_RECORDS:
            silent = [name for name, service in self._services.items() if service.table is None]
            if not silent:
                return False
            self._forget(max(silent, key=lambda name: self._services[name].misses))
        return True

    def _forget(self, name: str) -> None:
        if service := self._services.pop(name, None):
            service.task.cancel()
            self._publish()

    async def _follow(
        self, service: _Service, mdns: Zeroconf, name: str, own: list[Interface]
    ) -> None:
        while True:
            service.updated.clear()
            table = await _ask([service.table.address]) if service.table else None
            if table is None and (service.table is None or service.misses):
                table = await _ask(await _resolve(mdns, name, own))
            service.misses = 0 if table else service.misses + 1
            if table or service.misses > 1:  # One lost answer does not make the list flicker.
                service.table = table
                self._publish()
            await asyncio.sleep(_SETTLE)
            pause = _CONFIRM if table else _RETRY[min(service.misses, len(_RETRY)) - 1]
            with suppress(TimeoutError):
                async with asyncio.timeout(pause - _SETTLE):
                    await service.updated.wait()

    def _publish(self) -> None:
        # Of two hosts for one table, the earlier is listed until it stops answering: so a
        # hand-over shows once, and nobody can take a live table's place by copying its id.
        tables: dict[bytes, FoundTable] = {}
        for service in self._services.values():
            if service.table:
                tables.setdefault(service.table.card.table, service.table)
        listed = sorted(tables.values(), key=lambda t: (t.card.title.casefold(), t.card.table))
        if listed != self._listed:
            self._listed = listed
            self._on_change(list(listed))


async def _resolve(mdns: Zeroconf, name: str, own: list[Interface]) -> list[Address]:
    """Where a record points. It cannot send this machine anywhere beyond its own networks."""
    from zeroconf import BadTypeInNameException, DNSQuestionType
    from zeroconf.asyncio import AsyncServiceInfo

    try:
        record = AsyncServiceInfo(SERVICE, name)
    except BadTypeInNameException:
        return []
    if not await record.async_request(mdns, 2000, DNSQuestionType.QM) or not record.port:
        return []
    offered = [ip_address(text) for text in record.parsed_addresses()]
    hosts = (
        f"{ip}%{each.index}" if each.needs_scope else str(ip)
        for each in own
        for ip in offered
        if ip in each.network
    )
    return [Address(host, record.port) for host in dict.fromkeys(hosts)][:_MAX_ADDRESSES]


async def _ask(addresses: list[Address]) -> FoundTable | None:
    for address in addresses:
        with suppress(ProtocolError):
            return FoundTable(await ask_table(address), address)
    return None

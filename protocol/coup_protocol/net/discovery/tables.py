"""Finding tables on the local network, with multicast DNS.

Anybody can announce anything, and a killed host takes nothing back. So a record only says where
to ask: what is listed is the card that the table itself gives over TCP, for as long as it does.
A machine that has lost its table is announced too. It gives no card, and so is not listed.
"""

from __future__ import annotations

import asyncio
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from ipaddress import ip_address
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct

from coup_protocol.net.address import Address
from coup_protocol.net.discovery.multicast import Multicast
from coup_protocol.net.greeting import greet
from coup_protocol.net.interfaces import Interface
from coup_protocol.wire.frames import Greeting
from coup_protocol.wire.limits import PROTOCOL_VERSION
from coup_protocol.wire.lobby import Standby, TableCard
from coup_protocol.wire.problems import ProtocolError

if TYPE_CHECKING:
    from zeroconf import ServiceInfo, ServiceStateChange, Zeroconf
    from zeroconf.asyncio import AsyncZeroconf

SERVICE = "_coup._tcp.local."
MAX_RECORDS = 64  # that one browser follows
_MAX_ADDRESSES = 4  # of one record
_TIME_TO_ANSWER = 2.0
_CONFIRM = 3.0  # seconds between questions to a listed table
_RETRY = (0.3, 1.0, 3.0, 3.0, 3.0, 10.0)  # after so many questions without an answer
_SETTLE = 0.25  # the least time between two announcements, or two questions to one table


class FoundTable(Struct, frozen=True):
    card: TableCard
    address: Address


class Announcer:
    """Announces the table that listens at `address`, from the first `update` until `close`."""

    def __init__(self, address: Address) -> None:
        self._address = address
        self._card: TableCard | None = None
        self._changed = asyncio.Event()
        # Each network is told only of the addresses that work on it (RFC 6762, section 6.2).
        self._multicast = Multicast(address.host, self._announce, for_each_adapter=True)

    def update(self, card: TableCard) -> None:
        if card != self._card:
            self._card = card
            self._changed.set()
            self._changed = asyncio.Event()
            self._multicast.start()

    async def close(self) -> None:
        await self._multicast.close()

    async def _announce(self, mdns: AsyncZeroconf, own: list[Interface]) -> None:
        # The name is random, so there is no need to spend a second asking whether it is taken.
        name, changed = f"coup-{secrets.token_hex(8)}", self._changed
        record = self._record(name, own)
        sent = await mdns.async_register_service(record, cooperating_responders=True)
        while True:
            await sent
            await changed.wait()
            await asyncio.sleep(_SETTLE)
            changed = self._changed
            sent = await mdns.async_update_service(self._record(name, own))

    def _record(self, name: str, own: list[Interface]) -> ServiceInfo:
        from zeroconf import ServiceInfo

        assert self._card is not None
        return ServiceInfo(
            SERVICE,
            f"{name}.{SERVICE}",
            port=self._address.port,
            server=f"{name}.local.",
            addresses=[each.ip.packed for each in own],
            properties={
                "version": str(PROTOCOL_VERSION),
                "title": self._card.title,
                "seats": str(self._card.seats),
                "playing": str(int(self._card.playing)),
            },
        )


class _Answer(NamedTuple):
    greeting: Greeting
    address: Address


class _Service:
    """One announced service, and what has come of asking at its address."""

    def __init__(self, follow: Callable[[_Service], Awaitable[None]]) -> None:
        self.answer: _Answer | None = None
        self.misses = 0
        self.updated = asyncio.Event()
        self.task = asyncio.ensure_future(follow(self))


class _Follower:
    """Follows the announced services, and calls `on_answers` with the latest from each."""

    def __init__(self, bind: str, on_answers: Callable[[list[_Answer]], None]) -> None:
        self._on_answers = on_answers
        self._services: dict[str, _Service] = {}
        self._ranks: dict[str, int] = {}  # of this machine's own addresses
        self._multicast = Multicast(bind, self._browse)

    async def close(self) -> None:
        self._on_answers = lambda answers: None
        await self._multicast.close()

    async def _browse(self, mdns: AsyncZeroconf, own: list[Interface]) -> None:
        from zeroconf import DNSQuestionType, ServiceStateChange
        from zeroconf.asyncio import AsyncServiceBrowser

        self._ranks = {each.host: rank for rank, each in enumerate(own)}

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
            silent = [name for name, service in self._services.items() if service.answer is None]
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
            answer = await _ask([service.answer.address]) if service.answer else None
            if answer is None and (service.answer is None or service.misses):
                answer = await _ask(await _resolve(mdns, name, own))
            service.misses = 0 if answer else service.misses + 1
            if answer or service.misses > 1:  # One lost answer does not make the list flicker.
                service.answer = answer
                self._publish()
            await asyncio.sleep(_SETTLE)
            pause = _CONFIRM if answer else _RETRY[min(service.misses, len(_RETRY)) - 1]
            with suppress(TimeoutError):
                async with asyncio.timeout(pause - _SETTLE):
                    await service.updated.wait()

    def _publish(self) -> None:
        answers = (each.answer for each in self._services.values() if each.answer)
        # A table on this very machine answers on each adapter. The best for friends comes first.
        self._on_answers(sorted(answers, key=lambda each: self._ranks.get(each.address.host, 0)))


class Browser(_Follower):
    """Calls `on_change` with all the tables that answer, by title, whenever that list changes."""

    def __init__(self, on_change: Callable[[list[FoundTable]], None]) -> None:
        super().__init__("", self._list)
        self._on_change = on_change
        self._listed: list[FoundTable] = []

    async def start(self) -> None:
        self._multicast.start()

    def _list(self, answers: list[_Answer]) -> None:
        # Of two hosts for one table, the earlier is listed until it stops answering: so a
        # hand-over shows once, and nobody can take a live table's place by copying its id.
        tables: dict[bytes, FoundTable] = {}
        for greeting, address in answers:
            if card := greeting.card:
                tables.setdefault(card.table, FoundTable(card, address))
        listed = sorted(tables.values(), key=lambda t: (t.card.title.casefold(), t.card.table))
        if listed != self._listed:
            self._listed = listed
            self._on_change(list(listed))


class MachineFinder(_Follower):
    """Until it is closed, reports where machines answer that say they are of this table."""

    def __init__(self, bind: str, table: bytes, on_found: Callable[[Standby], None]) -> None:
        def report(answers: list[_Answer]) -> None:
            for greeting, address in answers:
                if greeting.table == table:
                    on_found(Standby(greeting.key, *address))

        super().__init__(bind, report)
        self._multicast.start()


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


async def _ask(addresses: list[Address]) -> _Answer | None:
    for address in addresses:
        with suppress(ProtocolError):
            return _Answer(await greet(address, _TIME_TO_ANSWER), address)
    return None

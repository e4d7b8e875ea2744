"""What play across the internet could use from this machine, found by trying it."""

import asyncio
import os
import time
from collections.abc import Sequence
from contextlib import AsyncExitStack, aclosing, suppress
from typing import NamedTuple

from coup_protocol.core.config import Online
from coup_protocol.crypto.primitives import SigningKey
from coup_protocol.net.address import Address
from coup_protocol.net.transport.internet import TIME_TO_REACH, InternetTransport
from coup_protocol.wire.invite import Invite
from coup_protocol.wire.problems import ProtocolError, Reason

_TIME_FOR_ROUTER = 3.0


class RelayReport(NamedTuple):
    url: str
    answers: bool
    round_trip: float | None = None  # seconds for a call through it; None if none got through


class InternetReport(NamedTuple):
    relays: tuple[RelayReport, ...]
    addresses: tuple[str, ...]  # at which this machine could host with no relay


async def check_internet(relays: Sequence[str]) -> InternetReport:
    """Raises ProtocolError if this machine cannot go online at all."""
    try:
        async with asyncio.TaskGroup() as checks:
            addresses = checks.create_task(_public_addresses())
            reports = [checks.create_task(_check_relay(url)) for url in relays]
    except* ProtocolError as errors:
        raise errors.exceptions[0] from None
    return InternetReport(tuple(report.result() for report in reports), addresses.result())


async def _public_addresses() -> tuple[str, ...]:
    async with aclosing(InternetTransport()) as transport:
        with suppress(TimeoutError):
            await asyncio.wait_for(transport.go_online(()), _TIME_FOR_ROUTER)
        return transport.public_addresses


async def _check_relay(url: str) -> RelayReport:
    """Call one endpoint of this machine's from another, as a guest calls a host."""
    report, secret = RelayReport(url, False), os.urandom(16)
    async with AsyncExitStack() as stack:
        host, guest = [await stack.enter_async_context(aclosing(InternetTransport())) for _ in "hg"]
        invite = Invite(SigningKey(host.secret_key).public, secret, (url,))
        try:
            async with asyncio.timeout(TIME_TO_REACH):
                await host.go_online([url])
                report = RelayReport(url, True)
                host.follow(Online(secret, secret, (url,), {}))
                await guest.go_online([url])
                started = time.monotonic()
                (await guest.dial(Address(str(invite), 0))).socket.close()
                return RelayReport(url, True, time.monotonic() - started)
        except TimeoutError:
            pass
        except ProtocolError as error:
            if error.problem.reason not in (Reason.NO_RELAY, Reason.INVITE_OUTDATED):
                raise
    return report

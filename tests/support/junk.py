"""Sends junk to a table that the test itself has started, from a loopback address apart."""

import asyncio
from collections import deque
from contextlib import suppress
from random import Random

from coup_protocol.net import Address
from coup_protocol.wire import limits
from tests.support.bare_client import Visitor

_SOURCE = "127.0.0.2"


class JunkSender:
    def __init__(self, address):
        self.calls = 0  # that the table answered
        self._address = Address.parse(address)
        self._random = Random(0)
        self._left_open = deque()

    async def send_junk(self, calls):
        """Misbehave in every way in turn, until that many more calls have been answered."""
        goal = self.calls + calls
        while self.calls < goal:
            for send in (
                self._junk_for_tls,
                self._half_a_tls_handshake,
                self._junk_for_a_banner,
                self._oversized_frame,
                self._half_a_frame,
                self._junk_from_a_spectator,
            ):
                with suppress(OSError, AssertionError):  # It may be hung up on at any point.
                    await send()
                self._hang_up(keep=limits.MAX_STRANGERS_FROM_ONE_ADDRESS - 8)

    def stop(self):
        self._hang_up(keep=0)

    async def _junk_for_tls(self):
        (await self._plain()).write(self._random.randbytes(20_000))

    async def _half_a_tls_handshake(self):
        (await self._plain()).write(bytes([22, 3, 1, 2, 0, 1]))

    async def _junk_for_a_banner(self):
        visitor = await self._secure()
        visitor.send(self._random.randbytes(500))
        await _until_hung_up_on(visitor)

    async def _oversized_frame(self):
        visitor = await self._secure()
        visitor.writer.write(b"\xff" * 4 + bytes(4 * limits.MAX_FRAME))
        await _until_hung_up_on(visitor)

    async def _half_a_frame(self):
        (await self._secure()).writer.write(limits.MAX_STRANGER_FRAME.to_bytes(4) + b"half")

    async def _junk_from_a_spectator(self):
        visitor = await (await self._secure()).enter()
        visitor.send(b"\xdc\x00\x80" * 20_000, self._random.randbytes(limits.MAX_FRAME))
        visitor.send(bytes(limits.MAX_FRAME + 1))
        await _until_hung_up_on(visitor)

    async def _plain(self):
        _, writer = await asyncio.open_connection(*self._address, local_addr=(_SOURCE, 0))
        self._left_open.append(writer)
        self.calls += 1
        return writer

    async def _secure(self):
        visitor = await Visitor.connect(self._address, self.calls, _SOURCE)
        self._left_open.append(visitor.writer)
        self.calls += 1
        return visitor

    def _hang_up(self, keep):
        while len(self._left_open) > keep:
            self._left_open.popleft().transport.abort()


async def _until_hung_up_on(visitor):
    while await visitor.receive() is not None:
        pass

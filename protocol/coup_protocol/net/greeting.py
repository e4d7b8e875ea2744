"""Asking who answers at an address, without joining."""

import asyncio
import os
from asyncio import StreamReaderProtocol
from contextlib import aclosing

from coup_protocol.net.address import Address
from coup_protocol.net.transport import Transports, tls
from coup_protocol.net.transport.base import dial_errors
from coup_protocol.wire import limits
from coup_protocol.wire.codec import BANNER, Framer, check_banner, decode, encode, framed
from coup_protocol.wire.frames import Farewell, Greeting, Hello
from coup_protocol.wire.lobby import TableCard
from coup_protocol.wire.problems import ProtocolError, Reason


async def greet(address: Address, seconds: float) -> Greeting:
    """How the machine at this address greets a stranger. Nothing in it is proven."""
    transport, reader = Transports().to(address), asyncio.StreamReader()
    seconds = max(seconds, limits.HANDSHAKE_TIME) if address.is_invite else seconds
    with dial_errors(address):
        async with aclosing(transport), asyncio.timeout(seconds):
            writer = await tls.dial(transport, address, lambda _: StreamReaderProtocol(reader))
            try:
                writer.write(framed(BANNER) + framed(encode(Hello(os.urandom(32), os.urandom(32)))))
                framer, frames = Framer(limits.MAX_STRANGER_FRAME), list[bytes]()
                while len(frames) < 2 and (data := await reader.read(limits.MAX_STRANGER_FRAME)):
                    frames += framer.feed(data)
            except ProtocolError:
                frames = []
            finally:
                writer.abort()
    check_banner(frames[0] if frames else b"", "the invite" if address.is_invite else str(address))
    try:
        greeting = decode(frames[1], Greeting | Farewell) if frames[1:] else None
    except ProtocolError:
        raise address.error(Reason.NOT_A_TABLE) from None
    if not isinstance(greeting, Greeting):
        raise address.error(Reason.NOT_HOSTING)
    return greeting


async def ask_table(address: Address, timeout: float = 2.0) -> TableCard:  # noqa: ASYNC109
    """The table that is hosted at this address. Raises ProtocolError if there is none."""
    card = (await greet(address, timeout)).card
    if card is None:
        raise address.error(Reason.NOT_HOSTING)
    return card

"""Opening a connection to a table, and saying in one sentence why it failed."""

import asyncio
import os
import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager

from coup_protocol.net.address import Address
from coup_protocol.net.transport import tls
from coup_protocol.wire import limits
from coup_protocol.wire.codec import decode, encode
from coup_protocol.wire.frames import Farewell, Greeting, Hello
from coup_protocol.wire.framing import BANNER, Framer, check_banner, framed
from coup_protocol.wire.lobby import TableCard
from coup_protocol.wire.problems import ProtocolError, Reason


@contextmanager
def explained(address: Address) -> Iterator[None]:
    """Turn what goes wrong in calling this address into a ProtocolError."""
    try:
        yield
    except (socket.gaierror, UnicodeError):
        raise ProtocolError(Reason.UNKNOWN_HOST, detail=address.host) from None
    except ssl.SSLError as error:
        crowded = "ACCESS_DENIED" in str(error)
        reason = Reason.CROWDED if crowded else Reason.NOT_A_TABLE
        raise ProtocolError(reason, detail=str(address)) from None
    except OSError:
        raise ProtocolError(Reason.UNREACHABLE, detail=str(address)) from None


async def greet(address: Address, seconds: float) -> Greeting:
    """How the machine at this address greets a stranger. Nothing in it is proven."""
    with explained(address):
        async with asyncio.timeout(seconds):
            reader, writer = await asyncio.open_connection(*address, ssl=tls.caller_context())
            try:
                writer.write(framed(BANNER) + framed(encode(Hello(os.urandom(32), os.urandom(32)))))
                framer, frames = Framer(limits.MAX_STRANGER_FRAME), list[bytes]()
                while len(frames) < 2 and (data := await reader.read(limits.MAX_STRANGER_FRAME)):
                    frames += framer.feed(data)
            except ProtocolError:
                frames = []
            finally:
                writer.transport.abort()
    check_banner(frames[0] if frames else b"", str(address))
    try:
        greeting = decode(frames[1], Greeting | Farewell) if frames[1:] else None
    except ProtocolError:
        raise ProtocolError(Reason.NOT_A_TABLE, detail=str(address)) from None
    if not isinstance(greeting, Greeting):
        raise ProtocolError(Reason.NOT_HOSTING)
    return greeting


async def ask_table(address: Address, timeout: float = 2.0) -> TableCard:  # noqa: ASYNC109
    """The table that is hosted at this address. Raises ProtocolError if there is none."""
    card = (await greet(address, timeout)).card
    if card is None:
        raise ProtocolError(Reason.NOT_HOSTING)
    return card

"""A bare client, which says whatever a test wants. It shares no code with the core."""

import asyncio
import hashlib
from random import Random

from coup_protocol.crypto.primitives import SigningKey, digest
from coup_protocol.net.transport import tls
from coup_protocol.wire import frames as f
from coup_protocol.wire.codec import BANNER, decode, encode, framed
from coup_protocol.wire.lobby import Wish
from coup_protocol.wire.messages import Position

PATIENCE = 90.0  # seconds; only a failing test waits this long


class Visitor:
    def __init__(self, reader, writer, seed):
        self.reader, self.writer = reader, writer
        random = Random(seed)
        self.key = SigningKey(random.randbytes(32))
        self.hello = f.Hello(self.key.public, random.randbytes(32))
        self.greeting = None

    @classmethod
    async def connect(cls, address, seed, source):
        options = {"ssl": tls.caller_context(), "local_addr": (source, 0)}
        return cls(*await asyncio.open_connection(*address, **options), seed)

    def send(self, *frames):
        """Shapes are encoded, and bytes go as they are. Either gets its length put before it."""
        bodies = (frame if isinstance(frame, bytes) else encode(frame) for frame in frames)
        self.writer.write(b"".join(map(framed, bodies)))

    async def receive(self):
        """The next frame's bytes, heartbeats aside, or None once the other side has hung up."""
        try:
            async with asyncio.timeout(PATIENCE):
                while not (size := int.from_bytes(await self.reader.readexactly(4))):
                    self.send(b"")
                return await self.reader.readexactly(size)
        except (asyncio.IncompleteReadError, ConnectionError):
            return None

    async def expect(self, kind):
        """The next frame of this kind."""
        while (raw := await self.receive()) is not None:
            if raw != BANNER and isinstance(frame := decode(raw, f.Frame), kind):
                return frame
        raise AssertionError(f"The other side hung up before any {kind}.")

    async def farewell(self):
        """The reason for which the other side hangs up."""
        reason = (await self.expect(f.Farewell)).problem.reason
        assert await self.receive() is None
        return reason

    async def greet(self):
        self.send(BANNER, self.hello)
        self.greeting = await self.expect(f.Greeting)

    def request_to_join(self, name="Eve", *, seated=False):
        certificate = self.writer.get_extra_info("ssl_object").getpeercert(binary_form=True)
        hello, greeting = self.hello, self.greeting
        parts = hello.key, hello.nonce, greeting.key, greeting.nonce, greeting.table
        transcript = digest("handshake", hashlib.sha256(certificate).digest(), *parts)
        proof = self.key.sign("caller", transcript)
        return f.Join(proof, Wish(name, seated=seated), 0, Position(), 0)

    async def enter(self, name="Eve", *, seated=False):
        await self.greet()
        self.send(self.request_to_join(name, seated=seated))
        await self.expect(f.Welcome)
        return self

    def abort(self):
        self.writer.transport.abort()

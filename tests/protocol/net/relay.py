"""A machine between a guest and its host."""

import asyncio
from contextlib import suppress


class Relay:
    """Passes bytes both ways. With `ssl` it opens a TLS session of its own to the host."""

    def __init__(self, host, ssl=None):
        self.carried = bytearray()
        self.is_cut = False
        self._host, self._ssl = host, ssl
        self._ends = []

    async def __call__(self, reader, writer):
        self._ends.append(writer)
        with suppress(OSError, asyncio.CancelledError):
            if not self.is_cut:
                from_host, to_host = await asyncio.open_connection(*self._host, ssl=self._ssl)
                self._ends.append(to_host)
                await asyncio.gather(self._carry(reader, to_host), self._carry(from_host, writer))
        writer.transport.abort()

    def cut(self):
        self.is_cut = True
        while self._ends:
            self._ends.pop().transport.abort()

    async def _carry(self, reader, writer):
        try:
            while data := await reader.read(65536):
                self.carried += data
                writer.write(data)
        finally:
            writer.close()

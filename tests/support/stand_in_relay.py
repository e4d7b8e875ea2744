"""A stand-in for iroh-relay, for machines with no Rust: python -m tests.support.stand_in_relay PORT

It speaks plain HTTP, as `iroh-relay --dev` does. It has no limits, and takes a client's word for
its key, so it is for tests only.
"""

import asyncio
import os
import sys
from contextlib import suppress
from http import HTTPStatus

from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed

# A frame's first byte
CHALLENGE, WELCOME, PING, PONG = b"\x00", b"\x02", b"\x09", b"\x0a"
DELIVERED_AS = {b"\x04": b"\x06", b"\x05": b"\x07"}  # one datagram; a batch of them
KEY = slice(1, 33)


class StandIn:
    def __init__(self):
        self._clients = {}  # by key

    async def attend(self, client):
        with suppress(ConnectionClosed):
            await client.send(CHALLENGE + os.urandom(16))
            key = (await client.recv())[KEY]
            self._clients[key] = client
            try:
                await client.send(WELCOME)
                async for frame in client:
                    await self._pass_on(client, key, frame)
            finally:
                if self._clients.get(key) is client:
                    del self._clients[key]

    async def _pass_on(self, client, key, frame):
        kind = frame[:1]
        if kind == PING:
            await client.send(PONG + frame[1:])
        elif kind in DELIVERED_AS and (receiver := self._clients.get(frame[KEY])):
            with suppress(ConnectionClosed):
                await receiver.send(DELIVERED_AS[kind] + key + frame[KEY.stop :])


def answer_probe(connection, request):
    """An endpoint takes a relay for its own only once this has been answered."""
    return None if request.path.startswith("/relay") else connection.respond(HTTPStatus.OK, "")


async def main(port):
    options = {"subprotocols": ["iroh-relay-v2"], "compression": None}
    async with serve(StandIn().attend, "", port, process_request=answer_probe, **options) as server:
        await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1])))

"""Connected sockets that the processes of one server hand to each other."""

import asyncio
import socket
from collections.abc import Awaitable, Callable

from coup_protocol.net.address import Address
from coup_protocol.net.transport.base import Stream, Transport

Connect = Callable[[], Awaitable[socket.socket]]
"""Gives a socket whose other end is passed to `Session.admit`, in the table's process."""

LOCAL = Address("local", 1)  # Its host is every local caller's origin, apart from the network's.


class LocalTransport(Transport):
    """Given a `connect`, it dials every address with that, so the node calls nobody else."""

    is_private = True
    uses_tls = False  # The bytes never leave the machine.

    def __init__(self, connect: Connect | None = None) -> None:
        self._connect = connect
        self._admitted: asyncio.Queue[socket.socket] = asyncio.Queue()

    def can_dial(self, address: Address) -> bool:
        return self._connect is not None

    async def dial(self, address: Address) -> Stream:
        assert self._connect
        return Stream(await self._connect(), address.host)

    def listen(self, address: Address) -> Address:
        self.address = address
        return address

    def admit(self, caller: socket.socket) -> None:
        if self.address:
            self._admitted.put_nowait(caller)
        else:
            caller.close()

    async def accept(self) -> Stream:
        return Stream(await self._admitted.get(), LOCAL.host)

    def stop_listening(self) -> None:
        self.address = None
        while not self._admitted.empty():
            self._admitted.get_nowait().close()

"""Passing descriptors to another process, on a socket that carries nothing else.

macOS can lose a descriptor whose last holder closes it while it is on its way (CPython's issue
14669). So the receiver answers each parcel with a byte, and until then the sender keeps copies.
"""

import asyncio
import os
import socket
from collections import deque
from contextlib import ExitStack, suppress


class DescriptorSender:
    """Owns its socket, which must not block."""

    def __init__(self, sock: socket.socket) -> None:
        self._socket = sock
        self._on_their_way: deque[ExitStack] = deque()  # each closes the copies of one parcel

    def send(self, *descriptors: int) -> None:
        """Raises OSError. The caller may close its own at once, and need not wait for anything."""
        with ExitStack() as copies:
            for descriptor in descriptors:
                copies.callback(os.close, os.dup(descriptor))
            socket.send_fds(self._socket, [b"."], descriptors)
            self._on_their_way.append(copies.pop_all())
        asyncio.get_running_loop().add_reader(self._socket, self._read_acknowledgements)

    def close(self) -> None:
        self._release(len(self._on_their_way))
        self._socket.close()

    def _read_acknowledgements(self) -> None:
        try:
            count = len(self._socket.recv(len(self._on_their_way)))
        except BlockingIOError:
            return
        except OSError:
            count = 0
        self._release(count or len(self._on_their_way))  # A receiver that has gone takes no more.

    def _release(self, parcels: int) -> None:
        for _ in range(parcels):
            self._on_their_way.popleft().close()
        if parcels and not self._on_their_way:
            asyncio.get_running_loop().remove_reader(self._socket)


def receive_descriptors(sock: socket.socket, most: int) -> list[int]:
    """One parcel, for the caller to close. Raises OSError once the sender has gone.

    Some may be missing, if this process has no room for them.
    """
    mark, descriptors, _, _ = socket.recv_fds(sock, 1, most)
    if not mark:
        raise ConnectionResetError("the other end has closed")
    with suppress(OSError):
        sock.send(b".")
    return descriptors

"""The listening socket. Excess connections are refused here, before any cryptography."""

import asyncio
import errno
import logging
import socket
import sys
from collections import Counter, deque
from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress
from dataclasses import dataclass

from coup_protocol.core.link.links import Bucket
from coup_protocol.net.origins import networks_of, origin_of
from coup_protocol.net.transport.tcp import ip_of, listening_socket
from coup_tui.ssh import ServerError, limits
from coup_tui.ssh.limits import Limits
from coup_tui.text import N_

log = logging.getLogger(__name__)

VERSION = "Coup"
FULL = N_("This Coup server is full: try again later.")
CROWDED = N_("Too many guests are connected from your address: close one, and try again.")

_DISCONNECT, _TOO_MANY_CONNECTIONS = 1, 12  # RFC 4253, 11.1
_AT_ONCE = 32  # connections accepted before the event loop may do other work
_MAX_LINGERING = 256
_BACKLOG = 1024


def listen(bind: str, ports: Sequence[int], port_option: str = "--port") -> socket.socket:
    """On the first of the ports that is free. Raises ServerError."""
    *preferred, port = ports
    for each in preferred:
        with suppress(OSError, UnicodeError):
            return listening_socket(bind, each, backlog=_BACKLOG)
    try:
        return listening_socket(bind, port, backlog=_BACKLOG)
    except (OSError, UnicodeError) as error:
        another = f"choose another with {port_option}"
        match getattr(error, "errno", None):
            case errno.EADDRINUSE:
                sentence = f"Port {port} is in use: close what is using it, or {another}."
            case errno.EACCES:
                sentence = f"Port {port} needs an administrator's rights: {another}."
            case _:
                sentence = f"This machine cannot listen on {bind!r:.60}: check --bind."
        raise ServerError(sentence) from None


@dataclass(eq=False)
class Caller:
    """One connection. It may be dropped for another unless it `is_guest`, which `serve` says."""

    socket: socket.socket
    address: str
    origin: str
    networks: tuple[str, ...]
    since: float
    is_guest: bool = False


class SshListener:
    """Runs `serve` for each connection, within the limits in all and for one address."""

    def __init__(
        self,
        listener: socket.socket,
        most: Limits,
        serve: Callable[[Caller], Coroutine[None, None, None]],
    ) -> None:
        self._socket = listener
        self._most = most
        self._serve = serve
        self._connections: set[asyncio.Task[None]] = set()
        self._callers: dict[Caller, asyncio.Task[None]] = {}  # those with a place, oldest first
        self._lingering: deque[socket.socket] = deque()
        self._log_lines = Bucket((0.1, 3))
        self._loop = asyncio.get_running_loop()
        listener.setblocking(False)
        self._open()

    @property
    def is_open(self) -> bool:
        return self._socket.fileno() >= 0

    def close(self) -> None:
        self._loop.remove_reader(self._socket)
        self._socket.close()
        while self._lingering:
            self._lingering.pop().close()

    async def wait_closed(self, seconds: float) -> None:
        """Give the connections that there are a moment to end by themselves."""
        if self._connections:
            await asyncio.wait(self._connections, timeout=seconds)
        for connection in self._connections:
            connection.cancel()

    def _open(self) -> None:
        if self.is_open:
            self._loop.add_reader(self._socket, self._accept)

    def _accept(self) -> None:
        for _ in range(_AT_ONCE):
            try:
                client, peer = self._socket.accept()
            except (BlockingIOError, ConnectionError):
                return
            except OSError as error:  # Out of descriptors: trying again at once would spin.
                log.warning("No connection can be taken for now: %s.", error.strerror)
                self._loop.remove_reader(self._socket)
                self._loop.call_later(1, self._open)
                return
            self._receive(client, ip_of(peer))

    def _receive(self, client: socket.socket, address: str) -> None:
        client.setblocking(False)
        if sys.platform == "linux":  # asyncssh would pile up answers for a client that never reads.
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, limits.STALL_TIME * 1000)
        caller = Caller(
            client, address, origin_of(address), networks_of(address), self._loop.time()
        )
        everybody = list(self._callers)
        neighbours = [other for other in everybody if other.origin == caller.origin]
        most_neighbours = self._most.from_one_address + limits.SPARE_CONNECTIONS_FROM_ONE_ADDRESS
        if len(neighbours) >= most_neighbours:
            refusal = None if self._make_room(neighbours, caller) else CROWDED
        elif len(everybody) >= self._most.guests + limits.SPARE_CONNECTIONS:
            refusal = None if self._make_room(everybody, caller) else FULL
        else:
            refusal = None
        if refusal:
            self._refuse(client, address, refusal)
        else:
            connection = self._callers[caller] = asyncio.create_task(self._serve(caller))
            self._connections.add(connection)
            connection.add_done_callback(lambda done: self._forget(done, caller))

    def _make_room(self, among: list[Caller], newcomer: Caller) -> bool:
        """Drops the oldest of the biggest waiting crowd, if that is bigger than the newcomer's.

        So those who hold many places can take none from somebody who has one, however fast they
        call. Between equals, only a slow login is dropped.
        """
        if not (waiting := [caller for caller in among if not caller.is_guest]):
            return False
        sizes = Counter(name for each in (*waiting, newcomer) for name in set(each.networks))

        def crowd(caller: Caller) -> list[int]:
            return [sizes[name] for name in caller.networks]

        oldest = max(waiting, key=crowd)
        if crowd(oldest) <= crowd(newcomer) and newcomer.since - oldest.since < limits.SLOW_LOGIN:
            return False
        self._callers.pop(oldest).cancel()
        return True

    def _forget(self, connection: asyncio.Task[None], caller: Caller) -> None:
        self._connections.remove(connection)
        self._callers.pop(caller, None)
        caller.socket.close()  # A task that is dropped before it has begun closes nothing.

    def _refuse(self, client: socket.socket, address: str, sentence: str) -> None:
        if self._log_lines.take(self._loop.time()):
            log.warning("Turning connections away, as from %s. %s", address, sentence)
        with suppress(OSError):
            client.send(_disconnect_packet(sentence))
            client.shutdown(socket.SHUT_WR)
        # Closing now would reset the connection, and the client might never show the sentence.
        self._lingering.append(client)
        self._loop.call_later(2, client.close)
        if len(self._lingering) > _MAX_LINGERING:
            self._lingering.popleft().close()


def _disconnect_packet(sentence: str) -> bytes:
    """The server's greeting, and then the one packet that SSH allows before there are keys."""
    text = sentence.encode()
    reason = _TOO_MANY_CONNECTIONS.to_bytes(4) + len(text).to_bytes(4) + text + bytes(4)
    payload = bytes([_DISCONNECT]) + reason
    padding = 4 + -(len(payload) + 9) % 8
    packet = bytes([padding]) + payload + bytes(padding)
    return f"SSH-2.0-{VERSION}\r\n".encode() + len(packet).to_bytes(4) + packet

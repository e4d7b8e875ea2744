"""TCP, over IPv4 and IPv6."""

import asyncio
import errno
import platform
import socket
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from ipaddress import ip_address
from time import monotonic
from typing import Any

from coup_protocol.net.address import Address
from coup_protocol.net.interfaces import interfaces
from coup_protocol.net.transport.base import Stream, Transport
from coup_protocol.net.transport.rival_listeners import has_rival
from coup_protocol.wire.problems import MACOS, ProtocolError, Reason

_AT_ONCE = 1.0  # seconds; it takes longer than this to learn that a neighbour is not there
_ACCEPT_INTERVAL = 0.05


class TcpTransport(Transport):
    """An origin is an IP address. To listen on an empty host is to listen on every interface."""

    _socket: socket.socket | None = None

    def can_dial(self, address: Address) -> bool:
        return True

    async def dial(self, address: Address) -> Stream:
        loop = asyncio.get_running_loop()
        try:  # A look-up waits for a free thread, and an IP address needs none.
            choices = socket.getaddrinfo(*address, 0, socket.SOCK_STREAM, 0, socket.AI_NUMERICHOST)
        except socket.gaierror:
            choices = await loop.getaddrinfo(*address, type=socket.SOCK_STREAM)
        in_the_way = ""
        for family, name in _with_zones(choices):
            started = monotonic()
            try:
                with ExitStack() as unless_connected:
                    sock = unless_connected.enter_context(socket.socket(family))
                    await loop.sock_connect(_prepared(sock), name)
                    ends = ip_of(sock.getpeername()), ip_of(sock.getsockname())
                    unless_connected.pop_all()
                    return Stream(sock, *ends, server_name=address.host)
            except OSError as error:
                if _looks_denied_by_macos(error, ip_of(name), monotonic() - started):
                    in_the_way = MACOS
        raise ProtocolError(Reason.UNREACHABLE, in_the_way, str(address))

    def listen(self, address: Address) -> Address:
        try:
            self._socket = _prepared(listening_socket(*address, prefer_ipv4=True))
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                raise ProtocolError(Reason.PORT_IN_USE, detail=str(address.port)) from None
            raise ProtocolError(Reason.CANNOT_LISTEN, detail=str(address)) from None
        except UnicodeError:
            raise ProtocolError(Reason.BAD_ADDRESS, detail=address.host) from None
        bound = self._socket.getsockname()
        self.address = Address(ip_of(bound) if address.host else "", bound[1])
        return self.address

    async def accept(self) -> Stream:
        assert self._socket
        sock, name = await _accept(self._socket)
        return Stream(_prepared(sock), ip_of(name))

    def stop_listening(self) -> None:
        if self._socket:
            # A caller who comes just as `sock_accept` is cancelled makes asyncio log an error.
            with suppress(NotImplementedError):
                asyncio.get_running_loop().remove_reader(self._socket)
            self._socket.close()
            self._socket = None


def _with_zones(choices: Sequence[tuple[Any, ...]]) -> Iterator[tuple[int, Any]]:
    """A link-local IPv6 address that names no adapter is tried on each."""
    for family, *_, name in choices:
        if family == socket.AF_INET6 and not name[3] and ip_address(name[0]).is_link_local:
            yield from ((family, (*name[:3], e.index)) for e in interfaces() if e.needs_scope)
        else:
            yield family, name


def _looks_denied_by_macos(error: OSError, host: str, seconds: float) -> bool:
    """From macOS 15 (Darwin 24), an app with no Local Network permission gets "no route"."""
    if error.errno != errno.EHOSTUNREACH or seconds > _AT_ONCE or platform.system() != "Darwin":
        return False
    return int(platform.release().partition(".")[0]) >= 24 and ip_address(host).is_private


async def _accept(listener: socket.socket) -> tuple[socket.socket, Any]:
    if sys.platform == "win32":
        # There `sock_accept` logs a traceback for each caller who has reset, from a task of its
        # own that nobody can await. Nor can that loop wait for a socket to be readable.
        while True:
            with suppress(BlockingIOError):
                return listener.accept()
            await asyncio.sleep(_ACCEPT_INTERVAL)
    return await asyncio.get_running_loop().sock_accept(listener)


def listening_socket(
    host: str, port: int, *, backlog: int | None = None, prefer_ipv4: bool = False
) -> socket.socket:
    """An empty `host` means every interface. Raises OSError, or UnicodeError for a bad name.

    On every system, the error is EADDRINUSE if a caller could reach another listener instead.
    """
    both = not host and socket.has_dualstack_ipv6()
    host = host or ("::" if both else "0.0.0.0")
    choices = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    family, *_, name = min(choices, key=lambda each: prefer_ipv4 and each[0] != socket.AF_INET)
    if not (port and has_rival(ip_of(name), port, both)):
        try:
            return socket.create_server(name, family=family, backlog=backlog, dualstack_ipv6=both)
        except PermissionError:
            # Windows denies a port (10013) that a program keeps to itself, or Hyper-V reserves.
            if sys.platform != "win32":
                raise
    raise OSError(errno.EADDRINUSE, "Address already in use")


def ip_of(name: tuple[Any, ...]) -> str:
    """The address in a socket's name, with its zone, and IPv4 as itself on a dual socket."""
    address = ip_address(name[0].partition("%")[0])
    zone = f"%{name[3]}" if name[3:] and name[3] else ""
    return str(getattr(address, "ipv4_mapped", None) or f"{address}{zone}")


def _prepared(sock: socket.socket) -> socket.socket:
    sock.setblocking(False)
    with suppress(OSError):  # asyncio leaves this out on sockets that it did not make
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return sock

"""The messages between the server and one guest's process, on two private socket pairs.

The server writes notices on one. The guest makes a call by sending one end of a new pair on the
other, and writing its request there. After `JoinTable`, that socket is its connection to the table.
"""

import asyncio
import socket

import msgspec
from msgspec import Struct

from coup_protocol import Problem
from coup_protocol.net import TableOptions
from coup_protocol.net.table_pool import Listing
from coup_tui.ssh.descriptors import DescriptorSender

WELCOMED = "welcomed"  # a file in the folder of a guest who has read the welcome
_MAX_MESSAGE = 256 * 1024


class _Message(Struct, frozen=True, tag=True):
    pass


class TableList(_Message, frozen=True):
    listings: tuple[Listing, ...]


class GuestConfig(_Message, frozen=True):
    """The first notice, sent after the fork, so that the parent never learns who the guest is."""

    name: str
    environment: dict[str, str]
    has_terminal: bool
    folder: str
    private: str  # the server's own folder, of which the guest's is a part
    disk_bytes: int
    host: str  # what guests call this machine
    port: int
    return_command: str  # the command with the code of a guest who has no key
    think: float | None  # the pause of bots in solo games
    one_table: bool  # a player's own, rather than a server where guests open theirs
    tables: TableList
    has_room: bool = True  # or else what the guest adds to their folder may not be kept


class Repaint(_Message, frozen=True):
    """Some of the output was dropped, so the app must draw its screen again."""


class Leave(_Message, frozen=True):
    """The host is going, so the guest must give up their seat, and the process end."""


class OpenTable(_Message, frozen=True):
    options: TableOptions


class JoinTable(_Message, frozen=True):
    table: bytes


class Exited(_Message, frozen=True):
    crash: str = ""  # a traceback


class Response(_Message, frozen=True):
    table: bytes = b""  # the one that was opened
    problem: Problem | None = None


Message = GuestConfig | TableList | Repaint | Leave | OpenTable | JoinTable | Exited | Response


async def send(sock: socket.socket, message: Message) -> None:
    body = msgspec.msgpack.encode(message)
    await asyncio.get_running_loop().sock_sendall(sock, len(body).to_bytes(4) + body)


async def receive(sock: socket.socket) -> Message:
    """Raises OSError at the end. It reads no further than the message: a table may come next."""
    size = int.from_bytes(await _exactly(sock, 4))
    if size > _MAX_MESSAGE:
        raise ConnectionError("the message is too long")
    try:
        message: Message = msgspec.msgpack.decode(await _exactly(sock, size), type=Message)
    except msgspec.DecodeError as error:
        raise ConnectionError(str(error)) from None
    return message


async def call(to_server: DescriptorSender, request: Message) -> tuple[Response, socket.socket]:
    """The server's reply, and the socket that it came on, for the caller to close."""
    ours, theirs = pair()
    try:
        with theirs:
            to_server.send(theirs.fileno())
        await send(ours, request)
        reply = await receive(ours)
        assert isinstance(reply, Response)
        return reply, ours
    except BaseException:
        ours.close()
        raise


def pair() -> tuple[socket.socket, socket.socket]:
    ends = socket.socketpair()
    for end in ends:
        end.setblocking(False)
    return ends


def socket_of(descriptor: int) -> socket.socket:
    sock = socket.socket(fileno=descriptor)
    sock.setblocking(False)
    sock.set_inheritable(False)
    return sock


async def _exactly(sock: socket.socket, size: int) -> bytes:
    data = b""
    while len(data) < size:
        if not (more := await asyncio.get_running_loop().sock_recv(sock, size - len(data))):
            raise ConnectionResetError("the other end has closed")
        data += more
    return data

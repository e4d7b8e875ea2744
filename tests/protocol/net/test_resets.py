"""A peer that vanishes with a reset is nothing for asyncio to log. `club` fails if it does."""

import asyncio
import gc
import socket
import struct
import sys

import pytest

from coup_protocol import net
from coup_protocol.net.transport import tls
from coup_protocol.net.transport.tcp import TcpTransport
from tests.support.bare_client import PATIENCE
from tests.support.sessions import eventually, refusal, sees

NO_LINGER = struct.pack("HH" if sys.platform == "win32" else "ii", 1, 0)


def reset(sock):
    sock.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, NO_LINGER)
    sock.close()


async def test_a_table_takes_callers_after_those_who_reset_before_they_were_accepted(club):
    host = await club.host()
    for _ in range(3):
        await net.ask_table(host.address, PATIENCE)  # It is waiting for a caller again.
        for _ in range(3):
            reset(socket.create_connection(host.address))
    await club.join(host.address)
    gc.collect()  # A task's error is logged when the task is freed.
    assert len((await sees(host, lambda scene: scene.lobby.members[1:])).lobby.members) == 2


async def test_a_guest_whose_call_is_reset_is_told_so(club):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        joining = asyncio.create_task(refusal(club.join(net.Address(*listener.getsockname()))))
        loop = asyncio.get_running_loop()
        caller, _ = await loop.sock_accept(listener)
        await loop.sock_recv(caller, 1)
        reset(caller)
        assert "No table answers" in str(await joining)


@pytest.mark.parametrize("end", ["the caller", "the listener"])
async def test_a_socket_is_closed_though_it_cannot_be_shut_down(club, monkeypatch, end):
    """The proactor shuts a socket down before it closes it, which fails after a reset."""

    def fail(sock, how):
        raise ConnectionResetError  # as Windows does, though wine does not

    monkeypatch.setattr(socket.socket, "shutdown", fail)
    monkeypatch.setattr(TcpTransport, "uses_tls", False)
    listener, protocol = TcpTransport(), asyncio.Protocol()
    club.push_async_callback(listener.aclose)
    address = listener.listen(net.Address("127.0.0.1", 0))
    if end == "the caller":
        streams = []
        await tls.dial(listener, address, lambda stream: streams.append(stream) or protocol)
        ours, theirs = streams[0].socket, (await listener.accept()).socket
    else:
        theirs, stream = socket.create_connection(address), await listener.accept()
        await tls.answer(listener, stream, protocol)
        ours = stream.socket

    reset(theirs)

    await eventually(lambda: ours.fileno() == -1)
    ours.shutdown(socket.SHUT_RDWR)  # It raises nothing, on any system.

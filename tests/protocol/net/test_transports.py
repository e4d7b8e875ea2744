"""What every transport must do, on real sockets. A new one gets an entry in `KINDS`.

The internet's needs a network namespace, and so is in `test_internet_streams.py`.
"""

import asyncio
import socket
from contextlib import suppress
from itertools import count
from random import Random
from typing import NamedTuple

import pytest

from coup_protocol import ProtocolError, Reason, Timers, Verdict, net
from coup_protocol.net.transport import Transports, tls
from coup_protocol.net.transport.base import Stream, Transport
from coup_protocol.net.transport.local import LOCAL, LocalTransport
from coup_protocol.net.transport.tcp import TcpTransport
from coup_protocol.wire import limits
from tests.support.bare_client import PATIENCE
from tests.support.patching import patch
from tests.support.sessions import connecting_to, eventually, is_dealt, play_out, refusal, sees

LOOPBACK = net.Address("127.0.0.1", 0)


class Ends(NamedTuple):
    dialler: Transport
    listener: Transport
    address: net.Address


class Tcp:
    transport, origin = TcpTransport, "127.0.0.1"

    def ends(self):
        listener = TcpTransport()
        return Ends(TcpTransport(), listener, listener.listen(LOOPBACK))

    def join(self, club, host, **how):
        return club.join(host.address, **how)


class Local:
    transport, origin = LocalTransport, "local"

    def ends(self):
        listener = LocalTransport()
        return Ends(LocalTransport(connecting_to(listener)), listener, listener.listen(LOCAL))

    def join(self, club, host, **how):
        return club.join_through(connecting_to(host), **how)


KINDS = {"tcp": Tcp(), "local": Local()}


@pytest.fixture(params=KINDS)
def kind(request):
    return KINDS[request.param]


@pytest.fixture(params=[False, True], ids=["plain", "tls"])
def uses_tls(request, kind, monkeypatch):
    monkeypatch.setattr(kind.transport, "uses_tls", request.param)
    return request.param


@pytest.fixture
async def ends(club, kind):
    ends = kind.ends()
    club.push_async_callback(ends.listener.aclose)
    club.push_async_callback(ends.dialler.aclose)
    return ends


class End(asyncio.Protocol):
    """Notes all that happens at one end of a connection."""

    def __init__(self):
        self.received = bytearray()
        self.is_paused = self.is_closed = False

    def connection_made(self, transport):
        self.wire = transport

    def data_received(self, data):
        self.received += data

    def pause_writing(self):
        self.is_paused = True

    def resume_writing(self):
        self.is_paused = False

    def connection_lost(self, exc):
        self.is_closed = True


async def connected(club, ends):
    """The caller's end and the listener's, opened as a node opens them."""
    calling, answering = End(), End()

    async def answer():
        await tls.answer(ends.listener, await ends.listener.accept(), answering)

    async with asyncio.timeout(PATIENCE):
        await asyncio.gather(tls.dial(ends.dialler, ends.address, lambda _: calling), answer())
    for end in calling, answering:
        club.push_async_callback(eventually, lambda end=end: end.is_closed)
        club.callback(lambda end=end: end.is_closed or end.wire.abort())
    return calling, answering


@pytest.fixture(params=["the caller", "the listener"])
async def one_and_other(request, club, ends, uses_tls):
    pair = await connected(club, ends)
    return pair if request.param == "the caller" else pair[::-1]


# Streams


async def test_each_call_is_accepted_as_a_stream_of_its_own_with_its_origin(ends, kind):
    assert ends.dialler.can_dial(ends.address)
    assert ends.listener.address == ends.address
    loop = asyncio.get_running_loop()
    dialled = [await ends.dialler.dial(ends.address) for _ in range(3)]
    for number, stream in enumerate(dialled):
        accepted = await ends.listener.accept()
        with stream.socket, accepted.socket:
            assert (stream.origin, accepted.origin) == (kind.origin, kind.origin)
            accepted.socket.setblocking(False)
            stream.socket.send(bytes([number]))
            assert await loop.sock_recv(accepted.socket, 10) == bytes([number])


async def test_bytes_go_both_ways_in_order(club, ends, uses_tls):
    pair, random = await connected(club, ends), Random(0)
    sent = [bytearray(), bytearray()]
    for _ in range(500):
        side, data = random.randrange(2), random.randbytes(random.randrange(1, 3000))
        pair[side].wire.write(data)
        sent[side] += data
        await asyncio.sleep(0)
    await eventually(lambda: sum(len(end.received) for end in pair) >= sum(map(len, sent)))
    assert [end.received for end in pair] == sent[::-1]


async def test_a_writer_is_held_back_until_the_other_end_reads(one_and_other):
    writer, reader = one_and_other
    reader.wire.pause_reading()
    sent, random = bytearray(), Random(0)
    while not writer.is_paused:
        assert len(sent) < 2**27, "Something on the way buffers without limit."
        writer.wire.write(data := random.randbytes(2**20))
        sent += data
        await asyncio.sleep(0.02)
    assert reader.received == b""

    reader.wire.resume_reading()

    await eventually(lambda: len(reader.received) >= len(sent) and not writer.is_paused)
    assert reader.received == sent


async def test_what_is_written_before_closing_arrives(one_and_other):
    closer, other = one_and_other
    closer.wire.write(last_words := Random(0).randbytes(2**20))
    closer.wire.close()
    await eventually(lambda: closer.is_closed and other.is_closed)
    assert other.received == last_words


async def test_an_abort_is_noticed_at_the_other_end(one_and_other):
    aborter, other = one_and_other
    aborter.wire.abort()
    await eventually(lambda: other.is_closed)
    assert other.received == b""


async def test_a_stream_outlasts_the_listening(club, ends):
    calling, answering = await connected(club, ends)
    ends.listener.stop_listening()
    calling.wire.write(b"still here")
    await eventually(lambda: answering.received == b"still here")


async def test_a_caller_who_was_never_accepted_is_hung_up_on(ends):
    with (await ends.dialler.dial(ends.address)).socket as waiting:
        ends.listener.stop_listening()
        waiting.setblocking(False)
        reading = asyncio.get_running_loop().sock_recv(waiting, 1)
        with suppress(ConnectionError):
            assert await asyncio.wait_for(reading, PATIENCE) == b""


async def test_both_ends_know_the_listeners_certificate(club, ends, uses_tls):
    calling, answering = await connected(club, ends)
    expected = tls.own_certificate().fingerprint if uses_tls else b""
    assert [tls.listener_fingerprint(end.wire) for end in (calling, answering)] == [expected] * 2
    if uses_tls:
        assert calling.wire.get_extra_info("ssl_object").version() == "TLSv1.3"


def test_only_a_private_transport_goes_without_tls():
    declared = [(each.is_private, each.uses_tls) for each in Transports().all]
    assert declared == [(True, False), (False, True), (False, True)]


# Tables


async def test_a_whole_game(club, kind, uses_tls):
    host = await club.host(start_at=2)
    guest = await kind.join(club, host)
    for session in host, guest:
        await sees(session, is_dealt)
    assert (await play_out(host, guest)).verdict is Verdict.FAIR


async def test_a_table_that_has_closed_is_unreachable(club, kind):
    host = await club.host()
    await host.leave()
    problem = await refusal(kind.join(club, host))
    assert problem.reason is Reason.UNREACHABLE
    assert problem.detail.startswith(f"{kind.origin}:")


async def test_only_callers_from_the_network_are_limited(club, kind, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CONNECTIONS", 1)
    host = await club.host()
    await kind.join(club, host, name="Bo")
    if kind.transport.is_private:
        await club.join(host.address, "Cy")  # Bo has not taken the one place.
        assert (await kind.join(club, host, name="Di")).scene.me.seated
    else:
        assert (await refusal(kind.join(club, host, name="Cy"))).reason is Reason.CROWDED


async def test_only_a_guest_from_the_network_listens_in_case_it_must_host(club, kind):
    host = await club.host()
    guest = await kind.join(club, host)
    standbys = (await sees(host, lambda scene: len(scene.lobby.members) == 2)).lobby.standbys
    expected = (1, None) if kind.transport.is_private else (2, host.address)
    assert (len(standbys), guest.address) == expected


# What is peculiar to one transport


async def test_tcp_tries_each_address_of_a_name(club, monkeypatch):
    host, look_up = await club.host(), socket.getaddrinfo

    def resolver(name, port, family=0, type=0, proto=0, flags=0):
        if name != "table.test" or flags & socket.AI_NUMERICHOST:
            raise socket.gaierror
        ports = unused.getsockname()[1], port
        return [look_up("127.0.0.1", each, family, type)[0] for each in ports]

    with socket.socket() as unused:
        unused.bind(LOOPBACK)
        monkeypatch.setattr(socket, "getaddrinfo", resolver)
        guest = await club.join(net.Address("table.test", host.address.port))
    assert guest.address == host.address

    problem = await refusal(club.join(net.Address("nowhere.test"), "Cy"))
    assert (problem.reason, problem.detail) == (Reason.UNKNOWN_HOST, "nowhere.test")


async def test_tcp_says_that_a_port_is_in_use(club):
    taken = (await club.host()).address
    with pytest.raises(ProtocolError) as raised:
        TcpTransport().listen(taken)
    assert raised.value.problem.reason is Reason.PORT_IN_USE


@pytest.mark.parametrize(
    ("error", "reason"),
    [(BrokenPipeError(), Reason.UNREACHABLE), (ProtocolError(Reason.CROWDED), Reason.CROWDED)],
)
async def test_a_local_connect_that_fails_gives_its_reason(club, error, reason):
    async def connect():
        raise error

    assert (await refusal(club.join_through(connect))).reason is reason


async def test_a_local_guest_resumes_through_its_connect(club):
    host = await club.host(start_at=2)
    guest = await club.join_through(connecting_to(host))
    await sees(guest, is_dealt)
    await guest.suspend()
    again = await club.resume("Bo", connect=connecting_to(host))
    await sees(again, is_dealt)
    assert (await play_out(host, again)).verdict is Verdict.FAIR


@pytest.mark.parametrize(("seconds", "is_idle"), [(0, True), (600, True), (1.9, False)])
async def test_only_a_local_guest_with_no_timer_about_to_end_ticks_slowly(club, seconds, is_idle):
    host = await club.host(start_at=3, timers=Timers(seconds, seconds))
    local = await club.join_through(connecting_to(host))
    far = await club.join(host.address, "Cy")
    await sees(local, is_dealt)
    assert [each._node.is_idle for each in (local, far, host)] == [is_idle, False, False]


# A transport that the product does not have


class Queues(Transport):
    """Its streams are queues in memory, which it copies to and from a socket pair."""

    def __init__(self, network):
        self._network, self._calls, self._copiers = network, asyncio.Queue(), []

    def can_dial(self, address):
        return address.host.endswith(".queues")

    async def dial(self, address):
        out, back = asyncio.Queue(), asyncio.Queue()
        self._network[address].put_nowait((back, out, self.address.host))
        return self._stream(out, back, address.host)

    def listen(self, address):
        self.address, self._network[address] = address, self._calls
        return address

    async def accept(self):
        return self._stream(*await self._calls.get())

    def stop_listening(self):
        self._network.pop(self.address, None)

    async def aclose(self):
        await asyncio.gather(*self._copiers)

    def _stream(self, out, back, origin):
        inner, outer = socket.socketpair()
        outer.setblocking(False)
        self._copiers.append(asyncio.create_task(_copy(inner, out, back)))
        return Stream(outer, origin)


async def _copy(sock, out, back):
    reader, writer = await asyncio.open_connection(sock=sock)

    async def inwards():
        while data := await back.get():
            writer.write(data)
        writer.close()

    task = asyncio.create_task(inwards())
    with suppress(ConnectionError):
        while data := await reader.read(2**16):
            out.put_nowait(data)
    out.put_nowait(b"")
    task.cancel()
    writer.close()


async def test_a_new_transport_has_only_to_be_listed_to_share_a_table(club, monkeypatch):
    network, numbers, set_up = {}, count(), Transports.__init__

    def with_queues(transports, *arguments):
        set_up(transports, *arguments)
        queues = Queues(network)
        queues.listen(net.Address(f"{next(numbers)}.queues"))
        patch(transports, "all", [queues, *transports.all])

    monkeypatch.setattr(Transports, "__init__", with_queues)
    host = await club.host(start_at=4, passphrase="red herring")
    guests = [
        await club.join(net.Address("0.queues"), "Bo", passphrase="red herring"),
        await club.join(host.address, "Cy", passphrase="red herring"),
        await club.join_through(connecting_to(host), "Di", passphrase="red herring"),
    ]
    assert (await net.ask_table(net.Address("0.queues"), PATIENCE)).seats == 4
    for session in host, *guests:
        await sees(session, is_dealt)
    assert (await play_out(host, *guests)).verdict is Verdict.FAIR

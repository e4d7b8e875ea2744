"""Each limit of a live table: what is within it is served, and what is past it is told why.

Counts and sizes are the real ones. Times are shortened, and buckets do not refill.
"""

import asyncio
import socket
import ssl

import pytest

from coup_protocol import ProtocolError, Reason, Timers, Verdict, net
from coup_protocol.core.link.links import Links
from coup_protocol.core.records import verify
from coup_protocol.log.signed import sign
from coup_protocol.net.driver import Callers
from coup_protocol.net.transport import tls
from coup_protocol.net.transport.tcp import TcpTransport
from coup_protocol.wire import frames as f
from coup_protocol.wire import limits
from coup_protocol.wire.codec import framed
from coup_protocol.wire.messages import Chat
from tests.support.patching import patch
from tests.support.sessions import eventually, is_dealt, play_out, refusal, report, sees

pytestmark = pytest.mark.usefixtures("many_addresses")


@pytest.fixture
def many_addresses():
    try:
        socket.create_server(("127.0.0.2", 0)).close()
    except OSError:
        pytest.skip("this system's loopback has only one address")


@pytest.fixture
def patient(monkeypatch):
    """However slow the test, no connection runs out of time."""
    monkeypatch.setattr(limits, "SILENCE", 600.0)
    monkeypatch.setattr(limits, "HANDSHAKE_TIME", 600.0)


@pytest.fixture
def burst(monkeypatch):
    def without_refill(rate):
        size = getattr(limits, rate)[1]
        monkeypatch.setattr(limits, rate, (0.0, size))
        return size

    return without_refill


async def spectator(club, host, source="127.0.0.1"):
    return await (await club.visit(host.address, source)).enter()


async def refused(visitor):
    return (await visitor.expect(f.Refusal)).problem


# Sizes


async def test_a_strangers_frame_is_refused_by_its_header(club):
    visitor = await club.visit((await club.host()).address)
    visitor.writer.write((limits.MAX_STRANGER_FRAME + 1).to_bytes(4))
    assert await visitor.farewell() is Reason.MALFORMED


async def test_a_guests_frame_is_refused_by_its_header(club):
    visitor = await spectator(club, await club.host())
    visitor.send(bytes(limits.MAX_FRAME))
    assert (await refused(visitor)).reason is Reason.MALFORMED
    visitor.writer.write((limits.MAX_FRAME + 1).to_bytes(4))
    assert await visitor.farewell() is Reason.MALFORMED


async def test_a_message_that_is_too_long_or_deep_changes_nothing(club):
    host, guest = await club.game("Ana", "Bo")
    visitor = await spectator(club, host)
    visitor.send(f.Submit(bytes(limits.MAX_MESSAGE + 1)), b"\x91" * limits.MAX_FRAME)
    assert (await refused(visitor)).detail == f"over {limits.MAX_MESSAGE} bytes"
    assert (await refused(visitor)).reason is Reason.MALFORMED
    assert (await play_out(host, guest)).verdict is Verdict.FAIR


async def test_a_game_that_outgrows_its_record_stops_and_says_so(club, monkeypatch):
    monkeypatch.setattr(limits, "MAX_RECORD", 2 * limits.MAX_FRAME + 12_000)
    solo = await club.solo(bot="random", bots=("random",) * 3)
    assert (await sees(solo, lambda scene: scene.ended)).problem.reason is Reason.RECORD_FULL
    verdict = verify(net.read_record(solo.record_path))
    assert (verdict.verdict, verdict.claim.reason) == (Verdict.UNFINISHED, Reason.RECORD_FULL)


def test_a_guest_that_sends_faster_than_it_is_read_is_cut_off():
    link = Links([], now=0.0).accept("127.0.0.1", local=False)
    link.establish()
    frame = framed(bytes(limits.MAX_FRAME))
    link.receive(frame * (limits.MAX_BACKLOG // len(frame)), now=0.0)
    with pytest.raises(ProtocolError, match="slow down"):
        link.receive(frame, now=0.0)


@pytest.mark.usefixtures("patient")
async def test_a_peer_that_never_reads_is_cut_off_and_the_game_goes_on(club):
    host, guest = await club.game("Ana", "Bo")
    deaf = await spectator(club, host)
    deaf.writer.transport.pause_reading()
    await sees(host, lambda scene: len(scene.lobby.members) == 3)
    connection = host._driver.connections[max(host._driver.connections)]

    chunk, queued = bytes(limits.MAX_FRAME), 0
    while not connection.closed.done():
        queued = max(queued, connection._transport.get_write_buffer_size())
        assert queued <= limits.MAX_BACKLOG
        connection.send(chunk)
        await asyncio.sleep(0)

    assert queued > limits.MAX_BACKLOG / 2, "It was the backlog that cut it off."
    await sees(host, lambda scene: len(scene.lobby.members) == 2)
    assert (await play_out(host, guest)).verdict is Verdict.FAIR


# Crowds


@pytest.mark.usefixtures("patient")
async def test_spectators(club):
    host = await club.host()
    for _ in range(limits.MAX_SPECTATORS):
        await spectator(club, host)
    assert (await refusal(club.join(host.address, watch=True))).reason is Reason.TOO_MANY_SPECTATORS
    assert (await club.join(host.address)).scene.me.seated


def crowd_of(size, from_each):
    return [f"127.0.0.{1 + place // from_each}" for place in range(size)]


@pytest.mark.usefixtures("patient")
@pytest.mark.parametrize("in_all", [False, True], ids=["from one address", "in all"])
async def test_strangers_are_turned_away_or_make_room(club, monkeypatch, in_all):
    monkeypatch.setattr("coup_protocol.net.driver._SLOW_HANDSHAKE", 600.0)
    host, from_each = await club.host(), limits.MAX_STRANGERS_FROM_ONE_ADDRESS
    crowd = crowd_of(limits.MAX_STRANGERS if in_all else from_each, from_each)
    oldest, *_ = [await club.visit(host.address, source) for source in crowd]

    assert (await refusal(club.join(host.address))).reason is Reason.CROWDED
    if in_all:
        with pytest.raises(ssl.SSLError, match="ACCESS_DENIED"):
            await club.visit(host.address, "127.0.0.99")
    else:
        await spectator(club, host, "127.0.0.99")

    monkeypatch.setattr("coup_protocol.net.driver._SLOW_HANDSHAKE", 0.0)
    assert (await club.join(host.address)).scene.me.seated
    assert await oldest.receive() is None


@pytest.mark.usefixtures("patient")
@pytest.mark.parametrize("in_all", [False, True], ids=["from one address", "in all"])
async def test_connections(club, in_all):
    """On a bare listener: a table runs out of seats and places to watch before it gets here."""
    listener = TcpTransport()
    listener.listen(net.Address("127.0.0.1", 0))
    club.push_async_callback(listener.aclose)
    served = []

    def spawn(work):
        task = asyncio.create_task(work)
        club.callback(task.cancel)
        return task

    async def serve(caller):
        patch(caller, "is_stranger", lambda: False)
        with caller.stream.socket:
            served.append(caller)
            await asyncio.Event().wait()

    async def call(source):
        reader, writer = await asyncio.open_connection(*listener.address, local_addr=(source, 0))
        club.callback(writer.close)
        return reader

    spawn(Callers(lambda caller: spawn(serve(caller))).accept_from(listener))
    from_each = limits.MAX_CONNECTIONS_FROM_ONE_ADDRESS
    crowd = crowd_of(limits.MAX_CONNECTIONS if in_all else from_each, from_each)
    for source in crowd:
        await call(source)
    await eventually(lambda: len(served) == len(crowd))

    assert await (await call("127.0.0.99" if in_all else "127.0.0.1")).read() == tls.BUSY
    assert len(served) == len(crowd)


# Rates


async def test_messages_a_second(club, burst):
    allowed, host = burst("MESSAGE_RATE"), await club.host()
    visitor = await spectator(club, host)
    visitor.send(*[b""] * (allowed - 100), f.StepAway(True))
    await sees(host, lambda scene: scene.lobby.members[-1].autopilot)
    visitor.send(*[b""] * 100)
    assert await visitor.farewell() is Reason.TOO_FAST


async def test_requests_to_the_lobby(club, burst):
    allowed, host = burst("LOBBY_RATE"), await club.host()
    visitor = await spectator(club, host)
    visitor.send(*[f.StepAway(False)] * (allowed - 1), f.StepAway(True), f.StepAway(False))
    assert (await refused(visitor)).reason is Reason.TOO_FAST
    await sees(host, lambda scene: scene.lobby.members[-1].autopilot)


async def test_chat(club, burst):
    allowed, host = burst("CHAT_RATE"), await club.host()
    visitor = await spectator(club, host)
    lines = [Chat(host.card.table, f"{number} ") for number in range(allowed + 1)]
    visitor.send(*(f.Say(sign(visitor.key, line)) for line in lines))
    assert (await refused(visitor)).reason is Reason.TOO_FAST
    host.say("Others may still talk")
    assert (await sees(host, lambda scene: scene.chat and scene.chat[-1].mine)).chat_count == (
        allowed + 1
    )


async def test_guesses_from_one_address(club, burst):
    allowed, host = burst("GUESS_RATE"), await club.host(passphrase="red herring")
    await club.join(host.address, "Bo", passphrase="red herring")  # A right one does not count.
    for _ in range(allowed):
        wrong = club.join(host.address, "Eve", passphrase="red snapper")
        assert (await refusal(wrong)).reason is Reason.PASSPHRASE_WRONG
    right = club.join(host.address, "Eve", passphrase="red herring")
    assert (await refusal(right)).reason is Reason.TOO_MANY_GUESSES


async def test_guesses_from_all_addresses(club, burst):
    allowed, host = burst("TABLE_GUESS_RATE"), await club.host(passphrase="red herring")
    reasons = []
    for source in crowd_of(allowed + 1, from_each=1):
        visitor = await club.visit(host.address, source)
        await visitor.greet()
        visitor.send(f.Knock(b"a guess"))
        reasons.append(await visitor.farewell())
    assert reasons == [Reason.PASSPHRASE_WRONG] * allowed + [Reason.TOO_MANY_GUESSES]


# Times


async def test_a_handshake_that_is_never_finished_is_cut_off(club, monkeypatch):
    host = await club.host()
    monkeypatch.setattr(limits, "HANDSHAKE_TIME", 0.3)
    reader, writer = await asyncio.open_connection(*host.address)
    club.callback(writer.close)
    assert await reader.read() == b""

    line, other_end = socket.socketpair()  # as if TLS were done
    host.admit(line)
    reader, writer = await asyncio.open_connection(sock=other_end)
    club.callback(writer.close)
    assert await reader.read() == b""


async def test_a_server_that_says_nothing_is_given_up_on(club, monkeypatch):
    monkeypatch.setattr(limits, "HANDSHAKE_TIME", 0.3)
    with socket.create_server(("127.0.0.1", 0)) as mute:
        address = net.Address(*mute.getsockname())
        assert (await refusal(club.join(address))).reason is Reason.UNREACHABLE
        assert (await refusal(net.ask_table(address, 0.1))).reason is Reason.UNREACHABLE


async def test_heartbeats_go_out_and_silence_loses_a_seat_in_the_lobby(club, monkeypatch):
    host = await club.host()
    await club.join(host.address)
    visitor = await (await club.visit(host.address)).enter(seated=True)
    while size := int.from_bytes(await visitor.reader.readexactly(4)):  # until a heartbeat
        await visitor.reader.readexactly(size)

    await sees(host, lambda scene: scene.lobby.members[-1].away)
    monkeypatch.setattr(limits, "LOBBY_GRACE", 0.2)
    scene = await sees(host, lambda scene: len(scene.lobby.members) == 2)
    assert [(member.name, member.away) for member in scene.lobby.members] == [
        ("Ana", False),
        ("Bo", False),
    ]


async def test_a_seat_that_stays_connected_but_never_answers_is_dropped(club, monkeypatch):
    monkeypatch.setattr(limits, "STALL_SLACK", 2.0)
    host = await club.host(start_at=3, timers=Timers(0, 0, grace=0.2), bots=("random",))
    staller = await (await club.visit(host.address)).enter(seated=True)
    listening = asyncio.create_task(staller.expect(f.Farewell))  # It answers heartbeats only.
    club.callback(listening.cancel)

    scene = await sees(host, lambda scene: scene.game and scene.game.absences)
    assert scene.game.absences[2].stalling
    assert (await sees(host, is_dealt)).game.dropped == (2,)
    assert (await play_out(host)).dropped == ("Eve",)


async def test_a_seed_stays_closed_if_its_player_says_nothing(club, monkeypatch):
    monkeypatch.setattr(limits, "OPENING_TIME", 0.2)
    host, guest = await club.game("Ana", "Bo", timers=Timers(0, 0, grace=0.2))
    await guest.suspend()
    await sees(host, lambda scene: scene.may_go_on)
    host.go_on()
    assert report(await sees(host, report)).unopened == ("Ana", "Bo")

"""Getting in: TLS, versions, keys and the passphrase."""

import asyncio
import ssl

import pytest
from msgspec.structs import replace

from coup_protocol import Reason, net
from coup_protocol.net.transport import tls
from coup_protocol.wire import frames as f
from coup_protocol.wire import limits
from coup_protocol.wire.codec import BANNER, framed
from tests.protocol.net.relay import Relay
from tests.support.sessions import refusal, sees


def banner(version):
    return b"coup" + version.to_bytes(2)


def answering(data):
    async def handle(reader, writer):
        await reader.read(1)
        writer.write(data)
        writer.close()

    return handle


def names(session):
    return [member.name for member in session.scene.lobby.members]


async def test_a_table_tells_anybody_its_card(club):
    host = await club.host(title="Friday\x1b[2J", bots=("easy",), passphrase="red herring")
    card = await net.ask_table(host.address, 60)
    assert (card.title, card.seats, card.playing, card.locked) == ("Friday[2J", 2, False, True)


async def test_a_table_speaks_tls_1_3_alone(club):
    host = await club.host()
    old = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    old.check_hostname, old.verify_mode = False, ssl.CERT_NONE
    old.maximum_version = ssl.TLSVersion.TLSv1_2
    with pytest.raises((ssl.SSLError, ConnectionError)):
        await asyncio.open_connection(*host.address, ssl=old)

    reader, writer = await asyncio.open_connection(*host.address)
    writer.write(framed(BANNER))
    assert BANNER not in await reader.read()
    writer.close()

    visitor = await club.visit(host.address)
    assert visitor.writer.get_extra_info("ssl_object").version() == "TLSv1.3"


async def test_a_guest_does_not_fall_back_on_an_older_tls(club):
    old = tls.own_certificate.__wrapped__().context
    old.minimum_version = old.maximum_version = ssl.TLSVersion.TLSv1_2
    callers = []
    address = await club.serve(lambda reader, writer: callers.append(writer), ssl=old)
    assert (await refusal(club.join(address))).reason in (Reason.NOT_A_TABLE, Reason.UNREACHABLE)
    assert callers == []


async def test_nothing_travels_in_the_clear(club):
    host = await club.host(passphrase="red herring")
    relay = Relay(host.address)
    guest = await club.join(await club.serve(relay), "Bartholomew", passphrase="red herring")
    guest.say("I have the Duke")
    await sees(host, lambda scene: scene.chat)
    assert len(relay.carried) > 1000
    assert not any(word in relay.carried for word in (b"Bartholomew", b"herring", b"the Duke"))
    relay.cut()


async def test_a_relay_with_another_certificate_is_refused(club):
    host = await club.host()
    relay = Relay(host.address, ssl=tls.caller_context())
    address = await club.serve(relay, ssl=tls.own_certificate.__wrapped__().context)

    assert (await refusal(club.join(address))).reason is Reason.NOT_PROVEN

    careless = await club.visit(address)
    await careless.greet()
    careless.send(careless.request_to_join())
    assert await careless.farewell() is Reason.NOT_PROVEN
    assert names(host) == ["Ana"]


@pytest.mark.parametrize(
    ("step", "advice"), [(+1, "upgrade yours"), (-1, "ask its host to upgrade")]
)
async def test_a_guest_is_told_which_side_should_upgrade(club, step, advice):
    answer = answering(framed(banner(limits.PROTOCOL_VERSION + step)) + framed(b"\xc1 who knows"))
    address = await club.serve(answer, ssl=tls.own_certificate().context)
    assert advice in str(await refusal(club.join(address)))
    assert advice in str(await refusal(net.ask_table(address, 60)))


@pytest.mark.parametrize("step", [+1, -1])
async def test_a_host_tells_another_version_its_own_and_hangs_up(club, step):
    visitor = await club.visit((await club.host()).address)
    visitor.send(banner(limits.PROTOCOL_VERSION + step), b"\xc1 who knows")
    assert await visitor.receive() == BANNER
    assert await visitor.farewell() in (Reason.UPGRADE_THEIRS, Reason.UPGRADE_YOURS)


@pytest.mark.parametrize("secured", [False, True])
@pytest.mark.parametrize(
    "answer", [b"HTTP/1.1 400 Bad Request\r\n\r\n", framed(b"hi"), framed(BANNER) + framed(b"\xc1")]
)
async def test_another_kind_of_server_is_called_not_a_table(club, answer, secured):
    context = tls.own_certificate().context if secured else None
    address = await club.serve(answering(answer), ssl=context)
    for attempt in club.join, lambda address: net.ask_table(address, 60):
        problem = await refusal(attempt(address))
        assert (problem.reason, problem.detail) == (Reason.NOT_A_TABLE, str(address))


async def test_a_guests_standby_is_not_taken_for_a_table(club):
    host = await club.host()
    await club.join(host.address)
    standby = (await sees(host, lambda scene: scene.lobby.standbys[1:])).lobby.standbys[1]
    address = net.Address(standby.address, standby.port)
    assert (await refusal(club.join(address, "Cy"))).reason is Reason.NOT_HOSTING
    assert (await refusal(net.ask_table(address, 60))).reason is Reason.NOT_HOSTING


async def test_a_replayed_proof_of_a_key_takes_no_seat(club):
    host = await club.host()
    owner = await club.visit(host.address)
    await owner.greet()
    proof = owner.request_to_join(seated=True)
    owner.send(proof)
    await owner.expect(f.Welcome)

    thief = await club.visit(host.address)
    thief.hello = owner.hello
    await thief.greet()
    thief.send(proof)

    assert await thief.farewell() is Reason.NOT_PROVEN
    owner.send(f.StepAway(True))
    await sees(host, lambda scene: scene.lobby.members[-1].autopilot)


async def test_the_passphrase_is_needed_and_checked(club):
    host = await club.host(passphrase="red herring")
    assert (await refusal(club.join(host.address))).reason is Reason.PASSPHRASE_NEEDED
    wrong = club.join(host.address, watch=True, passphrase="red snapper")
    assert (await refusal(wrong)).reason is Reason.PASSPHRASE_WRONG
    assert names(host) == ["Ana"]

    guest = await club.join(host.address, passphrase=" red  herring\n")
    assert names(guest) == ["Ana", "Bo"]


async def test_the_passphrase_cannot_be_skipped_or_bluffed(club):
    host = await club.host(passphrase="red herring")
    skipper, bluffer = await club.visit(host.address), await club.visit(host.address)
    await skipper.greet()
    skipper.send(skipper.request_to_join())
    assert await skipper.farewell() is Reason.MALFORMED

    await bluffer.greet()
    bluffer.send(f.Knock(b"A" + bytes.fromhex("58" + "66" * 31)))  # the curve's base point
    echo = (await bluffer.expect(f.Knock)).confirmation
    bluffer.send(replace(bluffer.request_to_join(), confirmation=echo))
    assert await bluffer.farewell() is Reason.PASSPHRASE_WRONG
    assert names(host) == ["Ana"]

"""Invites and the iroh transport, with real endpoints and a relay, all on one machine."""

import asyncio
import os
import sys
from dataclasses import replace

import pytest

from coup_protocol import Reason, RouteKind, Timers, Verdict, net
from coup_protocol.net.internet_check import check_internet
from coup_protocol.net.transport import internet
from coup_protocol.wire import limits
from coup_protocol.wire.invite import find_invite
from tests.support.sessions import eventually, is_dealt, play_out, refusal, sees


async def opened(club, relays, name="Ana", **options):
    host = await club.host(name, **options)
    return host, net.Address.parse(await host.open_to_internet(relays))


def changed(address, **fields):
    return net.Address.parse(str(find_invite(address.host)._replace(**fields)))


def is_online(session):
    return session._transports.internet._endpoints is not None


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(internet, "TIME_TO_REACH", 1.5)


@pytest.mark.parametrize("route", [RouteKind.DIRECT, RouteKind.RELAYED])
async def test_guests_from_the_lan_and_the_internet_play_one_game(online, relay, club, route):
    if route is RouteKind.RELAYED:
        online.deny_udp(1)
    host, invite = await opened(club, [relay])
    near, stages = await club.join(host.address, "Bo"), []
    far = await club.join(invite, "Cy", on_progress=stages.append)
    assert (stages[0], stages[-1]) == (net.Stage.RELAY, net.Stage.SEAT)
    assert (near.address, far.address, far.scene.invite) == (host.address, None, str(invite))

    def routes(scene):
        names = {member.machine: member.name for member in scene.lobby.members}
        return {names[key]: each.kind for key, each in scene.routes.items() if each.round_trip}

    for session in host, near, far:
        scene = await sees(session, lambda s: routes(s) == {"Bo": RouteKind.LAN, "Cy": route})
        assert (scene.invite, scene.relays) == (str(invite), (f"{relay}/",))
    for session in host, near, far:
        session.set_ready(True)
    await sees(far, is_dealt)
    await eventually(lambda: not (near.scene.game.fairness.unreached or far.scene.game is None))
    assert (await play_out(host, near, far)).verdict is Verdict.FAIR


async def test_a_guest_on_the_lan_goes_online_only_for_an_invited_player(relay, club):
    host, invite = await opened(club, [relay])
    guest, notices = await club.join(host.address), []
    guest.subscribe(lambda: None, notices.append)
    shy = await net.join(replace(club.profile("Di"), lan_only=True), host.address, discovery=False)
    club.push_async_callback(shy.leave)
    await sees(guest, lambda scene: scene.invite and len(scene.routes) == 2)
    assert (is_online(guest), notices) == (False, [])
    await club.join(invite, "Cy")
    await eventually(lambda: is_online(guest) and notices and len(shy.scene.routes) == 3)
    assert [notice.reason for notice in notices] == [Reason.GOING_ONLINE]
    assert not is_online(shy)


async def test_a_replaced_invite_stops_working_and_players_keep_their_seats(relay, club):
    host, old = await opened(club, [relay], seated=False, start_at=2)
    owner, other = await club.join(old, "Bo"), await club.join(old, "Cy")
    await sees(other, is_dealt)
    notices = []
    other.subscribe(lambda: None, notices.append)
    other.replace_invite()
    await eventually(lambda: notices)
    assert notices[0].reason is Reason.NOT_OWNER
    await other.suspend()
    owner.replace_invite()
    new = net.Address.parse((await sees(owner, lambda scene: scene.invite != str(old))).invite)
    assert (await refusal(club.join(old, "Di"))).reason is Reason.INVITE_REPLACED
    assert (await net.ask_table(new)).seats == 2
    back = await club.join(old, "Cy")
    await sees(back, lambda scene: scene.invite == str(new))
    assert (await play_out(owner, back)).dropped == ()
    assert host.scene.invite == str(new)


async def test_a_new_invite_lets_in_a_player_whom_the_table_has_forgotten(relay, club):
    host, old = await opened(club, [relay], start_at=3, timers=Timers(0, 0, grace=0))
    stays, goes = await club.join(host.address, "Bo"), await club.join(old, "Cy")
    await sees(goes, is_dealt)
    await goes.suspend()
    await sees(host, lambda scene: scene.game.dropped and len(scene.lobby.members) == 2)
    host.replace_invite()
    scene = await sees(stays, lambda scene: scene.invite != str(old))
    assert club.profile("Cy").folder.saved_seats()
    back = await club.join(net.Address.parse(scene.invite), "Cy")
    await sees(back, lambda scene: scene.game.dropped)
    await sees(host, lambda scene: len(scene.lobby.members) == 3)


async def test_a_relay_that_iroh_refuses_does_not_spoil_the_next(relay, club, impatient):
    refused = "https://xn--a.test/"
    _, invite = await opened(club, [refused, relay])
    await club.join(invite)
    problem = await refusal(club.join(changed(invite, relays=(refused,)), "Cy"))
    assert problem.reason is Reason.NO_RELAY


async def test_the_invited_are_asked_for_the_passphrase(relay, club):
    _, invite = await opened(club, [relay], passphrase="red herring")
    assert (await refusal(club.join(invite))).reason is Reason.PASSPHRASE_NEEDED
    assert (await club.join(invite, passphrase="red herring")).scene.me.seated


async def test_after_a_hand_over_the_lobby_shows_an_invite_that_works(relay, club, impatient):
    host, old = await opened(club, [relay])
    guests = [await club.join(old, name) for name in ("Bo", "Cy")]
    await eventually(lambda: all(len(guest._node.online.endpoints) == 2 for guest in guests))
    await host.leave()
    scene = await sees(guests[1], lambda scene: scene.invite not in ("", str(old)))
    assert guests[0].scene.hosting
    assert guests[0].address is None
    late = await club.join(net.Address.parse(scene.invite), "Di")
    assert [member.name for member in late.scene.lobby.members] == ["Bo", "Cy", "Di"]
    assert (await refusal(club.join(old, "Ed"))).reason is Reason.INVITE_OUTDATED


async def test_a_dead_relay_is_passed_over_and_none_at_all_is_named(
    online, relays, club, impatient
):
    online.relays[0].kill()
    _, invite = await opened(club, relays)
    await club.join(invite)
    online.relays[1].kill()
    assert (await refusal(club.join(invite, "Cy"))).reason is Reason.NO_RELAY
    host = await club.host("Di")
    problem = await refusal(host.open_to_internet(relays))
    assert (problem.reason, relays[0] in str(problem)) == (Reason.NO_RELAY, True)
    assert (host.scene.relays, is_online(host)) == (None, False)


async def test_with_no_relay_the_invite_holds_the_address(online, club, impatient):
    host, invite = await opened(club, [])
    port = host.address.port
    assert find_invite(invite.host)[2:] == ((), (f"{online.address(1)}:{port}",))
    await club.join(invite)
    await host.suspend()
    assert (await refusal(club.join(invite, "Cy"))).reason is Reason.NO_DIRECT_ROUTE


async def test_a_host_with_only_ipv6_is_warned_of_its_router(online, club):
    for change in ("flush dev eth0", "add 192.168.1.2/24 dev eth0", "add 3000:1::2/64 dev eth0"):
        online.run(1, "ip", "address", *change.split()).check_returncode()
    host, _ = await opened(club, [])
    notices = []
    host.subscribe(lambda: None, notices.append)
    await eventually(lambda: notices)
    assert (notices[0].reason, notices[0].detail) == (Reason.ONLY_IPV6, str(host.address.port))


async def test_a_machine_on_no_network_says_so(relay, club, monkeypatch):
    host, invite = await opened(club, [relay])
    monkeypatch.setattr(internet, "interfaces", list)
    assert (await refusal(club.join(invite))).reason is Reason.NO_NETWORK
    other = await club.host("Cy")
    assert (await refusal(other.open_to_internet([relay]))).reason is Reason.NO_NETWORK
    assert (await refusal(check_internet([relay]))).reason is Reason.NO_NETWORK
    assert len(host.scene.lobby.members) == 1


async def test_a_system_with_no_iroh_is_told_what_else_to_do(relay, club, monkeypatch):
    host, invite = await opened(club, [relay])
    monkeypatch.setitem(sys.modules, "iroh", None)
    assert (await refusal(club.join(invite))).reason is Reason.NO_IROH
    guest = await club.join(host.address)
    assert (await sees(guest, lambda scene: scene.invite)).invite == str(invite)


async def test_only_the_host_opens_a_table_and_only_if_it_may(relay, club, monkeypatch):
    host, invite = await opened(club, [relay])
    guest, alone = await club.join(host.address), await club.solo("Cy", bots=("easy",))
    for session in guest, alone:
        assert (await refusal(session.open_to_internet([relay]))).reason is Reason.NOT_HOSTING
    many = [f"http://192.0.1.9:{port}" for port in range(1, limits.MAX_RELAYS + 2)]
    assert (await refusal(host.open_to_internet(many))).reason is Reason.TOO_MANY_RELAYS
    assert await host.open_to_internet([relay]) == str(invite)
    monkeypatch.setenv("COUP_NO_INTERNET", "1")
    assert (await refusal(club.join(invite, "Di"))).reason is Reason.INTERNET_OFF
    other = await club.host("Ed")
    assert (await refusal(other.open_to_internet([relay]))).reason is Reason.INTERNET_OFF


async def test_the_check_tells_a_relay_that_works_from_one_that_does_not(
    online, relays, monkeypatch
):
    monkeypatch.setattr("coup_protocol.net.internet_check.TIME_TO_REACH", 2.0)
    online.relays[1].kill()
    report = await check_internet(relays)
    found = [(each.answers, bool(each.round_trip)) for each in report.relays]
    assert found == [(True, True), (False, False)]
    assert [address.partition(":")[0] for address in report.addresses] == [online.address(1)]


# Strangers


class Stranger:
    """An endpoint of the test's own, which calls the host of an invite."""

    async def start(self, club, address):
        import iroh

        self.invite = invite = find_invite(address.host)
        mode = iroh.RelayMode.custom_from_urls(list(invite.relays))
        options = iroh.EndpointOptions(preset=iroh.preset_minimal(), relay_mode=mode)
        self.endpoint = await iroh.Endpoint.bind(options)
        self.host = iroh.EndpointAddr(iroh.EndpointId.from_bytes(invite.key), invite.relays[0], [])
        return self

    async def call_with_name_overheard(self):
        from coup_protocol.net.transport.internet.admission import protocol_name

        name = protocol_name(self.invite.secret, self.invite.key)
        return await self.endpoint.connect(self.host, name)


def count_callers(monkeypatch, host):
    seen, accepted = [], host._node.accepted
    monkeypatch.setattr(host._node, "accepted", lambda *how: seen.append(how) or accepted(*how))
    monkeypatch.setattr(host._driver._callers, "_make_room", lambda new: not seen.append(new))
    return seen


async def test_a_caller_without_the_secret_gets_no_stream(relay, club, monkeypatch):
    from coup_protocol.net.transport.internet.admission import ticket

    host, invite = await opened(club, [relay])
    seen = count_callers(monkeypatch, host)
    guess = changed(invite, secret=os.urandom(16))
    assert (await refusal(club.join(guess))).reason is Reason.INVITE_REPLACED
    stranger = await Stranger().start(club, invite)
    connection = await stranger.call_with_name_overheard()
    somebody_elses = ticket(stranger.invite.secret, os.urandom(32), stranger.invite.key)
    await (await connection.open_bi()).send().write_all(somebody_elses + b"hello")
    await connection.closed()
    assert seen == []
    await club.join(invite)
    assert seen


async def test_many_silent_strangers_keep_no_friend_out(relay, club, monkeypatch):
    monkeypatch.setattr(limits, "MAX_WITHOUT_TICKET", 20)
    monkeypatch.setattr(limits, "SILENCE", 60.0)  # so that only the crowd makes room
    host, invite = await opened(club, [relay])
    stranger = await Stranger().start(club, invite)
    calls = [await stranger.call_with_name_overheard() for _ in range(60)]
    await eventually(lambda: sum(call.close_reason() is None for call in calls) == 20)
    await club.join(invite)
    assert [member.name for member in host.scene.lobby.members] == ["Ana", "Bo"]
    await asyncio.wait_for(calls[40].closed(), 10)

"""People at real tables: losing each other, coming back, and going on."""

import os
import socket

import pytest

from coup_protocol import Contact, Reason, Timers, Verdict, net
from coup_protocol.core.node import Node
from coup_protocol.core.records import verify
from coup_protocol.net.storage.folder import parse_seat_file
from tests.protocol.net.relay import Relay
from tests.support.sessions import eventually, is_dealt, play_out, refusal, report, sees

SHORT_GRACE = Timers(0, 0, grace=0.5)


def is_back(scene):
    return scene.contact is Contact.TOGETHER and is_dealt(scene)


async def cuttable_guest(club, host):
    relay = Relay(host.address)
    club.callback(relay.cut)
    return relay, await club.join(await club.serve(relay), "Bo")


async def test_a_connection_that_is_cut_for_less_than_the_grace_comes_back(club):
    host = await club.host(start_at=2)
    relay, bo = await cuttable_guest(club, host)
    await sees(bo, is_dealt)

    relay.cut()
    await sees(bo, lambda scene: scene.contact is Contact.SEARCHING)
    absences = (await sees(host, lambda scene: scene.game.absences)).game.absences
    assert {seat: absence.grace.length for seat, absence in absences.items()} == {1: 60}
    relay.is_cut = False

    outcome = await play_out(host, bo)
    assert (outcome.verdict, outcome.dropped) == (Verdict.FAIR, ())


async def test_a_player_who_loses_only_the_host_plays_on_through_another(club):
    host = await club.host(start_at=3)
    relay, bo = await cuttable_guest(club, host)
    cy = await club.join(host.address, "Cy")
    await sees(bo, is_dealt)

    relay.cut()
    await sees(host, lambda scene: scene.game.absences)

    outcome = await play_out(host, bo, cy)
    assert (outcome.verdict, outcome.dropped, relay.is_cut) == (Verdict.FAIR, (), True)


async def test_a_host_that_leaves_in_mid_game_gives_up_its_seat_and_hands_over(club):
    host, bo, cy = await club.game("Ana", "Bo", "Cy", timers=Timers(0, 0, grace=3600))
    hands = [guest.scene.game.view.hand for guest in (bo, cy)]
    await host.leave()
    for guest, hand in zip((bo, cy), hands, strict=True):
        scene = await sees(guest, lambda scene: scene.lobby.term and is_back(scene))
        assert scene.game.view.hand == hand

    outcome = await play_out(bo, cy)

    assert (outcome.verdict, outcome.dropped) == (Verdict.FAIR, ())
    assert club.profile("Ana").folder.saved_seats() == []


async def test_a_host_that_crashed_comes_back_as_a_guest(club):
    host, bo, cy = await club.game("Ana", "Bo", "Cy")
    hand = host.scene.game.view.hand
    await host.suspend()
    await sees(cy, lambda scene: scene.lobby.term)

    ana = await club.resume("Ana")

    scene = await sees(ana, is_back)
    assert (scene.hosting, scene.game.view.hand) == (False, hand)
    assert (await play_out(ana, bo, cy)).verdict is Verdict.FAIR


@pytest.mark.parametrize("way_out", ["leave", "suspend"])
async def test_the_table_is_handed_over_between_games(club, way_out):
    host, bo, cy = await club.game("Ana", "Bo", "Cy", timers=SHORT_GRACE)
    winner = (await play_out(host, bo, cy)).winner
    for guest in bo, cy:
        await sees(guest, lambda scene: not scene.lobby.playing)
    await getattr(host, way_out)()
    for guest in bo, cy:
        scene = await sees(guest, lambda s: s.lobby.term and len(s.lobby.members) == 2)
        assert [m.name for m in scene.lobby.members if m.wins] == [winner] * (winner != "Ana")

    di = await club.join(next(g for g in (bo, cy) if g.scene.hosting).address, "Di")
    for guest in bo, cy, di:
        guest.set_ready(True)
    for guest in bo, cy, di:
        await sees(guest, lambda scene: is_dealt(scene) and scene.lobby.games == 2)

    outcome = await play_out(bo, cy, di)
    assert (outcome.verdict, outcome.seats) == (Verdict.FAIR, ("Bo", "Cy", "Di"))


@pytest.mark.parametrize("stays", [0, 1], ids=["the host", "the guest"])
async def test_a_player_on_the_smaller_side_may_choose_to_go_on(club, stays):
    sessions = await club.game("Ana", "Bo", timers=SHORT_GRACE)
    alone, other = sessions[stays], sessions[1 - stays]
    await other.suspend()
    scene = await sees(alone, lambda scene: scene.may_go_on)
    assert scene.contact is not Contact.TOGETHER
    assert scene.game.dropped == ()

    alone.go_on()

    outcome = await play_out(alone)
    assert (outcome.verdict, outcome.winner) == (Verdict.NO_MAJORITY, None)
    assert outcome.dropped == (other.scene.me.name,)
    assert verify(net.read_record(alone.record_path)) == outcome


async def test_a_table_of_two_that_both_crashed_goes_on(club):
    for session in await club.game("Ana", "Bo"):
        await session.suspend()
    ana, bo = await club.resume("Ana"), await club.resume("Bo")
    assert (await play_out(ana, bo)).verdict is Verdict.FAIR


async def test_a_spectator_who_comes_late_catches_up_and_sees_no_hand(club):
    host, bo = await club.game("Ana", "Bo")
    watcher = await club.join(host.address, "Cy", watch=True)
    view = (await sees(watcher, is_dealt)).game.view
    assert (view.seat, view.hand) == (None, ())
    assert await play_out(host, bo) == report(await sees(watcher, report))


async def test_a_timer_plays_for_a_player_who_does_not(club):
    solo = await club.solo(bots=("honest",), timers=Timers(0.01, 0.01))
    await sees(solo, lambda scene: scene.game and scene.game.view.state.turn.number > 2)


# Saved seats


@pytest.mark.parametrize("mishap", ["none", "the record is lost", "the last answer is torn"])
async def test_a_solo_game_is_resumed_without_a_socket(club, mishap):
    solo = await club.solo(bots=("random", "random"))
    before = (await sees(solo, lambda scene: scene.game and scene.game.asked)).game
    folder = club.profile("Ana").folder
    assert folder.saved_seats() == [], "It is being played."
    await solo.suspend()
    (saved,) = folder.saved_seats()
    assert (saved.name, saved.solo) == ("Ana", True)
    if mishap == "the record is lost":
        solo.record_path.unlink()
    elif mishap == "the last answer is torn":
        os.truncate(saved.path, saved.path.stat().st_size - 5)

    again = await club.resume("Ana")

    after = (await sees(again, lambda scene: scene.game.asked)).game
    assert (after.id, after.view, again.address) == (before.id, before.view, None)
    assert (await play_out(again)).verdict is Verdict.FAIR
    assert verify(net.read_record(again.record_path)).verdict is Verdict.FAIR
    await eventually(lambda: not list(folder.seats.iterdir()))


async def test_a_seat_is_played_in_one_window_only(club):
    await (await club.solo(bots=("easy",))).suspend()
    profile = club.profile("Ana")
    (saved,) = profile.folder.saved_seats()
    await club.resume("Ana")
    profile.folder.forget(saved)
    assert (await refusal(net.resume(profile, saved))).reason is Reason.SEAT_IN_USE
    assert saved.path.exists()


async def test_a_damaged_seat_is_not_offered_and_says_so_if_asked_for(club):
    await (await club.solo(bots=("easy",))).suspend()
    profile = club.profile("Ana")
    (saved,) = profile.folder.saved_seats()
    os.truncate(saved.path, 100)
    assert profile.folder.saved_seats() == []
    assert (await refusal(net.resume(profile, saved))).reason is Reason.SEAT_UNREADABLE
    profile.folder.forget(saved)
    assert list(profile.folder.seats.iterdir()) == []


async def test_resuming_listens_first_and_stops_if_the_seat_is_unreadable(club, monkeypatch):
    host, bo = await club.game("Ana", "Bo")
    address = host.address
    await host.suspend()
    await bo.suspend()
    (saved,) = club.profile("Ana").folder.saved_seats()
    data = saved.path.read_bytes()
    first_entry = parse_seat_file(data)[0].first_entry
    saved.path.write_bytes(data.replace(first_entry, bytes(len(first_entry))))
    resume, listening = Node.resume, []

    def is_listening():
        with socket.socket() as caller:
            return caller.connect_ex(tuple(address)) == 0

    def noting(*arguments):
        listening.append(is_listening())
        return resume(*arguments)

    monkeypatch.setattr(Node, "resume", noting)

    assert (await refusal(club.resume("Ana"))).reason is Reason.SEAT_UNREADABLE
    assert (listening, is_listening()) == ([True], False)


async def test_a_seat_saved_at_a_dead_table_does_not_hide_a_wrong_address(club):
    host, bo = await club.game("Ana", "Bo")
    address = host.address
    await bo.suspend()
    await host.suspend()
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        wrong = net.Address(*unused.getsockname())
        assert (await refusal(club.join(wrong, "Bo"))).reason is Reason.UNREACHABLE

    other = await club.host("Cy")
    assert (await club.join(other.address, "Bo")).scene.game is None
    assert (await club.join(address, "Bo")).scene.contact is Contact.SEARCHING


async def test_a_home_that_cannot_be_written_costs_one_warning(club):
    club.profile("Ana").folder.path.touch()
    solo, notices = await club.solo(bots=("random",)), []
    await sees(solo, is_dealt)
    solo.subscribe(lambda: None, notices.append)

    assert (await play_out(solo)).verdict is Verdict.FAIR
    assert [notice.reason for notice in notices] == [Reason.CANNOT_SAVE]
    assert solo.record_path is None


class Broken:
    def choose(self, view, events, random):
        raise RuntimeError("no idea")


async def test_a_bot_that_fails_is_named_and_plays_the_default_move(club):
    solo, notices = await club.solo(bots=(f"{__name__}:Broken",)), []
    solo.subscribe(lambda: None, notices.append)
    await sees(solo, is_dealt)
    assert (await play_out(solo)).verdict is Verdict.FAIR
    assert "RuntimeError: no idea" in str(notices[0])

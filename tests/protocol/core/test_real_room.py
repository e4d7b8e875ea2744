"""Firewalls, outages, sleep, new addresses and a restarted host, on real nodes in virtual time."""

import pytest

from coup_protocol import Contact, Kind, Problem, Reason, Timers, Verdict
from coup_protocol.wire import frames, limits
from coup_protocol.wire.codec import BANNER, encode, framed
from coup_protocol.wire.lobby import Standby
from tests.simulation.checkers import check_all
from tests.simulation.mishaps import put_up_firewalls
from tests.simulation.stories import (
    UNTIMED,
    each_version,
    finish_together,
    key_of,
    seat_of,
    still_table,
)
from tests.simulation.world import World

GRACE_40 = Timers(0, 0, grace=40)


def lobby_of(*guests, seated=True, **options):
    world = World(**options)
    world.open_table("Ana", seated=seated)
    for name in guests:
        world.join(name)
    world.run_for(0.5)
    return world


def are_together(processes):
    hosts = {process.scene.lobby.host for process in processes}
    in_touch = all(p.scene.contact is Contact.TOGETHER and p.is_up for p in processes)
    return in_touch and len(hosts) == 1 and not any(p.node.is_looking for p in processes)


# Firewalls


@each_version
@pytest.mark.parametrize("way_out", ["crash", "leave"])
def test_the_one_machine_that_can_be_called_takes_over_though_it_is_the_last(version, way_out):
    world = still_table(6, **version)
    host, *guests = world.processes
    put_up_firewalls(world, guests[:-1])
    getattr(host, way_out)()
    assert world.run_until(lambda: world.host is guests[-1], 10)
    assert finish_together(world, guests).is_fair


def test_everybody_is_told_while_no_guest_can_be_called():
    world = World()
    world.open_table("Ana")
    for name in ("Bo", "Cy", "Dee"):  # The last comes when the others have been told.
        world.network.firewalled.add(world.join(name))
        world.run_for(8)
        assert not any(process.scene.can_hand_over for process in world.processes)
    opened = world.processes[2]
    world.network.firewalled.remove(opened)
    assert world.run_until(lambda: all(p.scene.can_hand_over for p in world.processes), 8)
    opened.leave()
    assert world.run_until(lambda: not any(p.scene.can_hand_over for p in world.up), 8)


@each_version
def test_an_open_table_is_never_warned_and_a_check_is_no_visit(version):
    world = lobby_of("Bo", "Cy", **version)
    host, *guests = world.processes

    def is_amiss():
        is_visited = any(key_of(host) in guest.node_state.links.callers for guest in guests)
        return is_visited or not all(process.scene.can_hand_over for process in world.processes)

    assert not world.run_until(is_amiss, 20)


# Outages


@each_version
@pytest.mark.parametrize("seats", [3, 5])
def test_a_grace_stands_still_while_the_table_cannot_play(version, seats):
    world = still_table(seats, **version)
    for process in world.processes:
        world.network.split([process])
    world.run_for(3 * UNTIMED.grace)
    early = world.processes[:-1]
    world.network.mend(early)
    assert world.run_until(lambda: are_together(early), 8)
    ((_, absence),) = early[1].scene.game.absences.items()
    assert absence.grace.ends - world.now == pytest.approx(UNTIMED.grace, abs=4)
    world.run_for(UNTIMED.grace / 2)
    world.network.mend()
    report = finish_together(world, world.processes)
    assert (report.verdict, report.dropped) == (Verdict.FAIR, ())


@each_version
def test_going_on_alone_drops_all_who_are_away_without_a_second_grace(version):
    world = still_table(4, **version)
    host = world.host
    world.network.split(world.processes[2:])
    assert world.run_until(lambda: host.scene.may_go_on)
    host.ask(frames.GoOn())
    assert world.run_until(lambda: len(host.scene.game.dropped) == 2, 2 * limits.SILENCE + 1)


@each_version
def test_a_guest_that_comes_and_goes_does_not_keep_another_grace_from_ending(version):
    world = still_table(3, **version)
    host, flapping, dead = world.processes
    dead.crash()
    for _ in range(3):
        world.run_for(12)
        world.network.reset(flapping)
    assert host.scene.game.dropped == (2,)


def test_the_lobby_keeps_the_seat_of_the_last_to_come_back():
    world = lobby_of("Bo", "Cy")
    host, first, last = world.processes
    members = host.scene.lobby.members
    for guest in (first, last):
        world.network.split([guest])
    world.run_for(limits.SILENCE + limits.LOBBY_GRACE + 0.5)
    world.network.mend([first])
    assert world.run_until(lambda: are_together([host, first]), 2)
    world.run_for(3)
    world.network.mend()
    assert world.run_until(lambda: host.scene.lobby.members == members, 10)


# Sleep


@each_version
@pytest.mark.parametrize("clock_stops", [False, True])
@pytest.mark.parametrize("dies_after", [-2, 1, 8], ids=["before", "as it dozes off", "meanwhile"])
def test_a_machine_that_slept_accuses_no_honest_host(version, clock_stops, dies_after):
    world = still_table(5, timers=GRACE_40, **version)
    host, bo, cy, *_ = world.processes
    world.clock.after(2, bo.sleep, 28, clock_stops)
    world.clock.after(2 + dies_after, cy.crash)
    assert world.run_until(lambda: host.scene.game.dropped)
    assert world.run_until(lambda: bo.scene.game.dropped, 30 if clock_stops else 1)
    assert finish_together(world, world.up).dropped == ("Cy",)
    check_all(world)


@each_version
def test_a_machine_that_slept_through_its_grace_learns_of_that_within_seconds(version):
    world = still_table(4, timers=GRACE_40, **version)
    bo = world.processes[1]
    world.host.node.say(world.now, "This waits in Bo's socket, and is no sign of life by then.")
    world.host.work()
    bo.sleep(100)
    world.run_for(100)
    assert world.run_until(lambda: bo.scene.game.dropped == (seat_of(bo),), 3)
    assert bo.ending is None


def test_a_host_that_slept_does_not_drop_on_waking_the_one_it_was_waiting_for():
    world = still_table(3, old_copies=("Cy",))
    host, bo, cy = world.processes
    world.network.split([cy])
    world.run_for(6)
    for process in (host, bo):
        process.sleep(60)
    world.run_for(63)
    world.network.mend()
    assert finish_together(world, world.processes).dropped == ()


# New addresses


@each_version
@pytest.mark.parametrize("guest_can_be_called", [True, False])
def test_in_a_game_of_two_the_host_is_found_at_its_new_address(version, guest_can_be_called):
    world = still_table(2, **version)
    host, guest = world.processes
    world.has_discovery = not guest_can_be_called  # Either way must do by itself.
    put_up_firewalls(world, [] if guest_can_be_called else [guest])
    world.network.move(host)
    world.run_for(5)
    assert world.run_until(lambda: are_together(world.processes), 8)
    assert guest.node.host_address.address == host.address
    assert finish_together(world, world.processes).verdict is Verdict.FAIR


@each_version
def test_a_guest_that_has_moved_can_take_over_though_it_can_call_no_other_guest(version):
    world = still_table(4, **version)
    world.has_discovery = False
    host, *guests = world.processes
    put_up_firewalls(world, guests[:-1])
    world.run_for(3)
    world.network.move(guests[-1])
    world.run_for(10)
    host.leave()
    assert world.run_until(lambda: world.host is guests[-1], 20)


@each_version
def test_all_move_to_another_network_and_the_host_does_not_come(version):
    world = still_table(4, **version)
    host, *guests = world.processes
    host.crash(power_cut=True)
    for guest in guests:
        world.network.move(guest)
    assert finish_together(world, guests).dropped == ("Ana",)


def test_a_stranger_who_passes_calls_on_loses_the_link_when_the_first_address_works_again():
    world = still_table(2)
    host, guest = world.processes
    first = host.address
    world.network.move(host)  # To the guest, a relay at that address would look just the same.
    assert world.run_until(lambda: guest.node.host_address.address == host.address, 15)
    for port in range(100):
        guest.node.suggest_address(Standby(key_of(host), "10.6.6.6", port))
    world.network.second_addresses.add(first)
    assert world.run_until(lambda: guest.node.host_address.address == first, 8)
    world.run_for(1)
    assert not world.run_until(lambda: not are_together(world.processes), 20)


def test_a_refusal_from_a_machine_that_has_proved_nothing_sends_nobody_away():
    world = lobby_of("Bo")
    host, guest = world.processes
    world.network.split([host])
    assert world.run_until(lambda: guest.node_state.links.calls and guest.node.is_looking, 6)
    (call,) = guest.node_state.links.all_calls
    guest.node.connected(world.now, call.id, call.address, b"")
    farewell = encode(frames.Farewell(Problem(Reason.TABLE_CLOSED)))
    guest.node.received(world.now, call.id, framed(BANNER) + framed(farewell))
    guest.work()
    assert (call.open, guest.is_up) == (False, True)


@pytest.mark.parametrize("outage", [30 + step / 2 for step in range(16)])
def test_a_host_cannot_drop_its_guests_in_an_outage_by_suggesting_dead_addresses(outage):
    world = still_table(3)
    host, *guests = world.processes
    world.network.processes["10.6.6.6"] = host  # Calls to it go unanswered.
    for guest in guests:
        for other in guests:
            guest.node.suggest_address(Standby(key_of(other), "10.6.6.6", 1))
        world.network.split([guest])
    assert world.run_until(lambda: host.scene.may_go_on)
    host.ask(frames.GoOn())
    world.run_for(outage)
    world.network.mend()
    world.run_for(20)
    assert all(guest.game.counts_me for guest in guests)


# A headless host that is started again


def test_a_headless_host_takes_its_lobby_back_and_keeps_nothing_once_that_is_empty():
    world = lobby_of("Bo", seated=None)
    host, guest = world.processes
    guest.ask(frames.AddBot("easy"))
    world.run_for(0.5)
    names = [member.name for member in host.scene.lobby.members]
    host.crash()
    world.run_for(60)
    host.restart()
    assert world.run_until(lambda: are_together(world.processes), 8)
    assert (world.host, [member.name for member in guest.scene.lobby.members]) == (host, names)
    guest.ask(frames.Ready(True, guest.scene.lobby.rules, guest.scene.lobby.timers))
    assert world.run_until(lambda: guest.game and guest.game.report)
    assert guest.game.report.is_fair
    assert (host.saved.place.first_entry, host.saved.place.secret) == (b"", bytes(32))
    guest.leave()
    assert world.run_until(lambda: host.saved is None, 1)


def test_a_headless_host_that_is_restarted_between_games_starts_none_unasked():
    world = World.seated(2, kind=Kind.HUMAN, headless=True, closes_after=None)
    host, ana, bo = world.processes
    put_up_firewalls(world, [ana, bo])
    assert world.finish()
    world.run_for(1)
    ready = frames.Ready(True, host.scene.lobby.rules, host.scene.lobby.timers)
    ana.ask(ready)
    world.run_for(1)
    host.crash()
    ana.ask(frames.Ready(False, ready.rules, ready.timers))
    world.run_for(10)
    host.restart()
    assert world.run_until(lambda: are_together(world.processes), 8)
    bo.ask(ready)
    world.run_for(5)
    assert (host.scene.lobby.games, sum(m.wins for m in host.scene.lobby.members)) == (1, 1)
    ana.ask(ready)
    assert world.run_until(lambda: all(p.node_state.position.number == 2 for p in world.up), 2)
    assert len(finish_together(world, world.processes).seats) == 2

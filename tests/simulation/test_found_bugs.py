"""Faults that the simulator has found."""

from coup_protocol import Contact, Reason
from coup_protocol.core.host.sending import LogSender
from coup_protocol.core.roles.campaign import Campaign
from coup_protocol.wire import frames
from coup_protocol.wire.messages import Position
from tests.simulation import dishonest
from tests.simulation.checkers import check_all
from tests.simulation.stories import VERSION_1, each_version, still_table, wake
from tests.simulation.world import TIMERS, World
from tests.support.patching import patch


@each_version
def test_guests_replace_a_stalling_host_together_even_if_one_has_reconnected(version):
    world = World.seated(4, **version)
    staller, *guests = world.processes
    dishonest.stall(staller)
    world.run_for(5)
    world.network.reset(guests[0])  # It must not come to suspect the host later than the others.
    assert world.run_until(lambda: world.host is not staller, 15 + TIMERS.grace)
    assert world.run_until(lambda: all(guest.game.report for guest in guests))
    check_all(world)
    assert {guest.game.report.dropped for guest in guests} == {("Ana",)}


def test_a_lone_guest_does_not_go_back_to_a_host_that_stalls():
    world = World.seated(2, **VERSION_1)
    staller, guest = world.processes
    dishonest.stall(staller)
    assert world.run_until(lambda: guest.scene.contact is Contact.SEARCHING)
    assert world.run_until(lambda: guest.ending, 2 * TIMERS.grace)
    assert guest.ending is Reason.OUTNUMBERED


@each_version
def test_an_election_that_needs_every_vote_recovers_from_failed_tries(monkeypatch, version):
    """Voters used to refuse a failed candidate for ever longer, and each at different times."""
    world = still_table(4, **version)
    world.host.crash()
    with monkeypatch.context() as patch:
        patch.setattr(Campaign, "count", lambda self, link, ballot: None)  # The votes are lost.
        assert not world.run_until(lambda: world.host, 120)
    assert world.run_until(lambda: world.host, 20)


def test_a_log_on_its_way_to_a_neighbour_survives_the_giving_up_of_its_game():
    guest = still_table(2).processes[1]
    sender = LogSender(guest.node_state, guest.node._role.host_link, Position(), whole=True)
    patch(guest.node_state, "game", None)
    assert not sender.push()


def test_a_ready_mark_does_not_outlive_a_crash_and_get_the_host_blamed():
    world = still_table(3, closes_after=None)
    host, forgetful, other = world.processes
    ready = frames.Ready(True, host.scene.lobby.rules, host.scene.lobby.timers)
    forgetful.ask(ready)
    world.run_for(0.2)
    forgetful.crash()
    forgetful.restart()
    wake(world)
    assert world.finish()
    for process in (host, other):
        process.ask(ready)
    world.run_for(2)
    assert forgetful.ending is None
    assert host.scene.lobby.games == 1

"""Tables with guests from the internet, on real nodes in virtual time."""

import pytest
from msgspec.structs import force_setattr, replace

from coup_protocol import Contact, Kind, Reason, RouteKind
from coup_protocol.core.roles.campaign import CandidatesByWaiting
from coup_protocol.core.saved import SavedNode
from coup_protocol.crypto.primitives import SigningKey
from coup_protocol.wire.codec import decode, encode
from coup_protocol.wire.internet import Echo, Endpoint, Internet, Reachable
from coup_protocol.wire.messages import Position
from coup_protocol.wire.places import is_endpoint
from tests.simulation.stories import UNTIMED, finish_together, key_of, still_table
from tests.simulation.world import RELAY, World
from tests.support.patching import patch


@pytest.fixture(autouse=True)
def old_copies_vote_at_once(monkeypatch):
    """As release 0.1.0 does. The simulator's are today's code, less its extensions."""
    is_due = CandidatesByWaiting.is_vote_due

    def is_vote_due(self, *canvass):
        return not self._node_state.config.extensions or is_due(self, *canvass)

    monkeypatch.setattr(CandidatesByWaiting, "is_vote_due", is_vote_due)


def lobby_of(*guests, invited, lan_only=(), old_copies=()):
    world = World(invited=invited, old_copies=old_copies)
    world.lan_only.update(lan_only)
    world.open_table("Ana", timers=UNTIMED)
    for name in guests:
        world.join(name)
    world.run_for(1)
    return world


def game_of(seats, *, lan_only=(), **who):
    world = World(**who)
    world.lan_only.update(lan_only)
    world.seat(seats, Kind.HUMAN, timers=UNTIMED)
    for process in world.processes:
        process.is_idle = True
    world.run_for(5)
    return world


def all_follow(host, guests):
    return all(g.scene.contact is Contact.TOGETHER for g in guests) and all(
        g.scene.lobby.host == key_of(host) for g in guests
    )


def tell(host, guest, frame):
    host.node_state.links.send(host.node_state.links.callers[key_of(guest)], frame)
    host.work()
    host.world.run_for(0.2)


@pytest.mark.parametrize("way_out", ["crash", "power cut", "leave"])
@pytest.mark.parametrize(
    "table",
    [
        lambda: lobby_of("Bo", "Cy", "Dee", "Eli", invited=["Bo", "Cy"], old_copies=["Dee"]),
        lambda: lobby_of("Bo", "Cy", "Dee", "Eli", invited=["Cy"], old_copies=["Bo", "Dee"]),
        lambda: game_of(5, invited=["Bo", "Cy"], old_copies=["Dee"]),
        lambda: game_of(5, invited=["Cy"], old_copies=["Bo", "Dee"]),
        lambda: game_of(5, invited=["Bo", "Cy"], lan_only=["Dee"]),
        lambda: game_of(5, invited=["Dee"], lan_only=["Bo", "Cy"]),
    ],
    ids=[f"{when}, {who}" for when in ("lobby", "v1", "v2") for who in ("two invited", "one")],
)
def test_the_one_machine_that_all_can_reach_takes_over_though_it_is_the_last(table, way_out):
    world = table()
    host, *guests = world.processes
    host.leave() if way_out == "leave" else host.crash(power_cut=way_out == "power cut")
    assert world.run_until(lambda: all_follow(guests[-1], guests), 10)
    assert all(guest.scene.invite for guest in guests if guest.name not in world.old_copies)
    if host.game and way_out == "crash":
        assert finish_together(world, guests).is_fair


def test_the_machine_that_all_can_reach_is_preferred_only_once():
    world = game_of(5, invited=["Bo", "Cy"], lan_only=["Dee"])
    host, bo, cy, dee, eli = world.processes
    host.crash()
    assert world.run_until(lambda: all_follow(eli, [bo, cy, dee]), 10)
    eli.crash()
    eli.restart()
    assert world.run_until(lambda: world.host, 10)
    assert world.host is bo


def test_the_lan_is_tried_first_and_the_endpoint_gets_past_a_firewall():
    world = game_of(4, invited=["Dee"])
    host, bo, cy, _ = world.processes

    def ways(one, other):
        links = (x for x in one.node_state.links if x.key == key_of(other) and x.established)
        return {is_endpoint(link.address) for link in links}

    assert (ways(bo, host), ways(bo, cy)) == ({False}, {False})
    world.network.firewalled.update([bo, cy])
    world.network.reset(bo, to=cy)
    assert world.run_until(lambda: ways(bo, cy) == {True}, 5)


def test_a_guest_that_leaves_the_lan_finds_its_table_over_the_internet():
    world = still_table(2, invited=["Nobody"])
    host, guest = world.processes
    assert guest.node.online is None
    guest.is_invited = True  # for the network: it is on no LAN now
    world.network.move(guest)
    assert world.run_until(lambda: guest.scene.contact is Contact.SEARCHING, 5)
    assert world.run_until(lambda: all_follow(host, [guest]), 3)
    assert [notice.reason for notice in guest.notices] == [Reason.GOING_ONLINE]
    assert finish_together(world, [host, guest]).dropped == ()


def test_a_table_that_is_not_open_takes_nobody_online():
    world = still_table(3)
    host, *guests = world.processes
    host.crash()
    finish_together(world, guests)
    assert [(p.node.online, p.scene.relays, p.scene.routes) for p in guests] == [
        (None, None, {})
    ] * 2


def test_an_invited_guest_calls_no_address_in_the_hosts_home():
    world = game_of(3, invited=["Cy"])
    assert world.host.scene.lobby.standbys[1].address == world.processes[1].address
    assert world.processes[2].node_state.addresses.entries == {}


def test_a_seat_comes_back_from_a_crash_with_its_endpoint_and_the_invites_secret():
    world = game_of(2, invited=["Bo"])
    before = [process.node.online for process in world.processes]
    for process in world.processes:
        process.crash()
    for process in world.processes:
        process.restart()
    assert world.run_until(lambda: world.host and all_follow(world.host, world.processes), 15)
    assert [process.node.online for process in world.processes] == before
    assert world.processes[1].node.config.is_invited
    assert finish_together(world, world.processes).dropped == ()


def test_a_host_cannot_part_the_players_of_a_game_by_what_it_lists():
    world = game_of(3, invited=["Bo", "Cy"])
    host, bo, cy = world.processes
    before, entries = bo.node.online, host.node_state.endpoints.entries
    forged = replace(entries[key_of(cy)], key=entries[key_of(host)].key)
    for endpoints in (), (forged,):
        tell(host, bo, Internet(before.secret, ("https://elsewhere.test/",), endpoints))
        assert bo.node.online == before
    assert before.relays == (RELAY,)


def test_a_host_cannot_take_away_an_address_at_which_a_player_was_heard():
    world = game_of(3, invited=["Bo", "Cy"])
    host, bo, cy = world.processes
    link = next(link for link in bo.node_state.links if link.key == key_of(cy))
    bo.node.routed(link.id, RouteKind.DIRECT, "203.0.113.5:7717")
    false = replace(host.node_state.endpoints.entries[key_of(cy)], addresses=("9.9.9.9:9",))
    tell(host, bo, Internet(bo.node.online.secret, (), (false,)))
    assert bo.node.online.endpoints[false.key] == ("203.0.113.5:7717", "9.9.9.9:9")


def test_a_guest_speaks_only_for_its_own_endpoint():
    world = lobby_of("Bo", "Cy", invited=["Bo", "Cy"])
    host, bo, cy = world.processes
    true = host.node_state.endpoints.entries[key_of(cy)]
    bo.node_state.links.send(
        bo.node._role.host_link, Reachable(replace(true, addresses=("9.9.9.9:9",)))
    )
    bo.work()
    world.run_for(1)
    assert host.node_state.endpoints.entries[key_of(cy)] == true


def as_sent(shape, **fields):
    """With fields that an honest machine could not have made."""
    for name, value in fields.items():
        force_setattr(shape, name, value)
    return shape


def made_up_endpoint(number):
    key = SigningKey(bytes([number]) * 32)
    return Endpoint(key.public, bytes(32), key.sign("endpoint", bytes(32) + b"\1"), True)


@pytest.mark.parametrize(
    "fields",
    [
        {"relays": ("a." * 146 + "bc",)},
        {"relays": ("file:///etc/passwd",)},
        {"endpoints": tuple(map(made_up_endpoint, range(128)))},
    ],
    ids=["long relay", "no relay", "crowd"],
)
def test_a_listing_past_a_limit_spoils_no_seat(fields):
    world = still_table(3)
    host, bo, _ = world.processes
    host.is_honest = False
    tell(host, bo, as_sent(Internet(bytes(16)), **fields))
    assert bo.scene.relays is None
    assert decode(encode(bo.saved.place), SavedNode) == bo.saved.place
    assert finish_together(world, world.processes).dropped == ()


def test_an_endpoint_of_nobody_at_the_table_takes_no_guest_online():
    world = still_table(3)
    host, bo, _ = world.processes
    tell(host, bo, Internet(bytes(16), (RELAY,), (made_up_endpoint(1),)))
    world.run_for(1)
    assert (bo.scene.relays, bo.node.online) == ((RELAY,), None)


def test_a_listing_is_believed_only_from_a_machine_that_has_proved_to_be_the_host():
    world = lobby_of("Bo", "Cy", invited=["Bo", "Cy"])
    host, bo, cy = world.processes
    secret = cy.node.online.secret
    patch(cy.node._role, "has_host", False)  # It waits for a log that the welcome has promised.
    patch(cy.node._role, "_goal", Position(1, 0, 1, bytes(16), bytes(32)))
    tell(host, cy, Internet(bytes(16), (RELAY,)))
    tell(host, bo, Internet(bytes(16), (RELAY,)))
    assert (cy.node.online.secret, bo.node.online.secret) == (secret, bytes(16))


def test_an_invited_guest_cannot_come_forward_by_passing_for_one_on_the_lan():
    world = lobby_of("Bo", invited=["Bo"])
    host, cheat = world.processes
    key = cheat.node_state.key
    on_lan = Reachable(Endpoint(key.public, bytes(32), key.sign("endpoint", bytes(33))))
    cheat.ask(on_lan)
    world.run_for(1)
    assert host.node_state.endpoints.entries[key.public].invited
    host.node_state.endpoints.keep(())  # as if it had never told the truth
    cheat.ask(on_lan)
    world.run_for(1)
    assert key.public not in host.node_state.endpoints.entries


def test_a_host_cannot_choose_the_next_by_hiding_its_own_endpoint():
    world = game_of(5, invited=["Bo", "Cy", "Dee"])
    host, *guests = world.processes
    for guest in guests:
        guest.node_state.endpoints.keep([key_of(each) for each in guests])
    host.crash()
    assert world.run_until(lambda: all_follow(guests[0], guests), 10)


def test_a_late_echo_is_no_round_trip():
    world = game_of(2, invited=["Bo"])
    host, bo = world.processes
    world.run_for(30)
    for _ in range(3):
        bo.ask(Echo(host.node._role._internet._number))
    world.join("Cy", seated=False)
    world.run_for(1)
    assert (bo.scene.routes[key_of(bo)].round_trip or 0) < 1
    assert len(bo.scene.routes) == 2


def test_callers_and_new_addresses_cost_the_others_few_frames_and_few_saves():
    world = game_of(3, invited=["Bo", "Cy"])
    host, bo, cy = world.processes
    watcher, own = world.join("Dee", seated=False), cy.node_state.endpoints.entries[key_of(cy)]
    saves, first = set(), host.node._role._internet._number
    for step in range(100):
        world.network.reset(watcher)
        cy.ask(Reachable(replace(own, addresses=(f"9.9.9.9:{step + 1}",))))
        world.run_for(0.1)
        saves.add(bo.saved.place.internet)
    assert 2 <= len(saves) <= 5
    assert host.node._role._internet._number - first <= 21


def test_everybody_sees_each_round_trip_in_the_lobby():
    world = lobby_of("Bo", "Cy", "Dee", invited=["Cy"], old_copies=["Dee"])
    host, bo, cy, dee = world.processes
    world.network.lags[frozenset((host, cy))] = 0.1
    host.node.routed(host.node_state.links.callers[key_of(cy)].id, RouteKind.RELAYED, "")
    world.run_for(9)
    routes = bo.scene.routes
    assert [routes[key_of(p)].kind for p in (bo, cy, dee)] == ["lan", "relayed", "lan"]
    assert routes[key_of(bo)].round_trip < 0.05 < 0.2 <= routes[key_of(cy)].round_trip < 0.25
    assert routes[key_of(dee)].round_trip is None

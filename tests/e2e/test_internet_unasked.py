"""Nothing contacts the internet unless the player asks for it: the home's router is watching."""

from ipaddress import ip_address

import pytest

from tests.support.evening import Evening
from tests.support.internet import Internet
from tests.support.terminal import Terminal, wait_until

MACHINES = (1, "1b", "1c")
MULTICAST_DNS = {("224.0.0.251", "udp", 5353), ("ff02::fb", "udp", 5353)}
ROUTER = "192.168.1.1"
ASK_BY_NAT_PMP = f"from socket import *; socket(type=SOCK_DGRAM).sendto(bytes(2), {ROUTER, 5351})"


@pytest.fixture
def home():
    with Internet("upnp+6", "public+6") as internet:
        internet.watch(1)
        yield internet


def is_the_systems(address, protocol):
    """Finding a neighbour, and joining a multicast group."""
    where = ip_address(address)
    return protocol in ("igmp", "ipv6-icmp") and (where.is_multicast or where.is_link_local)


def calls_outside(home):
    """Some kernels show the router what its switch passes between two machines."""
    inside = {home.lan_address(machine) for machine in MACHINES}
    return {
        (address, protocol, port)
        for address, protocol, port in home.seen(1) - MULTICAST_DNS
        if address not in inside and not is_the_systems(address, protocol)
    }


def test_a_lan_game_and_its_hand_over_contact_nothing_outside(home, tmp_path):
    with Evening(tmp_path, home) as evening:
        evening.hold_at(3)
        host = evening.host("--start-at", 2, "--games", 1, "--title", "Friday", where=())
        with Terminal(home.on("1b", "coup", "join", "--name", "Cy")) as cy:
            cy.wait_for("Friday")
        assert home.run("1b", "coup", "doctor").stdout
        bots = [
            evening.bot(name, home.lan_address(1), machine=machine)
            for name, machine in (("Ana", "1b"), ("Bo", "1c"))
        ]
        evening.play_to(3)
        host.kill()
        evening.play_on()
        assert evening.outcome(*bots)["verdict"] == "fair"
    assert home.seen(1) & MULTICAST_DNS
    assert calls_outside(home) == set()


def test_the_watch_sees_every_call_of_a_table_that_is_open_to_the_internet(home):
    pytest.importorskip("iroh")
    relays = ("--relay", f"http://{home.address(2)}:3340", "--relay", "http://relay.test")
    home.start(1, "coup", "host", "--headless", "--internet", *relays)
    home.run(1, "python", "-c", ASK_BY_NAT_PMP)  # iroh itself asks by UPnP only.
    expected = {
        (home.address(2), "tcp", 3340),
        (ROUTER, "udp", 53),  # DNS
        (ROUTER, "udp", 5351),  # NAT-PMP and PCP
        ("239.255.255.250", "udp", 1900),  # UPnP
    }
    assert wait_until(lambda: expected <= calls_outside(home), lambda: calls_outside(home))

"""Machines with several adapters, or with no address but a link-local one."""

import json
import sys
from ipaddress import ip_address, ip_network

import pytest

from coup_protocol.net.interfaces import Interface
from tests.support.evening import Evening
from tests.support.lan import Lan
from tests.support.terminal import wait_until

# Prints every address in the answers to each way of asking: by multicast, and for a direct reply.
_ASK = """
import socket, sys, time
from zeroconf import DNSAddress, DNSIncoming, DNSOutgoing, DNSQuestion

for port, wants_direct_reply in (5353, False), (5353, True), (0, False):
    with socket.socket(type=socket.SOCK_DGRAM) as sock:
        own, group = socket.inet_aton(sys.argv[1]), socket.inet_aton("224.0.0.251")
        sock.bind(("", port))
        sock.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, own)
        sock.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, group + own)
        sock.settimeout(1.2)
        query, question = DNSOutgoing(0), DNSQuestion("_coup._tcp.local.", 12, 1)
        question.unicast = wants_direct_reply
        query.add_question(question)
        heard = set()
        while not heard:
            sock.sendto(query.packets()[0], ("224.0.0.251", 5353))
            try:
                while True:
                    records = DNSIncoming(sock.recv(9000)).answers()
                    heard |= {r.address for r in records if isinstance(r, DNSAddress)}
            except TimeoutError:
                pass
        print(*sorted(map(socket.inet_ntoa, heard)))
"""


def add_adapter(lan, name, address):
    for command in (
        f"link add {name} type veth peer name veth-{name}",
        f"link set {name} addrgenmode none",
        f"link set veth-{name} addrgenmode none",
        f"address add {address} dev {name}",
        f"link set {name} up",
        f"link set veth-{name} up",
    ):
        assert lan.run(1, "ip", *command.split()).returncode == 0


def test_a_network_is_told_only_of_the_address_that_works_on_it():
    with Lan(2) as lan:
        add_adapter(lan, "docker0", "172.17.0.1/16")
        add_adapter(lan, "wg0", "10.8.0.1/24")
        add_adapter(lan, "eth1", "192.168.5.1/24")
        lan.start(1, "coup", "host", "--headless").stdout.readline()
        heard = lan.run(2, "python", "-c", _ASK, lan.address(2))
        assert (heard.stdout.splitlines(), heard.stderr) == ([lan.address(1)] * 3, "")
        (table,) = json.loads(lan.run(1, "coup", "tables", "--json", "--wait", 5).stdout)
        assert table["address"] == lan.address(1)


def test_with_link_local_addresses_only_the_lobby_and_the_doctor_give_a_way_in(tmp_path):
    with Lan(3, ipv4=False, ipv6="link-local") as lan, Evening(tmp_path, lan) as evening:
        add_adapter(lan, "docker0", "172.17.0.1/16")
        ana = evening.start("Ana", ["coup", "host", "--plain"])
        ana.wait_for("What next?")
        assert ana.output.partition("A friend types: ")[2].startswith("coup join fe80::1\n")
        assert "this machine only" not in ana.output
        doctor = lan.run(1, "coup", "doctor")
        assert doctor.returncode == 0
        assert "Friends type: coup join fe80::1\n" in doctor.stdout
        bo = evening.start("Bo", ["coup", "join", "fe80::1", "--plain"])
        bo.wait_for("A friend types: coup join fe80::1\n")
        wait_until(lambda: "coup join fe80::1\n" in lan.run(3, "coup", "tables").stdout)
        ana.process.stdin.close()  # which leaves the table
        bo.wait_for("A friend types: coup join fe80::2\n")


@pytest.mark.parametrize(
    ("names", "is_virtual"),
    [
        (("ppp0", "nordlynx", "WireGuard Tunnel", "utun3", "Tailscale Tunnel", "proton0"), True),
        (("vEthernet (WSL)", "TAP-Windows Adapter V9", "ZeroTier Virtual Port", "docker0"), True),
        (("wlp3s0", "en0", "enx00e04c", "Wi-Fi", "Intel(R) Ethernet Connection I219-V"), False),
    ],
)
def test_tunnels_are_told_from_lans_by_name(names, is_virtual):
    for name in names:
        adapter = Interface(name, 9, ip_address("10.1.2.3"), ip_network("10.1.2.0/24"))
        assert adapter.is_virtual is is_virtual, name


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux describes its adapters")
def test_a_tunnel_of_any_name_is_told_by_its_flags(monkeypatch):
    adapter = Interface("office", 9, ip_address("10.1.2.3"), ip_network("10.1.2.0/24"))
    for flags, is_virtual in ("0x91", True), ("0x1003", False):  # WireGuard's, and Ethernet's
        settings = {"flags": flags}
        monkeypatch.setattr(Interface, "setting", lambda _, name, s=settings: s.get(name, ""))
        assert adapter.is_virtual is is_virtual

"""A private internet with no way out: sites in network namespaces, around one backbone.

    with Internet("cone", "symmetric+6", relays=1) as internet:
        (relay,) = internet.relays
        internet.start(1, "coup", "host", "--internet", "--relay", relay.url)
        Terminal(internet.on("2b", "coup"))
        internet.forget(2)

A site is `public`, which is one machine, or a kind of home (see `routers.py`). `+6` adds IPv6,
behind the same firewall. Sites are numbered from 1, and the relays have public ones after those.
Machine `2` is the first of site 2, `"2b"` and `"2c"` are more in that home, and `"2r"` is its
router. An `Evening` takes an `Internet` in place of a `Lan`.

The addresses are not those kept for documentation, which miniupnpd and `ipaddress` take for
private ones. No name can be looked up.
"""

import json
import os
import re
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.support import routers
from tests.support.namespaces import Namespaces, need
from tests.support.relay import Relay
from tests.support.terminal import program, wait_until

KINDS = ("public", *routers.HOMES)
BACKBONE = "backbone"
GATEWAY, GATEWAY_6 = "192.0.1.254", "fe80::1"
_PROXIES = ("http_proxy", "https_proxy", "all_proxy")
_ROUTING = ("ipv4/ip_forward", "ipv6/conf/all/forwarding")
_CUTS = """
table inet backbone {
    set cut { type ifname; }
    chain cables {
        type filter hook forward priority filter
        iifname @cut drop
        oifname @cut drop
    }
}"""


class Weather(NamedTuple):
    """What befalls a packet between any two sites, each way. The times are in seconds."""

    delay: float
    jitter: float = 0.0
    loss: float = 0.0


POOR_LINE = Weather(delay=0.040, jitter=0.010, loss=0.02)


class Internet(Namespaces):
    UNSET = (*Namespaces.UNSET, "COUP_NO_INTERNET", *_PROXIES, *map(str.upper, _PROXIES))

    def __init__(self, *kinds, relays=0, weather=None):
        super().__init__()
        assert all(kind.removesuffix("+6") in KINDS for kind in kinds), kinds
        self.relays = []
        self._first = kinds, relays
        self._weather = weather
        self._sites = {}  # number: kind
        self._places = {}  # a machine in a home: that home's site
        self._folder = None

    def address(self, site):
        """As the other sites see it."""
        return f"192.0.1.{site}"

    def lan_address(self, machine):
        """As the other machines of its home see it."""
        self._pid(machine)
        return f"192.168.{self._places[machine]}.{self._number(machine)}"

    def add_site(self, kind):
        """Its number."""
        site = len(self._sites) + 1
        self._sites[site] = kind
        if (kind := kind.removesuffix("+6")) == "public":
            self._add_machine(site, GATEWAY)
            self._connect(site, site, "eth0")
        else:
            self._add_home(site, kind)
        return site

    def add_relay(self):
        self.relays.append(relay := Relay(self, self.add_site("public")))
        relay.start()
        return relay

    def cut(self, site):
        """Its packets to and from other sites vanish from now on, and neither end is told."""
        self._nft(BACKBONE, f"add element inet backbone cut {{ port{site} }}")

    def mend(self, site):
        self._nft(BACKBONE, f"delete element inet backbone cut {{ port{site} }}")

    def forget(self, site):
        """A home's router forgets all connections, as it does when it is restarted."""
        need("emptying a router's table", "conntrack")
        self.run(f"{site}r", "conntrack", "--flush").check_returncode()

    def move(self, machine, site):
        """Carry a machine from its home to another, with all that runs on it."""
        self._ip(machine, "link delete eth0")
        self._plug(machine, site)

    def deny_udp(self, machine):
        """Even between two endpoints on that machine, which then have only the relay."""
        rule = "type filter hook input priority filter; meta l4proto udp drop;"
        self._nft(machine, f"table inet laptop {{ chain no_udp {{ {rule} }}; }}")

    def open_ipv6(self, site):
        """A home's router lets in all calls over IPv6, as its owner may have it do."""
        self._nft(f"{site}r", "insert rule inet filter through_the_router meta nfproto ipv6 accept")

    def watch(self, site):
        """From now on, note where every packet that a home's router sees from inside is going."""
        self._nft(f"{site}r", routers.WATCH)

    def seen(self, site):
        """What `watch` has noted: (address, protocol, port). The port means nothing in ICMP."""
        table = self.run(f"{site}r", "nft", "--json", "list", "table", "inet", "watch").stdout
        sets = (each["set"] for each in json.loads(table)["nftables"] if "set" in each)
        return {tuple(packet["concat"]) for each in sets for packet in each.get("elem", ())}

    def serve(self, machine, *command, **options):
        """As `start`, for a quiet server, which even a killed test run must not leave behind."""
        options = {"stdout": subprocess.DEVNULL} | options
        return self.start(machine, "setpriv", "--pdeathsig=KILL", *program(command), **options)

    def listens(self, machine, server, port):
        assert server.poll() is None, f"It has ended: {server.args}"
        tables = Path(f"/proc/{self._pid(machine)}/net").glob("tcp*")
        return any(re.search(rf":{port:04X} 0+:0000 0A", table.read_text()) for table in tables)

    def _build(self):
        need("a private internet", "nft", "setpriv")
        self._folder = Path(self._cleanup.enter_context(tempfile.TemporaryDirectory()))
        self._add_router(BACKBONE)
        self._nft(BACKBONE, _CUTS)
        self._ip(BACKBONE, f"address add {GATEWAY} dev lo", "route add blackhole default")
        if self._weather:
            self._add_delay_line()
        kinds, relays = self._first
        for kind in kinds:
            self.add_site(kind)
        for _ in range(relays):
            self.add_relay()

    def _add_delay_line(self):
        if not os.path.exists("/dev/net/tun"):
            pytest.skip("delay and loss need /dev/net/tun")
        command = ("python", "-m", "tests.support.delay_line", "line", *self._weather)
        assert self.serve(BACKBONE, *command, stdout=subprocess.PIPE).stdout.readline()
        routes = (f"route add {all_} dev line table 1" for all_ in ("0.0.0.0/0", "::/0"))
        self._ip(BACKBONE, "link set line txqueuelen 10000 up", *routes)

    def _add_host(self, host, *setup):
        # With no check for duplicates, an IPv6 address works at once.
        settings = {"ipv6/conf/default/accept_dad": 0}
        settings |= {f"ipv4/conf/{each}/rp_filter": 0 for each in ("all", "default")}
        lines = (f"echo {value} >/proc/sys/net/{name}" for name, value in settings.items())
        self._add_namespace(host, *lines, *setup, "ip link set lo up")

    def _add_router(self, router):
        self._add_host(router, *(f"echo 1 >/proc/sys/net/{name}" for name in _ROUTING))

    def _add_machine(self, machine, resolver):
        """Its look-ups go down its cable, and never to a service of the real machine."""
        files = {"resolv.conf": f"nameserver {resolver}\n", "nsswitch.conf": "hosts: files dns\n"}
        mounts = []
        for name, text in files.items():
            (ours := self._folder / f"{machine}-{name}").write_text(text)
            mounts += [f"mount --bind {ours} /etc/{name}"] * os.path.exists(f"/etc/{name}")
        self._add_host(machine, *mounts)

    def _add_home(self, site, kind):
        self._add_router(router := f"{site}r")
        self._connect(site, router, "wan")
        steps = ["link add lan type bridge mcast_snooping 0", "link set lan up"]
        steps += [f"address add 192.168.{site}.1/24 dev lan"]
        steps += [f"address add 3000:{site}::1/64 dev lan"] * self._has_ipv6(site)
        self._ip(router, *steps)
        self._nft(router, routers.firewall(kind))
        self._pid(site)
        if kind in routers.WITH_MINIUPNPD:
            need(f"a home of the kind {kind}", "miniupnpd")
            (settings := self._folder / f"{site}.conf").write_text(routers.miniupnpd_settings(kind))
            command = ("miniupnpd", "-d", "-f", settings, "-P", self._folder / f"{site}.pid")
            server = self.serve(router, *command, stderr=subprocess.DEVNULL)
            wait_until(lambda: self.listens(router, server, routers.MINIUPNPD_PORT))

    def _connect(self, site, edge, device):
        """The cable from the backbone to a site's router, or to its only machine."""
        port, address = f"port{site}", self.address(site)
        near = [f"link add {port} type veth peer name {device} netns {self._pid(edge)}"]
        near += [f"link set {port} up", f"route add {address} dev {port}"]
        far = [f"link set {device} up", f"address add {address} peer {GATEWAY} dev {device}"]
        far += [f"route add default via {GATEWAY}"]
        if self._has_ipv6(site):
            near += [f"address add {GATEWAY_6}/64 dev {port}"]
            near += [f"route add 3000:{site}::/64 via fe80::2 dev {port}"]
            far += [f"address add fe80::2/64 dev {device}"]
            far += [f"address add 3000:{site}::2/128 dev {device}"] * (edge == site)
            far += [f"route add ::/0 via {GATEWAY_6} dev {device}"]
        if self._weather:
            near += [f"rule add iif {port} table 1"]
            self._feed(BACKBONE, ["ip", "-6", "-batch", "-"], f"rule add iif {port} table 1")
        self._ip(BACKBONE, *near)
        self._ip(edge, *far)

    def _plug(self, machine, site):
        self._places[machine] = site
        port, number = f"to{machine}", self._number(machine)
        cable = f"link add {port} type veth peer name eth0 netns {self._pid(machine)}"
        self._ip(f"{site}r", cable, f"link set {port} master lan up")
        steps = ["link set eth0 up", f"address add {self.lan_address(machine)}/24 dev eth0"]
        steps += [f"route add default via 192.168.{site}.1"]
        if self._has_ipv6(site):
            steps += [f"address add 3000:{site}::{number}/64 dev eth0"]
            steps += [f"route add ::/0 via 3000:{site}::1"]
        self._ip(machine, *steps)

    def _pid(self, host):
        """A machine in a home is made when it is first named."""
        if host not in self._holders:
            site = int(re.fullmatch(r"(\d+)[b-q]?", str(host))[1])
            self._add_machine(host, f"192.168.{site}.1")
            self._plug(host, site)
        return super()._pid(host)

    def _number(self, machine):
        """The end of its addresses, which is its own in every home."""
        return 2 + list(self._places).index(machine)

    def _has_ipv6(self, site):
        return self._sites[site].endswith("+6")

"""A private LAN with no way out: Linux network namespaces, plugged into one bridge.

with Lan(3) as lan:
    host = lan.start(1, "coup", "host", "--headless")   # at lan.address(1)
    lan.run(2, "coup", "tables").stdout
    Terminal(lan.on(3, "coup"))
    lan.cut(1)
"""

from tests.support.namespaces import Namespaces


class Lan(Namespaces):
    """Hosts 1 to `hosts`. With `hosts_are_plugged=False` they have loopback and nothing else."""

    def __init__(self, hosts, *, ipv4=True, ipv6=False, hosts_are_plugged=True):
        super().__init__()
        self._count = hosts
        self._ipv4 = ipv4
        self._ipv6 = ipv6
        self._plugged = hosts_are_plugged

    def address(self, host):
        return f"10.77.0.{host}" if self._ipv4 else f"fd77::{host}"

    def plug(self, host):
        """Give a host its adapter and its addresses."""
        peer = f"peer name eth0 netns {self._pid(host)}"
        self._ip(0, f"link add port{host} type veth {peer}", f"link set port{host} up")
        self.mend(host)
        steps = ["link set eth0 addrgenmode none", "link set eth0 up"]
        if self._ipv4:
            steps += [f"address add 10.77.0.{host}/24 dev eth0"]
        for net in ("fe80",) if self._ipv6 == "link-local" else ("fe80", "fd77") * self._ipv6:
            steps += [f"address add {net}::{host}/64 dev eth0 nodad"]
        self._ip(host, *steps)

    def move(self, host, address):
        """Another IPv4 address in place of its own, as a router may give at any time."""
        self._ip(host, "address flush dev eth0", f"address add {address}/24 dev eth0")

    def deny_calls(self, host, tcp=(), udp=()):
        """A firewall in the host's namespace, which drops all that is not for these ports."""
        allowed = [f"tcp dport {port}" for port in tcp] + [f"udp dport {port}" for port in udp]
        rules = "".join(f"{x} accept; " for x in ("iif lo", "ct state established", *allowed))
        chain = f"chain input {{ type filter hook input priority 0; policy drop; {rules}}}"
        self._nft(host, f"flush ruleset\ntable inet laptop {{\n{chain}\n}}")

    def cut(self, host):
        """Packets vanish from now on, and neither end is told."""
        self._ip(0, f"link set port{host} nomaster")

    def mend(self, host):
        self._ip(0, f"link set port{host} master switch")

    def _build(self):
        self._add_namespace(0)  # the switch
        self._ip(0, "link add switch type bridge mcast_snooping 0", "link set switch up")
        for host in range(1, self._count + 1):
            self._add_namespace(host)
            self._ip(host, "link set lo up")
            if self._plugged:
                self.plug(host)

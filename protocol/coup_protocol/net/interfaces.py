"""This machine's own addresses, as the system lists them: never found by connecting anywhere."""

import re
import socket
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from pathlib import Path

from msgspec import Struct

# Containers, virtual machines and tunnels: seldom where the people in the room are.
_VIRTUAL = re.compile(
    r"docker|br-|veth|virbr|vbox|vmnet|lxc|lxd|cni|podman|tun|tap|utun|wg|zt|tailscale|awdl|llw"
    r"|bridge\d|ppp|ipsec|nordlynx|proton|ham\d|vethernet|.*(virtual|vpn|tunnel|wireguard|wintun"
    r"|zerotier|mullvad|hamachi|anyconnect|warp|hyper-v|vmware)",
    re.IGNORECASE,
)
_POINT_TO_POINT, _MULTICAST = 0x10, 0x1000  # among an adapter's flags


class Interface(Struct, frozen=True):
    """One address of one network adapter."""

    name: str
    index: int
    ip: IPv4Address | IPv6Address
    network: IPv4Network | IPv6Network

    @property
    def is_virtual(self) -> bool:
        """A tunnel can have any name, so Linux is asked too. Other systems have only the name."""
        is_tunnel = int(self.setting("flags") or "0", 16) & _POINT_TO_POINT
        return bool(_VIRTUAL.match(self.name) or is_tunnel or self.setting("tun_flags"))

    @property
    def can_multicast(self) -> bool:
        flags = self.setting("flags")
        return not flags or bool(int(flags, 16) & _MULTICAST)

    @property
    def host(self) -> str:
        """The address, as this machine itself would call it or listen on it."""
        return f"{self.ip}%{self.index}" if self.needs_scope else str(self.ip)

    @property
    def needs_scope(self) -> bool:
        """Such an address means nothing without the name of the caller's own adapter."""
        return self.ip.version == 6 and self.ip.is_link_local

    def setting(self, name: str) -> str:
        """What Linux says of the adapter. Empty on other systems."""
        try:
            return Path("/sys/class/net", self.name, name).read_text().strip()
        except OSError:
            return ""


def interfaces() -> list[Interface]:
    """The addresses that work now, loopback aside, the likeliest to reach a friend first."""
    import ifaddr

    try:
        adapters = ifaddr.get_adapters()
    except OSError:
        return []
    found = []
    for adapter in adapters:
        for entry in adapter.ips:
            ip = ip_address(entry.ip if isinstance(entry.ip, str) else entry.ip[0])
            network = ip_network((ip, entry.network_prefix), strict=False)
            found.append(Interface(adapter.nice_name, adapter.index or 0, ip, network))
    return sorted(filter(_is_usable, found), key=_rank)


def worth_telling(own: list[Interface]) -> list[Interface]:
    """A link-local IPv6 address only if it is all that a real adapter has."""
    better = {each.name for each in own if not each.needs_scope}
    return [e for e in own if not (e.needs_scope and (e.name in better or e.is_virtual))]


def own_addresses() -> list[str]:
    """What a friend could type, best first. Loopback only if there is nothing else."""
    return [str(each.ip) for each in worth_telling(interfaces())] or ["127.0.0.1"]


def by_adapter(own: list[Interface]) -> list[list[Interface]]:
    """The addresses of each adapter on which a table is worth announcing."""
    names = dict.fromkeys(each.name for each in worth_telling(own) if each.can_multicast)
    return [[each for each in own if each.name == name] for name in names]


def serving(bind: str) -> list[Interface]:
    """The interfaces on which a socket bound to `bind` can be reached. "" binds to them all."""
    if not bind:
        return interfaces()
    try:
        ip = ip_address(bind.partition("%")[0])
    except ValueError:
        return []
    if ip.is_unspecified:
        return [each for each in interfaces() if each.ip.version == ip.version]
    return [each for each in interfaces() if each.ip == ip]


def _is_usable(interface: Interface) -> bool:
    if interface.ip.is_loopback or interface.setting("operstate") == "down":
        return False
    # The system also lists addresses that it is still checking, or has lost. They refuse a bind.
    scope = (0, interface.index) if interface.needs_scope else ()
    family = socket.AF_INET if interface.ip.version == 4 else socket.AF_INET6
    try:
        with socket.socket(family, socket.SOCK_DGRAM) as probe:
            probe.bind((str(interface.ip), 0, *scope))
    except OSError:
        return False
    return True


def _rank(interface: Interface) -> tuple[bool, bool, int, bool]:
    ip = interface.ip
    return interface.is_virtual, ip.is_link_local, ip.version, not ip.is_private

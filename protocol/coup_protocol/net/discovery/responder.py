"""Zeroconf, kept to some of this machine's interfaces. It is slow to import."""

import sys
from ipaddress import ip_address
from typing import Any

import zeroconf.asyncio

from coup_protocol.net.interfaces import Interface


class Responder(zeroconf.Zeroconf):
    def __init__(self, own: list[Interface]) -> None:
        self._own = own
        super().__init__(_sockets_for(own))

    def async_send(
        self,
        out: Any,
        addr: str | None = None,
        port: int = 5353,
        v6_flow_scope: tuple[()] | tuple[int, int] = (),
        transport: Any = None,
    ) -> None:
        """It hears questions from every interface, and would answer each asker directly."""
        if addr is None or self._is_neighbour(addr, v6_flow_scope[1] if v6_flow_scope else 0):
            super().async_send(out, addr, port, v6_flow_scope, transport)

    def _is_neighbour(self, address: str, index: int) -> bool:
        ip = ip_address(address.partition("%")[0])
        ip = getattr(ip, "ipv4_mapped", None) or ip
        return any(ip in e.network and (not e.needs_scope or e.index == index) for e in self._own)


def _sockets_for(own: list[Interface]) -> list[str | int]:
    """One for each adapter and family: zeroconf takes IPv4 by address, IPv6 by index."""
    four = list({each.index: str(each.ip) for each in own if each.ip.version == 4}.values())
    six = list({each.index for each in own if each.ip.version == 6})
    # On macOS and the BSDs one socket cannot join the groups of both families.
    both = sys.platform in ("linux", "win32")
    return [*four, *six] if both or not four else [*four]

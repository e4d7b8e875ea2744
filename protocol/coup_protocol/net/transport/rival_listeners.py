"""Whether a TCP port is taken, on systems whose `bind` does not say.

Windows and macOS let a wildcard and one address listen on the same port, each getting some of the
callers. They do refuse the very same address twice, so each rival address is tried in turn. That
sends nothing and takes no time, whereas Windows needs 2 s to refuse a call.
"""

import errno
import socket
import sys
from collections.abc import Iterator
from contextlib import suppress
from ipaddress import ip_address


def has_rival(ip: str, port: int, dual_stack: bool) -> bool:
    """Whether a listener on `ip` would share callers with another. Linux's bind sees to that."""
    if sys.platform == "linux":
        return False
    return any(_is_refused(rival, port) for rival in _rivals(ip, dual_stack))


def _rivals(ip: str, dual_stack: bool) -> Iterator[str]:
    own = ip_address(ip)
    has_ipv4 = own.version == 4 or dual_stack
    yield "::"  # It may take IPv4 callers too, and nothing tells whether it does.
    if has_ipv4:
        yield "0.0.0.0"
    if own.is_unspecified:
        has_ipv6 = own.version == 6
        yield from (each for each in _own_addresses() if (has_ipv6 if ":" in each else has_ipv4))


def _own_addresses() -> Iterator[str]:
    import ifaddr

    yield from ("127.0.0.1", "::1")
    with suppress(OSError):
        for adapter in ifaddr.get_adapters():
            for entry in adapter.ips:
                yield entry.ip if isinstance(entry.ip, str) else f"{entry.ip[0]}%{entry.ip[2]}"


def _is_refused(ip: str, port: int) -> bool:
    """It binds but never listens, so no firewall asks the player anything."""
    try:
        family, *_, name = socket.getaddrinfo(ip, port, flags=socket.AI_NUMERICHOST)[0]
        with socket.socket(family) as probe:
            if sys.platform != "win32":  # To pass TIME_WAIT. On Windows it would steal the port.
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            if family == socket.AF_INET6:
                probe.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 1)
            probe.bind(name)
    except OSError as error:
        return error.errno == errno.EADDRINUSE
    return False

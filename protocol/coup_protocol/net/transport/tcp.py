"""TCP, over IPv4 and IPv6."""

import socket


def listening_socket(
    host: str, port: int, *, backlog: int | None = None, prefer_ipv4: bool = False
) -> socket.socket:
    """An empty `host` means every interface. Raises OSError, or UnicodeError for a bad name."""
    if host:
        choices = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, *_, name = min(choices, key=lambda each: prefer_ipv4 and each[0] != socket.AF_INET)
        return socket.create_server(name, family=family, backlog=backlog)
    both = socket.has_dualstack_ipv6()
    family = socket.AF_INET6 if both else socket.AF_INET
    return socket.create_server(("", port), family=family, backlog=backlog, dualstack_ipv6=both)

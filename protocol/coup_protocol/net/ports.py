"""Where a machine listens. Guests use the table's usual ports, so one firewall rule serves all."""

import errno
from contextlib import suppress

from coup_protocol.core.link.addresses import is_loopback
from coup_protocol.net.address import Address
from coup_protocol.net.interfaces import serving
from coup_protocol.net.transport import tls
from coup_protocol.net.transport.base import Transport
from coup_protocol.net.transport.tcp import listening_socket
from coup_protocol.wire.limits import USUAL_PORTS
from coup_protocol.wire.problems import ProtocolError


def standby_host(own_host: str) -> str:
    """For a guest that has reached its table from this address of its own.

    On a LAN it is every interface, since the address may change. A table that was reached through
    loopback or a VPN stays there, whoever hosts it.
    """
    is_lan = not is_loopback(own_host) and any(not each.is_virtual for each in serving(own_host))
    return "" if is_lan else own_host


def listen_on_usual(transport: Transport, host: str, *preferred: int) -> Address | None:
    """On the first that is free, or on any port. None if it cannot listen at all."""
    for port in (*preferred, *(() if is_loopback(host) else USUAL_PORTS), 0):
        with suppress(ProtocolError):
            return tls.listen(transport, Address(host, port))
    return None


def is_taken(host: str, port: int) -> bool:
    """Whether something listens at this address of this machine's. It sends nothing."""
    try:
        listening_socket(host, port).close()
    except OSError as error:
        return error.errno in (errno.EADDRINUSE, errno.EACCES)
    return False

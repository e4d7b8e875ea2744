"""Ways to dial and to listen. TLS, the limits on callers and the handshake go once, above them.

To add a transport, subclass `base.Transport` in a new file here, and put it in `Transports.all`.
`tests/protocol/net/test_transports.py` has the tests that every transport must pass.
"""

from coup_protocol.net.address import Address
from coup_protocol.net.transport.base import Transport
from coup_protocol.net.transport.local import LOCAL, Connect, LocalTransport
from coup_protocol.net.transport.tcp import TcpTransport


class Transports:
    """Those of one node. It takes callers from all that listen."""

    def __init__(self, connect: Connect | None = None) -> None:
        self.local, self.tcp = LocalTransport(connect), TcpTransport()
        self.all: list[Transport] = [self.local, self.tcp]  # TCP is last: it tries any address.
        self.local.listen(LOCAL)

    def to(self, address: Address) -> Transport:
        return next(transport for transport in self.all if transport.can_dial(address))

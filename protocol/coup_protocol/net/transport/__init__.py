"""Ways to dial and to listen. TLS, the limits on callers and the handshake go once, above them.

To add a transport, subclass `base.Transport` in a new file here, and put it in `Transports.all`.
`tests/protocol/net/test_transports.py` has the tests that every transport must pass.
"""

from collections.abc import Callable

from coup_protocol.net.address import Address
from coup_protocol.net.options import Stage
from coup_protocol.net.transport.base import Transport
from coup_protocol.net.transport.internet import InternetTransport
from coup_protocol.net.transport.local import LOCAL, Connect, LocalTransport
from coup_protocol.net.transport.tcp import TcpTransport


class Transports:
    """Those of one node. It takes callers from all that listen."""

    def __init__(self, connect: Connect | None = None) -> None:
        self.local, self.tcp = LocalTransport(connect), TcpTransport()
        self.on_progress: Callable[[Stage], None] = lambda stage: None  # of the first call
        self.internet = InternetTransport(lambda stage: self.on_progress(stage))
        # TCP is last: it tries any address.
        self.all: list[Transport] = [self.local, self.internet, self.tcp]
        self.local.listen(LOCAL)

    def to(self, address: Address) -> Transport:
        return next(transport for transport in self.all if transport.can_dial(address))

"""What every transport provides: a way to dial and to listen, which gives streams of bytes."""

import socket
import ssl
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from coup_protocol.net.address import Address
from coup_protocol.wire.internet import RouteKind
from coup_protocol.wire.problems import ProtocolError, Reason


class Path(NamedTuple):
    """Which way a stream over the internet goes just now."""

    route: RouteKind
    udp_address: str = ""  # of the other end, unless it is relayed


class Stream(NamedTuple):
    """Bytes both ways, in order. Whoever is given it closes its socket.

    The socket is only read and written, never asked where it leads. So a transport whose streams
    are not the system's sockets gives one end of a `socketpair`, and copies to and from the other.
    """

    socket: socket.socket
    origin: str  # the other end, as a host that can be dialled; limits are counted by it
    own_host: str = ""  # once dialled: where the other end could call this one back
    server_name: str = ""  # once dialled: the name that TLS asks for, if any
    path: Callable[[], Path | None] | None = None


class Transport(ABC):
    is_private = False  # Its callers are this server's own processes: no limit counts them.
    uses_tls = True
    address: Address | None = None  # where it listens

    @abstractmethod
    def can_dial(self, address: Address) -> bool:
        """Whether the address is of this transport's kind."""

    @abstractmethod
    async def dial(self, address: Address) -> Stream:
        """Raises OSError or ProtocolError. The caller bounds the wait, by cancelling it."""

    @abstractmethod
    def listen(self, address: Address) -> Address:
        """Sets `address`, and returns it. Port 0 means any. Raises ProtocolError."""

    @abstractmethod
    async def accept(self) -> Stream:
        """Wait for the next caller. After an OSError it is called again."""

    @abstractmethod
    def stop_listening(self) -> None:
        """Refuse callers from now on. Streams that are open stay open."""

    async def aclose(self) -> None:
        """Free everything, once the streams are closed."""
        self.stop_listening()


@contextmanager
def dial_errors(address: Address) -> Iterator[None]:
    """Turn what goes wrong in calling this address into a ProtocolError."""
    try:
        yield
    except (socket.gaierror, UnicodeError):
        raise ProtocolError(Reason.UNKNOWN_HOST, detail=address.host) from None
    except ssl.SSLError as error:
        crowded = "ACCESS_DENIED" in str(error)
        raise address.error(Reason.CROWDED if crowded else Reason.NOT_A_TABLE) from None
    except OSError:
        raise address.error(Reason.UNREACHABLE) from None

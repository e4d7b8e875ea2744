"""What a node is given when it is made, and what it tells a transport that goes online."""

from collections.abc import Mapping
from dataclasses import dataclass

from coup_protocol.crypto.primitives import Entropy, SigningKey, digest
from coup_protocol.wire.extensions import KNOWN
from coup_protocol.wire.lobby import Wish


@dataclass(frozen=True)
class NodeConfig:
    name: str
    wish: Wish | None  # None for a host with no seat
    key: SigningKey
    entropy: Entropy
    epoch: float = 0.0  # the time since 1970 at which the core's clock read zero
    own_level: str = ""  # the policy of its own seat, if that is a bot's
    given_passphrase: str = ""
    server_passphrase: str | None = None  # None unless it is a server's own table
    is_solo: bool = False
    calls_first_host_only: bool = False  # a server's guest, on a private line to its table
    extensions: frozenset[str] = KNOWN
    lan_only: bool = False  # It never goes online, whatever its table does.
    is_invited: bool = False  # It came over the internet, and listens on no LAN.

    @property
    def endpoint_secret(self) -> bytes:
        """Of the key by which it is called over the internet. That key signs nothing else."""
        return digest("endpoint key", self.key.secret)

    @property
    def is_server(self) -> bool:
        """A server waits for its players for ever, and calls nobody."""
        return self.server_passphrase is not None


@dataclass(frozen=True)
class Online:
    """Whom this machine may call over the internet, and who may call it."""

    table: bytes
    secret: bytes  # the invite's
    relays: tuple[str, ...]
    endpoints: Mapping[bytes, tuple[str, ...]]  # the players' keys, with any UDP addresses

"""What a node is given when it is made. None of it changes while the node runs."""

from dataclasses import dataclass

from coup_protocol.crypto.primitives import Entropy, SigningKey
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

    @property
    def is_server(self) -> bool:
        """A server waits for its players for ever, and calls nobody."""
        return self.server_passphrase is not None

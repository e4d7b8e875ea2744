"""What a machine keeps on disk during a game, to take its seats back after a crash."""

from typing import NamedTuple

from coup_engine.moves import Move
from coup_protocol.wire.evening import Evening
from coup_protocol.wire.internet import Internet
from coup_protocol.wire.lobby import Lobby, Standby, Wish
from coup_protocol.wire.shapes import Count, Hash, Port, Shape, Tagged


class Anchor(Shape, frozen=True):
    """A log, up to the last entry of another machine that this one has acted on."""

    length: Count = 0
    head: bytes = b""


class Sent(Tagged, frozen=True, tag="sent"):
    """A signed answer, saved before it is sent."""

    message: bytes
    anchor: Anchor
    topic: bytes = b""  # the question, if it answers one
    choice: Move | None = None  # with the cards that the message keeps secret


class SavedNode(Tagged, frozen=True, tag="place"):
    """The first frame of a seat file: all but the answers and the log."""

    key: Hash  # the secret of the machine's signing key
    name: str
    wish: Wish | None
    address: str  # where it listened
    port: Port
    lobby: Lobby
    addresses: tuple[Standby, ...]
    promised: Count
    own_level: str
    levels: dict[str, str]  # of the added bots that it runs, by name
    first_entry: bytes  # empty for a headless host between games
    played_at: float
    secret: Hash  # from which its seats' seeds and lots are made
    solo: bool = False
    tethered: bool = False  # an SSH guest's, which calls its server only
    complaints: tuple[bytes, ...] = ()  # that ended the last term
    internet: Internet | None = None  # with this machine's own endpoint
    evening: Evening = Evening()


class SavedGame(NamedTuple):
    """All that is read back from disk."""

    place: SavedNode
    sent: list[Sent]
    log: list[bytes]
    age: float  # seconds since the log was last added to

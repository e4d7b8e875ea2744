"""What the core asks of the world. Effects are carried out in order: saving comes first."""

from msgspec import Struct

from coup_protocol.core.saved import SavedNode, Sent
from coup_protocol.wire.problems import Problem


class Dial(Struct, frozen=True):
    link: int
    address: str
    port: int


class Send(Struct, frozen=True):
    link: int
    data: bytes


class HangUp(Struct, frozen=True):
    """Close a link, after what has been sent on it unless it is `dead`."""

    link: int
    dead: bool = False


class WriteRecord(Struct, frozen=True):
    """Append to a game's record or, if `offset` is 0, start it anew."""

    tag: str
    played_at: float
    offset: int
    data: bytes


class WriteSeatFile(Struct, frozen=True):
    """Replace the whole seat file."""

    tag: str
    place: SavedNode
    sent: tuple[Sent, ...]


class SaveSent(Struct, frozen=True):
    sent: Sent


class DeleteSeatFile(Struct, frozen=True):
    """The game is over for this machine, and its secrets must not outlive it."""


class Notify(Struct, frozen=True):
    problem: Problem


Effect = Dial | Send | HangUp | WriteRecord | WriteSeatFile | SaveSent | DeleteSeatFile | Notify

"""Who sits down, and at what kind of table."""

from dataclasses import dataclass, field
from enum import StrEnum, auto

from coup_engine.rules import Rules
from coup_protocol.net.storage.folder import Folder
from coup_protocol.wire.lobby import Kind, Timers
from coup_protocol.wire.places import NUMBERED_RELAYS

DEFAULT_RELAYS = NUMBERED_RELAYS[:2]
"""Two public relays, in America and Europe, that iroh's makers run with no guarantee."""


class Stage(StrEnum):
    """What a join is trying just now."""

    RELAY = auto()  # to reach a relay that the invite names
    HOST = auto()  # to reach the host
    SEAT = auto()  # to be let in


@dataclass(frozen=True)
class House:
    """A server's own tables: they wait for their players for ever, and call nobody."""

    passphrase: str = ""  # asked of those who come over the network, if the table has none


@dataclass(frozen=True)
class Profile:
    """Who plays on this machine, and where their records and saved seats are kept."""

    name: str
    folder: Folder
    kind: Kind = Kind.HUMAN
    level: str = "normal"  # the policy of a bot
    think: float | None = None  # the pause of this machine's bots; None: as a person would
    house: House | None = None
    lan_only: bool = False  # never go online, even at a table that is open to the internet
    on_phone: bool = False  # with `Kind.SSH`: the player is at a browser


@dataclass(frozen=True)
class TableOptions:
    """How a new table is set up. With no title, it takes its host's name."""

    title: str = ""
    rules: Rules = field(default_factory=Rules)
    timers: Timers = field(default_factory=Timers)
    bots: tuple[str, ...] = ()  # their levels
    passphrase: str = ""
    seated: bool = True  # whether the host takes a seat
    start_at: int | None = None  # the first game starts by itself with this many seats
    closes_after: int | None = None  # this many games
    first_to: int = 0  # the wins that take a match; 0 for no match
    hints: bool = False  # players may ask the coach

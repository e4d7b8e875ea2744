"""The table between and around its games, as its host describes it to everybody."""

from enum import StrEnum, auto
from typing import Annotated

from msgspec import Meta
from msgspec.structs import force_setattr

from coup_engine.rules import Rules
from coup_protocol.wire import limits
from coup_protocol.wire.shapes import Count, Id, Key, Port, Shape, clean_field
from coup_protocol.wire.text import clean_name, told_apart

_Seconds = Annotated[float, Meta(ge=0, le=limits.MAX_TIMER)]


class Timers(Shape, frozen=True):
    """In seconds. A `turn` or `answer` of 0 means no limit."""

    turn: _Seconds = 60.0
    answer: _Seconds = 20.0
    grace: _Seconds = 60.0


PHONE = "phone"
"""The `level` of a member who plays in a browser. A 0.1.0 copy would refuse a new `Kind`."""


class Kind(StrEnum):
    """Who plays a seat. `SSH` is a person whose seat runs on another's machine, as a phone's does.

    That machine knows their cards, as it knows those of a bot.
    """

    HUMAN = auto()
    BOT = auto()
    SSH = auto()


class Player(Shape, frozen=True):
    """Who has a seat in a game, and the public key of the machine that signs for it."""

    name: str
    machine: Key
    kind: Kind = Kind.HUMAN
    added: bool = False  # a bot that the owner added; it runs on the machine that was host

    def __post_init__(self) -> None:
        force_setattr(self, "name", clean_name(self.name))


class Member(Player, frozen=True, kw_only=True):
    """A player or a spectator. One who is `seated` during a game plays in the next."""

    id: Count
    seated: bool = True
    ready: bool = False
    away: bool = False
    level: str = ""  # a bot's; or `PHONE`
    autopilot: bool = False  # the player has stepped away, and a bot has the seat
    wins: Count = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        clean_field(self, "level", limits.MAX_TITLE)

    @property
    def is_on_phone(self) -> bool:
        """Whether they play in a browser, which another machine serves."""
        return (self.kind, self.level) == (Kind.SSH, PHONE)


class Standby(Shape, frozen=True):
    """Where a machine listens. An empty `address` means "where you reached the host"."""

    machine: Key
    address: Annotated[str, Meta(max_length=64)]
    port: Port


class Lobby(Shape, frozen=True):
    """A table's members and options, as its host last described them."""

    table: Id
    title: str
    host: Key
    term: Count = 0  # how often the host has changed
    members: tuple[Member, ...] = ()
    standbys: tuple[Standby, ...] = ()
    rules: Rules = Rules()
    timers: Timers = Timers()
    passphrase: str = ""
    playing: bool = False
    admitted: Count = 0  # members so far, and so the next one's id
    games: Count = 0  # how many have been started
    last_winner: Count | None = None  # a member's id
    start_at: Count | None = None  # the first game starts by itself with this many seats
    closes_after: Count | None = None  # this many games

    def __post_init__(self) -> None:
        clean_field(self, "title", limits.MAX_TITLE, "Coup")
        clean_field(self, "passphrase", limits.MAX_PASSPHRASE)
        # A 0.1.0 host lets look-alikes in, so they are numbered here rather than refused.
        force_setattr(self, "members", told_apart(self.members))

    @property
    def seated(self) -> tuple[Member, ...]:
        """The members who play in the next game, in seat order."""
        return tuple(member for member in self.members if member.seated)

    @property
    def owner(self) -> Member | None:
        """Who runs the lobby: the seated person who has been at the table longest."""
        people = (m for m in self.seated if m.kind is not Kind.BOT and not m.away)
        return min(people, key=lambda member: member.id, default=None)

    def member_at(self, machine: bytes) -> Member | None:
        """The machine's own player. It may also run bots that the owner added."""
        mine = (m for m in self.members if m.machine == machine and not m.added)
        return next(mine, None)


class Wish(Shape, frozen=True):
    """Who a machine wants to be at the table."""

    name: str
    kind: Kind = Kind.HUMAN
    level: str = ""
    seated: bool = True

    def __post_init__(self) -> None:
        force_setattr(self, "name", clean_name(self.name))
        clean_field(self, "level", limits.MAX_TITLE)


class TableCard(Shape, frozen=True):
    """What a table tells anybody who asks, for lists of tables."""

    table: Id
    title: str
    seats: Count
    playing: bool = False
    locked: bool = False

    def __post_init__(self) -> None:
        clean_field(self, "title", limits.MAX_TITLE, "Coup")

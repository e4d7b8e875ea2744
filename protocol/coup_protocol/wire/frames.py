"""What two machines say to each other on a connection."""

from coup_engine.rules import Rules
from coup_protocol.wire.lobby import Lobby, TableCard, Timers, Wish
from coup_protocol.wire.messages import Position
from coup_protocol.wire.problems import Problem
from coup_protocol.wire.shapes import Count, Hash, Id, Key, Port, Tagged

# The handshake


class Hello(Tagged, frozen=True, tag="hello"):
    key: Key
    nonce: Hash


class Greeting(Tagged, frozen=True, tag="greeting"):
    key: Key
    nonce: Hash
    table: Id
    proof: bytes
    card: TableCard | None = None  # from the host alone
    locked: bool = False  # to this caller


class Knock(Tagged, frozen=True, tag="knock"):
    """One side's SPAKE2 message. The listener's comes with its confirmation."""

    share: bytes
    confirmation: bytes = b""


class Join(Tagged, frozen=True, tag="join"):
    proof: bytes
    wish: Wish | None  # None from a machine that was a host with no seat
    port: Port  # of the caller's standby listener, or 0
    position: Position
    promised: Count  # the highest term that it has voted in
    confirmation: bytes = b""


# From the host


class Welcome(Tagged, frozen=True, tag="welcome"):
    """The caller is in. It has caught up once its log is at `position`."""

    lobby: Lobby
    position: Position


class News(Tagged, frozen=True, tag="news"):
    lobby: Lobby


class Entry(Tagged, frozen=True, tag="entry"):
    game: Id
    index: Count
    entry: bytes


class Refusal(Tagged, frozen=True, tag="refusal"):
    problem: Problem


# To the host


class Submit(Tagged, frozen=True, tag="submit"):
    message: bytes


class Request(Tagged, frozen=True):
    """Something that is asked of the lobby."""


class Ready(Request, frozen=True, tag="ready"):
    """Ready, or not, for these very rules and timers."""

    ready: bool
    rules: Rules
    timers: Timers


class Sit(Request, frozen=True, tag="sit"):
    seated: bool


class StepAway(Request, frozen=True, tag="stepaway"):
    away: bool


class AddBot(Request, frozen=True, tag="addbot"):
    level: str


class SetLevel(Request, frozen=True, tag="setlevel"):
    member: Count
    level: str


class Remove(Request, frozen=True, tag="remove"):
    member: Count


class Configure(Request, frozen=True, tag="configure"):
    rules: Rules
    timers: Timers
    passphrase: str


class GoOn(Request, frozen=True, tag="goon"):
    """A player on the smaller side chooses to go on without the others."""


class Quit(Request, frozen=True, tag="quit"):
    pass


# Choosing a new host


class Canvass(Tagged, frozen=True, tag="canvass"):
    term: Count
    alone: bool = False


class Ballot(Tagged, frozen=True, tag="ballot"):
    """A signed vote, or none if the sender has `promised` this term or a later one already."""

    promised: Count
    vote: bytes = b""


class Fetch(Tagged, frozen=True, tag="fetch"):
    """The candidate asks a voter for the entries that it lacks."""

    position: Position


# Either way


class Say(Tagged, frozen=True, tag="say"):
    chat: bytes


class Farewell(Tagged, frozen=True, tag="farewell"):
    problem: Problem


Frame = (
    Hello
    | Greeting
    | Knock
    | Join
    | Welcome
    | News
    | Entry
    | Refusal
    | Submit
    | Ready
    | Sit
    | StepAway
    | AddBot
    | SetLevel
    | Remove
    | Configure
    | GoOn
    | Quit
    | Canvass
    | Ballot
    | Fetch
    | Say
    | Farewell
)

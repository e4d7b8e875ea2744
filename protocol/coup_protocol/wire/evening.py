"""What a table keeps from game to game besides its lobby, and the requests that change it."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import force_setattr

from coup_engine.rules import MAX_SEATS
from coup_protocol.wire import limits
from coup_protocol.wire.frames import Request
from coup_protocol.wire.shapes import Count, Id, Key, Shape, Tagged
from coup_protocol.wire.text import clean_name

_FirstTo = Annotated[int, Meta(ge=0, le=limits.MAX_FIRST_TO)]
_Points = Annotated[int, Meta(ge=0, le=limits.MAX_POINTS)]


class Score(Shape, frozen=True):
    """One player's games so far. It goes by the name, so it outlasts leaving and coming back."""

    name: str
    wins: _Points = 0
    outlasted: _Points = 0  # opponents, in all those games

    def __post_init__(self) -> None:
        force_setattr(self, "name", clean_name(self.name))


class Evening(Tagged, frozen=True, tag="evening"):
    """A table's match, its score and its queue for seats, as its host last described them."""

    first_to: _FirstTo = 0  # the wins that take the match; 0 if there is no match
    hints: bool = False  # players may ask the coach
    scores: Annotated[tuple[Score, ...], Meta(max_length=limits.MAX_SCORES)] = ()
    queue: Annotated[tuple[Key, ...], Meta(max_length=limits.MAX_SPECTATORS)] = ()
    is_decided: bool = False  # the last game ended the match, and the next begins another
    last_scored: Count = 0  # the number of the last game that `scores` has


class SetEvening(Request, frozen=True, tag="setevening"):
    first_to: _FirstTo
    hints: bool


class SetSeats(Request, frozen=True, tag="setseats"):
    members: Annotated[tuple[Count, ...], Meta(max_length=MAX_SEATS)]


class Bench(Request, frozen=True, tag="bench"):
    member: Count


class BenchUnready(Request, frozen=True, tag="benchunready"):
    pass


class Rename(Request, frozen=True, tag="rename"):
    """A signed `NewName`: to the host, and from the host before any lobby that shows it."""

    statement: bytes


class ShowCalls(Request, frozen=True, tag="showcalls"):
    """A signed `Calls`: to the host once the game is over, and from the host to all."""

    statement: bytes


EveningRequest = SetEvening | SetSeats | Bench | BenchUnready | Rename | ShowCalls


class NewName(Tagged, frozen=True, tag="newname"):
    """It names no table, as a machine's key is made for one table."""

    name: str

    def __post_init__(self) -> None:
        force_setattr(self, "name", clean_name(self.name))


class Calls(Tagged, frozen=True, tag="calls"):
    """A byte for each claim of the game: 1 if the signer called it true, 2 if a bluff, else 0."""

    game: Id
    calls: Annotated[bytes, Meta(max_length=limits.MAX_CALLS)]

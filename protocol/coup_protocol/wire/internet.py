"""The frames of a table that is open to the internet."""

from enum import StrEnum, auto
from typing import Annotated

from msgspec import Meta
from msgspec.structs import force_setattr

from coup_engine.rules import MAX_SEATS
from coup_protocol.wire import limits
from coup_protocol.wire.frames import Request
from coup_protocol.wire.invite import parse_relay
from coup_protocol.wire.places import is_public
from coup_protocol.wire.problems import ProtocolError
from coup_protocol.wire.shapes import Count, Id, Key, Shape, Tagged

_MOST_ENDPOINTS = 2 * (MAX_SEATS + 1)  # the machines of this game, and those of the next


class Endpoint(Shape, frozen=True):
    """How a machine is called over the internet. It has signed `key` and `invited`."""

    machine: Key
    key: Key
    proof: Annotated[bytes, Meta(min_length=64, max_length=64)]
    invited: bool = False  # It came by an invite, and listens on no LAN.
    addresses: tuple[str, ...] = ()  # of UDP, where there is no relay

    def __post_init__(self) -> None:
        public = filter(is_public, dict.fromkeys(self.addresses[: 2 * limits.MAX_RELAYS]))
        force_setattr(self, "addresses", tuple(public)[: limits.MAX_RELAYS])


class Internet(Tagged, frozen=True, tag="internet"):
    """From the host: the table is open, and these are its invite's secret and its players."""

    secret: Id
    relays: Annotated[tuple[str, ...], Meta(max_length=limits.MAX_RELAYS)] = ()
    endpoints: Annotated[tuple[Endpoint, ...], Meta(max_length=_MOST_ENDPOINTS)] = ()

    def __post_init__(self) -> None:
        try:
            force_setattr(self, "relays", tuple(dict.fromkeys(map(parse_relay, self.relays))))
        except ProtocolError:
            raise ValueError("not a relay") from None


class Reachable(Tagged, frozen=True, tag="reachable"):
    """To the host: the sender's own endpoint."""

    endpoint: Endpoint


class NewInvite(Request, frozen=True, tag="newinvite"):
    pass


class RouteKind(StrEnum):
    """Which way a guest's link to the host goes."""

    LAN = auto()
    DIRECT = auto()
    RELAYED = auto()


class Route(Shape, frozen=True):
    """A guest's link to the host, as the host has measured it. `round_trip` is in seconds."""

    machine: Key
    kind: RouteKind
    round_trip: Annotated[float, Meta(ge=0, le=limits.MAX_TIMER)] | None = None


class Routes(Tagged, frozen=True, tag="routes"):
    """From the host, who times the `Echo` of its `number`."""

    number: Count
    routes: tuple[Route, ...] = ()


class Echo(Tagged, frozen=True, tag="echo"):
    number: Count

"""How the wire grows. Version 1's frames are frozen, and a 0.1.0 copy hangs up on any other.

A machine that knows of extensions says so with a mark in its nonce. If both sides have, each sends
an `Offer` at the end of the handshake, and the link carries the frames of the extensions in both.
"""

from typing import get_args

from coup_protocol.wire.evening import Evening, EveningRequest
from coup_protocol.wire.frames import Frame
from coup_protocol.wire.internet import Echo, Internet, NewInvite, Reachable, Routes
from coup_protocol.wire.messages import Position
from coup_protocol.wire.shapes import Count, Key, Tagged
from coup_protocol.wire.ways_in import WaysIn

GAME_2 = "game-2"  # games of version 2, and the frames that their machines need
STANDBY_CHECK = "standby-check"
INTERNET = "internet"
WAYS_IN = "ways-in"
EVENING = "evening"
KNOWN = frozenset({GAME_2, STANDBY_CHECK, INTERNET, WAYS_IN, EVENING})

NONCE_MARK = b"coup/ext"
"""Ends a nonce. Both sides sign the nonces, so nobody in between can take it off."""


class Offer(Tagged, frozen=True, tag="offer"):
    """The sender's extensions. Names that the reader does not know are ignored."""

    extensions: tuple[str, ...] = ()


class Status(Tagged, frozen=True, tag="status"):
    """What each machine of a game tells every other, so that none depends on the host's word."""

    position: Position
    has_host: bool = False  # it is the host, or has caught up with it on a link of its own
    next_term: Count = 0  # the highest that it knows a majority to have asked for
    complaints: tuple[bytes, ...] = ()  # its own, and those that prove `next_term`
    reaches: tuple[Key, ...] = ()  # those that the host calls missing, and that it has a link to


class Testify(Tagged, frozen=True, tag="testify"):
    """To the host: a signed `Witness`."""

    witness: bytes


class OldCopies(Tagged, frozen=True, tag="oldcopies"):
    """From the host: the machines for whose sake the game is of version 1."""

    machines: tuple[Key, ...] = ()


class CanHandOver(Tagged, frozen=True, tag="canhandover"):
    """From the host: false while it has called every guest's standby in vain. It binds nobody."""

    possible: bool


_InternetFrame = Internet | Reachable | NewInvite | Routes | Echo
_EveningFrame = Evening | EveningRequest
AnyFrame = (
    Frame | Status | Testify | OldCopies | CanHandOver | _InternetFrame | WaysIn | _EveningFrame
)

_NEEDS: dict[type, str] = {
    Status: GAME_2,
    Testify: GAME_2,
    OldCopies: GAME_2,
    CanHandOver: STANDBY_CHECK,
    WaysIn: WAYS_IN,
    **dict.fromkeys(get_args(_InternetFrame), INTERNET),
    **dict.fromkeys(get_args(_EveningFrame), EVENING),
}


def allows(extensions: frozenset[str], frame: Tagged) -> bool:
    """Whether a link with these extensions may carry the frame."""
    return type(frame) not in _NEEDS or _NEEDS[type(frame)] in extensions

"""The whole interface between a bot and the game."""

from collections.abc import Sequence
from random import Random
from typing import Protocol

from coup_engine.events import Event
from coup_engine.moves import Move
from coup_engine.view import View


class Policy(Protocol):
    """A bot. One is made, with no arguments, for each seat of each game.

    It may be made in the middle of a game, miss questions, and be called on any thread.
    """

    def choose(self, view: View, events: Sequence[Event], random: Random) -> Move:
        """Return one of `view.moves`. `events` are all that this seat has seen in this game."""
        ...


class BotError(Exception):
    """A bot failed. The message names it and says how."""


def decide(policy: Policy, view: View, events: Sequence[Event], random: Random) -> Move:
    """Ask a policy for its move, and make sure that it is legal."""
    try:
        move = policy.choose(view, events, random)
    except (Exception, SystemExit) as error:
        raise BotError(f"The bot {name_of(type(policy))} raised {describe(error)}") from error
    moves = view.moves
    try:
        # The engine's own object: a look-alike may hold plain strings where it has enums.
        return moves[moves.index(move)]
    except ValueError:
        problem = f"returned {move!r:.120}, which is not one of view.moves"
        raise BotError(f"The bot {name_of(type(policy))} {problem}") from None


def describe(error: BaseException) -> str:
    """An exception from somebody else's code, on one line."""
    return " ".join(f"{type(error).__name__}: {error}".split()).rstrip(":")[:200]


def name_of(make: object) -> str:
    """A bot's class, as it is written on the command line."""
    return f"{make.__module__}:{getattr(make, '__qualname__', make)}"

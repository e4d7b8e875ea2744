"""The whole interface between a bot and the game, and how a bot is found by its name."""

import os
import re
import sys
from collections.abc import Callable, Sequence
from importlib import import_module, invalidate_caches
from operator import attrgetter
from random import Random
from typing import Protocol

from coup_engine.events import Event
from coup_engine.moves import Move
from coup_engine.view import View

LEVELS = ("easy", "normal", "hard")
"""The bots that people play against, weakest first."""
YARDSTICKS = ("random", "honest", "duke", "challenger")
"""The fixed bots that others are measured against."""

# By path, so that no bot is imported until it is asked for.
_BUILT_IN = {
    "easy": "levels:Easy",
    "normal": "levels:Normal",
    "hard": "levels:Hard",
    "random": "yardsticks:AtRandom",
    "honest": "yardsticks:Honest",
    "duke": "yardsticks:AlwaysDuke",
    "challenger": "yardsticks:Challenger",
}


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
    """Ask a policy for its move. Raises BotError if it raises, or if its move is not legal."""
    move, moves = ask(policy, view, events, random), view.moves
    try:
        # The engine's own object: a look-alike may hold plain strings where it has enums.
        return moves[moves.index(move)]
    except ValueError:
        raise illegal_choice(policy, move) from None


def ask(policy: Policy, view: View, events: Sequence[Event], random: Random) -> Move:
    """Whatever the policy returns, for a caller that checks it. Raises BotError if it raises."""
    try:
        return policy.choose(view, events, random)
    except (Exception, SystemExit) as error:
        raise BotError(f"The bot {name_of(type(policy))} raised {describe(error)}") from error


def illegal_choice(policy: Policy, move: object) -> BotError:
    """The error for a policy whose move did not pass the check."""
    problem = f"returned {move!r:.120}, which is not one of view.moves"
    return BotError(f"The bot {name_of(type(policy))} {problem}")


def describe(error: BaseException) -> str:
    """An exception from somebody else's code, on one line."""
    return " ".join(f"{type(error).__name__}: {error}".split()).rstrip(":")[:200]


def name_of(make: object) -> str:
    """A bot's class, as it is written on the command line."""
    return f"{make.__module__}:{getattr(make, '__qualname__', make)}"


class UnknownBot(ValueError):
    """There is no such bot. The message lists the choices, or says why a plug-in did not load."""


def load_policy(name: str) -> Callable[[], Policy]:
    """What makes the bot of a level, a yardstick or `module:Class`. Raises UnknownBot."""
    name = name.strip()
    if built_in := _BUILT_IN.get(name.lower()):
        return _find(f"{__package__}.{built_in}")
    if not re.fullmatch(r"\w[\w.-]*:[\w.]+", name):
        choices = ", ".join(_BUILT_IN)
        raise UnknownBot(f"There is no bot called {name!r:.60}. Choose {choices} or module:Class.")
    if (here := os.getcwd()) not in sys.path:
        sys.path.append(here)  # last, so that a stray file cannot stand in for a library
    invalidate_caches()
    try:
        make = _find(name.replace(".py:", ":"))
        works = callable(getattr(make(), "choose", None))
    except (Exception, SystemExit) as error:
        raise UnknownBot(f"The bot {name} did not load: {describe(error)}") from error
    if not works:
        raise UnknownBot(f"The bot {name} has no method choose(view, events, random).")
    return make


def _find(path: str) -> Callable[[], Policy]:
    module, _, name = path.partition(":")
    make: Callable[[], Policy] = attrgetter(name)(import_module(module))
    return make

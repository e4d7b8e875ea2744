"""From a bot's name to its class. Nothing is imported until it is asked for."""

import os
import re
import sys
from collections.abc import Callable
from importlib import import_module, invalidate_caches
from operator import attrgetter

from coup_engine.bots.policy import Policy, describe

LEVELS = ("easy", "normal", "hard")
YARDSTICKS = ("random", "honest", "duke", "challenger")

_BUILT_IN = {
    "easy": "easy:Easy",
    "normal": "normal:Normal",
    "hard": "hard:Hard",
    "random": "yardsticks:AtRandom",
    "honest": "yardsticks:Honest",
    "duke": "yardsticks:AlwaysDuke",
    "challenger": "yardsticks:Challenger",
}


class UnknownBot(ValueError):
    """There is no such bot. The message lists the choices, or says why a plug-in did not load."""


def load_policy(name: str) -> Callable[[], Policy]:
    """What makes the bot of this name: a level, a yardstick or `module:Class`."""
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

"""The whole interface between a bot and the game."""

from collections.abc import Sequence
from random import Random
from typing import Protocol

from coup_engine.events import Event
from coup_engine.moves import Move
from coup_engine.view import View


class Policy(Protocol):
    """A bot. One is made, with no arguments, for each seat of each game."""

    def choose(self, view: View, events: Sequence[Event], random: Random) -> Move:
        """Return one of `view.moves`. `events` are all that this seat has seen in this game."""
        ...

"""The coach: what `hard` would do in a seat, and why."""

from collections.abc import Sequence
from random import Random

from coup_engine.bots.advice import Advice, Why
from coup_engine.bots.normal import Normal
from coup_engine.events import Event
from coup_engine.view import View

__all__ = ["Advice", "Why", "advise"]


def advise(view: View, events: Sequence[Event], random: Random) -> Advice:
    """Advice for a seat that is being asked something. It sees only what that seat sees."""
    move = Normal().choose(view, events, random)
    if len(view.moves) == 1:
        return Advice(move, Why.ONLY_MOVE)
    return Advice(move, Why.BEST_ODDS, chance=1 / len(view.state.playing))

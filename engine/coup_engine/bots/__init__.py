"""Bots: policies that choose moves from one seat's view."""

from coup_engine.bots.names import NAMES
from coup_engine.bots.policy import (
    LEVELS,
    YARDSTICKS,
    BotError,
    Policy,
    UnknownBot,
    decide,
    load_policy,
)

__all__ = [
    "LEVELS",
    "NAMES",
    "YARDSTICKS",
    "BotError",
    "Policy",
    "UnknownBot",
    "decide",
    "load_policy",
]

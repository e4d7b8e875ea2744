"""The rules of Coup: no I/O, no clock, no cryptography, and no randomness of its own."""

from coup_engine import events, questions
from coup_engine.cards import Character, Side
from coup_engine.moves import IllegalMove, Move, Verb
from coup_engine.open_game import OpenGame
from coup_engine.rules import Rules
from coup_engine.view import View

__all__ = [
    "Character",
    "IllegalMove",
    "Move",
    "OpenGame",
    "Rules",
    "Side",
    "Verb",
    "View",
    "events",
    "questions",
]

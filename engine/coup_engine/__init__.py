"""The rules of Coup: no I/O, no clock, no cryptography, and no randomness of its own."""

from coup_engine import events, questions
from coup_engine.cards import Character, Side
from coup_engine.moves import Action, Aim, IllegalMove, Move, Verb
from coup_engine.open_game import OpenDealer, OpenGame
from coup_engine.rules import Rules
from coup_engine.state import Seat, State, Turn
from coup_engine.view import Sight, View

__all__ = [
    "Action",
    "Aim",
    "Character",
    "IllegalMove",
    "Move",
    "OpenDealer",
    "OpenGame",
    "Rules",
    "Seat",
    "Side",
    "Sight",
    "State",
    "Turn",
    "Verb",
    "View",
    "events",
    "questions",
]

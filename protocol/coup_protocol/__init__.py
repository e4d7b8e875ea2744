"""Coup between machines that need not trust each other. `coup_protocol.net` starts a session."""

from coup_protocol.core.scene import (
    Absence,
    ChatLine,
    ClockKind,
    ClockNote,
    Contact,
    Countdown,
    Fairness,
    GameScene,
    History,
    Moment,
    Pause,
    Report,
    Scene,
    Verdict,
)
from coup_protocol.wire.evening import Evening, Score
from coup_protocol.wire.internet import Route, RouteKind
from coup_protocol.wire.lobby import Kind, Lobby, Member, Player, Standby, TableCard, Timers
from coup_protocol.wire.problems import Problem, ProtocolError, Reason
from coup_protocol.wire.text import clean
from coup_protocol.wire.ways_in import WayIn

__all__ = [
    "Absence",
    "ChatLine",
    "ClockKind",
    "ClockNote",
    "Contact",
    "Countdown",
    "Evening",
    "Fairness",
    "GameScene",
    "History",
    "Kind",
    "Lobby",
    "Member",
    "Moment",
    "Pause",
    "Player",
    "Problem",
    "ProtocolError",
    "Reason",
    "Report",
    "Route",
    "RouteKind",
    "Scene",
    "Score",
    "Standby",
    "TableCard",
    "Timers",
    "Verdict",
    "WayIn",
    "clean",
]

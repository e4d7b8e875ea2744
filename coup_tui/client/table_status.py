"""A game as it stands: its seats, its clocks, and what the player may do besides answering."""

import math
from enum import Enum, auto

from coup_engine import questions as q
from coup_protocol import Countdown, GameScene, Kind, Scene
from coup_tui.client.seats import ShownSeat, kind_tag, shown_seat
from coup_tui.text import Line, _, say


class Command(Enum):
    RULES = auto()
    CHAT = auto()
    HIDE = auto()
    FAIRNESS = auto()
    COACH = auto()
    STEP_AWAY = auto()
    LEAVE = auto()


def seconds_left(countdown: Countdown, now: float) -> int:
    return max(math.ceil(countdown.ends - now), 0)


def has_winner(game: GameScene) -> bool:
    """Whether the last one left has won."""
    return game.report.winner is not None if game.report else not game.went_on_alone


def has_stepped_away(scene: Scene) -> bool:
    return bool(scene.me and scene.me.autopilot)


def seats(scene: Scene, game: GameScene, now: float, hidden: bool) -> list[ShownSeat]:
    view, state = game.view, game.view.state
    stepped_away = {member.name for member in scene.lobby.members if member.autopilot}
    shown = []
    for index, player in enumerate(game.players):
        mine = index == view.seat
        hand = view.hand if mine and not hidden else None
        seat = shown_seat(player, state, index, hand, has_winner(game))
        # The game says that a seat is marked. A lobby may only say with which word.
        if player.kind is Kind.SSH and (member := scene.lobby.member_at(player.machine)):
            seat = seat._replace(tag=kind_tag(member) if member.kind is Kind.SSH else seat.tag)
        status = seat.status if mine else _status(game, seat, now)
        if player.name in stepped_away and not seat.out:
            seat, status = seat._replace(tag=_("auto")), status or say(_("stepped away"), "muted")
        shown.append(seat._replace(status=status, name=_("You") if mine else seat.name))
    return shown


def _status(game: GameScene, seat: ShownSeat, now: float) -> Line:
    state, question = game.view.state, game.view.state.question
    if absence := game.absences.get(seat.seat):
        text = _("silent {seconds} s") if absence.stalling else _("away {seconds} s")
        left = seconds_left(absence.grace, now)
        return say(text.format(seconds=left) if left else _("no answer"), "bold danger")
    if seat.seat in game.dropped:
        return say(_("dropped"), "muted")
    if question and seat.seat in question.seats:
        return say(_("thinking…"), "italic gold")
    if isinstance(question, q.ChallengeWindow) and seat.seat in state.playing:
        return seat.status or (
            () if seat.seat == question.claim.seat else say(_("passed"), "muted")
        )
    return seat.status


def commands(scene: Scene, game: GameScene, hidden: bool, solo: bool) -> dict[Command, str]:
    """Those that this player may use now, with their labels."""
    seat = game.view.seat
    playing = seat in game.view.state.playing and game.view.state.winner is None
    away = has_stepped_away(scene)
    offered = (
        (Command.RULES, _("Rules"), True),
        (Command.CHAT, _("Chat"), True),
        (Command.HIDE, _("Show cards") if hidden else _("Hide cards"), seat is not None),
        (Command.FAIRNESS, _("Fairness"), True),
        (Command.COACH, _("Coach"), solo and playing),
        (Command.STEP_AWAY, _("I'm back") if away else _("Step away"), playing or away),
        (Command.LEAVE, _("Leave"), True),
    )
    return {command: label for command, label, is_offered in offered if is_offered}

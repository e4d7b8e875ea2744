"""A game as it stands: its seats, its clocks, and what the player may do besides answering."""

import math
from collections.abc import Mapping
from enum import Enum, auto

from coup_engine import questions as q
from coup_protocol import Countdown, GameScene, Kind, Scene
from coup_tui.client.reactions import Reaction
from coup_tui.client.seats import ShownSeat, kind_tag, shown_seat
from coup_tui.text import Line, _, say


class Command(Enum):
    """`commands.py` says which are offered."""

    RULES = auto()
    CHAT = auto()
    HIDE = auto()
    FAIRNESS = auto()
    COACH = auto()
    STEP_AWAY = auto()
    LEAVE = auto()
    WHY = auto()
    KEEP_PASSING = auto()
    MORE_TIME = auto()
    PAUSE = auto()
    SKIP = auto()
    RESTART = auto()


def seconds_left(countdown: Countdown, now: float) -> int:
    return max(math.ceil(countdown.ends - now), 0)


def has_winner(game: GameScene) -> bool:
    """Whether the last one left has won."""
    return game.report.winner is not None if game.report else not game.went_on_alone


def has_stepped_away(scene: Scene) -> bool:
    return bool(scene.me and scene.me.autopilot)


def prospect(scene: Scene) -> str:
    """When somebody who has no seat in this game will get one. Nothing if they only watch."""
    me, queue = scene.me, scene.evening.queue
    if me and me.seated:
        return _("You play in the next game.")
    if me is None or me.machine not in queue:
        return ""
    if place := queue.index(me.machine):
        return _("You are number {place} in line for a seat.").format(place=place + 1)
    return _("You are next in line for a seat.")


def seats(
    scene: Scene,
    game: GameScene,
    now: float,
    hidden: bool,
    reactions: Mapping[str, Reaction] | None = None,
) -> list[ShownSeat]:
    """A reaction, by its maker's name, takes the place of their status."""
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
        if reactions and player.name in reactions:
            status = say(f" {_(reactions[player.name].label)} ", "bold reverse chat")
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
        return seat.status if game.pause else say(_("thinking…"), "italic gold")
    if isinstance(question, q.ChallengeWindow) and seat.seat in state.playing:
        return seat.status or (
            () if seat.seat == question.claim.seat else say(_("passed"), "muted")
        )
    return seat.status

"""From a scene to what the seats and the strips show."""

import math

from coup_engine import View
from coup_engine import questions as q
from coup_protocol import Contact, Countdown, GameScene, Scene
from coup_tui.fullscreen.screens.game import keys
from coup_tui.fullscreen.screens.game.layout import LEAST_HEIGHT, LEAST_WIDTH
from coup_tui.fullscreen.widgets.bars import Heading
from coup_tui.fullscreen.widgets.seats import ShownSeat, shown_seat
from coup_tui.text import glyphs
from coup_tui.text.i18n import _
from coup_tui.text.narration import Line, card, card_name, fill, joined, say


def seconds_left(countdown: Countdown, now: float) -> int:
    return max(math.ceil(countdown.ends - now), 0)


def until_next_second(game: GameScene, now: float) -> float | None:
    """How long until a number of seconds on the screen changes, if one will."""
    running = [game.countdown, *(absence.grace for absence in game.absences.values())]
    return min(((c.ends - now) % 1 for c in running if c and c.ends > now), default=None)


def has_winner(game: GameScene) -> bool:
    """Whether the last one left has won."""
    return game.report.winner is not None if game.report else not game.went_on_alone


def seats(scene: Scene, game: GameScene, now: float, hidden: bool) -> list[ShownSeat]:
    view, state = game.view, game.view.state
    stepped_away = {member.name for member in scene.lobby.members if member.autopilot}
    shown = []
    for index, player in enumerate(game.players):
        mine = index == view.seat
        hand = view.hand if mine and not hidden else None
        seat = shown_seat(player, state, index, hand, has_winner(game))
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


def heading(scene: Scene, game: GameScene, width: int, height: int) -> Heading:
    state = game.view.state
    turn = say(_("turn {number}").format(number=state.turn.number)) if state.turn.number else ()
    piles = [turn, fill(_("Court {count}"), count=say(str(state.court), "bold"))]
    if state.rules.reformation:
        piles.append(fill(_("Reserve {count}"), count=say(str(state.reserve), "bold gold")))
    checks: list[Line] = [()]
    if game.fairness.fingerprints:
        words = game.fairness.fingerprints[-1]
        long = _("deal checked: {words}").format(words=words)
        checks = [say(f"{glyphs.CHECK} {text}", "good") for text in (long, words)]
    dot = say(f" {glyphs.DOT} ", "muted")
    facts = tuple(joined([*piles, check], dot) for check in checks)
    return Heading(say(scene.lobby.title, "bold"), facts, _warning(scene, width, height))


def _warning(scene: Scene, width: int, height: int) -> tuple[Line, ...]:
    if scene.contact is Contact.SEARCHING:
        return (say(_("Lost the host: searching for the table…")),)
    if scene.contact is Contact.OUTNUMBERED:
        return (say(_("Half the table or more is out of reach: waiting for them…")),)
    if width < LEAST_WIDTH or height < LEAST_HEIGHT:
        long = _("This window is {width}×{height}: enlarge it to 80×24 to see everything.")
        return say(long.format(width=width, height=height)), say(_("Too small: needs 80×24"))
    return ()


def unseen(view: View, hidden: bool) -> tuple[Line, ...]:
    """How many of each character may be in the Court or in others' hands."""
    if hidden:
        return (say(_("Your cards are hidden"), "muted"),)
    counts = [(c, say(f" {view.unseen(c)}", "bold")) for c in view.state.rules.characters]
    full = [card(character) + count for character, count in counts]
    short = [card(character, short=True) + count for character, count in counts]
    tight = [say(card_name(c)[:2], f"bold {c}") + count for c, count in counts]
    label = say(_("Unseen"), "muted")
    ways = ((full, "  "), (short, "  "), (short, " "), (tight, " "))
    return tuple(joined([label, *parts], say(between)) for parts, between in ways)


def hints(
    scene: Scene, game: GameScene, hidden: bool, coached: bool
) -> tuple[tuple[str, str], ...]:
    seat = game.view.seat
    playing = seat in game.view.state.playing and game.view.state.winner is None
    away = bool(scene.me and scene.me.autopilot)
    offered = (
        (keys.RULES, _("Rules"), True),
        (keys.CHAT, _("Chat"), True),
        (keys.HIDE, _("Show cards") if hidden else _("Hide cards"), seat is not None),
        (keys.FAIRNESS, _("Fairness"), True),
        (keys.COACH, _("Coach"), coached and playing),
        (keys.STEP_AWAY, _("I'm back") if away else _("Step away"), playing or away),
        (keys.LEAVE, _("Leave"), True),
    )
    return tuple((key, label) for key, label, shown in offered if shown)

"""What a player may do during a game besides answering, and why some of it is off."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from coup_protocol import GameScene
from coup_protocol.wire.limits import MORE_TIME
from coup_tui.client.prompt_controller import PromptController
from coup_tui.client.rows import Row
from coup_tui.client.table_status import Command, has_stepped_away
from coup_tui.text import _, listed, ngettext, say, text_of

Handlers = Mapping[Command, Callable[[], object]]


def command_rows(controller: PromptController, handlers: Handlers) -> dict[Command, Row]:
    """Those that bear on this viewer now. One that is off has no `choose`, and `help` says why.

    `handlers` do what only a front end can, such as opening a page. Such a command is left out
    if it has none.
    """
    session = controller.session
    actions: Handlers = {
        Command.KEEP_PASSING: partial(_toggle_passing, controller),
        Command.MORE_TIME: session.ask_more_time,
        Command.PAUSE: partial(session.pause, not controller.game.pause),
        Command.STEP_AWAY: partial(session.step_away, not has_stepped_away(controller.scene)),
        Command.SKIP: partial(_skip, controller),
        **handlers,
    }
    rows = {}
    for command, row, why_not in _offers(controller):
        if command in actions:
            state = row._replace(help=why_not) if why_not else row._replace(choose=actions[command])
            rows[command] = state._replace(id=command)
    return rows


def _toggle_passing(controller: PromptController) -> None:
    controller.is_passing = not controller.is_passing
    controller.follow()


def _skip(controller: PromptController) -> None:
    controller.offers_calls = False  # They would flash by.
    controller.session.hurry_bots()


def _row(label: str, help: str, left: int | None = None) -> Row:
    count = left and ngettext("{count} left", "{count} left", left).format(count=left)
    return Row(say(label), say(count, "muted") if count else (), help=help)


def _offers(controller: PromptController) -> Iterator[tuple[Command, Row, str]]:
    """Each with the reason why it is off, if it is."""
    game, is_solo = controller.game, controller.session.is_solo
    state, seat = game.view.state, game.view.seat
    goes_on = state.winner is None and not game.report
    is_playing, is_away = goes_on and seat in state.playing, has_stepped_away(controller.scene)
    yield Command.RULES, _row(_("Rules"), _("Every action, and what blocks it.")), ""
    yield Command.WHY, _row(_("Why did that happen?"), _("The last turn, rule by rule.")), ""
    if is_playing:
        allowed = is_solo or controller.scene.evening.hints
        coach = _row(_("Coach"), _("Advice on your choice, from what you can see."))
        yield Command.COACH, coach, "" if allowed else _no_hints(controller)
    yield Command.CHAT, _row(_("Chat"), _("Say something to the table.")), ""
    if is_playing and not is_away:
        yield Command.KEEP_PASSING, *_passing(controller)
        if not is_solo or game.timers.turn or game.timers.answer:
            yield Command.MORE_TIME, *_more_time(game)
    if goes_on and seat is not None:
        yield Command.PAUSE, *_pause(game)
    if is_playing or is_away:
        label = _("I'm back") if is_away else _("Step away")
        yield Command.STEP_AWAY, _row(label, _("A bot plays your seat until you are back.")), ""
    if seat is not None:
        label = _("Show cards") if controller.hidden else _("Hide cards")
        yield Command.HIDE, _row(label, _("For when somebody can see your screen.")), ""
    if is_solo and goes_on and seat is not None and not is_playing:
        yield Command.SKIP, _row(_("Skip to the end"), _("The bots finish at full speed.")), ""
        yield Command.RESTART, _row(_("Start again"), _("A new game, set up like this one.")), ""
    yield Command.FAIRNESS, _row(_("Fairness"), _("What has been checked of the deal.")), ""
    yield Command.LEAVE, _row(_("Leave"), _("You are asked first.")), ""


def _no_hints(controller: PromptController) -> str:
    if controller.scene.has_old_host:
        return _("No hints here: the host has an older copy of Coup, which cannot allow them.")
    return _("This table does not allow hints. Its owner can turn them on in the lobby.")


def _passing(controller: PromptController) -> tuple[Row, str]:
    label = _("Stop passing") if controller.is_passing else _("Pass until it concerns me")
    help = _("Passes for you, whatever you hold, until your turn or a move against you.")
    is_asked = controller.is_concerned and not controller.is_passing
    return _row(label, help), _("This concerns you: answer it first.") if is_asked else ""


def _more_time(game: GameScene) -> tuple[Row, str]:
    label = _("{seconds} more seconds").format(seconds=f"{MORE_TIME:g}")
    row = _row(label, _("Adds to the timer, once for a question."), game.more_times_left)
    if game.may_ask_more_time:
        return row, ""
    if game.fairness.version == 1:
        return row, _old_copy(game)
    if not game.more_times_left:
        return row, _("You have used all your extra time for this game.")
    if game.asked and game.countdown:
        return row, _("This question has had its extra time.")
    return row, _("It is for when the timer runs for you.")


def _pause(game: GameScene) -> tuple[Row, str]:
    if game.pause:
        return _row(_("Resume the game"), _("Any player may.")), ""
    help = _("Stops the game and its timers, until a player resumes it.")
    row = _row(_("Pause the game"), help, game.pauses_left)
    if game.fairness.version == 1:
        return row, _old_copy(game)
    return row, "" if game.pauses_left else _("You have used all your pauses for this game.")


def _old_copy(game: GameScene) -> str:
    if names := text_of(listed([say(name) for name in game.fairness.old_copies])):
        return _("Off, as an older copy of Coup is at this table: {names}.").format(names=names)
    return _("Off, as an older copy of Coup is at this table.")

"""What can be typed during a game, besides an answer."""

from collections.abc import Callable
from functools import partial

from coup_tui.client import table_status
from coup_tui.client.calls import call_line, open_claim, own_calls
from coup_tui.client.coach import ask_coach
from coup_tui.client.commands import command_rows
from coup_tui.client.help import fairness_paragraphs
from coup_tui.client.prompt_controller import PromptController
from coup_tui.client.rows import Row
from coup_tui.client.table_flow import Exit
from coup_tui.client.table_status import Command
from coup_tui.plain import menus, sentences
from coup_tui.plain.commands import Handler
from coup_tui.plain.dialogue import Dialogue, end_phase
from coup_tui.plain.extras import Extra
from coup_tui.plain.questions import sentence
from coup_tui.plain.story import PlainStory
from coup_tui.plain.transcript import Transcript
from coup_tui.text import _, text_of

_COMMANDS = {Command.FAIRNESS: "fair", Command.COACH: "coach", Command.STEP_AWAY: "away"}
_EXTRAS = {
    Command.WHY: "why",
    Command.COACH: "coach",
    Command.KEEP_PASSING: "autopass",
    Command.MORE_TIME: "extend",
    Command.SKIP: "skip",
    Command.RESTART: "restart",
}


class GameWords:
    def __init__(
        self,
        controller: PromptController,
        dialogue: Dialogue,
        transcript: Transcript,
        story: PlainStory,
    ) -> None:
        self._controller, self._dialogue, self._say = controller, dialogue, dialogue.console.say
        self._transcript, self._story = transcript, story

    @property
    def may_call(self) -> bool:
        """Now or later in this game."""
        scene, view = self._controller.scene, self._controller.game.view
        is_on = view.state.winner is None and not self._story.is_skipped
        return bool(scene.me) and is_on and view.seat not in view.state.playing

    def commands(self) -> dict[str, Handler]:
        controller, rows = self._controller, self.rows()
        own: dict[str, Callable[[], object]] = {
            "hand": lambda: self._say(sentences.hand(controller.game)),
            "table": lambda: self._say(*sentences.game_table(controller.scene, controller.game)),
            "time": lambda: self._say(*sentences.time_left(controller.game)),
            "again": self.tell_waiting,
            "back": self._take_back,
        }
        for command, name in _COMMANDS.items():
            if command in rows and (choose := rows[command].choose):
                own[name] = choose
        return {name: partial(_without_rest, run) for name, run in own.items()}

    def extras(self) -> list[Extra]:
        names = _EXTRAS | {Command.PAUSE: "resume" if self._controller.game.pause else "pause"}
        offered = [menus.as_extra(row, names[c]) for c, row in self.rows().items() if c in names]
        calls = [
            Extra("true", _("Call the latest claim true."), partial(self._call, True)),
            Extra("bluff", _("Call the latest claim a bluff."), partial(self._call, False)),
        ]
        return [*offered, *calls * self.may_call, *self._transcript.reactions()]

    def rows(self) -> dict[Command, Row]:
        handlers: dict[Command, Callable[[], object]] = {
            Command.FAIRNESS: self._tell_fairness,
            Command.COACH: self._advise,
            Command.WHY: self._explain,
            Command.RESTART: partial(end_phase, Exit.RESTART),
        }
        rows = command_rows(self._controller, handlers)
        told = {
            Command.STEP_AWAY: self._toggle_away,
            Command.KEEP_PASSING: self._toggle_passing,
            Command.SKIP: self._skip,
        }
        for command, row in rows.items():
            if command in told and row.choose:
                rows[command] = row._replace(choose=partial(told[command], row.choose))
        return rows

    def tell_waiting(self) -> None:
        prompt = self._controller.prompt
        self._say(
            *(sentence(text_of(line)) for line in (prompt.title, prompt.text, prompt.note[0]))
        )

    def _take_back(self) -> None:
        controller = self._controller
        if not (controller.aiming or controller.held or controller.is_passing):
            self._say(_("There is nothing to take back."))
            return
        self._say(_("That is taken back."))
        self._dialogue.withdraw()
        controller.back()

    def _toggle_away(self, toggle: Callable[[], object]) -> None:
        if table_status.has_stepped_away(self._controller.scene):
            self._say(_("You play your seat again."))
        toggle()

    def _toggle_passing(self, toggle: Callable[[], object]) -> None:
        was_passing = self._controller.is_passing
        self._say(_("You are asked again.") if was_passing else _("Passing until it concerns you."))
        self._dialogue.withdraw()
        toggle()

    def _skip(self, skip: Callable[[], object]) -> None:
        self._say(_("The bots finish at full speed."))
        self._story.is_skipped = True
        skip()

    def _call(self, is_true: bool) -> None:
        controller = self._controller
        if (claim := open_claim(controller.game)) is None:
            self._say(_("No claim is open to a call just now."))
            return
        called = own_calls(controller.scene, controller.game)
        if claim.number in called:  # A call stands, so it is only told again.
            is_true = called[claim.number]
        else:
            controller.session.call(claim.number, is_true)
        self._say(text_of(call_line(claim, is_true, controller.narrator)))

    def _explain(self) -> None:
        self._say(*sentences.explanation(self._controller.game, self._controller.narrator))

    def _tell_fairness(self) -> None:
        self._say(*map(sentences.spoken, fairness_paragraphs(self._controller.game)))

    async def _advise(self) -> None:
        advice = await ask_coach(self._controller)
        self._say(
            text_of(advice[0]) if advice else _("Ask the coach when you have a choice to make.")
        )


def _without_rest(run: Callable[[], object], _rest: str) -> object:
    return run()

"""The plain front end as a whole."""

import asyncio
from contextlib import suppress
from typing import Any

from coup_engine import Rules
from coup_engine.rules import MIN_SEATS
from coup_protocol import Problem, Timers, clean
from coup_tui.client import joining
from coup_tui.client.front_end import Answer, FrontEnd, Outcome, Task, TextQuestion, Work
from coup_tui.client.table_flow import Exit, Phase, TableFlow
from coup_tui.client.window_title import title_sequence
from coup_tui.plain import sentences
from coup_tui.plain.commands import word_for
from coup_tui.plain.console import Console, EndOfInput
from coup_tui.plain.dialogue import Dialogue
from coup_tui.plain.home import PlainHome
from coup_tui.plain.questions import Option, labelled, sentence
from coup_tui.plain.table import PlainTable
from coup_tui.plain.tutorial import PlainLessons
from coup_tui.text import Line, _, text_of


class PlainApp(FrontEnd):
    """It is started and stopped as the full-screen app is."""

    def __init__(self, task: Task | None, console: Console | None = None, **options: Any) -> None:
        self.return_code = 0
        self._console = console or Console()
        self._dialogue = Dialogue(self._console)
        self.can_copy = self._console.can_copy
        super().__init__(**options)
        self._task = task or (lambda app: app.show_home())
        self._running: asyncio.Task[None] | None = None

    async def run_async(self) -> None:
        say = self._console.say
        self._dialogue.commands = {
            "hand": lambda _rest: say(_("You hold no cards.")),
            "time": lambda _rest: say(*sentences.time_left(None)),
            "rules": lambda _rest: say(*sentences.rules(Rules(), MIN_SEATS + 1, Timers())),
            "leave": _quit,
        }
        for word in ("table", "last", "say"):
            self._dialogue.commands[word] = lambda _rest: say(_("You are at no table."))
        say(_("This is Coup. Type {word} at any time.").format(word=word_for("help")))
        self.warn_of_bad_settings()
        self._running = asyncio.create_task(self.perform(self._task))
        try:
            with suppress(EndOfInput, asyncio.CancelledError):
                await self._running
        finally:
            self.set_urgent(False)
            if self.table_flow and self.table_flow.is_in_game:
                say(_("Your seat is kept: start Coup again to resume."))
            await self.suspend_seat()

    def exit(self, return_code: int = 0) -> None:
        self.return_code = return_code
        if self._running:
            self._running.cancel()

    def apply_settings(self) -> None:
        super().apply_settings()
        self._console.is_ascii = self.settings.ascii

    def warn(self, sentence: str) -> None:
        self._console.say(sentence)

    def fairness_hint(self) -> str:
        return _("Type {word} to hear which.").format(word=word_for("fair"))

    async def inform(self, title: str, *paragraphs: Line, close: str = "") -> None:
        self._console.say(sentence(title), *map(text_of, paragraphs))

    async def confirm(self, title: str, text: str, yes: str, no: str) -> bool:
        return await self._dialogue.confirm([sentence(title), text], yes, no)

    async def choose(self, title: str, text: str, yes: str, other: str, no: str) -> Answer:
        """No and yes have the numbers that they have in `confirm`."""
        options = [
            Option(no, Answer.NO, words=_("no")),
            Option(yes, Answer.YES, words=_("yes")),
            Option(other, Answer.OTHER),
        ]
        intro = [sentence(title), *text.splitlines()]
        return Answer((await self._dialogue.interject(intro, options)).value)

    async def ask_text(self, question: TextQuestion) -> str | None:
        """An empty line is an answer too, which most askers take for backing out."""
        text = question.value
        intro = (text and question.check(text)) or labelled(question.title, question.text)
        suggested = {str(n): each for n, each in enumerate(question.suggestions, 1)}
        offers = [f"{n}. {address} ({remark})" for n, (address, remark) in suggested.items()]
        if offers:
            offers.insert(0, _("Or type the number of one that worked before."))
        while True:
            if is_cut := question.is_cut(text):
                intro += " " + _("If the rest is on the next line, press Enter after it.")
            continues = bool(text and question.check(text))  # It may be a paste's first line.
            line = await self._dialogue.ask_text([intro, *offers], continues=continues)
            line, offers = clean(line, question.limit + 2), []
            if line in suggested and not is_cut:
                return suggested[line].text
            text = f"{text} {line}" if is_cut and line else line
            if len(text) > question.limit:
                intro = _("Type at most {limit} characters.").format(limit=question.limit)
            elif not (intro := text and (question.check(text) or "")):
                return text

    async def wait_for(self, title: str, work: Work[Outcome]) -> Outcome:
        return await work(self._console.say)

    def show_title(self, before: str, title: str) -> None:
        self._console.set_title(title_sequence(before, title, self.settings.ascii))

    def copy(self, text: str) -> None:
        self._console.copy(text)
        sentence = _("Your terminal was asked to copy this line. Not all do, so here it is too:")
        self._console.say(sentence, text)

    async def attend(self, flow: TableFlow) -> Problem | None:
        self._table = PlainTable(flow, self, self._dialogue)
        self._dialogue.has_chat = not flow.session.is_solo
        problem = await super().attend(flow)
        self._dialogue.has_chat = False
        if problem is None and not flow.restarts:
            self._console.say(_("You have left the table."))
        return problem

    async def show_phase(self, flow: TableFlow, phase: Phase) -> Exit:
        return await self._table.show(phase)

    async def show_home(self, first: Task | None = None) -> None:
        if first:
            await joining.attempt(self, first)
        await PlainHome(self, self._dialogue).show()

    async def show_tables(self, watch: bool, passphrase: str) -> None:
        await PlainHome(self, self._dialogue).show_tables(watch, passphrase)

    async def show_tutorial(self) -> None:
        if not await PlainLessons(self.settings.name, self._dialogue).teach():
            return
        title = _("That is all of Coup: claim what you like, and doubt what they say.")
        if await self.confirm(title, "", _("Play a real game against bots"), _("Not now")):
            await joining.play(self, joining.GAME_AFTER_TUTORIAL)


def _quit(_rest: str) -> None:
    raise EndOfInput

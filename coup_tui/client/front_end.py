"""What all front ends share, and what each has to provide."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from coup_protocol import Problem, ProtocolError, Reason
from coup_tui.client.backend import Backend
from coup_tui.client.notices import LOST_RACES
from coup_tui.client.table_flow import Exit, Phase, TableFlow
from coup_tui.client.ways_in import keep_offering
from coup_tui.client.window_title import window_title
from coup_tui.config.paths import settings_file
from coup_tui.config.settings_file import SettingsError, SettingsFile
from coup_tui.text import Line, _, problem_text, say
from coup_tui.text.i18n import new_viewer

if TYPE_CHECKING:
    from coup_protocol.net import Session

Task = Callable[["FrontEnd"], Awaitable[object]]
"""Something to do in a front end, such as joining a table. It may return a Problem."""

Progress = Callable[[str], None]
"""Says what is being tried."""

Outcome = TypeVar("Outcome")
Work = Callable[[Progress], Coroutine[Any, Any, Outcome]]


class Suggestion(NamedTuple):
    """An answer that can be picked rather than typed."""

    text: str
    remark: str


class TextQuestion(NamedTuple):
    """Asks for one line of at most `limit` characters."""

    title: str
    text: str
    limit: int
    value: str = ""  # as it stands
    is_secret: bool = False
    check: Callable[[str], str | None] = lambda text: None  # says why a text will not do
    is_cut: Callable[[str], bool] = lambda text: False  # The rest may come as another line.
    suggestions: Sequence[Suggestion] = ()


class Answer(Enum):
    """To a question that has a third answer."""

    YES = auto()
    OTHER = auto()
    NO = auto()


class FrontEnd:
    """One viewer's settings and stay at a table. A subclass shows things, and asks questions."""

    can_copy = True  # It can ask the terminal to put a text on the clipboard.

    def __init__(
        self, backend: Backend | None = None, file: SettingsFile | None = None, **overrides: Any
    ) -> None:
        """`overrides` are settings for this run only, such as `name` or `ascii`."""
        new_viewer()
        self.backend = backend or Backend()
        self.file = file or SettingsFile(settings_file())
        self.table_flow: TableFlow | None = None
        self.failure: Problem | None = None  # for the command line to print at the end
        self.window_title = ""  # empty while the window has its usual one
        self._warned: set[str] = set()
        saved, self._faults = self.file.load()
        self.settings = replace(saved, **overrides)
        self.apply_settings()

    async def perform(self, task: Task) -> None:
        try:
            outcome = await task(self)
        except ProtocolError as error:
            outcome = error.problem
        if isinstance(outcome, Problem) and outcome.reason is not Reason.TABLE_CLOSED:
            self.failure = outcome

    async def attend(self, flow: TableFlow) -> Problem | None:
        """Stay at a table. Returns what ended the stay, unless the player did."""
        # If this is cancelled the flow stays set, for `suspend_seat` to find.
        self.table_flow = flow

        def tell_of_a_new_invite() -> None:
            if flow.has_new_invite():
                self.announce(_("The table has a new invite. The old one no longer works."))

        unsubscribe = flow.session.subscribe(tell_of_a_new_invite, self.tell)
        offering = None
        if not flow.session.is_solo:
            await self._bring_guests(flow.session)
            offering = asyncio.create_task(keep_offering(flow.session, self.backend.own_ways_in))
        try:
            problem = await flow.run(partial(self._show, flow), partial(self._bring_guests, None))
        finally:
            if offering:
                offering.cancel()
        unsubscribe()
        self.table_flow = None
        if problem and not flow.quitting.done():
            await self.inform(_("You are off the table"), say(problem_text(problem)))
        return problem

    async def _bring_guests(self, session: "Session | None") -> None:
        await self.backend.ssh.follow(session)
        await self.backend.phones.follow(session)

    async def _show(self, flow: TableFlow, phase: Phase) -> Exit:
        try:
            return await self.show_phase(flow, phase)
        finally:
            self.set_urgent(False)

    def set_urgent(self, is_urgent: bool) -> None:
        """Whether the prompt that is shown waits for this player. The window's title follows."""
        flow, before = self.table_flow, self.window_title
        self.window_title = window_title(flow.session.scene, is_urgent) if flow else ""
        if self.window_title != before:
            self.show_title(before, self.window_title)

    async def suspend_seat(self) -> None:
        """However the program ends, a seat that was not given up can be resumed."""
        own = [self.table_flow.session.suspend()] if self.table_flow else []
        servers = self.backend.phones.close(), self.backend.ssh.close()
        await asyncio.gather(*own, *servers)  # None sees the others go.

    def change_setting(self, key: str, value: Any) -> None:
        self.settings = replace(self.settings, **{key: value})
        self.apply_settings()
        try:
            self.file.save(key, value)
        except SettingsError as error:
            self.warn_once(str(error))
        except OSError:
            sentence = _("Your settings cannot be saved: they last until you quit.")
            self.warn_once(sentence, topic=Reason.CANNOT_SAVE)

    def apply_settings(self) -> None:
        self.settings.set_for_viewer()
        self.backend.lan_only = self.settings.lan_only

    def warn_of_bad_settings(self) -> None:
        for fault in self._faults[:3]:
            self.warn_once(fault)

    def tell(self, problem: Problem) -> None:
        """Pass on a session's notice. A lost race is for the prompt to tell."""
        if problem.reason is Reason.CANNOT_SAVE:
            where = problem.detail if self.backend.allows_files else _("your folder")
            self.warn_once(problem_text(Problem(problem.reason, detail=where)), problem.reason)
        elif problem.reason is Reason.OLD_COPY:
            self.warn(f"{problem_text(problem)} {self.fairness_hint()}")
        elif problem.reason is Reason.GOING_ONLINE:
            self.announce(problem_text(problem))
        elif problem.reason not in LOST_RACES:
            self.warn(problem_text(problem))

    def warn_once(self, sentence: str, topic: str = "") -> None:
        if (topic or sentence) not in self._warned:
            self._warned.add(topic or sentence)
            self.warn(sentence)

    def announce(self, sentence: str) -> None:
        """Like a warning, for what is no cause for worry."""
        self.warn(sentence)

    def show_title(self, before: str, title: str) -> None:
        """For a front end that has a window. Either is empty for the window's usual title."""

    async def choose(self, title: str, text: str, yes: str, other: str, no: str) -> Answer:
        """Like `confirm`, with a third answer. To back out is to say no."""
        if await self.confirm(title, text, yes, no):
            return Answer.YES
        return Answer.OTHER if await self.confirm(other, "", other, no) else Answer.NO

    # What each front end provides

    def warn(self, sentence: str) -> None:
        """Say something without interrupting the game."""
        raise NotImplementedError

    def fairness_hint(self) -> str:
        """How to see which protections are off."""
        raise NotImplementedError

    async def inform(self, title: str, *paragraphs: Line, close: str = "") -> None:
        raise NotImplementedError

    async def confirm(self, title: str, text: str, yes: str, no: str) -> bool:
        raise NotImplementedError

    async def ask_text(self, question: TextQuestion) -> str | None:
        """None if the player backs out."""
        raise NotImplementedError

    async def wait_for(self, title: str, work: Work[Outcome]) -> Outcome | None:
        """Do the work, and show its progress. None if the player cancels it."""
        raise NotImplementedError

    def copy(self, text: str) -> None:
        """Ask the terminal to copy, and say only that: no terminal tells whether it has."""
        raise NotImplementedError

    async def show_phase(self, flow: TableFlow, phase: Phase) -> Exit:
        raise NotImplementedError

    async def show_home(self, first: Task | None = None) -> None:
        raise NotImplementedError

    async def show_tables(self, watch: bool, passphrase: str) -> None:
        raise NotImplementedError

    async def show_tutorial(self) -> None:
        raise NotImplementedError

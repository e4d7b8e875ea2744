"""The full-screen app. Each screen is imported when it is first shown, for a quick start."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, cast

from textual.app import App
from textual.binding import Binding, BindingType
from textual.driver import Driver
from textual.filter import LineFilter

from coup_protocol import Problem
from coup_tui.client.front_end import Answer, FrontEnd, Outcome, Task, TextQuestion, Work
from coup_tui.client.suspending import can_suspend
from coup_tui.client.table_flow import Exit, Phase, TableFlow
from coup_tui.fullscreen.driver import TerminalDriver, show_title
from coup_tui.fullscreen.look import theme
from coup_tui.fullscreen.screens.base import CoupScreen
from coup_tui.text import Line, _
from coup_tui.text.layouts import KeyPlaces


class CoupApp(App[None], FrontEnd):
    """Its coroutines wait for screens, which Textual allows only in a worker."""

    TITLE = "Coup"
    CSS_PATH = theme.STYLESHEET
    ENABLE_COMMAND_PALETTE = False
    NOTIFICATION_TIMEOUT = 12  # Seconds to read two sentences, for somebody who is busy playing.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c,ctrl+q", "quit", show=False, priority=True),
        Binding("ctrl+z", "suspend_process", show=False, priority=True),
    ]

    def __init__(self, task: Task | None = None, **options: Any) -> None:
        """The app ends when its task does. With none, it shows the home screen."""
        App.__init__(self)
        FrontEnd.__init__(self, **options)
        self._main_task = task or (lambda app: app.show_home())
        self.key_places = KeyPlaces()

    def get_driver_class(self) -> type[Driver]:
        return TerminalDriver

    def get_line_filters(self) -> Sequence[LineFilter]:
        return theme.line_filters(super().get_line_filters())

    def on_load(self) -> None:
        # From Python 3.12, Textual has new tasks start at once, inside whoever makes them.
        # The sessions and the SSH server share its loop, and are written for ordinary tasks.
        asyncio.get_running_loop().set_task_factory(None)

    def on_mount(self) -> None:
        self.run_worker(self._perform_and_exit())
        self.warn_of_bad_settings()

    async def _perform_and_exit(self) -> None:
        await self.perform(self._main_task)
        self.exit()

    async def on_unmount(self) -> None:
        await self.suspend_seat()

    async def action_quit(self) -> None:
        from coup_tui.fullscreen.screens.dialogs import Confirm

        if self.table_flow is None:
            self.exit()
            return
        if isinstance(self.screen, Confirm):  # So that a second Ctrl+C does not ask twice.
            self.screen.dismiss()
        self.run_worker(self._quit_table(self.table_flow), group="quit", exclusive=True)

    def action_suspend_process(self) -> None:
        if can_suspend():
            super().action_suspend_process()  # It sends the signal that `launch` handles.
        else:
            self.warn(_("Coup cannot be suspended in this terminal."))

    async def _quit_table(self, flow: TableFlow) -> None:
        from coup_tui.client.leaving import ask_to_leave
        from coup_tui.fullscreen.screens.game.keys import away_hint

        is_sure = await ask_to_leave(self, flow.session, away_hint(), quitting=True)
        if is_sure and not flow.quitting.done():
            flow.quitting.set_result(None)

    def apply_settings(self) -> None:
        super().apply_settings()
        theme.apply(self, self.settings)

    def warn(self, sentence: str) -> None:
        self.notify(sentence, severity="warning", markup=False)

    def announce(self, sentence: str) -> None:
        self.notify(sentence, timeout=20, markup=False)

    def show_title(self, before: str, title: str) -> None:
        show_title(self, title)

    def fairness_hint(self) -> str:
        from coup_tui.client.table_status import Command
        from coup_tui.fullscreen.screens.game import keys

        return _("Press {key} to see which.").format(key=keys.COMMANDS[Command.FAIRNESS])

    async def inform(self, title: str, *paragraphs: Line, close: str = "") -> None:
        from coup_tui.fullscreen.screens.dialogs import MessageBox

        await self.push_screen_wait(MessageBox(title, paragraphs, close))

    async def confirm(self, title: str, text: str, yes: str, no: str) -> bool:
        return await self.choose(title, text, yes, "", no) is Answer.YES

    async def choose(self, title: str, text: str, yes: str, other: str, no: str) -> Answer:
        from coup_tui.fullscreen.screens.dialogs import Confirm

        return await self.push_screen_wait(Confirm(title, text, yes, no, other)) or Answer.NO

    async def ask_text(self, question: TextQuestion) -> str | None:
        from coup_tui.fullscreen.screens.dialogs import Ask

        return await self.push_screen_wait(Ask(question))

    async def wait_for(self, title: str, work: Work[Outcome]) -> Outcome | None:
        from coup_tui.fullscreen.screens.dialogs import Waiting

        def cancel(_result: None = None) -> None:
            task.cancel()

        waiting = Waiting(title)
        task = asyncio.create_task(work(waiting.tell))
        try:
            await self.push_screen(waiting, cancel)
            await asyncio.wait([task])
        finally:
            cancel()
        waiting.dismiss()
        return None if task.cancelled() else task.result()

    def copy(self, text: str) -> None:
        self.copy_to_clipboard(text)
        sentence = _(
            "Your terminal was asked to copy the invite. Not all do: if nothing pastes, "
            "select it with the mouse. In the lobby, i shows it."
        )
        self.notify(sentence, timeout=8, markup=False)

    async def attend(self, flow: TableFlow) -> Problem | None:
        backdrop = CoupScreen[None]()  # Or the home screen would flash between two others.
        self.push_screen(backdrop)
        problem = await super().attend(flow)
        if flow.quitting.done():
            self.exit()
        backdrop.dismiss()
        return problem

    async def show_phase(self, flow: TableFlow, phase: Phase) -> Exit:
        screen = _screen_for(flow, phase)

        def close_if_over() -> None:
            # The game's screen closes itself, once it has told the end of the story.
            if phase is not Phase.GAME and flow.phase is not phase:
                screen.dismiss()

        result: asyncio.Future[Any] = asyncio.get_running_loop().create_future()
        await self.push_screen(screen, result.set_result)
        unsubscribe = flow.session.subscribe(lambda: screen.call_next(close_if_over))
        screen.call_next(close_if_over)
        try:
            await asyncio.wait([result, flow.quitting], return_when=asyncio.FIRST_COMPLETED)
        finally:
            unsubscribe()
        screen.dismiss()
        return (result.result() if result.done() else None) or Exit.CONTINUE

    async def show_home(self, first: Task | None = None) -> None:
        from coup_tui.fullscreen.screens.home import HomeScreen

        await self.push_screen_wait(HomeScreen(first))

    async def show_tables(self, watch: bool, passphrase: str) -> None:
        from coup_tui.fullscreen.screens.home import TablesScreen

        await self.push_screen_wait(TablesScreen(watch, passphrase))

    async def show_tutorial(self) -> None:
        from coup_tui.fullscreen.screens.tutorial import TutorialScreen

        await self.push_screen_wait(TutorialScreen())


def _screen_for(flow: TableFlow, phase: Phase) -> CoupScreen[Exit]:
    if phase is Phase.LOBBY:
        from coup_tui.fullscreen.screens.lobby import LobbyScreen

        return LobbyScreen(flow.session)
    if phase is Phase.GAME:
        from coup_tui.fullscreen.screens.game import GameScreen

        return GameScreen(flow.session)
    from coup_tui.fullscreen.screens.results import ResultsScreen

    return ResultsScreen(flow.session)


def showing(make_screen: Callable[[], Any]) -> Task:
    """A task for this app alone, which shows one screen: `showing(StatsScreen)`."""
    return lambda app: cast(CoupApp, app).push_screen_wait(make_screen())

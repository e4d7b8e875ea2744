"""The app: the settings, the backend and the warnings that its screens share."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar

from textual.app import App
from textual.binding import Binding, BindingType
from textual.filter import LineFilter

from coup_protocol import Problem, ProtocolError, Reason
from coup_tui.client.backend import Backend
from coup_tui.config.paths import settings_file
from coup_tui.config.settings_file import SettingsError, SettingsFile
from coup_tui.fullscreen.look import theme
from coup_tui.text.i18n import _, new_viewer, problem_text

if TYPE_CHECKING:
    from coup_protocol.net import Folder
    from coup_tui.fullscreen.table_screens import TableFlow

Opening = Callable[["CoupApp"], Awaitable[object]]
"""What the app does in place of showing its home screen. The app ends when that returns."""

_SHOWN_IN_THE_PROMPT = (Reason.CHALLENGED_FIRST, Reason.BLOCKED_FIRST, Reason.TOO_LATE)


class CoupApp(App[None]):
    TITLE = "Coup"
    CSS_PATH = theme.STYLESHEET
    ENABLE_COMMAND_PALETTE = False
    NOTIFICATION_TIMEOUT = 12  # Seconds to read two sentences, for somebody who is busy playing.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c,ctrl+q", "quit", show=False, priority=True)
    ]

    def __init__(
        self,
        opening: Opening | None = None,
        *,
        backend: Backend | None = None,
        file: SettingsFile | None = None,
        **overrides: Any,
    ) -> None:
        """`overrides` are settings for this run only, such as `name` or `ascii`."""
        super().__init__()
        new_viewer()
        self.backend = backend or Backend()
        self.file = file or SettingsFile(settings_file())
        self.table_flow: TableFlow | None = None
        self.failure: Problem | None = None  # For the command line to print, once the app is gone.
        self._opening = opening
        self._warned: set[str] = set()
        saved, self._faults = self.file.load()
        self.settings = replace(saved, **overrides)
        self._apply_settings()

    @property
    def folder(self) -> "Folder":
        return self.backend.folder

    def get_line_filters(self) -> Sequence[LineFilter]:
        return theme.line_filters(super().get_line_filters())

    def on_load(self) -> None:
        # From Python 3.12, Textual has new tasks start at once, inside whoever makes them.
        # The sessions and the SSH server share its loop, and are written for ordinary tasks.
        asyncio.get_running_loop().set_task_factory(None)

    def on_mount(self) -> None:
        if self._opening is None:
            from coup_tui.fullscreen.screens.home import HomeScreen

            self.push_screen(HomeScreen())
        else:
            self.run_worker(self._open(self._opening))
        for fault in self._faults[:3]:
            self.warn_once(fault)

    async def _open(self, opening: Opening) -> None:
        try:
            outcome = await opening(self)
        except ProtocolError as error:
            outcome = error.problem
        if isinstance(outcome, Problem) and outcome.reason is not Reason.TABLE_CLOSED:
            self.failure = outcome
        self.exit()

    async def on_unmount(self) -> None:
        """However the app ends, a seat that was not given up can be resumed."""
        if self.table_flow is not None:
            await self.table_flow.session.suspend()

    async def action_quit(self) -> None:
        if self.table_flow is None:
            self.exit()
        else:
            self.table_flow.ask_to_quit()

    def change_setting(self, key: str, value: Any) -> None:
        self.settings = replace(self.settings, **{key: value})
        self._apply_settings()
        try:
            self.file.save(key, value)
        except SettingsError as error:
            self.warn_once(str(error))
        except OSError:
            sentence = _("Your settings cannot be saved: they last until you quit.")
            self.warn_once(sentence, topic=Reason.CANNOT_SAVE)

    def _apply_settings(self) -> None:
        self.settings.set_for_viewer()
        theme.apply(self, self.settings)

    def tell(self, problem: Problem) -> None:
        """Show a notice that does not interrupt the game."""
        if problem.reason is Reason.CANNOT_SAVE:
            where = problem.detail if self.backend.allows_files else _("your folder")
            self.warn_once(problem_text(Problem(problem.reason, detail=where)), problem.reason)
        elif problem.reason is Reason.OLD_COPY:
            from coup_tui.fullscreen.screens.game import keys

            hint = _("Press {key} to see which.").format(key=keys.FAIRNESS)
            self.notify(f"{problem_text(problem)} {hint}", severity="warning", markup=False)
        elif problem.reason not in _SHOWN_IN_THE_PROMPT:
            self.notify(problem_text(problem), severity="warning", markup=False)

    def warn_once(self, sentence: str, topic: str = "") -> None:
        if (topic or sentence) not in self._warned:
            self._warned.add(topic or sentence)
            self.notify(sentence, severity="warning", markup=False)


def showing(make_screen: Callable[[], Any]) -> Opening:
    """An opening that shows one screen, such as `showing(StatsScreen)`."""
    return lambda app: app.push_screen_wait(make_screen())

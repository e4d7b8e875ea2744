"""One browser's front end. It holds what is shown, and what each button does."""

import asyncio
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager, suppress
from inspect import iscoroutine
from pathlib import Path
from typing import Any

from coup_protocol.core.link.links import Bucket
from coup_protocol.net import Session
from coup_tui.client import joining
from coup_tui.client.table_flow import Exit, Phase, TableFlow
from coup_tui.text import _
from coup_tui.web import limits
from coup_tui.web.backend import BrowserBackend
from coup_tui.web.views import entrance
from coup_tui.web.views.base import Buttons, Json
from coup_tui.web.views.front_end import PageFrontEnd
from coup_tui.web.views.game import GameView
from coup_tui.web.views.lobby import LobbyView
from coup_tui.web.views.results import ResultsView
from coup_tui.web.views.table import TableView
from coup_tui.web.views.words import SERVER_LEFT, SERVER_STOPPED

_VIEWS: dict[Phase, type[TableView]] = {
    Phase.LOBBY: LobbyView,
    Phase.GAME: GameView,
    Phase.RESULTS: ResultsView,
}


def report_bug(error: Exception) -> None:
    context = {"message": "Serving a browser has failed", "exception": error}
    asyncio.get_running_loop().call_exception_handler(context)


class Tab:
    """One open page of a guest's."""

    def __init__(self, guest: "Guest") -> None:
        self._guest = guest
        self.is_closing = self.is_replaced = False
        self.has_news = asyncio.Event()
        self.has_news.set()

    async def next_parts(self) -> Json:
        await self.has_news.wait()
        self.has_news.clear()
        return self._guest.parts()

    def close(self) -> None:
        """After it has been sent the latest."""
        self.is_closing = True
        self.has_news.set()


class Guest(PageFrontEnd):
    def __init__(self, backend: BrowserBackend, is_screen: bool) -> None:
        self.allowance = Bucket(limits.MESSAGE_RATE)
        self._is_closed = False
        self._tabs: list[Tab] = []
        self._drawn: tuple[Json, Buttons] | None = None
        self._no_tabs = asyncio.Event()
        self._no_tabs.set()
        super().__init__(backend, is_screen)
        self._tasks: set[asyncio.Task[object]] = set()
        self._start(self._visit())

    @property
    def session(self) -> Session | None:
        """While it is at a table."""
        flow = self.table_flow
        return flow.session if flow and not flow.session.scene.ended else None

    @property
    def is_here(self) -> bool:
        return bool(self._tabs)

    @property
    def is_seated(self) -> bool:
        return bool(self.session and (me := self.session.scene.me) and me.seated)

    @property
    def record(self) -> Path | None:
        flow = self.table_flow
        return flow.session.record_path if flow and flow.phase is Phase.RESULTS else None

    @contextmanager
    def open_tab(self) -> Iterator[Tab]:
        tab = Tab(self)
        self._tabs.append(tab)
        self._no_tabs.clear()
        for old in self._tabs[: -limits.MAX_TABS]:  # Often those are dead, and nobody has noticed.
            old.is_replaced = True
            old.close()
        try:
            yield tab
        finally:
            self._tabs.remove(tab)
            if not self._tabs:
                self._no_tabs.set()

    def speak(self, language: str) -> None:
        """The browser's, which holds unless the guest has chosen one."""
        if language != self.browser_language:
            self.browser_language = language
            self.as_viewer(self.apply_settings)

    def changed(self) -> None:
        self._drawn = None
        for tab in self._tabs:
            tab.has_news.set()

    def parts(self) -> Json:
        farewell = {"farewell": self.as_viewer(_, SERVER_STOPPED)} if self._is_closed else {}
        return self._drawing()[0] | farewell

    def tap(self, button: str, text: str) -> None:
        """A button that is no longer on the page does nothing."""
        if not self._is_closed and (press := self._drawing()[1].presses.get(button)):
            outcome = self.as_viewer(press, text)
            if iscoroutine(outcome):
                self._start(outcome)
            self.changed()

    async def lose_table(self) -> None:
        if session := self.session:
            self.warn(self.as_viewer(_, SERVER_LEFT))
            await session.leave()

    async def close(self, keeps_seat: bool) -> None:
        session, tasks = self.session, [*self._tasks]
        self._is_closed = True
        # A page may still be showing the game's end, and this is the last that it is sent.
        if self.is_here and (flow := self.table_flow) and flow.phase is Phase.RESULTS:
            self.leave_on_page(self.as_viewer(ResultsView, self, flow))
        for tab in self._tabs:
            tab.close()
        for task in tasks:
            task.cancel()
        if session:
            await (session.suspend() if keeps_seat else session.leave())
        await asyncio.gather(*tasks, return_exceptions=True)
        self.backend.delete_files()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._no_tabs.wait(), limits.HEARTBEAT)

    async def show_phase(self, flow: TableFlow, phase: Phase) -> Exit:
        if phase is Phase.GAME and (record := flow.session.record_path):
            self.backend.delete_files(but=record)
            self.save_choices()
        return await self.show(_VIEWS[phase](self, flow))

    def _start(self, work: Coroutine[Any, Any, object]) -> None:
        task = self.as_viewer(asyncio.create_task, work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def _drawing(self) -> tuple[Json, Buttons]:
        if self._drawn is None:
            buttons = Buttons()
            self._drawn = self.as_viewer(self.draw, buttons), buttons
        return self._drawn

    async def _visit(self) -> None:
        while True:
            try:
                await joining.attempt(self, lambda front: entrance.visit(self))
            except Exception as error:  # A bug must not leave a seat that nobody can play.
                report_bug(error)
                if session := self.session:
                    await session.leave()
                await asyncio.sleep(limits.HEARTBEAT)
            self.table_flow = None
            self.backend.delete_files()

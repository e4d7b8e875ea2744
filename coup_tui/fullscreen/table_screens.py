"""One stay at a table: lobby, game, results and rematch, until the player or the table goes."""

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from coup_protocol import Problem, Scene
from coup_tui.fullscreen.screens.base import CoupScreen
from coup_tui.fullscreen.screens.dialogs import Confirm, Notice
from coup_tui.text.i18n import _, problem_text

if TYPE_CHECKING:
    from coup_protocol.net import Session
    from coup_tui.fullscreen.app import CoupApp


class _ConfirmQuit(Confirm):
    """A class of its own, so that a second Ctrl+C can find the first one's question."""


class TableFlow:
    def __init__(self, app: "CoupApp", session: "Session") -> None:
        self.session = session
        self._app = app
        self._screen: CoupScreen[Any] | None = None
        self._last_game: bytes | None = None
        self._quitting = False

    async def run(self) -> Problem | None:
        """Returns what ended the stay, unless the player did."""
        app, session = self._app, self.session
        app.table_flow = (
            self  # If this is cancelled it stays set, and the app suspends the session.
        )
        unsubscribe = session.subscribe(lambda: None, app.tell)
        backdrop = CoupScreen[None]()  # Or the home screen would flash between two others.
        await app.push_screen(backdrop)
        while await self._next_screen() and not self._quitting:
            pass
        unsubscribe()
        problem = session.scene.problem
        if self._quitting and session.is_solo and self._in_game():
            await session.suspend()
        elif not session.scene.ended:
            await session.leave()
        app.table_flow = None
        if self._quitting:
            app.exit()
        elif problem:
            await app.push_screen_wait(Notice(_("You are off the table"), problem_text(problem)))
        backdrop.dismiss()
        return problem

    def ask_to_quit(self) -> None:
        if not self._in_game():
            self._quit(True)
        elif not isinstance(self._app.screen, _ConfirmQuit):
            question = _ConfirmQuit(_("Quit Coup?"), self._cost_of_quitting(), _("Quit"), _("Stay"))
            self._app.push_screen(question, self._quit)

    def _quit(self, confirmed: bool | None) -> None:
        if confirmed:
            self._quitting = True
            if self._screen is not None:
                self._screen.dismiss(False)

    def _cost_of_quitting(self) -> str:
        from coup_tui.client.leaving import leave_question

        if self.session.is_solo:
            return _("This game is kept: you can resume it from the home screen.")
        return leave_question(self.session.scene, solo=False)[1]

    def _in_game(self) -> bool:
        scene = self.session.scene
        return not scene.ended and scene.game is not None and scene.game.report is None

    def _has_new_game(self, scene: Scene) -> bool:
        """A game that was over before this player came is not theirs to see."""
        game = scene.game
        if game is None or game.id == self._last_game:
            return False
        return game.report is None or game.view.seat is not None

    async def _next_screen(self) -> bool:
        """Show what the table calls for now. False once there is nothing more to stay for."""
        from coup_tui.fullscreen.screens.lobby import LobbyScreen

        if self.session.scene.ended:
            return False
        if self._has_new_game(self.session.scene):
            return await self._game()
        lobby = LobbyScreen(self.session)
        return await self._show(lobby, lambda s: s.ended or self._has_new_game(s)) is not False

    async def _game(self) -> bool:
        from coup_tui.fullscreen.screens.game import GameScreen

        session = self.session
        assert session.scene.game is not None
        self._last_game = session.scene.game.id
        if not await self._show(GameScreen(session)):
            return False
        game = session.scene.game
        if game is None or game.id != self._last_game or game.report is None:
            return True
        from coup_tui.fullscreen.screens.results import ResultsScreen

        choice = await self._show(ResultsScreen(session), self._has_new_game)
        if choice and not session.scene.ended:
            session.set_ready(True)
        return choice is not False

    async def _show(
        self, screen: CoupScreen[Any], is_over: Callable[[Scene], bool] = lambda scene: False
    ) -> Any:
        """What the screen was dismissed with: None if the table moved on first."""

        def close_if_over() -> None:
            if self._quitting or is_over(self.session.scene):
                screen.dismiss(False if self._quitting else None)

        def check_soon() -> None:
            screen.call_later(close_if_over)

        result: asyncio.Future[Any] = asyncio.get_running_loop().create_future()
        await self._app.push_screen(screen, result.set_result)
        self._screen = screen
        unsubscribe = self.session.subscribe(check_soon)
        check_soon()
        try:
            return await asyncio.shield(result)
        finally:
            unsubscribe()
            self._screen = None

"""The screen for each phase of a stay at a table, and Ctrl+C during one."""

import asyncio
from typing import Any

from textual.app import App

from coup_tui.client.table_flow import Exit, Phase, TableFlow, leave_game_question
from coup_tui.fullscreen.screens.base import CoupScreen
from coup_tui.fullscreen.screens.dialogs import Confirm
from coup_tui.text import _


async def show_phase(app: App[None], flow: TableFlow, phase: Phase) -> Exit:
    screen = _screen_for(flow, phase)

    def close_if_over() -> None:
        # The game's screen closes itself, once it has told the end of the story.
        if phase is not Phase.GAME and flow.phase is not phase:
            screen.dismiss()

    def check_soon() -> None:
        screen.call_later(close_if_over)

    result: asyncio.Future[Any] = asyncio.get_running_loop().create_future()
    await app.push_screen(screen, result.set_result)
    unsubscribe = flow.session.subscribe(check_soon)
    check_soon()
    try:
        await asyncio.wait([result, flow.quitting], return_when=asyncio.FIRST_COMPLETED)
    finally:
        unsubscribe()
    screen.dismiss()
    return (result.result() if result.done() else None) or Exit.CONTINUE


def _screen_for(flow: TableFlow, phase: Phase) -> CoupScreen[Exit]:
    if phase is Phase.LOBBY:
        from coup_tui.fullscreen.screens.lobby import LobbyScreen

        return LobbyScreen(flow.session)
    if phase is Phase.GAME:
        from coup_tui.fullscreen.screens.game import GameScreen

        return GameScreen(flow.session)
    from coup_tui.fullscreen.screens.results import ResultsScreen

    return ResultsScreen(flow.session)


class _ConfirmQuit(Confirm):
    """A class of its own, so that a second Ctrl+C can find the first one's question."""


def ask_to_quit(app: App[None], flow: TableFlow) -> None:
    from coup_tui.fullscreen.screens.game.keys import away_hint

    def answered(confirmed: bool | None) -> None:
        if confirmed and not flow.quitting.done():
            flow.quitting.set_result(None)

    cost = leave_game_question(flow.session.scene, False, away_hint())[1]
    if flow.session.is_solo:
        cost = _("This game is kept: you can resume it from the home screen.")
    if not flow.is_in_game:
        answered(True)
    elif not isinstance(app.screen, _ConfirmQuit):
        app.push_screen(_ConfirmQuit(_("Quit Coup?"), cost, _("Quit"), _("Stay")), answered)

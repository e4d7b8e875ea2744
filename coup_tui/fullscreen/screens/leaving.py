"""The key that leaves a table between games."""

from coup_tui.client.session import TableSession
from coup_tui.client.table_flow import Exit, leave_table_question
from coup_tui.fullscreen.menus import Hint
from coup_tui.fullscreen.screens.base import CoupScreen
from coup_tui.text import _


def leave_hint(screen: CoupScreen[Exit], session: TableSession) -> Hint:
    async def leave() -> None:
        question = leave_table_question(session.scene)
        if question is None or await screen.app.confirm(*question, _("Leave"), _("Stay")):
            screen.dismiss(Exit.LEAVE)

    return Hint("q", _("Leave"), leave)

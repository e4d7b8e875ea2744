"""The key that leaves a table between games."""

from coup_protocol import Kind
from coup_tui.client.session import TableSession
from coup_tui.fullscreen.menus import Hint
from coup_tui.fullscreen.screens.base import CoupScreen
from coup_tui.fullscreen.screens.dialogs import Confirm
from coup_tui.text.i18n import _


def leave_hint(screen: CoupScreen[bool], session: TableSession) -> Hint:
    """Dismisses the screen with False. It asks first if there are people to be left behind."""

    def answered(leave: bool | None) -> None:
        if leave:
            screen.dismiss(False)

    def ask() -> None:
        scene = session.scene
        if scene.ended or all(m == scene.me or m.kind is Kind.BOT for m in scene.lobby.members):
            screen.dismiss(False)
            return
        text = _("The table stays open for the others.")
        question = Confirm(_("Leave the table?"), text, _("Leave"), _("Stay"))
        screen.app.push_screen(question, answered)

    return Hint("q", _("Leave"), ask)

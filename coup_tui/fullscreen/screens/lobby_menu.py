"""A small menu over the lobby, for one seat or for the table's rarer controls."""

from collections.abc import Callable
from functools import partial

from coup_protocol.net import Session
from coup_tui.client.rows import Row
from coup_tui.fullscreen.screens.dialogs import Dialog
from coup_tui.fullscreen.screens.menus import Page
from coup_tui.text import _
from coup_tui.text.cells import key_hint


class LobbyMenu(Dialog[Row]):
    """It follows the table. A value changes in place; a chosen row is for the lobby to run."""

    DEFAULT_CSS = "LobbyMenu > Vertical { width: 52; }"
    FOOT = 2

    def __init__(self, session: Session, write: Callable[[], Page]) -> None:
        super().__init__(Page())
        self._session, self._write = session, write

    def on_mount(self) -> None:
        self._unsubscribe = self._session.subscribe(lambda: self.call_next(self.show_all))

    def on_resize(self) -> None:
        self.call_after_refresh(self.show_all)  # The rows depend on the lobby's new layout.

    def on_unmount(self) -> None:
        self._unsubscribe()

    def fill(self) -> None:
        page = self._write()
        if not page.rows:  # Its member has left, or this player no longer owns the table.
            self.dismiss()
            return
        rows = [row._replace(choose=row.choose and partial(self.dismiss, row)) for row in page.rows]
        self.page = page._replace(rows=rows, corner=key_hint(_("Esc"), _("Back")))
        super().fill()
        self.menu("dialog").refresh(layout=True)

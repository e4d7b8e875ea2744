"""A quick choice of bots and rules for a solo game."""

from coup_protocol.net import TableOptions
from coup_tui.client.option_rows import solo_rows
from coup_tui.client.rows import Row
from coup_tui.fullscreen.menus import Page
from coup_tui.fullscreen.screens.dialogs import Dialog
from coup_tui.text import _, say


class SetUp(Dialog[TableOptions]):
    FOOT = 2

    def __init__(self, table: TableOptions) -> None:
        super().__init__()
        self._table = table

    def page(self) -> Page:
        keys = _("Left and right change a value. Enter starts the game.")
        rows = solo_rows(self._table, self._change)
        rows = [row._replace(choose=self._start, help=row.help or keys) for row in rows]
        rows.append(Row(say(_("Play"), "bold good"), choose=self._start))
        return Page(_("Set up a game"), rows, corner=say(f"{_('Esc')} {_('Back')}", "muted"))

    def _change(self, table: TableOptions) -> None:
        self._table = table
        self.fill()

    def _start(self) -> None:
        self.dismiss(self._table)

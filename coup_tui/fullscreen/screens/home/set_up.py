"""A quick choice of bots and rules for a solo game."""

from dataclasses import replace
from typing import Any

from coup_engine.bots import LEVELS
from coup_engine.rules import MAX_SEATS
from coup_protocol.net import TableOptions
from coup_tui.client.option_rows import rule_rows
from coup_tui.fullscreen.menus import Page, Row, cycled
from coup_tui.fullscreen.screens.dialogs import Dialog
from coup_tui.fullscreen.screens.wording import level_help, level_name
from coup_tui.text.i18n import _
from coup_tui.text.narration import say


class SetUp(Dialog[TableOptions]):
    FOOT = 2

    def __init__(self, table: TableOptions) -> None:
        super().__init__()
        self._table = table

    def page(self) -> Page:
        count, level = len(self._table.bots), self._table.bots[0]
        rows = [
            Row(
                say(_("Bots")),
                say(str(count), "bold"),
                choose=self._start,
                step=lambda by: self._change(
                    bots=(level,) * cycled(range(1, MAX_SEATS), count, by)
                ),
                help=_("Left and right change a value. Enter starts the game."),
            ),
            Row(
                say(_("Level")),
                say(level_name(level), "bold"),
                choose=self._start,
                step=lambda by: self._change(bots=(cycled(LEVELS, level, by),) * count),
                help=level_help(level),
            ),
        ]
        rules = rule_rows(self._table.rules, count + 1, lambda rules: self._change(rules=rules))
        rows += [row._replace(choose=self._start) for row in rules]
        rows.append(Row(say(_("Play"), "bold good"), choose=self._start))
        return Page(_("Set up a game"), rows, corner=say(f"{_('Esc')} {_('Back')}", "muted"))

    def _change(self, **changes: Any) -> None:
        self._table = replace(self._table, **changes)
        self.fill()

    def _start(self) -> None:
        self.dismiss(self._table)

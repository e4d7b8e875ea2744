"""How a friend gets to this table and, if there is room, the cards that it plays with."""

from collections.abc import Sequence
from typing import NamedTuple

from coup_engine import Rules
from coup_tui.fullscreen.look.portraits import court
from coup_tui.fullscreen.widgets.canvas import Canvas
from coup_tui.text import Line, _, fill, glyphs, joined, say
from coup_tui.text.cells import Block, first_that_fits, placed


class WaysIn(NamedTuple):
    commands: Sequence[str] = ()
    remarks: Sequence[str] = ()
    rules: Rules = Rules()


class Invitation(Canvas[WaysIn]):
    def draw(self, width: int, height: int) -> Block:
        rows = self._rows_for(width - 2)
        cards = court(self.model.rules, width, height - 3)
        return placed([*cards, (), *rows] if cards else rows, width, height)

    def _rows_for(self, width: int) -> list[Line]:
        commands = [say(command, "bold gold") for command in self.model.commands]
        if not commands:
            return [say(_("Just you and the bots."), "muted")]
        first = fill(_("Friends type  {command}"), command=commands[0])
        rows = [first_that_fits(width, first, commands[0])]
        if others := commands[1:]:
            counts = range(len(others), 0, -1)
            lists = (joined(others[:count], say(f" {glyphs.DOT} ", "muted")) for count in counts)
            ways = [fill(_("or  {command}"), command=some) for some in lists]
            rows.append(first_that_fits(width, *ways, others[0]))
        elif remarks := self.model.remarks:
            rows.append(say(" ".join(remarks), "muted"))
        return rows

"""The evening's score and a game's awards, as the results show them."""

from collections.abc import Sequence
from typing import NamedTuple

from coup_tui.client.evening import ordinal
from coup_tui.client.results import Standing
from coup_tui.fullscreen.widgets.canvas import TallCanvas, WheelScrolling
from coup_tui.stats.awards import Award
from coup_tui.stats.charts import table
from coup_tui.text import Line, _, glyphs, say
from coup_tui.text.cells import Block, framed, gap, key_hint, width_of, wrap

AWARDS_KEY = "a"

_FRAME = 4  # cells, with its margins
_AROUND_A_LABEL = 6  # cells of a frame's edge

_Cells = list[list[Line]]


class Score(NamedTuple):
    standings: Sequence[Standing] = ()
    corner: Line = ()  # how the match stands
    status: Line = ()  # what the next game waits for


class Scoreboard(TallCanvas[Score], WheelScrolling):
    def width_needed(self) -> int:
        return _width_of(self._layouts()[0]) + _FRAME

    def height_needed(self, width: int) -> int:
        return len(self._body(width)) + 2

    def draw(self, width: int, height: int) -> Block:
        rows = self.scrolled(self._body(width), height - 2)
        more = say(f"↓ {hidden}", "muted") if (hidden := len(rows) - height + 2) > 0 else ()
        top = say(_("The evening"), "bold"), self.model.corner
        status = self.model.status if self._is_status_short(width) else ()
        return framed(rows, (width, height), top=top, bottom=(status, more))

    def _is_status_short(self, width: int) -> bool:
        return width_of(self.model.status) <= width - _AROUND_A_LABEL

    def _body(self, width: int) -> list[Line]:
        inner, layouts = width - _FRAME, self._layouts()
        cells = next((cells for cells in layouts if _width_of(cells) <= inner), None)
        rows = table(cells or _with_wrapped_names(layouts[-1], inner), inner)
        return rows if self._is_status_short(width) else rows + wrap(self.model.status, inner)

    def _layouts(self) -> list[_Cells]:
        """From the widest. Names come first, so the bluffs give way, and then the headings."""
        standings = self.model.standings
        digits = max((len(str(row.place or "")) for row in standings), default=0)
        rows = [
            [_name(row, digits), _finish(row), _lies(row), _wins(row), _ready(row)]
            for row in standings
        ]
        words = ("", _("game"), _("bluffs"), _("wins"), _("ready"))
        full = [[say(word, "muted") for word in words], *rows]
        heads, *rows = [row[:2] + row[3:] for row in full]
        return [full, [heads, *rows], [[(), heads[1], say(glyphs.STAR, "muted"), ()], *rows], rows]


def _width_of(cells: _Cells) -> int:
    return sum(2 + max(map(width_of, column)) for column in zip(*cells, strict=True)) - 2


def _with_wrapped_names(cells: _Cells, width: int) -> _Cells:
    room = width - _width_of([[(), *row[1:]] for row in cells])
    wrapped = []
    for name, *others in cells:
        first, *rest = wrap(name, room, indent=2)
        wrapped += [[first, *others], *([line, *[()] * len(others)] for line in rest)]
    return wrapped


def _name(row: Standing, digits: int) -> Line:
    place = f"{row.place or '':>{digits}}\N{NO-BREAK SPACE}"
    tone = "bold gold" if row.place == 1 and row.wins else "muted"
    return say(place, tone) + say(row.name, "bold" if row.member else "muted")


def _finish(row: Standing) -> Line:
    return say(ordinal(row.finish), "bold gold" if row.finish == 1 else "") if row.finish else ()


def _lies(row: Standing) -> Line:
    if row.tally and row.tally.unknown:
        return say("?")
    return say(f"×{row.tally.bluffs}") if row.tally and row.tally.bluffs else ()


def _wins(row: Standing) -> Line:
    return say(f"{glyphs.STAR} {row.wins}", "bold gold") if row.wins else say(glyphs.DOT, "muted")


def _ready(row: Standing) -> Line:
    if row.member is None:
        return say(_("gone"), "muted")
    if not row.member.seated:
        return ()
    return say(glyphs.CHECK, "bold good") if row.member.ready else say("…", "muted")


class AwardList(TallCanvas[Sequence[Award]], WheelScrolling):
    """As many awards as fit, and the key that spreads them over the screen."""

    async def on_click(self) -> None:
        await self.run_action("screen.toggle_awards")

    def draw(self, width: int, height: int) -> Block:
        inner, room = width - _FRAME, height - 2
        spacious = [
            [say(f"{glyphs.STAR} {award.title}", "bold gold"), *_indented(award.deed, inner)]
            for award in self.model
        ]
        tight = [
            wrap((*say(f"{award.title} {glyphs.DOT} ", "bold gold"), *award.deed), inner, 2)
            for award in self.model
        ]
        shown = max(_fitting(spacious, room), _fitting(tight, room), key=len)
        is_spread, lacks_some = self.screen.has_class("awards"), len(shown) < len(self.model)
        shown = tight if is_spread and lacks_some else shown
        body = self.scrolled([row for rows in shown for row in rows], room)
        if not self.model:
            body = wrap(say(_("None this time: it was all too quiet."), "muted"), inner)
        more: Line = ()
        if is_spread:
            more = key_hint(AWARDS_KEY, _("Back"))
        elif lacks_some:
            more = key_hint(AWARDS_KEY, _("See all {count}").format(count=len(self.model)))
        below = key_hint("↓", _("More")) if self.model and len(body) > room else ()
        top = say(_("Awards"), "bold"), ()
        return framed(body, (width, height), top=top, bottom=(below, more))


def _fitting(blocks: list[list[Line]], room: int) -> list[list[Line]]:
    kept = []
    for block in blocks:
        if len(block) <= room:
            kept.append(block)
            room -= len(block)
    return kept


def _indented(line: Line, width: int) -> list[Line]:
    return [gap(2) + row for row in wrap(line, width - 2)]

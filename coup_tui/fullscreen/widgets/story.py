"""The whole game and its chat, as lines that scroll. Only the lines in sight are ever laid out."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from coup_tui.fullscreen.widgets.canvas import Canvas, WheelScrolling
from coup_tui.text import Line, _, say, text_of
from coup_tui.text.cells import Block, cut, first_that_fits, framed, spread, wrap

_ROWS_FOR_HEADINGS = 8
_ROWS_FOR_A_FRAME = 4


class _Passage(NamedTuple):
    line: Line
    heading: bool
    secret: bool


class StoryOptions(NamedTuple):
    """`footers` say the same from the longest way to the shortest."""

    footers: tuple[Line, ...] = ((),)
    hides_secrets: bool = False


_Place = tuple[int, int]  # A passage, and one of its rows.


class Story(Canvas[StoryOptions], WheelScrolling):
    def __init__(self, title: str) -> None:
        super().__init__(StoryOptions())
        self._title = title
        self._passages: list[_Passage] = []
        self._last: _Place | None = None  # The lowest row in sight; None follows the end.

    def add(self, line: Line, heading: bool = False, secret: bool = False) -> None:
        if line:
            self._passages.append(_Passage(line, heading, secret))
            self.redraw()

    def clear(self) -> None:
        self._passages, self._last = [], None
        self.redraw()

    def show_end(self) -> None:
        self._last = None
        self.redraw()

    @property
    def _sight(self) -> int:
        """The rows for the text. With very few, the frame gives up its own."""
        height = self.outer_size.height
        return height - 2 if height >= _ROWS_FOR_A_FRAME else max(height, 1)

    def page(self, direction: int) -> None:
        self.scroll_rows(direction * max(self._sight - 1, 1))

    def scroll_rows(self, count: int) -> None:
        """Back for a negative count, as far as the story goes."""
        sight = self._sight
        if count < 0:
            above = [place for place, _row in islice(self._upwards(), sight - count)]
            if len(above) > sight:
                self._last = above[len(above) - sight]
        elif count and self._last:
            below = list(islice(self._downwards(self._last), count + 1))
            self._last = below[count - 1] if len(below) > count else None
        self.redraw()

    def draw(self, width: int, height: int) -> Block:
        rows = [row for _place, row in islice(self._upwards(), self._sight)]
        if height < _ROWS_FOR_A_FRAME:
            return [say("│ ", "line") + row for row in rows[::-1]]
        more = say(f"↓ {_('PgDn')}", "bold gold") if self._last else ()
        if not more and len(rows) == height - 2:
            more = say(f"↑ {_('PgUp')}", "muted")
        return framed(
            rows[::-1],
            (width, height),
            top=(say(self._title, "bold"), more),
            bottom=(first_that_fits(width - 5, *self.model.footers), ()),
        )

    def _upwards(self) -> Iterator[tuple[_Place, Line]]:
        last, last_row = self._last or (len(self._passages) - 1, None)
        for index in range(last, -1, -1):
            rows = list(enumerate(self._rows_of(index)))
            if index == last and last_row is not None:
                del rows[last_row + 1 :]
            yield from (((index, number), row) for number, row in reversed(rows))

    def _downwards(self, after: _Place) -> Iterator[_Place]:
        for index in range(after[0], len(self._passages)):
            places = ((index, number) for number in range(len(self._rows_of(index))))
            yield from (place for place in places if place > after)

    def _rows_of(self, index: int) -> Block:
        passage, width = self._passages[index], self.outer_size.width
        if passage.heading and self._sight < _ROWS_FOR_HEADINGS:
            return ()
        return () if passage.secret and self.model.hides_secrets else _laid_out(passage, width - 4)


@lru_cache(maxsize=256)
def _laid_out(passage: _Passage, width: int) -> Block:
    if passage.heading:
        heading = cut(say(f"{text_of(passage.line)} ", "muted"), width)
        return [spread(heading, (), width, ("╌", "line"))]
    return wrap(passage.line, width, indent=2)

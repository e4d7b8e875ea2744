"""The base of the table's widgets: each draws its own rows, and only changed rows are painted."""

from functools import lru_cache
from typing import Generic, TypeVar

from rich.segment import Segment
from textual.color import Color
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from coup_tui.fullscreen.look import theme
from coup_tui.fullscreen.look.theme import Palette, style_of
from coup_tui.text import Line
from coup_tui.text.cells import Block, fit

Model = TypeVar("Model")

_UNUSED_BACKGROUND = Color(0, 0, 0)  # Filters are told one, but each of our cells has its own.


class Canvas(Widget, Generic[Model]):
    """Shows a model. It needs a size from outside, and takes no border or padding from CSS."""

    ALLOW_SELECT = False

    def __init__(self, model: Model, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.model = model
        self._rows: Block = ()
        self._drawn_for: object = None
        self._stale = False

    def draw(self, width: int, height: int) -> Block:
        raise NotImplementedError

    def show(self, model: Model) -> None:
        if model != self.model:
            self.model = model
            self.redraw()

    def redraw_soon(self) -> None:
        """Redraw once, however many changes are made in a row."""
        if not self._stale and self._drawn_for is not None:
            self._stale = True
            self.call_next(self.redraw)

    def redraw(self) -> None:
        self._stale = False
        if self._drawn_for is None:
            return  # The first paint is still to come.
        before, width = self._rows, self.outer_size.width
        self._draw_rows()
        changed = [y for y, row in enumerate(self._rows) if y >= len(before) or row != before[y]]
        if changed:
            self.refresh(*[Region(0, y, width, 1) for y in changed])

    def render_lines(self, crop: Region) -> list[Strip]:
        width, style = self.outer_size.width, theme.current()
        if self._drawn_for != (self.outer_size, style):
            self._draw_rows()
        rows = self._rows[crop.y : crop.bottom]
        strips = [_strip(row, width, style.palette) for row in rows]
        for line_filter in self.get_line_filters():
            strips = [strip.apply_filter(line_filter, _UNUSED_BACKGROUND) for strip in strips]
        return [strip.crop(crop.x, crop.right) for strip in strips]

    def _draw_rows(self) -> None:
        size = self.outer_size
        self._rows = [*self.draw(*size), *[()] * size.height][: size.height]
        self._drawn_for = (size, theme.current())


class TallCanvas(Canvas[Model]):
    """Has more rows than it can show."""

    _top = 0

    def scroll_rows(self, count: int) -> None:
        self._top += count
        self.redraw()

    def scrolled(self, rows: Block, height: int) -> Block:
        """The rows from the first that is in sight."""
        self._top = max(min(self._top, len(rows) - height), 0)
        return rows[self._top :]


class WheelScrolling:
    """For a widget or a screen: the mouse wheel calls its `scroll_rows`."""

    WHEEL_ROWS = 2

    def scroll_rows(self, count: int) -> None:
        raise NotImplementedError

    def on_mouse_scroll_up(self) -> None:
        self.scroll_rows(-self.WHEEL_ROWS)

    def on_mouse_scroll_down(self) -> None:
        self.scroll_rows(self.WHEEL_ROWS)


@lru_cache(maxsize=512)
def _strip(row: Line, width: int, palette: Palette) -> Strip:
    segments = [Segment(text, style_of(palette, tone)) for text, tone in fit(row, width) if text]
    return Strip(Segment.simplify(segments), width)

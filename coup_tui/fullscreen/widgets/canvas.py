"""The base of the table's widgets: each draws its own rows, and only what changed is painted."""

from functools import lru_cache, partial
from typing import Any, Generic, TypeVar

from rich.segment import Segment
from textual.app import App
from textual.color import Color
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from coup_tui.fullscreen.look import theme
from coup_tui.fullscreen.look.theme import Look, Palette, style_of
from coup_tui.fullscreen.widgets.repainting import repaint
from coup_tui.fullscreen.widgets.timer import OneShotTimer
from coup_tui.text import Line
from coup_tui.text.cells import Block, fit
from coup_tui.text.spans import Span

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
        self._is_stale = False
        self._painted: Block | None = None  # while a repaint is due; empty if nobody knows
        self._repainting = OneShotTimer(self, self._repaint)

    def draw(self, width: int, height: int) -> Block:
        raise NotImplementedError

    def show(self, model: Model) -> None:
        if model != self.model:
            self.model = model
            self.redraw()

    def redraw(self) -> None:
        """Soon, and only once, however many changes are made in a row."""
        if self._drawn_for is not None and self._painted is None:  # or a paint is still to come
            self._painted = self._rows
            self._repainting.set(0)
        self._is_stale = True

    def render_lines(self, crop: Region) -> list[Strip]:
        width, palette = self.outer_size.width, theme.current().palette
        self._draw_rows()
        if self._painted is not None:
            self._painted = ()  # Textual may paint only some of these rows.
        strips = [_strip(row, width, palette) for row in self._rows[crop.y : crop.bottom]]
        return [_filtered(self.app, strip).crop(crop.x, crop.right) for strip in strips]

    def _repaint(self) -> None:
        painted, drawn_for, self._painted = self._painted, self._drawn_for, None
        self._draw_rows()
        if painted and drawn_for == self._drawn_for:
            rows = enumerate(zip(painted, self._rows, strict=True))
            changes = {y: (old, new) for y, (old, new) in rows if old != new}
            repaint(self, changes, partial(_sequence, self.app, theme.current()))
        else:
            self.refresh()

    def _draw_rows(self) -> None:
        size, look = self.outer_size, theme.current()
        if self._is_stale or self._drawn_for != (size, look):
            self._is_stale, self._drawn_for = False, (size, look)
            self._rows = [*self.draw(*size), *[()] * size.height][: size.height]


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


@lru_cache(maxsize=128)
def _strip(row: Line, width: int, palette: Palette) -> Strip:
    segments = [Segment(text, style_of(palette, tone)) for text, tone in fit(row, width) if text]
    return Strip(Segment.simplify(segments), width)


def _filtered(app: App[Any], strip: Strip) -> Strip:
    for line_filter in app.get_line_filters():
        strip = strip.apply_filter(line_filter, _UNUSED_BACKGROUND)
    return strip


@lru_cache(maxsize=512)
def _sequence(app: App[Any], look: Look, span: Span) -> str:
    """What Textual would send the terminal for it."""
    text, tone = span
    return _filtered(app, Strip([Segment(text, style_of(look.palette, tone))])).render(app.console)

"""Writes the changed part of a widget's rows straight to the terminal.

Textual's own repaint waits for a timer, draws every widget near the change, and sends whole rows.
That costs more than all the rest of a move. It still paints what is half covered, or has moved.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from itertools import groupby
from typing import Any

from rich.cells import cell_len
from textual.app import App
from textual.geometry import Region
from textual.widget import Widget

from coup_tui.text import Line
from coup_tui.text.cells import fit, width_of
from coup_tui.text.spans import Span

Changes = Mapping[int, tuple[Line, Line]]
"""By row: what the terminal shows, and what it should."""

_LONGEST_WRITE = 8192  # Python can garble a longer one on a Windows console.


def repaint(widget: Widget, changes: Changes, render: Callable[[Span], str]) -> None:
    region, covers = _place_of(widget)
    left_to_textual, sequences = [], []
    for y, (old, new) in changes.items():
        row = Region(region.x, region.y + y, region.width, 1)
        if region and not any(map(row.overlaps, covers)):
            x, spans = _difference(fit(old, row.width), fit(new, row.width))
            sequences += [_move_to(row.x + x, row.y), *map(render, _joined(spans))]
        elif not any(cover.contains_region(row) for cover in covers):
            left_to_textual.append(Region(0, y, widget.outer_size.width, 1))
    if sequences:
        _write(widget.app, "".join(sequences))
    if left_to_textual:
        widget.refresh(*left_to_textual)


def _difference(old: Line, new: Line) -> tuple[int, Line]:
    """Of two lines of one width: the first cell that differs, and the new spans from there."""
    # Terminals differ on the width of emoji and of many scripts. Only a whole row undoes that.
    if not all(_is_one_cell_a_letter(text) for text, _ in (*old, *new)):
        return 0, new
    start, end, shorter = 0, 0, min(len(old), len(new))
    while start < shorter and old[start] == new[start]:
        start += 1
    while end < shorter - start and old[-1 - end] == new[-1 - end]:
        end += 1
    return width_of(new[:start]), new[start : len(new) - end]


@lru_cache(maxsize=1024)
def _is_one_cell_a_letter(text: str) -> bool:
    return all(cell_len(letter) == 1 for letter in text)


def _place_of(widget: Widget) -> tuple[Region, list[Region]]:
    """Where it is on the terminal, and what lies in front. Nowhere, unless whole and at rest."""
    app, screen, covers = widget.app, widget.screen, list[Region]()
    is_moving = widget._layout_required or screen._layout_required or app._batch_count
    if screen is app.screen and not (app.is_headless or is_moving):
        for each, (region, clip) in screen._compositor.visible_widgets.items():  # from the front
            if each is widget and clip.contains_region(region):
                return region, covers
            covers.append(region)
    return Region(), []


def _write(app: App[Any], sequences: str) -> None:
    assert app._driver
    sequences += _move_to(*app.size.clamp_offset(app.cursor_position))
    for start in range(0, len(sequences), _LONGEST_WRITE):
        app._driver.write(sequences[start : start + _LONGEST_WRITE])


def _joined(spans: Line) -> Iterator[Span]:
    for tone, alike in groupby(spans, key=lambda span: span[1]):
        yield "".join([text for text, _ in alike]), tone


def _move_to(x: int, y: int) -> str:
    return f"\x1b[{y + 1};{x + 1}H"

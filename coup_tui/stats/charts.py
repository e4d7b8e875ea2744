"""Small charts, drawn in text."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from coup_tui.text import Line, _, glyphs, say
from coup_tui.text.cells import fit, gap, width_of

SHADED = "▒"
_EIGHTHS = " ▁▂▃▄▅▆▇█"
_SHORTEST_BAR = 4


class Bar(NamedTuple):
    """`value` out of `whole`. A `shaded` part may follow the solid one."""

    label: Line
    value: float
    whole: float
    figure: str
    tone: str = "gold"
    shaded: float = 0


def percent(part: float, whole: float) -> str:
    return _("{number}%").format(number=round(100 * part / whole)) if whole else "–"


def share(label: str, part: float, whole: float, tone: str = "gold") -> Bar:
    return Bar(say(label), part, whole, percent(part, whole), tone)


def bar_chart(bars: Sequence[Bar], width: int) -> list[Line]:
    figures = max((len(bar.figure) for bar in bars), default=0)
    labels = max((width_of(bar.label) for bar in bars), default=0)
    labels = min(labels, width - figures - 2 - _SHORTEST_BAR)
    length = width - labels - figures - 2
    return [
        (*fit(bar.label, labels), *gap(1), *_bar(bar, length), (bar.figure.rjust(figures + 1), ""))
        for bar in bars
    ]


def _bar(bar: Bar, length: int) -> Line:
    def cells(value: float) -> int:
        """Whatever is more than nothing can be seen."""
        return max(round(length * value / bar.whole), 1) if value else 0

    shaded = cells(bar.shaded)
    solid = min(cells(bar.value), length - shaded)
    return (
        (glyphs.FULL * solid, bar.tone),
        (SHADED * shaded, "danger"),
        (glyphs.DOT * (length - solid - shaded), "line"),
    )


def column_chart(shares: Sequence[float], width: int, height: int) -> list[Line]:
    """A column for each share, from 0 to 1."""
    edges = [(width + 1) * column // len(shares) for column in range(len(shares) + 1)]
    columns = [
        (max(round(value * height * 8), 1), max(end - start - 1, 1))
        for value, (start, end) in zip(shares, pairwise(edges), strict=True)
    ]
    return [
        say(" ".join(_EIGHTHS[min(max(top - 8 * y, 0), 8)] * wide for top, wide in columns), "gold")
        for y in reversed(range(height))
    ]


def table(rows: Sequence[Sequence[Line]], width: int) -> list[Line]:
    """The first column takes the room that the others, aligned right, leave."""
    widths = [max(map(width_of, column)) for column in zip(*rows, strict=True)][1:]
    return [
        fit(row[0], width - sum(widths) - 2 * len(widths))
        + tuple(
            span
            for cell, room in zip(row[1:], widths, strict=True)
            for span in gap(2 + room - width_of(cell)) + cell
        )
        for row in rows
    ]

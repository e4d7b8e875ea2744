"""A QR code in cells: dark on light whatever the theme, as not every camera reads the reverse."""

from functools import lru_cache
from itertools import groupby, zip_longest

from coup_tui.art.qr_code import qr_dots
from coup_tui.fullscreen.look import theme
from coup_tui.text import Line
from coup_tui.text.cells import Block, width_of
from coup_tui.text.spans import Span

# A terminal with 16 colours is sent its own black and bright white for these.
_DARK, _LIGHT = "#000000", "#ffffff"

# By whether the upper dot and the lower are dark. A background leaves no gaps, as a glyph may.
_COLOURED = {
    (False, False): (" ", f"on {_LIGHT}"),
    (False, True): ("▄", f"{_DARK} on {_LIGHT}"),
    (True, False): ("▄", f"{_LIGHT} on {_DARK}"),
    (True, True): (" ", f"on {_DARK}"),
}
# With no colours, the terminal is taken to be dark, so that its ink is the light dots.
_INKED = {
    (False, False): (" ", "reverse"),
    (False, True): ("▀", ""),
    (True, False): ("▄", ""),
    (True, True): (" ", ""),
}


def qr_code(url: str, width: int, height: int) -> Block:
    """With its quiet zone. Empty if it does not fit, as a part of one is of no use."""
    look = theme.current()
    rows = _drawn(url, look.palette is not theme.NO_COLOUR, look.ascii)
    return rows if len(rows) <= height and width_of(rows[0]) <= width else ()


@lru_cache(maxsize=4)
def _drawn(url: str, has_colours: bool, ascii: bool) -> Block:
    dots, cells = qr_dots(url), _COLOURED if has_colours else _INKED
    if ascii:  # Two whole cells make a square.
        return [_line([cells[dot, dot] for dot in row for _half in range(2)]) for row in dots]
    pairs = zip_longest(dots[::2], dots[1::2], fillvalue=(False,) * len(dots))
    return [_line([cells[pair] for pair in zip(*rows, strict=True)]) for rows in pairs]


def _line(cells: list[Span]) -> Line:
    runs = groupby(cells, lambda cell: cell[1])
    return tuple(("".join(text for text, _tone in run), tone) for tone, run in runs)

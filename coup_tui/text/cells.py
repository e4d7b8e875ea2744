"""Laying out lines in terminal cells, where a wide letter takes two."""

import re
from collections.abc import Sequence
from functools import lru_cache

from rich.cells import cell_len, set_cell_size

from coup_tui.text.spans import Line, Span, say

Block = Sequence[Line]

_WORDS = re.compile(r"[^ ]+| +")


@lru_cache(maxsize=1024)
def width_of(line: Line) -> int:
    return sum([cell_len(text) for text, _ in line])


def gap(width: int, tone: str = "") -> Line:
    return say(" " * width, tone) if width > 0 else ()


def cut(line: Line, width: int) -> Line:
    """At most `width` cells, ending in an ellipsis if something is lost."""
    if width_of(line) <= width:
        return line
    if width < 1:
        return ()
    kept: list[Span] = []
    for text, tone in line:
        if cell_len(text) >= width:
            return (*kept, (set_cell_size(text, width - 1) + "…", tone))
        kept.append((text, tone))
        width -= cell_len(text)
    return tuple(kept)


def fit(line: Line, width: int) -> Line:
    """Exactly `width` cells."""
    spare = width - width_of(line)
    return line + gap(spare) if spare >= 0 else cut(line, width)


def centred(line: Line, width: int) -> Line:
    return fit(gap((width - width_of(line)) // 2) + line, width)


def spread(left: Line, right: Line, width: int, filler: Span = (" ", "")) -> Line:
    """One line at each end. The left one gives way."""
    right = cut(right, width)
    left = cut(left, width - width_of(right))
    return (*left, (filler[0] * (width - width_of(left) - width_of(right)), filler[1]), *right)


def first_that_fits(width: int, *lines: Line, otherwise: Line | None = None) -> Line:
    """The lines say the same, from the longest way to the shortest.

    If none fits, the last is cut, unless a line is given for `otherwise`.
    """
    for line in lines:
        if width_of(line) <= width:
            return line
    return cut(lines[-1], width) if otherwise is None else otherwise


def packed(lines: Sequence[Line], separator: Line, width: int) -> list[Line]:
    """As many of the lines on each row as fit. None is broken, so each can be read and copied."""
    rows: list[Line] = []
    for line in filter(None, lines):
        if rows and width_of(rows[-1] + separator + line) <= width:
            rows[-1] += separator + line
        else:
            rows.append(line)
    return rows


def wrap(line: Line, width: int, indent: int = 0) -> list[Line]:
    """Break at spaces, or within a word that is longer than a row. Later rows are indented."""
    if width_of(line) <= width:
        return [line]
    width = max(width, indent + 2)
    rows: list[Line] = []
    row: Line = ()
    space: Line = ()
    for word in _words(line, width - indent):
        if word[0][0].startswith(" "):
            space += word
        elif row and width_of(row + space + word) > width:
            rows.append(row)
            row, space = gap(indent) + word, ()
        else:
            row, space = row + space + word, ()
    return [*rows, row]


def _words(line: Line, longest: int) -> list[Line]:
    """Words, which may change tone midway, and the spaces between them."""
    words: list[Line] = []
    in_word = False
    for text, tone in line:
        for run in _WORDS.findall(text):
            is_word = run[0] != " "
            for piece in run if cell_len(run) > longest else [run]:
                if is_word and in_word and width_of(words[-1]) + cell_len(piece) <= longest:
                    words[-1] += say(piece, tone)
                else:
                    words.append(say(piece, tone))
                in_word = is_word
    return words


def side_by_side(blocks: Sequence[Block], between: int = 0) -> list[Line]:
    """Blocks of one height, each with rows of one width."""
    space = gap(between)
    return [
        tuple([span for line in row for span in (*space, *line)][len(space) :])
        for row in zip(*blocks, strict=True)
    ]


def placed(block: Block, width: int, height: int) -> list[Line]:
    """The block's rows, each centred, in the middle of an area."""
    rows = [*[()] * ((height - len(block)) // 2), *block, *[()] * height]
    return [centred(row, width) for row in rows[:height]]


def framed(
    body: Block,
    size: tuple[int, int],
    tone: str = "line",
    *,
    heavy: bool = False,
    top: tuple[Line, Line] = ((), ()),
    bottom: tuple[Line, Line] = ((), ()),
    margin: int = 1,
) -> list[Line]:
    """A box around the body, with labels at the ends of its top and bottom edges."""
    width, height = size
    side = say(("┃" if heavy else "│"), tone)
    left, right, inner = side + gap(margin), gap(margin) + side, width - 2 - 2 * margin
    rows = [*body, *[()] * height][: max(height - 2, 0)]
    return [
        edge("┏━┓" if heavy else "╭─╮", tone, width, *top),
        *[left + fit(row, inner) + right for row in rows],
        edge("┗━┛" if heavy else "╰─╯", tone, width, *bottom),
    ]


def edge(pieces: str, tone: str, width: int, left: Line = (), right: Line = ()) -> Line:
    """A box's top or bottom. `pieces` are its left corner, its stroke and its right corner."""
    start, stroke, end = tuple(pieces)
    right = right and (*gap(1), *cut(right, width - 5), *gap(1), (stroke, tone))
    left = cut(left, width - 5 - width_of(right))
    left = left and ((stroke, tone), *gap(1), *left, *gap(1))
    return ((start, tone), *spread(left, right, width - 2, (stroke, tone)), (end, tone))


def key_hint(key: str, label: str) -> Line:
    return ((key, "bold gold"), (f" {label}", "muted"))

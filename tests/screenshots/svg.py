"""Draws a screen as an SVG that needs no particular font.

Textual's own export loads a web font, which code hosts block: frames and card art then fall apart.
Here blocks and lines are shapes, and each word is pinned to its cells.
"""

import re
import unicodedata
from collections import defaultdict
from html import escape
from itertools import groupby

from rich.cells import cell_len

WIDTH, HEIGHT, BASELINE, MARGIN = 10, 20, 15, 12
_FONT = "16.6px Menlo,'DejaVu Sans Mono',Consolas,monospace"

# As (left, top, width, height), in eighths of a cell.
_BLOCKS = {
    "▀": (0, 0, 8, 4),
    "▔": (0, 0, 8, 1),
    "▐": (4, 0, 4, 8),
    "▕": (7, 0, 1, 8),
    **{block: (0, 8 - size, 8, size) for size, block in enumerate("▁▂▃▄▅▆▇█", 1)},
    **{block: (0, 0, size, 8) for size, block in enumerate("▏▎▍▌▋▊▉", 1)},
}
_SHADES = {"░": 0.25, "▒": 0.5, "▓": 0.75}
_ARMS = {"UP": "U", "DOWN": "D", "LEFT": "L", "RIGHT": "R", "VERTICAL": "UD", "HORIZONTAL": "LR"}
_STEPS = {
    "U": (0, -HEIGHT // 2),
    "D": (0, HEIGHT // 2),
    "L": (-WIDTH // 2, 0),
    "R": (WIDTH // 2, 0),
}
_WORDS = re.compile(r"[!-~]+(?: [!-~]+)*|(\S)\1*")


class Picture:
    def __init__(self, rows, title):
        """`rows` are lists of Rich segments."""
        self._size = sum(s.cell_length for s in rows[0]) * WIDTH, len(rows) * HEIGHT
        self._title = title
        self._paper = _colours(rows[-1][-1].style)[1]
        self._grounds, self._shapes, self._words = (defaultdict(list) for _ in range(3))
        for number, row in enumerate(rows):
            self._add_row(row, number * HEIGHT)

    def __str__(self):
        width, height = (length + 2 * MARGIN for length in self._size)
        paths = [*self._grounds.items(), *self._shapes.items()]
        return "\n".join(
            [
                f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
                f'viewBox="{-MARGIN} {-MARGIN} {width} {height}">',
                f"<title>{escape(self._title)}</title><style>text{{font:{_FONT}}}"
                ".b text{font-weight:bold}.i text{font-style:italic}"
                ".s text{text-decoration:line-through}</style>",
                f'<rect x="{-MARGIN}" y="{-MARGIN}" width="{width}" height="{height}" rx="10" '
                f'fill="{self._paper}"/>',
                *(f'<path {look} d="{"".join(steps)}"/>' for look, steps in paths),
                *(f"<g {look}>{''.join(words)}</g>" for look, words in self._words.items()),
                "</svg>\n",
            ]
        )

    def _add_row(self, row, y):
        x = 0
        for ground, segments in groupby(row, lambda segment: _colours(segment.style)[1]):
            start = x
            for text, style, _ in segments:
                for word in _WORDS.finditer(text):
                    self._add_word(word[0], x + cell_len(text[: word.start()]) * WIDTH, y, style)
                x += cell_len(text) * WIDTH
            if ground != self._paper:
                self._grounds[_solid(ground)].append(_box(start, y, x - start, HEIGHT))

    def _add_word(self, word, x, y, style):
        """A word is ASCII text, or one other character repeated."""
        ink, symbol, width = _colours(style)[0], word[0], cell_len(word) * WIDTH
        name = unicodedata.name(symbol, "").split()
        if symbol.isascii():
            self._write(word, f'x="{x}" textLength="{width}"', y, style)
        elif symbol in _SHADES:
            look = f'{_solid(ink)} opacity="{_SHADES[symbol]}"'
            self._shapes[look].append(_box(x, y, width, HEIGHT))
        elif name[:2] == ["BOX", "DRAWINGS"] and (line := _line(name, x, y, len(word))):
            self._shapes[f'fill="none" stroke="{ink}" {line[0]}'].append(line[1])
        elif symbol in _BLOCKS:
            left, top, across, down = (eighths / 8 for eighths in _BLOCKS[symbol])
            starts, length = ([x], width) if across == 1 else (range(x, x + width, WIDTH), WIDTH)
            self._shapes[_solid(ink)] += (
                _box(start + left * WIDTH, y + top * HEIGHT, across * length, down * HEIGHT)
                for start in starts
            )
        else:
            for start in range(x, x + width, step := width // len(word)):
                self._write(symbol, f'x="{start + step // 2}" text-anchor="middle"', y, style)

    def _write(self, text, place, y, style):
        marks = zip("bis", (style.bold, style.italic, style.strike), strict=True)
        look = f'fill="{_colours(style)[0]}" class="{" ".join(m for m, on in marks if on)}"'
        self._words[look].append(f'<text {place} y="{y + BASELINE}">{escape(text)}</text>')


def _colours(style):
    pair = style.color.get_truecolor().hex, style.bgcolor.get_truecolor().hex
    return pair[::-1] if style.reverse else pair


def _solid(colour):
    return f'fill="{colour}" shape-rendering="crispEdges"'


def _box(x, y, width, height):
    return f"M{x:g} {y:g}h{width:g}v{height:g}h{-width:g}z"


def _line(name, x, y, count):
    """The stroke and the path of a run of box-drawing characters, unless the font must do."""
    arms = "".join(_ARMS.get(word, "") for word in name)
    if "DIAGONAL" in name or ("DOUBLE" in name and "DASH" not in name):
        return None
    stroke = f'stroke-width="{3 if "HEAVY" in name else 1.5}"'
    stroke += ' stroke-dasharray="3 2"' if "DASH" in name else ""
    middle = y + HEIGHT // 2
    if arms == "LR":
        return stroke, f"M{x} {middle}h{count * WIDTH}"
    path = ""
    for centre in range(x + WIDTH // 2, x + count * WIDTH, WIDTH):
        first, *others = [f"{centre + _STEPS[a][0]} {middle + _STEPS[a][1]}" for a in arms]
        bend = f"Q{centre} {middle} " if "ARC" in name else f"L{centre} {middle} "
        path += "".join(f"M{first}{bend}{end}" for end in others or [f"{centre} {middle}"])
    return stroke, path

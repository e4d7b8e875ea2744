"""`--ascii`: swaps each symbol for a plain character of the same width, on every screen."""

import unicodedata

from rich.cells import cell_len
from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter

from coup_tui.text.glyphs import STAND_INS


class _StandIns(dict[int, str]):
    """A table for `str.translate` that learns the characters which it lacks."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        width = cell_len(character)
        base = unicodedata.normalize("NFD", character)[0]
        if base.isascii():
            self[code] = base
        elif unicodedata.category(character)[0] in "LMN":
            self[code] = character  # Names in other scripts must still be told apart.
        else:
            self[code] = "*" * width
        return self[code]


_TABLE = _StandIns({ord(fancy): to for to, fancies in STAND_INS.items() for fancy in fancies})


def to_ascii(text: str) -> str:
    return text.translate(_TABLE)


class AsciiFilter(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(to_ascii(text), style) for text, style, _ in segments]

"""Other people's text, made safe to show. All of it passes through `clean` on receipt.

Every machine must read a text alike, so characters are classed by fixed tables of Unicode 14.0,
not by this Python's. Only normal forms and case folding are left to Python: Unicode promises not
to change those for a character that it has assigned.
"""

from bisect import bisect
from functools import cached_property
from unicodedata import normalize

from coup_protocol.wire import unicode_classes

_MAX_MARKS = 2  # A taller stack of accents would spill into other lines.


class Characters:
    """A set of characters, written as hexadecimal ranges and parsed when it is first needed."""

    def __init__(self, ranges: str) -> None:
        self._ranges = ranges

    def __contains__(self, character: str) -> bool:
        return bisect(self._edges, ord(character)) % 2 == 1

    @cached_property
    def _edges(self) -> list[int]:
        ranges = (written.split("-") for written in self._ranges.split())
        return [edge for ends in ranges for edge in (int(ends[0], 16), int(ends[-1], 16) + 1)]


MARKS = Characters(unicode_classes.MARKS)
_SPACES = Characters(unicode_classes.SPACES)
_SHOWABLE = Characters(unicode_classes.SHOWABLE)


def clean(text: str, limit: int) -> str:
    """One line of at most `limit` visible characters. Accents and wide scripts are kept."""
    text = text[: 8 * limit]
    if text.isascii() and text.isprintable():
        return " ".join(text.split())[:limit].rstrip(" ")
    visible = "".join(c if c in _SHOWABLE else " " if c in _SPACES else "" for c in text)
    kept: list[str] = []
    marks = 0
    for character in normalize("NFC", " ".join(filter(None, visible.split(" ")))):
        marks = marks + 1 if character in MARKS else 0
        if marks <= _MAX_MARKS:
            kept.append(character)
    return "".join(kept[:limit]).rstrip(" ")

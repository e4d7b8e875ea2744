"""Letters three rows tall, for what must be read from across the room."""

import unicodedata
from collections.abc import Sequence

from coup_tui.fullscreen.look.theme import current
from coup_tui.text import Line, say, text_of
from coup_tui.text.cells import width_of

# Five rows of dots for each letter.
_DOTS = {
    "A": ".#. #.# ### #.# #.#",
    "B": "##. #.# ##. #.# ##.",
    "C": ".## #.. #.. #.. .##",
    "D": "##. #.# #.# #.# ##.",
    "E": "### #.. ##. #.. ###",
    "F": "### #.. ##. #.. #..",
    "G": ".### #... #.## #..# .##.",
    "H": "#.# #.# ### #.# #.#",
    "I": "### .#. .#. .#. ###",
    "J": "..# ..# ..# #.# .#.",
    "K": "#.# #.# ##. #.# #.#",
    "L": "#.. #.. #.. #.. ###",
    "M": "#...# ##.## #.#.# #...# #...#",
    "N": "#..# ##.# #.## #..# #..#",
    "O": ".##. #..# #..# #..# .##.",
    "P": "##. #.# ##. #.. #..",
    "Q": ".##. #..# #..# #.#. .#.#",
    "R": "##. #.# ##. #.# #.#",
    "S": ".## #.. .#. ..# ##.",
    "T": "### .#. .#. .#. .#.",
    "U": "#..# #..# #..# #..# .##.",
    "V": "#.# #.# #.# #.# .#.",
    "W": "#...# #...# #.#.# ##.## #...#",
    "X": "#.# #.# .#. #.# #.#",
    "Y": "#.# #.# .#. .#. .#.",
    "Z": "### ..# .#. #.. ###",
    "0": "### #.# #.# #.# ###",
    "1": ".#. ##. .#. .#. ###",
    "2": "### ..# ### #.. ###",
    "3": "### ..# .## ..# ###",
    "4": "#.# #.# ### ..# ..#",
    "5": "### #.. ### ..# ###",
    "6": "### #.. ### #.# ###",
    "7": "### ..# ..# .#. .#.",
    "8": "### #.# ### #.# ###",
    "9": "### #.# ### ..# ###",
    "!": "# # # . #",
    "?": "##. ..# .#. ... .#.",
    "-": ".. .. ## .. ..",
    "'": "# # . . .",
    ".": ". . . . #",
    ":": ". # . # .",
    "►": "#.. ##. ### ##. #..",
    " ": ". . . . .",
}
_HALVES = {(False, False): " ", (True, False): "▀", (False, True): "▄", (True, True): "█"}


def in_blocks(dots: Sequence[str], tone: str) -> list[Line]:
    """Rows of dots, where `#` is one that shows. A cell holds two, one above the other."""
    pairs = (zip(*rows, strict=True) for rows in zip(dots[::2], dots[1::2], strict=True))
    return [say("".join(_HALVES[a == "#", b == "#"] for a, b in row), tone) for row in pairs]


def large(line: Line, width: int) -> list[Line] | None:
    """The line in three rows, or None if it would be too wide or has a letter that we lack."""
    if current().ascii:
        return None
    rows: list[Line] = [(), (), ()]
    for text, tone in line:
        letters = [unicodedata.normalize("NFD", letter)[0] for letter in text.upper()]
        letters = [" " if letter.isspace() else letter for letter in letters]
        if not all(letter in _DOTS for letter in letters):
            return None
        dots = ["".join(f"{_DOTS[c].split()[y]}." for c in letters) for y in range(5)]
        blocks = in_blocks(["." * len(dots[0]), *dots], tone)
        rows = [row + more for row, more in zip(rows, blocks, strict=True)]
    return rows if width_of(rows[0]) <= width else None


def large_and_tight(text: str, tone: str, width: int) -> list[Line]:
    """Without the blank column that large letters end in. Empty where `large` gives None."""
    return [say(text_of(row)[:-1], tone) for row in large(say(text), width + 1) or ()]

"""Letters three rows tall, for what must be read from across the room."""

import unicodedata

from coup_tui.fullscreen.look.theme import current
from coup_tui.text import Line, say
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
HALVES = {(False, False): " ", (True, False): "▀", (False, True): "▄", (True, True): "█"}
"""A cell for two dots, one above the other."""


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
        dots.insert(0, "." * len(dots[0]))
        for y in range(3):
            pairs = zip(dots[2 * y], dots[2 * y + 1], strict=True)
            rows[y] += say("".join(HALVES[up == "#", down == "#"] for up, down in pairs), tone)
    return rows if width_of(rows[0]) <= width else None

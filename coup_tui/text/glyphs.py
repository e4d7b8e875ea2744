"""The app's symbols. Each is one cell wide, is no emoji, and has a stand-in for `--ascii`."""

import unicodedata

from rich.cells import cell_len

from coup_engine import Character, Side

POINTER = "►"
CHECK = "✓"
CROSS = "✗"
DOT = "·"
STAR = "★"
GOLD = "◉"
SILVER = "●"
RING = "○"
FULL = "█"
WARNING = "!"
TICK, TOCK = "■", "□"  # seconds left, and seconds gone

CHARACTERS = {
    Character.DUKE: "♛",
    Character.ASSASSIN: "†",
    Character.CAPTAIN: "♜",
    Character.CONTESSA: "❖",
    Character.AMBASSADOR: "§",
    Character.INQUISITOR: "Ψ",
}
SIDES = {Side.LOYALIST: "■", Side.REFORMIST: "▲"}

STAND_INS = {
    "+": "╭╮╰╯┌┐└┘├┤┬┴┼┏┓┗┛┣┫╔╗╚╝✓†",
    "-": "─╌–—−·▔",
    "=": "━═",
    "|": "│┃║╎▏▕▎▊▌▐",
    "#": "█▉▋▍▇▆▅■♜",
    '"': "▀“”«»",
    "_": "▄▃▂▁",
    ":": "░▒▓",
    ">": "►▶▸→›",
    "<": "◄◀◂←‹",
    "^": "▲↑",
    "v": "▼↓",
    "x": "✗×",
    "*": "★❖◆•",
    "O": "◉",
    "o": "●◇",
    ".": "○…□",
    "'": "’‘",
    "/": "╱",
    "\\": "╲",
    "W": "♛",
    "S": "§",
    "Y": "Ψ",
    " ": "\u00a0\u202f",
}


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
    """For `--ascii`: each symbol becomes an ASCII character of the same width."""
    return text.translate(_TABLE)

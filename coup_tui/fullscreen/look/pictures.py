"""The pictures of art.txt, as rows of cells in the look that is in force."""

from functools import cache
from pathlib import Path

from textual.color import Color

from coup_engine import Character
from coup_tui.fullscreen.look.lettering import in_blocks
from coup_tui.fullscreen.look.theme import DARK, NO_COLOUR, Look
from coup_tui.text.spans import Line, Span, say

_PAINTS = {
    "o": "#f2c14e",
    "w": "#fbf7ee",
    "s": "#eebf99",
    "d": "#c98f6b",
    "h": "#70442c",
    "k": "#17121f",
    "r": "#d8364d",
}
_SKINS = {
    Character.CAPTAIN: {"s": "#c98d5f", "d": "#9c6640", "h": "#3d2a20"},
    Character.CONTESSA: {"h": "#a8482a"},
    Character.AMBASSADOR: {"s": "#a86f48", "d": "#80502f", "h": "#e4ded2"},
    Character.INQUISITOR: {"s": "#e3cdb5", "d": "#b0957d"},
}
_TERMINAL_PAINTS = {
    "o": "yellow",
    "w": "bright_white",
    "s": "bright_yellow",
    "d": "yellow",
    "h": "bright_black",
    "+": "bright_black",
    "k": "black",
    "r": "red",
}

# The least rows and columns that each kind of picture can be cropped to.
_EMBLEM = ("emblem", 3, 8)
_KINDS = (("large", 9, 8), ("small", 4, 6), _EMBLEM)
_COLOURLESS_KINDS = (("crest", 5, 14), _EMBLEM)
_ASCII_KINDS = (("ascii portrait", 5, 14), ("ascii emblem", 3, 8))


@cache
def _pictures() -> dict[str, dict[Character, tuple[str, ...]]]:
    _, *sections = Path(__file__).with_name("art.txt").read_text("utf-8").split("\n== ")
    pictures = {}
    for section in sections:
        kind, *rows = section.strip().splitlines()
        columns = zip(*map(str.split, rows), strict=True)
        pictures[kind] = dict(zip(Character, columns, strict=True))
    return pictures


def picture(card: Character, width: int, height: int, dead: bool, look: Look) -> list[Line]:
    """The largest picture that the space can hold, or no rows if it can hold none."""
    colourless = look.palette is NO_COLOUR or (dead and not look.palette.true_colour)
    kinds = _ASCII_KINDS if look.ascii else _COLOURLESS_KINDS if colourless else _KINDS
    kind = next((k for k, rows, columns in kinds if height >= rows and width >= columns), None)
    if kind is None:
        return []
    tone = card if not dead else "line" if look.palette.true_colour else "muted"
    if look.ascii:
        return [say(row.replace("~", " "), tone) for row in _pictures()[kind][card][:height]]
    dots = _cropped(_pictures()[kind][card], width, height, look.card_names)
    if kind in ("crest", "emblem"):
        return in_blocks(dots, tone)
    paints = _paints(card, dead, look)
    rows = [list(map(paints.get, row)) for row in dots]
    return [tuple(map(_cell, *pair)) for pair in zip(rows[::2], rows[1::2], strict=True)]


def _cropped(dots: tuple[str, ...], width: int, height: int, card_names: str) -> list[str]:
    """A low card loses the shoulders, then the top of the hat."""
    top = int(len(dots) >= 2 * height + 4)
    side = max(len(dots[0]) - width + 1, 0) // 2
    naming = str.maketrans("bl", "sh" if card_names == "duchess" else "h.")
    return [row[side : len(row) - side].translate(naming) for row in dots[top : top + 2 * height]]


def _cell(upper: str | None, lower: str | None) -> Span:
    """None lets the card's own background through."""
    if upper == lower:
        return (" ", f"on {upper}" if upper else "")
    if upper and lower:
        return ("▄", f"{lower} on {upper}")
    return ("▀", upper) if upper else ("▄", lower or "")


def _paints(card: Character, dead: bool, look: Look) -> dict[str, str]:
    if not look.palette.true_colour:
        return _TERMINAL_PAINTS | {"#": card}
    main = Color.parse(DARK.colours[card])
    shadow = main.blend(Color.parse(_PAINTS["k"]), 0.55)
    paints = _PAINTS | _SKINS.get(card, {}) | {"#": main.darken(0.08).hex, "+": shadow.hex}
    if not dead:
        return paints
    table = Color.parse(look.palette.colours["table"])
    return {dot: Color.parse(c).monochrome.blend(table, 0.55).hex for dot, c in paints.items()}

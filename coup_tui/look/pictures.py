"""The pictures of art.txt, as rows of cells in the look that is in force."""

from functools import cache
from pathlib import Path

from textual.color import Color

from coup_engine import Character
from coup_tui.look.lettering import HALVES
from coup_tui.look.theme import Look
from coup_tui.narration import Line, say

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
_UNLIT = ".+kdhr"  # In one colour, these dots are left out.

# The least rows and columns that each kind of picture can be cropped to.
_KINDS = (("large", 9, 20), ("small", 4, 6), ("emblem", 3, 8))


@cache
def _sheet() -> dict[str, dict[Character, tuple[str, ...]]]:
    _, *sections = Path(__file__).with_name("art.txt").read_text("utf-8").split("\n== ")
    sheet = {}
    for section in sections:
        kind, *rows = section.strip().splitlines()
        columns = zip(*map(str.split, rows), strict=True)
        sheet[kind] = dict(zip(Character, columns, strict=True))
    return sheet


def picture(card: Character, width: int, height: int, dead: bool, look: Look) -> list[Line]:
    """The largest picture that the space can hold, or no rows if it can hold none."""
    kind = next((k for k, rows, columns in _KINDS if height >= rows and width >= columns), None)
    if kind is None:
        return []
    tone = "muted" if dead else card
    if look.ascii:
        rows = _sheet()["ascii"][card]
        return [say(row.replace("~", " "), tone) for row in rows if len(row) <= width]
    dots = _sheet()[kind][card][: 2 * height]
    trim = max(len(dots[0]) - width + 1, 0) // 2
    naming = str.maketrans("bl", "sh" if look.card_names == "duchess" else "h.")
    dots = tuple(row[trim : len(row) - trim].translate(naming) for row in dots)
    pairs = [list(zip(*dots[y : y + 2], strict=True)) for y in range(0, len(dots), 2)]
    if kind == "emblem" or not look.palette.true_colour:
        lit = [[HALVES[up not in _UNLIT, down not in _UNLIT] for up, down in row] for row in pairs]
        return [say("".join(row), tone) for row in lit]
    paints = _paints(card, dead, look)
    return [tuple(_cell(paints[up], paints[down]) for up, down in row) for row in pairs]


def _cell(upper: str, lower: str) -> tuple[str, str]:
    return (" ", f"on {upper}") if upper == lower else ("▄", f"{lower} on {upper}")


def _paints(card: Character, dead: bool, look: Look) -> dict[str, str]:
    colours = look.palette.colours
    main = Color.parse(colours[card])
    paints = _PAINTS | _SKINS.get(card, {})
    paints |= {"#": main.darken(0.08 if look.palette.dark else -0.08).hex}
    paints |= {"+": main.blend(Color.parse(_PAINTS["k"]), 0.55).hex}
    if not dead:
        return paints | {".": colours[f"{card}-wash"]}
    table = Color.parse(colours["table"])
    faded = {dot: Color.parse(paint).monochrome.blend(table, 0.55) for dot, paint in paints.items()}
    return {dot: colour.hex for dot, colour in faded.items()} | {".": table.hex}

"""The cards' pictures in portraits.txt, and the colour of each dot."""

from functools import cache
from pathlib import Path

from coup_engine import Character
from coup_tui.art.colours import blend, rgb_colours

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


def rows_of(kind: str, card: Character) -> tuple[str, ...]:
    """As the file has them."""
    return _pictures()[kind][card]


def dots_of(kind: str, card: Character, card_names: str) -> list[str]:
    """With the Duke's beard, or the Duchess's hair."""
    naming = str.maketrans("bl", "sh" if card_names == "duchess" else "h.")
    return [row.translate(naming) for row in rows_of(kind, card)]


def paints_of(card: Character) -> dict[str, str]:
    main, black = rgb_colours(dark=True)[card], _PAINTS["k"]
    own = {"#": blend(main, black, 0.13), "+": blend(main, black, 0.55)}
    return _PAINTS | _SKINS.get(card, {}) | own


@cache
def _pictures() -> dict[str, dict[Character, tuple[str, ...]]]:
    _, *sections = Path(__file__).with_name("portraits.txt").read_text("utf-8").split("\n== ")
    pictures = {}
    for section in sections:
        kind, *rows = section.strip().splitlines()
        columns = zip(*map(str.split, rows), strict=True)
        pictures[kind] = dict(zip(Character, columns, strict=True))
    return pictures

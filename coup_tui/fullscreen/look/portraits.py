"""The characters of a game, side by side, for a screen that has room to spare."""

from coup_engine import Rules
from coup_tui.fullscreen.look.cards import face
from coup_tui.text import Line
from coup_tui.text.cells import side_by_side

SMALL_CARD = (16, 8)
LARGE_CARD = (22, 13)


def court(rules: Rules, width: int, height: int) -> list[Line]:
    """The largest portraits that fit, or nothing."""
    for size in (LARGE_CARD, SMALL_CARD):
        if height >= size[1] and width >= len(rules.characters) * (size[0] + 1):
            return side_by_side([face(character, *size) for character in rules.characters], 1)
    return []

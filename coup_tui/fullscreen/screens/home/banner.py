"""The title: the word with a crown on its O, a dagger under it, and the court around it."""

from coup_engine import Character, Rules
from coup_tui.fullscreen.look import theme
from coup_tui.fullscreen.look.cards import face
from coup_tui.fullscreen.look.lettering import HALVES
from coup_tui.fullscreen.look.portraits import SMALL_CARD, court
from coup_tui.fullscreen.widgets.canvas import Canvas
from coup_tui.text import Line, _, say
from coup_tui.text.cells import Block, centred, placed, side_by_side

_CROWN = """\
............#..#..#.......................
............##.#.##.......................
............#######.......................
..........................................
"""
_WORD = """\
..#####.#....#####....#####.###..#######..
.##...###...##...##....###...#....###..##.
###....##..###...###...###...#....###..###
###.....#..###...###...###...#....###..###
###........###...###...###...#....###..##.
###........###...###...###...#....######..
###........###...###...###...#....###.....
###.....#..###...###...###...#....###.....
.##....##...##...##....###..##....###.....
..######.....#####......#####....#####....
"""
_WIDTH = _WORD.index("\n")
_DAGGER: Line = (("●━━━━━", "back"), ("╋", "gold"), ("━" * (_WIDTH - 11) + "───►", "silver"))


class Banner(Canvas[None]):
    def draw(self, width: int, height: int) -> Block:
        motto = say(_("Claim anything. Doubt everyone."), "italic muted")
        title = _title()
        if cards := court(Rules(), width, height - len(title) - 3):
            return placed([(), *title, motto, (), *cards], width, height)
        if height <= len(title):
            return placed([say("C O U P", "bold gold"), motto], width, height)
        if width >= _WIDTH + 2 * SMALL_CARD[0] + 4:
            left, right = (face(c, *SMALL_CARD) for c in (Character.DUKE, Character.ASSASSIN))
            title = side_by_side([left, title, right], 2)
        return placed([*title, motto], width, height)


def _title() -> list[Line]:
    if theme.current().ascii:
        crown = [centred((), _WIDTH), say(" " * 12 + "\\^^^^^/".ljust(_WIDTH - 12), "contessa")]
        word = [say(_WORD.split()[row].replace(".", " "), "gold") for row in (0, 2, 5, 7, 9)]
        return [*crown, *word, _DAGGER]
    return [*_in_blocks(_CROWN, "contessa"), *_in_blocks(_WORD, "gold"), _DAGGER]


def _in_blocks(picture: str, tone: str) -> list[Line]:
    dots = picture.split()
    pairs = (zip(*rows, strict=True) for rows in zip(dots[::2], dots[1::2], strict=True))
    return [say("".join(HALVES[a == "#", b == "#"] for a, b in row), tone) for row in pairs]

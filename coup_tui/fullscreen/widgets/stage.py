"""Draws the middle of the table: a highlight, in the largest letters that fit."""

from collections.abc import Iterable

from rich.cells import cell_len

from coup_engine import events as e
from coup_tui.client.highlights import Highlight, highlight_after
from coup_tui.fullscreen.look import cards
from coup_tui.fullscreen.look.lettering import large
from coup_tui.fullscreen.widgets.canvas import Canvas
from coup_tui.text import Line, Narrator, say, text_of
from coup_tui.text.cells import Block, placed, side_by_side, wrap

CARD_SIZES = ((22, 13), (16, 8), (16, 7), (16, 6), (10, 5))
_LEAST_TEXT_WIDTH = 14
_WIDE_ENOUGH, _TALL_ENOUGH = 66, 13  # A narrower stage that is this tall has the card below.


class Stage(Canvas[Highlight]):
    def __init__(self) -> None:
        super().__init__(Highlight())
        self._standing: Highlight | None = None

    def cover(self, highlight: Highlight | None) -> None:
        """Show this for as long as it holds, and then what was there before."""
        if highlight != self._standing:
            self._standing = highlight
            self.redraw()

    def show_events(self, narrator: Narrator, events: Iterable[e.Event]) -> None:
        """Go on from what is shown."""
        shown = self.model
        for event in events:
            shown = highlight_after(shown, event, narrator)
        self.show(shown)

    def draw(self, width: int, height: int) -> Block:
        shown = self._standing or self.model
        if not shown.word:
            return placed(large(say("Coup", "line"), width) or [], width, height)
        if shown.card and width < _WIDE_ENOUGH and height >= _TALL_ENOUGH:
            face = cards.face(shown.card, 16, 8, shown.dead)
            return placed([*_words(shown, width - 2, height - 8), *face], width, height)
        least = max(_LEAST_TEXT_WIDTH, *(cell_len(word) for word in _words_of(shown)))
        for size in CARD_SIZES:
            room = min(width - size[0] - 3, _WIDE_ENOUGH)
            # The words go between this card and the player's own, so that it is not taken for one.
            if shown.card and size[1] <= height and room >= least:
                face = placed(cards.face(shown.card, *size, shown.dead), size[0], height)
                words = placed(_words(shown, room, height), room, height)
                return placed(side_by_side([words, face], 1), width, height)
        return placed(_words(shown, max(width - 2, min(least, width)), height), width, height)


def _words_of(shown: Highlight) -> list[str]:
    """A card gives way before any of these, such as a long name, is broken."""
    return [text_of(shown.word), *text_of(shown.sentence).split(" ")]


def _words(shown: Highlight, width: int, height: int) -> list[Line]:
    """As much as fits of who, what in large letters, and the sentence."""
    sentence = wrap(shown.sentence, width)
    if len(sentence) >= height:
        sentence = wrap(shown.who, width)
    spare = height - len(sentence)
    capitals = [tuple((text.upper(), f"bold {tone}") for text, tone in shown.word)]
    word = (spare >= 3 and large(shown.word, width)) or capitals
    who = (spare >= 8 and shown.who and large(shown.who, width)) or []
    return [*who, *word, *[()] * (spare > len(who) + len(word)), *sentence]

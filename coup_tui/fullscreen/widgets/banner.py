"""Draws a moment: its word in large letters on its colour, with the card and the sentence."""

from typing import NamedTuple

from coup_tui.client.highlights import Highlight
from coup_tui.fullscreen.look import cards
from coup_tui.fullscreen.look.lettering import large_and_tight
from coup_tui.fullscreen.widgets.canvas import Canvas
from coup_tui.fullscreen.widgets.stage import CARD_SIZES
from coup_tui.text import Line, joined, say, text_of, toned
from coup_tui.text.cells import (
    Block,
    centred,
    cut,
    first_that_fits,
    gap,
    placed,
    side_by_side,
    width_of,
    wrap,
)

OPENING_FRAMES = 4

_TURN = (0.9, 0.6, 0.3, 0.1)  # the width of the card's back in each of those frames
_NAME_ONLY = (16, 3)
_ROWS_FOR_RULES = 6
_LEAST_TEXT, _WIDEST_TEXT = 20, 56


class ShownMoment(NamedTuple):
    highlight: Highlight | None = None
    footers: tuple[Line, ...] = ((),)  # the story's, which the banner may cover
    frame: int = OPENING_FRAMES


class Banner(Canvas[ShownMoment]):
    def __init__(self) -> None:
        super().__init__(ShownMoment())

    def draw(self, width: int, height: int) -> Block:
        shown, footers, frame = self.model
        if shown is None:
            return []
        if height < _ROWS_FOR_RULES:
            rows = _body(shown, width, height, frame)
        else:
            length = width * min(frame + 1, OPENING_FRAMES + 1) // (OPENING_FRAMES + 1)
            labels = toned(shown.who, "bold"), first_that_fits(width - 5, *footers)
            top, bottom = (centred(_rule(each, shown.tone, length), width) for each in labels)
            rows = [top, *_body(shown._replace(who=()), width, height - 2, frame), bottom]
        return [toned(row, f"on {shown.tone}-wash") for row in rows]


def _rule(label: Line, tone: str, length: int) -> Line:
    label = label and gap(1) + label + gap(1)
    left, odd = divmod(max(length - width_of(label), 0), 2)
    return say("━" * left, tone) + label + say("━" * (left + odd), tone)


def _body(shown: Highlight, width: int, height: int, frame: int) -> Block:
    """The card has what room the largest word and the whole sentence leave, beside or below."""
    word = _word(shown, width, height - 1)
    for size in (*CARD_SIZES, _NAME_ONLY) if shown.card else ():
        room = min(width - size[0] - 2, _WIDEST_TEXT)
        beside, above = _whole(shown, word, room), _whole(shown, word, width)
        if room >= max(width_of(word[0]), _LEAST_TEXT) and max(size[1], len(beside)) <= height:
            face = placed(_card(shown, size, frame), size[0], height)
            return placed(side_by_side([placed(beside, room, height), face], 1), width, height)
        if len(above) + size[1] <= height:
            return placed([*above, *_card(shown, size, frame)], width, height)
    if len(whole := _whole(shown, word, width)) <= height:
        return placed(whole, width, height)
    card = cards.label(shown.card, width, shown.dead) if shown.card else ()
    lead = word[0] if height == 1 else ()
    ways = ([lead, shown.sentence], [lead, shown.who, card], [lead, shown.who or card])
    brief = first_that_fits(width, *[joined(parts, gap(2)) for parts in ways])
    return placed([*word[: height - 1], brief or cut(shown.sentence, width)], width, height)


def _word(shown: Highlight, width: int, height: int) -> Block:
    letters = large_and_tight(text_of(shown.word), shown.tone, width)
    if 0 < len(letters) <= height:
        return letters
    return [cut(say(f"  {text_of(shown.word).upper()}  ", f"bold reverse {shown.tone}"), width)]


def _whole(shown: Highlight, word: Block, width: int) -> Block:
    return [*word, *wrap(shown.sentence, width - 2)]


def _card(shown: Highlight, size: tuple[int, int], frame: int) -> Block:
    assert shown.card
    if frame < OPENING_FRAMES:
        return cards.turning(*size, _TURN[frame])
    return cards.face(shown.card, *size, shown.dead)

"""Seats as rows, where there is no room for tiles. Everything else is shortened before a name."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len

from coup_tui.client.seats import Card, ShownSeat
from coup_tui.fullscreen.look import theme
from coup_tui.fullscreen.look.theme import Look
from coup_tui.fullscreen.widgets import seat_parts as parts
from coup_tui.text import Line, card_name, glyphs, joined, say, text_of, toned
from coup_tui.text.cells import Block, cut, fit, gap, spread, width_of

ROOM_BESIDE_A_NAME = 36
"""With less, one row cannot say who plays a seat and what it has claimed, so two are better."""

_LEAST_TAG = 6
_PILE, _COUNT = 11, 3  # the cells of a purse, drawn or as a number
_LETTERS = 7  # the cells of a hidden card and a lost one, as letters
_WITH_NAMED_CARDS, _WITH_DRAWN_CARDS = 76, 59  # the least room beside the names
_STATUS_AND_CLAIM = 14
_LEAST_BESIDE_A_NAME = 18


class _Columns(NamedTuple):
    name: int
    tag: int
    card: int  # 0: as letters
    hand: int


def seat_rows(views: Sequence[ShownSeat], width: int, rows_each: int) -> list[Block]:
    """One row or two for each seat."""
    look = theme.current()
    if rows_each > 1:
        return [_two_rows(view, width, look) for view in views]
    columns = _columns(views, width)
    return [[_row(view, width, columns, look)] for view in views]


def _columns(views: Sequence[ShownSeat], width: int) -> _Columns:
    """A name that is too long to line up with the others does not widen their column."""
    side = 2 * any(view.side for view in views)
    names = [side + cell_len(view.name) for view in views]
    name = max((each for each in names if each <= width - _LEAST_BESIDE_A_NAME), default=0)
    tag = max(cell_len(view.tag) + 2 for view in views)
    if (room := width - name) >= _WITH_DRAWN_CARDS:
        card = 12 if room >= _WITH_NAMED_CARDS else 6
        return _Columns(name, max(tag, _LEAST_TAG), card, 2 * card + 2)
    is_open = any(card.character and not card.dead for view in views for card in view.cards)
    hand = _LETTERS + 3 * is_open
    has_tags = tag > 2 and room >= 2 + tag + hand + _COUNT + _STATUS_AND_CLAIM
    return _Columns(name, tag if has_tags else 1, 0, hand)


@lru_cache(maxsize=64)
def _row(view: ShownSeat, width: int, columns: _Columns, look: Look) -> Line:
    """Columns for the name, who plays it, the cards, the coins, the claims and the status."""
    tag = say(f" {view.tag}", "muted") if columns.tag > 1 else ()
    who = fit(_name(view), columns.name) + fit(tag, columns.tag)
    status = view.status and gap(1) + view.status
    if columns.card:
        mark = f"[{view.key}] " if view.key else f" {glyphs.POINTER}  " if view.active else "    "
        hand = parts.spread_cards(view.cards, columns.card, 1, columns.hand - 1)[0]
        left = say(mark, "bold gold") + who + fit(hand, columns.hand)
        left, status = left + fit(parts.purse(view), _PILE), status + gap(1)
    else:
        coins = fit(parts.small_purse(view), _COUNT + 1)
        left = _mark(view) + gap(1) + who + coins + _in_letters(view.cards)
        column = 2 + width_of(who + coins) + columns.hand
        left += gap(min(column, width - width_of(status)) - width_of(left))
    if width_of(left + status) > width or width_of(_name(view)) > columns.name:
        left = _squeezed(view, width - width_of(status))
    said = _claims(view, width - width_of(left + status) - 1)
    return _lit(view, spread(joined([left, said], gap(1)), status, width))


def _squeezed(view: ShownSeat, width: int) -> Line:
    """Out of line with the other rows, to keep the name whole."""
    name = _mark(view) + (parts.side_mark(view) or gap(1)) + say(view.name, parts.name_tone(view))
    for letters in (4, 2):
        held = gap(1) + joined([parts.small_purse(view), _in_letters(view.cards, letters)], gap(1))
        if width_of(name + held) <= width:
            break
    return cut(name, width - width_of(held)) + held


@lru_cache(maxsize=32)
def _two_rows(view: ShownSeat, width: int, look: Look) -> Block:
    who = _mark(view) + gap(1) + _name(view)
    tag = say(f" {view.tag}", "muted") if view.tag else ()
    who += tag if width_of(who + tag) <= width else ()
    held = gap(2) + fit(parts.spread_cards(view.cards, 6, 1, 13)[0], 14)
    room = width - width_of(held + view.status) - 1
    held += parts.purse(view) if width_of(parts.purse(view)) <= room else parts.small_purse(view)
    said = _claims(view, width - width_of(who) - 1)
    return [_lit(view, spread(*ends, width)) for ends in ((who, said), (held, view.status))]


def own_row(view: ShownSeat, width: int) -> Line:
    """The player's own seat in one row, with the cards' whole names if they fit."""
    who = _mark(view) + gap(1) + _name(view) + gap(1)
    for letters in (None, 4):
        held = joined([parts.small_purse(view), _in_letters(view.cards, letters)], gap(1))
        if width_of(who + held) <= width:
            break
    status = view.status if width_of(who + held + view.status) < width else ()
    return toned(spread(who + held, status, width), "on chosen" if view.active else "on raised")


def _mark(view: ShownSeat) -> Line:
    if view.key:
        return say(view.key, "bold reverse gold")
    return say(glyphs.POINTER if view.active else " ", "bold gold")


def _name(view: ShownSeat) -> Line:
    return parts.title(view._replace(key="", active=False))


def _claims(view: ShownSeat, width: int) -> Line:
    said = parts.claims(view, width)
    return () if text_of(said).endswith("…") else said


def _in_letters(hand: Sequence[Card], letters: int | None = 4) -> Line:
    """With so many letters of each card's name, or all of it."""
    words = []
    for one in hand:
        if one.character is None:
            words.append(say("?", "bold on back-wash"))
            continue
        name = card_name(one.character, short=letters is not None)[:letters]
        dead = say(glyphs.CROSS + name, "muted")
        words.append(dead if one.dead else say(name, f"bold {one.character}"))
    return joined(words, gap(1))


def _lit(view: ShownSeat, line: Line) -> Line:
    return toned(line, "on raised") if view.active else line

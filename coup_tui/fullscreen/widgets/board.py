"""The seats around the table, each as a tile or, with no room for tiles, as a row; and the hand."""

from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len
from textual import events
from textual.geometry import Region
from textual.message import Message

from coup_engine import Side
from coup_tui.client.seats import Card, ShownSeat
from coup_tui.fullscreen.look import cards, theme
from coup_tui.fullscreen.look.lettering import large
from coup_tui.fullscreen.look.theme import Look
from coup_tui.fullscreen.widgets.canvas import Canvas
from coup_tui.text import Line, _, card, fill, glyphs, joined, say, side_name, text_of
from coup_tui.text.cells import (
    Block,
    centred,
    cut,
    first_that_fits,
    fit,
    framed,
    gap,
    side_by_side,
    spread,
    width_of,
)

_LARGE, _SMALL = (22, 14), (16, 8)  # the cards in the player's own hand
_LEAST_TAG_WIDTH = 6
_WIDTH_BESIDE_NAMES = 61
_LEAST_TILE_WIDTH = 26  # holds the longest name with its marks
_LARGE_COINS_WIDTH = 7
_EDGE_MARKS = 8  # the cells of a top edge that its two labels cannot have
_CARD_SIZES = ((22, 13), (16, 8), (14, 8), (14, 7), (10, 5), (10, 3), (10, 1))

_GOLD_WORTH = 5
_MOST_COINS_DRAWN = 19


class Grid(NamedTuple):
    """How tiles fill an area. `grand` ones have the name, and maybe the coins, in large letters."""

    columns: int
    rows: int
    width: int
    card: tuple[int, int]
    grand: bool = False
    large_coins: bool = True
    side_names: bool = True

    @property
    def tile_height(self) -> int:
        return self.card[1] + (6 if self.grand else 3)

    @property
    def height(self) -> int:
        return self.rows * self.tile_height


@lru_cache(maxsize=64)
def best_grid(count: int, width: int, height: int, grand: bool = False) -> Grid | None:
    """The grid with the largest cards, or None if only rows fit."""
    for size in _CARD_SIZES:
        least = max(2 * size[0] + 3, _LEAST_TILE_WIDTH)
        if width < least or not count or (grand and size[1] < 3):
            continue
        rows = -(-count // (width // least))
        columns = -(-count // rows)
        grid = Grid(columns, rows, min(width // columns, least + 14), size, grand)
        if grid.height <= height:
            return grid
    return best_grid(count, width, height) if grand else None


class Board(Canvas[tuple[ShownSeat, ...]]):
    """Draws the largest cards that fit. A `grand` board puts large names before large cards."""

    class SeatClicked(Message):
        def __init__(self, seat: int, mouse: events.Click) -> None:
            super().__init__()
            self.seat, self.mouse = seat, mouse

    def __init__(self, *, grand: bool = False) -> None:
        super().__init__(())
        self._grand = grand
        self._places: dict[int, Region] = {}

    def draw(self, width: int, height: int) -> Block:
        if not self.model:
            return []
        grid = best_grid(len(self.model), width, height, self._grand)
        if grid is None:
            return self._as_rows(width)
        sided = [view for view in self.model if view.side]
        grid = grid._replace(side_names=all(_has_room_for_side(view, grid) for view in sided))
        names = tuple(view.name for view in self.model)
        grid = _with_large_names(grid, names, height, theme.current())
        return self._as_tiles(grid, width, height)

    def _as_rows(self, width: int) -> Block:
        longest = max(cell_len(view.name) for view in self.model)
        longest += 2 * any(view.side for view in self.model)
        name_width = min(longest, max(width - _WIDTH_BESIDE_NAMES, 8))
        tag_width = max(_LEAST_TAG_WIDTH, *(cell_len(view.tag) + 2 for view in self.model))
        self._places = {view.seat: Region(0, y, width, 1) for y, view in enumerate(self.model)}
        style = theme.current()
        return [_row(view, width, name_width, tag_width, style) for view in self.model]

    def _as_tiles(self, grid: Grid, width: int, height: int) -> Block:
        rows: list[Line] = [()] * ((height - grid.height) // 2)
        style = theme.current()
        for start in range(0, len(self.model), grid.columns):
            views = self.model[start : start + grid.columns]
            margin = (width - len(views) * grid.width) // 2
            for place, view in enumerate(views):
                left = margin + place * grid.width
                self._places[view.seat] = Region(left, len(rows), grid.width, grid.tile_height)
            tiles = side_by_side([_tile(view, grid, style) for view in views])
            rows += [gap(margin) + line for line in tiles]
        return rows

    def on_click(self, event: events.Click) -> None:
        for seat, place in self._places.items():
            if place.contains(event.x, event.y):
                self.post_message(self.SeatClicked(seat, event))


class Hand(Canvas[ShownSeat | None]):
    def __init__(self) -> None:
        super().__init__(None)

    def draw(self, width: int, height: int) -> Block:
        view = self.model
        if view is None:
            return []
        card = _LARGE if width > 2 * _LARGE[0] and height >= _LARGE[1] else _SMALL
        card = (card[0], max(min(card[1], height - 1), 1))
        room = min(2 * card[0] + 1, width) - 2
        side = say(side_name(view.side), view.side) if view.side else ()
        who = joined([_title(view), _purse(view)], say("  "))
        said = _claims(view, room - width_of(who) - 2, always=False)
        notes = [[side, view.status, said], [view.status, said], [view.status], []]
        right = first_that_fits(room - width_of(who) - 1, *[joined(n, say("  ")) for n in notes])
        rows = [spread(who, right, room), *_spread_cards(view.cards, *card, width)]
        return [*[()] * ((height - len(rows)) // 2), *[centred(row, width) for row in rows]]


@lru_cache(maxsize=8)
def _with_large_names(grid: Grid, names: tuple[str, ...], height: int, look: Look) -> Grid:
    """Spare rows go to large names if all of them fit. A grand grid would rather cut them."""
    if look.ascii:
        return grid._replace(grand=False)
    grander = grid._replace(grand=True)
    if grid.grand or grander.height > height or grid.card[1] <= 5:
        return grid
    if all(large(say(name), grid.width - 4 - _LARGE_COINS_WIDTH) for name in names):
        return grander
    if all(large(say(name), grid.width - 1) for name in names):
        return grander._replace(large_coins=False)
    return grid


def _has_room_for_side(view: ShownSeat, grid: Grid) -> bool:
    """For either side's name, on the seat's own turn too, so that it never comes and goes."""
    name = _title(view._replace(active=True, key=""))
    return all(
        width_of(name + _side_and_tag(side, view.tag)) <= grid.width - _EDGE_MARKS for side in Side
    )


def _side_and_tag(side: Side | None, tag: str) -> Line:
    words = [say(side_name(side), side) if side else (), say(tag, "muted") if tag else ()]
    return joined(words, say(f" {glyphs.DOT} ", "muted"))


@lru_cache(maxsize=64)
def _tile(view: ShownSeat, grid: Grid, look: Look) -> Block:
    inner = grid.width - 2
    name, tag = _title(view), _side_and_tag(None, view.tag)
    labels = (_side_and_tag(view.side if grid.side_names else None, view.tag), tag)
    corner = next((t for t in labels if width_of(name + t) <= grid.width - _EDGE_MARKS), ())
    prefix = tag if not corner else ()
    prefix += say(f" {glyphs.DOT} ", "muted") if prefix and view.claims else ()
    coins = _purse(view)
    body = [
        *(_in_large(view, inner, grid.large_coins) if grid.grand else ()),
        *_spread_cards(view.cards, *grid.card, inner),
        prefix + _claims(view, inner - width_of(prefix)),
    ]
    return framed(
        [centred(row, inner) for row in body],
        (grid.width, grid.tile_height),
        "gold" if view.active else "danger" if view.targeted else "line",
        heavy=view.active,
        top=(name, corner),
        bottom=(coins, cut(view.status, inner - 6 - width_of(coins))),
        margin=0,
    )


def _in_large(view: ShownSeat, width: int, with_coins: bool) -> Block:
    if not with_coins:  # Large letters end in a blank column, which may be left off.
        rows = large(say(view.name, _name_tone(view)), width + 1) or ()
        return [say(text_of(row)[:-1], _name_tone(view)) for row in rows]
    blank: Block = [(), (), ()]
    coins = large(say("" if view.out else str(view.coins), "gold"), width) or blank
    room, tone = width - 5 - width_of(coins[0]), _name_tone(view)
    forms = [view.name, *[f"{view.name[:length].strip()}." for length in range(8, 1, -1)]]
    starts = (large(say(form, tone), room) for form in forms)
    name = next(filter(None, starts), [(), say(view.name, tone), ()])
    coin = ((), say(f"{glyphs.GOLD} " * bool(width_of(coins[0])), "gold"), ())
    return [
        spread(left, mark + right, width - 2)
        for left, mark, right in zip(name, coin, coins, strict=True)
    ]


@lru_cache(maxsize=64)
def _row(view: ShownSeat, width: int, name_width: int, tag_width: int, look: Look) -> Line:
    """Columns for the name, who plays it, the cards, the coins, the claims and the status."""
    mark = f"[{view.key}]" if view.key else f" {glyphs.POINTER} " if view.active else "   "
    card_width = 6 if width - name_width < 75 else 12
    hand = _spread_cards(view.cards, card_width, 1, 2 * card_width + 1)[0]
    columns = (
        *say(f"{mark} ", "bold gold"),
        *fit(_title(view._replace(key="", active=False)), name_width),
        *fit(say(f" {view.tag}", "muted"), tag_width),
        *fit(hand, 2 * card_width + 2),
        *fit(_purse(view), 11),
    )
    status = view.status and gap(1) + view.status + gap(1)
    line = spread(columns + _claims(view, width - width_of(columns + status)), status, width)
    return tuple((text, f"on raised {tone}") for text, tone in line) if view.active else line


def _title(view: ShownSeat) -> Line:
    """The name, after the marks of the turn and the side, or the key that picks it."""
    marks = [
        say(glyphs.POINTER, "bold gold") if view.active else (),
        say(glyphs.SIDES[view.side], view.side) if view.side else (),
    ]
    if view.key:
        marks = [say(f"[{view.key}]", "bold gold")]
    return joined([*marks, say(view.name, _name_tone(view))], say(" "))


def _name_tone(view: ShownSeat) -> str:
    return "muted" if view.out else "bold gold" if view.active else "bold"


def _purse(view: ShownSeat) -> Line:
    """A gold coin for five, a silver one for one, and the number."""
    if view.out and not view.coins:
        return ()
    gold, silver = divmod(min(max(view.coins - view.in_flight, 0), _MOST_COINS_DRAWN), _GOLD_WORTH)
    pile = ((glyphs.GOLD * gold, "gold"), (glyphs.SILVER * silver, "silver"))
    return (
        *(pile if gold or silver else say(glyphs.RING, "muted")),
        (f" {view.coins}", "bold gold"),
        (f" {view.gain:+}" if view.gain else "", "bold good" if view.gain > 0 else "bold danger"),
    )


def _claims(view: ShownSeat, width: int, *, always: bool = True) -> Line:
    """The characters that the seat has claimed with its present hand.

    Unless `always`, there is nothing where there is no room to say that they are claims.
    """
    if not view.claims:
        return ()
    full = joined([card(claim) for claim in view.claims], say(", ", "muted"))
    short = joined([card(claim, short=True) for claim in view.claims], say(" "))
    initials = joined([say(card(c)[0][0][:2], f"bold {c}") for c in view.claims], say(" "))
    said = [_muted(fill(_("said {cards}"), cards=names)) for names in (full, short)]
    return first_that_fits(width, *said, *((short, initials) if always else ((),)))


def _muted(line: Line) -> Line:
    return tuple((text, tone or "muted") for text, tone in line)


def _spread_cards(hand: tuple[Card, ...], width: int, height: int, room: int) -> list[Line]:
    """Cards side by side, narrower than `width` if that is what makes them fit the room."""
    if not hand:
        return [()] * height
    between = int(len(hand) * 9 <= room + 1 or height < 3)
    width = max(min(width, (room + between) // len(hand) - between), 3)
    return side_by_side([_drawn(one, width, height) for one in hand], between)


def _drawn(one: Card, width: int, height: int) -> Block:
    if one.turning:
        return cards.turning(width, height, one.turning)
    if one.character is None:
        return cards.back(width, height)
    return cards.face(one.character, width, height, one.dead)

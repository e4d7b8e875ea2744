"""The seats around the table, each as a tile or, with no room for tiles, as a row or two."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len
from textual import events
from textual.geometry import Region
from textual.message import Message

from coup_engine import Side
from coup_tui.client.seats import ShownSeat
from coup_tui.fullscreen.look import theme
from coup_tui.fullscreen.look.lettering import large, large_and_tight
from coup_tui.fullscreen.look.sizes import USUAL_SIZE
from coup_tui.fullscreen.look.theme import Look
from coup_tui.fullscreen.widgets import seat_parts as parts
from coup_tui.fullscreen.widgets.canvas import Canvas
from coup_tui.fullscreen.widgets.seat_rows import ROOM_BESIDE_A_NAME, seat_rows
from coup_tui.text import Line, glyphs, joined, say, side_name
from coup_tui.text.cells import Block, centred, framed, gap, side_by_side, spread, width_of

_LEAST_TILE_WIDTH = 26
_BESIDE_A_TITLE = 9  # in a top edge: its corners, and the marks of the turn and the side
_BESIDE_LARGE_NAMES = 12  # the frame, and the coins in large letters
_EDGE_MARKS = 8  # the cells of an edge that its two labels cannot have
_CARD_SIZES = ((22, 13), (16, 8), (14, 8), (14, 7), (10, 5), (10, 3), (10, 1))
_ANY_WIDTH = 1000


class Names(NamedTuple):
    """The room that a board's names need. No tile is so narrow that it would cut one."""

    seats: int
    width: int
    large_width: int  # of those that have large letters, or 0

    @classmethod
    def of(cls, names: Sequence[str]) -> "Names":
        return _measured(tuple(names), theme.current())


@lru_cache(maxsize=8)
def _measured(names: tuple[str, ...], look: Look) -> Names:
    in_large = filter(None, (large(say(name), _ANY_WIDTH) for name in names))
    widest = max((width_of(rows[0]) for rows in in_large), default=0)
    return Names(len(names), max(map(cell_len, names), default=0), widest)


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
def best_grid(names: Names, width: int, height: int, grand: bool = False) -> Grid | None:
    """The grid with the largest cards, or None if only rows fit. `grand` is only a wish."""
    for size in _CARD_SIZES:
        least = max(2 * size[0] + 3, _LEAST_TILE_WIDTH, names.width + _BESIDE_A_TITLE)
        least = max(least, names.large_width + 1) if grand else least
        if width < least or not names.seats or (grand and (size[1] < 3 or not names.large_width)):
            continue
        rows = -(-names.seats // (width // least))
        columns = -(-names.seats // rows)
        grid = Grid(columns, rows, min(width // columns, least + 14), size, grand)
        if grid.height <= height:
            return grid
    return best_grid(names, width, height) if grand else None


def board_height(names: Names, width: int, room: int, grand: bool = False) -> int:
    """The rows that a board would use of so many. It needs one for each seat, room or no room."""
    if grid := best_grid(names, width, room, grand):
        return grid.height
    return names.seats * _rows_for_each(names, width, room)


def _rows_for_each(names: Names, width: int, height: int) -> int:
    is_cramped = width < min(names.width + ROOM_BESIDE_A_NAME, USUAL_SIZE.width)
    return 2 if is_cramped and height >= 2 * names.seats else 1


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
        names = Names.of([view.name for view in self.model])
        grid = best_grid(names, width, height, self._grand)
        if grid is None:
            return self._as_rows(width, _rows_for_each(names, width, height))
        sided = [view for view in self.model if view.side]
        grid = grid._replace(side_names=all(_has_room_for_side(view, grid) for view in sided))
        return self._as_tiles(_with_large_names(grid, names, height), width, height)

    def _as_rows(self, width: int, each: int) -> Block:
        self._places = {
            view.seat: Region(0, index * each, width, each) for index, view in enumerate(self.model)
        }
        return [row for rows in seat_rows(self.model, width, each) for row in rows]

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


def _with_large_names(grid: Grid, names: Names, height: int) -> Grid:
    """Spare rows go to large names, if all of them fit."""
    has_coins = names.large_width + _BESIDE_LARGE_NAMES <= grid.width
    grander = grid._replace(grand=True, large_coins=has_coins)
    has_room = 0 < names.large_width < grid.width and grander.height <= height
    return grander if grid.grand or (has_room and grid.card[1] > 5) else grid


def _has_room_for_side(view: ShownSeat, grid: Grid) -> bool:
    """For either side's name, on the seat's own turn too, so that it never comes and goes."""
    name = parts.title(view._replace(active=True, key=""))
    return all(
        width_of(name + _side_and_tag(side, view.tag)) <= grid.width - _EDGE_MARKS for side in Side
    )


def _side_and_tag(side: Side | None, tag: str) -> Line:
    words = [say(side_name(side), side) if side else (), say(tag, "muted") if tag else ()]
    return joined(words, say(f" {glyphs.DOT} ", "muted"))


@lru_cache(maxsize=64)
def _tile(view: ShownSeat, grid: Grid, look: Look) -> Block:
    inner, room = grid.width - 2, grid.width - _EDGE_MARKS
    name, tag = parts.title(view), _side_and_tag(None, view.tag)
    labels = (_side_and_tag(view.side if grid.side_names else None, view.tag), tag)
    corner = next((label for label in labels if width_of(name + label) <= room), ())
    prefix = tag if not corner else ()
    prefix += say(f" {glyphs.DOT} ", "muted") if prefix and view.claims else ()
    coins = parts.purse(view)
    body = [
        *(_in_large(view, inner, grid.large_coins) if grid.grand else ()),
        *parts.spread_cards(view.cards, *grid.card, inner),
        prefix + parts.claims(view, inner - width_of(prefix)),
    ]
    return framed(
        [centred(row, inner) for row in body],
        (grid.width, grid.tile_height),
        "gold" if view.active else "danger" if view.targeted else "line",
        heavy=view.active,
        top=(name, corner),
        bottom=(
            coins if width_of(coins + view.status) <= room else parts.small_purse(view),
            view.status,
        ),
        margin=0,
    )


def _in_large(view: ShownSeat, width: int, with_coins: bool) -> Block:
    tone = parts.name_tone(view)
    name = large_and_tight(view.name, tone, width) or [(), say(view.name, tone), ()]
    coins = large(say(str(view.coins), "gold"), width - 4 - width_of(name[1]))
    if not with_coins:
        return name
    if view.out or not coins:
        return [spread(row, (), width - 2) for row in name]
    coin = ((), say(f"{glyphs.GOLD} ", "gold"), ())
    return [
        spread(left, mark + right, width - 2)
        for left, mark, right in zip(name, coin, coins, strict=True)
    ]

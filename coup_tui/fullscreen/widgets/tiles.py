"""A seat drawn as a tile or, where there is no room for tiles, as a row."""

from functools import lru_cache
from typing import NamedTuple

from coup_engine import Side
from coup_tui.client.seats import ShownSeat
from coup_tui.fullscreen.look.lettering import large
from coup_tui.fullscreen.look.theme import Look
from coup_tui.fullscreen.widgets.seats import claims, name_tone, purse, spread_cards, title
from coup_tui.text import Line, glyphs, joined, say, side_name, text_of
from coup_tui.text.cells import Block, centred, cut, fit, framed, gap, spread, width_of

_LEAST_WIDTH = 26  # holds the longest name with its marks
_LARGE_COINS_WIDTH = 7
_EDGE_MARKS = 8  # the cells of a top edge that its two labels cannot have
_CARD_SIZES = ((22, 13), (16, 8), (14, 8), (14, 7), (10, 5), (10, 3), (10, 1))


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
    for card in _CARD_SIZES:
        least = max(2 * card[0] + 3, _LEAST_WIDTH)
        if width < least or not count or (grand and card[1] < 3):
            continue
        rows = -(-count // (width // least))
        columns = -(-count // rows)
        grid = Grid(columns, rows, min(width // columns, least + 14), card, grand)
        if grid.height <= height:
            return grid
    return best_grid(count, width, height) if grand else None


@lru_cache(maxsize=8)
def with_large_names(grid: Grid, names: tuple[str, ...], height: int, look: Look) -> Grid:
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


def has_room_for_side(view: ShownSeat, grid: Grid) -> bool:
    """For either side's name, on the seat's own turn too, so that it never comes and goes."""
    name = title(view._replace(active=True, key=""))
    return all(
        width_of(name + _side_and_tag(side, view.tag)) <= grid.width - _EDGE_MARKS for side in Side
    )


def _side_and_tag(side: Side | None, tag: str) -> Line:
    words = [say(side_name(side), side) if side else (), say(tag, "muted") if tag else ()]
    return joined(words, say(f" {glyphs.DOT} ", "muted"))


@lru_cache(maxsize=64)
def tile(view: ShownSeat, grid: Grid, look: Look) -> Block:
    inner = grid.width - 2
    name, tag = title(view), _side_and_tag(None, view.tag)
    labels = (_side_and_tag(view.side if grid.side_names else None, view.tag), tag)
    corner = next((t for t in labels if width_of(name + t) <= grid.width - _EDGE_MARKS), ())
    prefix = tag if not corner else ()
    prefix += say(f" {glyphs.DOT} ", "muted") if prefix and view.claims else ()
    coins = purse(view)
    body = [
        *(_in_large(view, inner, grid.large_coins) if grid.grand else ()),
        *spread_cards(view.cards, *grid.card, inner),
        prefix + claims(view, inner - width_of(prefix)),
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
        rows = large(say(view.name, name_tone(view)), width + 1) or ()
        return [say(text_of(row)[:-1], name_tone(view)) for row in rows]
    blank: Block = [(), (), ()]
    coins = large(say("" if view.out else str(view.coins), "gold"), width) or blank
    room, tone = width - 5 - width_of(coins[0]), name_tone(view)
    forms = [view.name, *[f"{view.name[:length].strip()}." for length in range(8, 1, -1)]]
    starts = (large(say(form, tone), room) for form in forms)
    name = next(filter(None, starts), [(), say(view.name, tone), ()])
    coin = ((), say(f"{glyphs.GOLD} " * bool(width_of(coins[0])), "gold"), ())
    return [
        spread(left, mark + right, width - 2)
        for left, mark, right in zip(name, coin, coins, strict=True)
    ]


@lru_cache(maxsize=64)
def row(view: ShownSeat, width: int, name_width: int, look: Look) -> Line:
    """Columns for the name, who plays it, the cards, the coins, the claims and the status."""
    mark = f"[{view.key}]" if view.key else f" {glyphs.POINTER} " if view.active else "   "
    card_width = 6 if width - name_width < 75 else 12
    hand = spread_cards(view.cards, card_width, 1, 2 * card_width + 1)[0]
    columns = (
        *say(f"{mark} ", "bold gold"),
        *fit(title(view._replace(key="", active=False)), name_width),
        *fit(say(f" {view.tag}", "muted"), 6),
        *fit(hand, 2 * card_width + 2),
        *fit(purse(view), 11),
    )
    status = view.status and gap(1) + view.status + gap(1)
    line = spread(columns + claims(view, width - width_of(columns + status)), status, width)
    return tuple((text, f"on raised {tone}") for text, tone in line) if view.active else line

"""The seats around the table, and the player's own."""

from rich.cells import cell_len
from textual import events
from textual.geometry import Region
from textual.message import Message

from coup_tui.client.seats import ShownSeat
from coup_tui.fullscreen.look import theme
from coup_tui.fullscreen.widgets.canvas import Canvas
from coup_tui.fullscreen.widgets.seats import (
    Grid,
    best_grid,
    claims,
    has_room_for_side,
    purse,
    row,
    spread_cards,
    tile,
    title,
    with_large_names,
)
from coup_tui.text import Line, joined, say, side_name
from coup_tui.text.cells import Block, centred, first_that_fits, gap, side_by_side, spread, width_of

_WIDTH_BESIDE_NAMES = 61

_LARGE, _SMALL = (22, 14), (16, 8)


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
        grid = grid._replace(side_names=all(has_room_for_side(view, grid) for view in sided))
        names = tuple(view.name for view in self.model)
        return self._as_tiles(with_large_names(grid, names, height, theme.current()), width, height)

    def _as_rows(self, width: int) -> Block:
        longest = max(cell_len(view.name) for view in self.model)
        longest += 2 * any(view.side for view in self.model)
        name_width = min(longest, max(width - _WIDTH_BESIDE_NAMES, 8))
        self._places = {view.seat: Region(0, y, width, 1) for y, view in enumerate(self.model)}
        style = theme.current()
        return [row(view, width, name_width, style) for view in self.model]

    def _as_tiles(self, grid: Grid, width: int, height: int) -> Block:
        rows: list[Line] = [()] * ((height - grid.height) // 2)
        style = theme.current()
        for start in range(0, len(self.model), grid.columns):
            views = self.model[start : start + grid.columns]
            margin = (width - len(views) * grid.width) // 2
            for place, view in enumerate(views):
                left = margin + place * grid.width
                self._places[view.seat] = Region(left, len(rows), grid.width, grid.tile_height)
            tiles = side_by_side([tile(view, grid, style) for view in views])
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
        who = joined([title(view), purse(view)], say("  "))
        said = claims(view, room - width_of(who) - 2, always=False)
        notes = [[side, view.status, said], [view.status, said], [view.status], []]
        right = first_that_fits(room - width_of(who) - 1, *[joined(n, say("  ")) for n in notes])
        rows = [spread(who, right, room), *spread_cards(view.cards, *card, width)]
        return [*[()] * ((height - len(rows)) // 2), *[centred(row, width) for row in rows]]

"""The player's own seat, with the largest cards that fit."""

from coup_tui.client.seats import ShownSeat
from coup_tui.fullscreen.widgets import seat_parts as parts
from coup_tui.fullscreen.widgets.canvas import Canvas
from coup_tui.fullscreen.widgets.seat_rows import own_row
from coup_tui.text import joined, say, side_name
from coup_tui.text.cells import Block, centred, first_that_fits, spread, width_of

_LARGE, _SMALL = (22, 14), (16, 8)


class Hand(Canvas[ShownSeat | None]):
    def __init__(self) -> None:
        super().__init__(None)

    def draw(self, width: int, height: int) -> Block:
        view = self.model
        if view is None:
            return []
        if height == 1:
            return [own_row(view, width)]
        card = _LARGE if width > 2 * _LARGE[0] and height >= _LARGE[1] else _SMALL
        card = (card[0], min(card[1], height - 1))
        room = min(2 * card[0] + 1, width) - 2
        side = say(side_name(view.side), view.side) if view.side else ()
        who = joined([parts.title(view), parts.purse(view)], say("  "))
        said = parts.claims(view, room - width_of(who) - 2, always=False)
        notes = [[side, view.status, said], [view.status, said], [view.status], []]
        right = first_that_fits(room - width_of(who) - 1, *[joined(n, say("  ")) for n in notes])
        rows = [spread(who, right, room), *parts.spread_cards(view.cards, *card, width)]
        return [*[()] * ((height - len(rows)) // 2), *[centred(row, width) for row in rows]]

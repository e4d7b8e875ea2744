"""Where each part of the table goes. It depends on the terminal and the seats, never on a move."""

from typing import NamedTuple

from textual.geometry import NULL_REGION, Region

from coup_tui.fullscreen.widgets.board import best_grid

LEAST_WIDTH, LEAST_HEIGHT = 80, 24

_WIDE, _TALL = 127, 32  # From here on, the story has a column of its own.
_HAND_WIDTH, _STAGE_WIDTH, _STORY_WIDTH = 47, 33, 47

# From the best down: the rows of the hand, and of the cards that must then fit in others' tiles.
_SHARES = ((15, 3), (14, 3), (9, 3), (9, 1), (7, 1))


class Layout(NamedTuple):
    top_bar: Region
    board: Region
    hand: Region
    stage: Region
    story: Region
    coach: Region
    prompt: Region
    ways_in: Region
    key_bar: Region


def lay_out(
    width: int, height: int, seats: int, watching: bool, coach_rows: int = 0, ways_in_rows: int = 0
) -> Layout:
    prompt_rows = 4 if watching else 8 if height >= 40 else 7
    table = Region(0, 1, width, max(height - 2, 0))
    table, ways_in = _take_bottom(table, ways_in_rows)
    table, prompt = _take_bottom(table, prompt_rows)
    table, coach = _take_bottom(table, coach_rows)
    parts = _for_spectator(table, seats) if watching else _for_player(table, seats - 1, height)
    top_bar, key_bar = Region(0, 0, width, 1), Region(0, height - 1, width, 1)
    return Layout(top_bar, *parts, coach, prompt, ways_in, key_bar)


def _for_spectator(table: Region, seats: int) -> tuple[Region, Region, Region, Region]:
    rows = 13 if table.height >= 36 else 8 if table.height >= 24 else 6
    grid = best_grid(seats, table.width, table.height - rows, True)
    used = grid.height if grid else seats
    board, below = _take_bottom(table, min(table.height - used, max(rows, 13)))
    stage, story = below.split_vertical(max(below.width - max(_STORY_WIDTH, below.width // 3), 0))
    return board, NULL_REGION, stage, story


def _for_player(table: Region, others: int, height: int) -> tuple[Region, Region, Region, Region]:
    story = NULL_REGION
    if table.width >= _WIDE and height >= _TALL:
        story_width = min(max(table.width // 3, _STORY_WIDTH), 64)
        table, story = table.split_vertical(table.width - story_width)
    beside_hand = _STAGE_WIDTH if story else _STORY_WIDTH
    hand_rows, board_rows = _share(table, others, table.width >= _HAND_WIDTH + beside_hand)
    board, below = _take_bottom(table, hand_rows if story else table.height - board_rows)
    hand, rest = below.split_vertical(_HAND_WIDTH if hand_rows >= 14 else min(33, below.width // 2))
    if story:
        return board, hand, rest, story
    if rest.width >= _STAGE_WIDTH + _STORY_WIDTH:
        return board, hand, *rest.split_vertical(_STAGE_WIDTH)
    return board, hand, NULL_REGION, rest


def _share(table: Region, others: int, large_hand: bool) -> tuple[int, int]:
    """The rows for the hand and for the others."""
    for hand_rows, card_rows in _SHARES:
        grid = best_grid(others, table.width, table.height - hand_rows)
        if grid and grid.card[1] >= card_rows and (large_hand or hand_rows < 14):
            return hand_rows, grid.height
    board_rows = max(min(others, table.height - 2), 0)
    return table.height - board_rows, board_rows


def _take_bottom(area: Region, rows: int) -> tuple[Region, Region]:
    return area.split_horizontal(area.height - max(min(rows, area.height), 0))

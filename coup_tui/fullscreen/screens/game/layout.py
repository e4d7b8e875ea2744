"""Where each part of the table goes.

The seats and the hand depend on the terminal and the players, never on a move. Only the story gives
way to a prompt that needs more rows than usual.
"""

from typing import NamedTuple

from textual.geometry import NULL_REGION, Region

from coup_tui.fullscreen.look.sizes import LEAST_SIZE, USUAL_SIZE
from coup_tui.fullscreen.widgets.board import Names, best_grid, board_height

_WIDE, _TALL = 127, 32  # From here on, the story has a column of its own.
_HAND_WIDTH, _STAGE_WIDTH, _STORY_WIDTH = 47, 33, 47
_BANNER_WIDTH = 40  # holds the longest word in large letters

# From the best down: the rows of the hand, and of the cards that must then fit in others' tiles.
_SHARES = ((15, 3), (14, 3), (9, 3), (9, 1), (7, 1))

# The same for a stack, where the others may be rows.
_STACKED_HANDS = (9, 6, 4, 1)
_STACKED_STORY = 7  # leaves a moment its large letters
_STORY_BESIDE_A_PROMPT = (5, 2, 1)
_TWO_COLUMNS = 60  # From here on, a prompt is as low as at the usual size.


class Needs(NamedTuple):
    names: Names  # on the board
    is_watching: bool
    prompt_heights: tuple[int, ...]  # from the best
    key_rows: int = 1
    coach_rows: int = 0
    ways_in_rows: int = 0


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

    @property
    def banner(self) -> Region:
        """A moment covers the stage or the story, and never what a player decides by."""
        if self.stage.width >= _BANNER_WIDTH:
            return self.stage
        if not self.stage.area:
            return self.story
        return self.stage.union(self.story).intersection(self.stage.grow((0, _WIDE, 0, 0)))


def lay_out(width: int, height: int, needs: Needs) -> Layout:
    top_bar, table = Region(0, 0, width, height).split_horizontal(min(height, 1))
    spare = height - _least_height(width, needs)
    table, key_bar = _take_bottom(table, min(needs.key_rows, 1 + max(spare, 0)))
    table, ways_in = _take_bottom(table, needs.ways_in_rows)
    is_stacked = width < USUAL_SIZE.width or height < USUAL_SIZE.height
    parts, prompt_rows = _stacked(table, needs) if is_stacked else _spread(table, needs, height)
    table, prompt = _take_bottom(table, prompt_rows)
    table, coach = _take_bottom(table, needs.coach_rows)
    board, hand, stage, story = (part.intersection(table) for part in parts)
    return Layout(top_bar, board, hand, stage, story, coach, prompt, ways_in, key_bar)


def is_complete(width: int, height: int, needs: Needs) -> bool:
    return width >= LEAST_SIZE.width and height >= _least_height(width, needs)


def _least_height(width: int, needs: Needs) -> int:
    """A row for each bar, each seat and the story, and the rest as it must be."""
    prompt = (7 if width >= _TWO_COLUMNS else 10) - 3 * needs.is_watching
    seats = needs.names.seats + (not needs.is_watching)
    return 3 + seats + needs.coach_rows + prompt + needs.ways_in_rows


_Parts = tuple[Region, Region, Region, Region]  # the board, the hand, the stage and the story


def _stacked(table: Region, needs: Needs) -> tuple[_Parts, int]:
    names, width = needs.names, table.width
    usual = 5 if needs.is_watching else 7 if width >= _TWO_COLUMNS else 10
    room = table.height - needs.coach_rows - usual - _STACKED_STORY
    hand_rows = 0 if needs.is_watching else _stacked_hand(names, width, room)
    board, rest = _take_top(table, board_height(names, width, room - hand_rows, needs.is_watching))
    hand, story = _take_top(rest, hand_rows)
    prompt_rows = _stacked_prompt(needs, story.height - needs.coach_rows)
    return (board, hand, NULL_REGION, story), prompt_rows


def _stacked_hand(names: Names, width: int, room: int) -> int:
    """The others' seats come first: the hand has portraits only if they lose nothing by it."""
    plainest = board_height(names, width, min(room - 1, 2 * names.seats))
    return next((rows for rows in _STACKED_HANDS if rows + plainest <= room), 1)


def _stacked_prompt(needs: Needs, room: int) -> int:
    """No lower than usual while the story has enough, so that it seldom changes."""
    steady = min(5 if needs.is_watching else 7, room - _STACKED_STORY)
    for story_rows in _STORY_BESIDE_A_PROMPT:
        for rows in needs.prompt_heights:
            if rows + story_rows <= room:
                return max(rows, steady)
    return max(room - 1, min(*needs.prompt_heights, 7))


def _spread(table: Region, needs: Needs, height: int) -> tuple[_Parts, int]:
    usual = (4 if needs.is_watching else 7) + (height >= 40)
    table, _below = _take_bottom(table, usual + needs.coach_rows)
    names = needs.names
    parts = _for_spectator(table, names) if needs.is_watching else _for_player(table, names, height)
    return parts, max(usual, min(needs.prompt_heights))


def _for_spectator(table: Region, names: Names) -> _Parts:
    rows = 13 if table.height >= 36 else 8 if table.height >= 24 else 6
    grand = best_grid(names, table.width, table.height - min(rows, 10), True)
    used = board_height(names, table.width, table.height - rows, True)
    used = max(used, grand.height) if grand and grand.grand else used
    board, below = _take_bottom(table, min(table.height - used, max(rows, 13)))
    stage, story = below.split_vertical(max(below.width - max(_STORY_WIDTH, below.width // 3), 0))
    return board, NULL_REGION, stage, story


def _for_player(table: Region, names: Names, height: int) -> _Parts:
    story = NULL_REGION
    if table.width >= _WIDE and height >= _TALL:
        story_width = min(max(table.width // 3, _STORY_WIDTH), 64)
        table, story = table.split_vertical(table.width - story_width)
    beside_hand = _STAGE_WIDTH if story else _STORY_WIDTH
    hand_rows, board_rows = _share(table, names, table.width >= _HAND_WIDTH + beside_hand)
    board, below = _take_bottom(table, hand_rows if story else table.height - board_rows)
    hand, rest = below.split_vertical(_HAND_WIDTH if hand_rows >= 14 else min(33, below.width // 2))
    if story:
        return board, hand, rest, story
    if rest.width >= _STAGE_WIDTH + _STORY_WIDTH:
        return board, hand, *rest.split_vertical(_STAGE_WIDTH)
    return board, hand, NULL_REGION, rest


def _share(table: Region, names: Names, large_hand: bool) -> tuple[int, int]:
    """The rows for the hand and for the others."""
    for hand_rows, card_rows in _SHARES:
        grid = best_grid(names, table.width, table.height - hand_rows)
        if grid and grid.card[1] >= card_rows and (large_hand or hand_rows < 14):
            return hand_rows, grid.height
    board_rows = max(min(names.seats, table.height - 2), 0)
    return table.height - board_rows, board_rows


def _take_top(area: Region, rows: int) -> tuple[Region, Region]:
    return area.split_horizontal(max(min(rows, area.height), 0))


def _take_bottom(area: Region, rows: int) -> tuple[Region, Region]:
    return _take_top(area, area.height - max(rows, 0))

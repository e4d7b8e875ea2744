"""What the game asks of the player, or whom it waits for."""

from collections.abc import Sequence
from typing import NamedTuple

from textual import events, on
from textual.geometry import Region
from textual.message import Message

from coup_tui.client.prompts.base import Prompt, Wordings
from coup_tui.fullscreen.widgets.canvas import Canvas
from coup_tui.fullscreen.widgets.choices import Arrangement, arrangements, drawn
from coup_tui.text import Line, glyphs, joined, say, toned
from coup_tui.text.cells import Block, cut, first_that_fits, framed, gap, width_of, wrap

_BARS = (10, 5, 0)  # the timer's cells, as there is room
_HURRY_SECONDS = 5
_FRAME = 2
_ONE_LABEL, _TWO_LABELS = 5, 8  # the cells of an edge that its labels cannot have
_WIDTH_WITH_MARGINS = 60


class TimeLeft(NamedTuple):
    seconds: int
    length: float
    offer: Line = ()  # of more time
    is_pause: bool = False  # which is counted in minutes


class ShownPrompt(NamedTuple):
    prompt: Prompt = Prompt()
    keys: Sequence[str] = ()  # of its choices
    cursor: int = 0
    time_left: TimeLeft | None = None
    notice: Line = ()


class _Edges(NamedTuple):
    title: Line  # empty if it is too long, and so is in the body
    top_clock: Line = ()
    bottom_clock: Line = ()


class PromptBox(Canvas[ShownPrompt]):
    class Pointed(Message):
        """The mouse is over a choice, or has clicked it."""

        def __init__(self, index: int, mouse: events.MouseEvent) -> None:
            super().__init__()
            self.index, self.mouse = index, mouse

    def __init__(self) -> None:
        super().__init__(ShownPrompt())
        self.column_height = 1
        self._places: list[Region] = []

    def heights(self, width: int) -> tuple[int, ...]:
        """Those at which all of the prompt shows, the best first. The cursor changes none."""
        whole = [each for each in self._arrangements(width) if not each.cuts_labels]
        return tuple(self._height(each, width) for each in whole or self._arrangements(width))

    def draw(self, width: int, height: int) -> Block:
        prompt, keys, cursor, _time_left, notice = self.model
        ways, edges, margin = self._arrangements(width), self._edges(width), _margin(width)
        text, rows = self._text(width), height - _FRAME
        fitting = [each for each in ways if self._height(each, width) <= height]
        fitting += [each for each in ways if len(text) + each.height <= rows]
        way = fitting[0] if fitting else ways[-1]
        text = text[: max(rows - way.height, 0)]
        menu, places = drawn(prompt.choices, keys, cursor, way)
        self._places = [place.translate((1 + margin, 1 + len(text))) for place in places]
        self.column_height = way.choices_in_column

        notes, spare = self._notes(way, cursor), rows - len(text) - len(menu)
        foot = next((f for note in notes if len(f := _paragraph(note, width)) <= spare), [])
        room = _note_room(edges, width)
        in_edge = () if foot else first_that_fits(room, *notes, otherwise=cut(notice, room))
        return framed(
            [gap(margin) + row for row in (*text, *menu, *[()] * (spare - len(foot)), *foot)],
            (width, height),
            "gold" if prompt.urgent else "line",
            heavy=prompt.urgent,
            top=(edges.title, edges.top_clock),
            bottom=(in_edge, edges.bottom_clock),
            margin=0,
        )

    def _arrangements(self, width: int) -> Sequence[Arrangement]:
        return arrangements(self.model.prompt.choices, width - _FRAME - 2 * _margin(width))

    def _height(self, way: Arrangement, width: int) -> int:
        cursors = range(len(self.model.prompt.choices) or 1)
        shortest = [self._notes(way, cursor)[-1] for cursor in cursors]
        room = _note_room(self._edges(width), width)
        foot = max(len(_paragraph(note, width)) * (width_of(note) > room) for note in shortest)
        return _FRAME + len(self._text(width)) + way.height + foot

    def _title(self) -> Line:
        prompt = self.model.prompt
        return toned(prompt.title, "bold gold" if prompt.urgent else "bold")

    def _text(self, width: int) -> Block:
        title = () if self._edges(width).title else self._title()
        return [*_paragraph(title, width), *_paragraph(self.model.prompt.text, width)]

    def _notes(self, way: Arrangement, cursor: int) -> Wordings:
        prompt = self.model.prompt
        if self.model.notice or not prompt.choices:
            return (self.model.notice,) if self.model.notice else prompt.note
        choice = prompt.choices[cursor]
        is_left_out = not way.is_whole and choice.details[0] and not choice.explanation
        details = tuple(toned(each, "muted") for each in choice.details if each)
        return details[:1] if is_left_out else choice.explanation or prompt.note

    def _edges(self, width: int) -> _Edges:
        """What has no room beside the title goes to the bottom edge: the offer, then the timer."""
        title, time_left = self._title(), self.model.time_left
        title = title if width_of(title) <= width - _ONE_LABEL else ()
        if time_left is None:
            return _Edges(title)
        offer, clocks = time_left.offer, [_clock(time_left, cells) for cells in _BARS]
        ways = [
            *(_Edges(title, joined([offer, clock], gap(1))) for clock in clocks[:-1]),
            *(_Edges(title, clock, offer) for clock in clocks),
        ]
        room = width - _TWO_LABELS - width_of(title)
        below = _Edges(title, (), joined([offer, clocks[1]], gap(1)))
        return next((way for way in ways if width_of(way.top_clock) <= room), below)

    @on(events.MouseMove)
    @on(events.Click)
    def _point(self, event: events.MouseEvent) -> None:
        for index, place in enumerate(self._places):
            if place.contains(event.x, event.y):
                self.post_message(self.Pointed(index, event))


def _margin(width: int) -> int:
    """Beside the choices. A narrow box has no cells to spare."""
    return int(width >= _WIDTH_WITH_MARGINS)


def _paragraph(line: Line, width: int) -> Block:
    return [gap(1 - _margin(width)) + row for row in wrap(line, width - 4)] if line else []


def _note_room(edges: _Edges, width: int) -> int:
    clock = width_of(edges.bottom_clock)
    return width - (_TWO_LABELS + clock if clock else _ONE_LABEL)


def _clock(time_left: TimeLeft, cells: int) -> Line:
    full = min(-(-cells * time_left.seconds // max(round(time_left.length), 1)), cells)
    tone = "bold danger" if time_left.seconds <= _HURRY_SECONDS else "gold"
    bar = ((glyphs.TICK * full, tone), (glyphs.TOCK * (cells - full), "line")) if cells else ()
    minutes, seconds = divmod(time_left.seconds, 60)
    left = f"{minutes}:{seconds:02}" if time_left.is_pause else f"{time_left.seconds:2} s"
    return joined([bar, say(left, tone)], gap(1))

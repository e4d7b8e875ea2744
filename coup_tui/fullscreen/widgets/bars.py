"""The strips above and below the table, and the coach's."""

from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from textual import events
from textual.message import Message

from coup_tui.fullscreen.widgets.canvas import Canvas
from coup_tui.text import Line, joined, say, toned
from coup_tui.text.cells import Block, first_that_fits, fit, gap, key_hint, spread, width_of, wrap

_LEAST_TITLE = 14


class Heading(NamedTuple):
    """`facts` and `warning` go from the longest wording to the shortest."""

    title: Line = ()
    facts: tuple[Line, ...] = ((),)
    warning: tuple[Line, ...] = ()  # takes the whole strip


class TopBar(Canvas[Heading]):
    DEFAULT_CSS = "TopBar { height: 1; }"

    def __init__(self) -> None:
        super().__init__(Heading())

    def draw(self, width: int, height: int) -> Block:
        title, facts, warning = self.model
        if warning:
            line = gap(1) + first_that_fits(width - 1, *warning)
            return [toned(fit(line, width), "bold reverse danger")]
        left = (*say(" COUP ", "bold reverse gold"), *gap(1), *title)
        right = first_that_fits(width - 9 - min(width_of(title), _LEAST_TITLE), *facts)
        return [toned(spread(left, gap(1) + right + gap(1), width), "on raised")]


class KeyBar(Canvas[tuple[tuple[str, str], ...]]):
    """Shows (key, label) pairs, which can be clicked too."""

    class Clicked(Message):
        def __init__(self, key: str) -> None:
            super().__init__()
            self.key = key

    def __init__(self) -> None:
        super().__init__(())
        self._ends: list[int] = []

    def draw(self, width: int, height: int) -> Block:
        hints = [key_hint(key, label) for key, label in self.model]
        spare = width - 1 - sum(map(width_of, hints))
        between = gap(max(min(spare // max(len(hints) - 1, 1), 3), 1))
        self._ends = [1 + width_of(joined(hints[: i + 1], between)) for i in range(len(hints))]
        return [toned(fit(gap(1) + joined(hints, between), width), "on raised")]

    def on_click(self, event: events.Click) -> None:
        if (index := bisect_right(self._ends, event.x)) < min(len(self.model), len(self._ends)):
            self.post_message(self.Clicked(self.model[index][0]))


def fits_key_bar(keys: Iterable[tuple[str, str]], width: int) -> bool:
    return sum(1 + width_of(key_hint(key, label)) for key, label in keys) <= width


class CoachStrip(Canvas[Line]):
    def __init__(self) -> None:
        super().__init__(())

    def draw(self, width: int, height: int) -> Block:
        if not self.model:
            return []
        rows = [*wrap(self.model, width - 3), *[()] * height][:height]
        return [toned(fit(say("┃ ", "good") + row, width), "on raised") for row in rows]

"""The strips above and below the table, and the coach's."""

from collections.abc import Iterable
from typing import NamedTuple

from textual import events
from textual.geometry import Region, Size
from textual.message import Message

from coup_tui.fullscreen.widgets.canvas import Canvas
from coup_tui.text import Line, say, toned
from coup_tui.text.cells import Block, first_that_fits, fit, gap, key_hint, spread, width_of, wrap

_LEAST_TITLE = 14

Keys = tuple[tuple[str, str], ...]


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
        badge, least_title = say(" COUP ", "bold reverse gold"), min(width_of(title), _LEAST_TITLE)
        if width_of(badge + facts[-1]) + 3 + least_title > width:
            badge = ()  # It is the first to give way, and then the title.
        room = width - 3 - width_of(badge)
        right = first_that_fits(max(room - least_title, min(width_of(facts[-1]), room)), *facts)
        left = badge + gap(1) + title
        return [toned(spread(left, gap(1) + right + gap(1), width), "on raised")]


class KeyBar(Canvas[Keys]):
    """Shows (key, label) pairs, which can be clicked too. It takes a second row if it must."""

    DEFAULT_CSS = "KeyBar { height: auto; }"

    class Clicked(Message):
        def __init__(self, key: str) -> None:
            super().__init__()
            self.key = key

    def __init__(self) -> None:
        super().__init__(())
        self._places: dict[str, Region] = {}

    def rows_needed(self, width: int) -> int:
        return 1 if fits_key_bar(self.model, width) else 2

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return self.rows_needed(width)

    def show(self, model: Keys) -> None:
        width = self.outer_size.width
        before = self.rows_needed(width)
        super().show(model)
        if self.rows_needed(width) != before:
            self.refresh(layout=True)

    def draw(self, width: int, height: int) -> Block:
        self._places, lines = {}, list[Line]()
        for y, row in enumerate(_key_rows(self.model, width, height)):
            hints = [_hint(key, label) for key, label in row]
            spare = width - 1 - sum(map(width_of, hints))
            between = max(min(spare // max(len(hints) - 1, 1), 3), 1)
            line = gap(1)
            for (key, _label), hint in zip(row, hints, strict=True):
                self._places[key] = Region(width_of(line), y, width_of(hint) + between, 1)
                line += hint + gap(between)
            lines.append(line[:-1])
        return [toned(fit(line, width), "on raised") for line in [*lines, *[()] * height]]

    def on_click(self, event: events.Click) -> None:
        for key, place in self._places.items():
            if place.contains(event.x, event.y):
                self.post_message(self.Clicked(key))


def _hint(key: str, label: str) -> Line:
    return key_hint(key, label) if label else say(key, "bold gold")


def _key_rows(keys: Keys, width: int, height: int) -> list[Keys]:
    """No key is left off. Labels are, from the last but one backwards: the last is the way out."""
    rows = [keys]
    for first_bare in range(len(keys) - 1, -1, -1):
        bare = [(key, "") for key, _label in keys[first_bare:-1]]
        rows = [(*keys[:first_bare], *bare, keys[-1])]
        if height > 1 and not fits_key_bar(rows[0], width):
            splits = ([rows[0][:at], rows[0][at:]] for at in range(len(keys), 0, -1))
            rows = min(splits, key=lambda halves: max(map(_width_of_keys, halves)))
        if all(fits_key_bar(row, width) for row in rows):
            break
    return rows


def _width_of_keys(keys: Iterable[tuple[str, str]]) -> int:
    return sum(1 + width_of(_hint(key, label)) for key, label in keys)


def fits_key_bar(keys: Iterable[tuple[str, str]], width: int) -> bool:
    return _width_of_keys(keys) <= width


class CoachStrip(Canvas[Line]):
    def __init__(self) -> None:
        super().__init__(())

    def rows(self, width: int) -> Block:
        return wrap(self.model, width - 3) if self.model else []

    def draw(self, width: int, height: int) -> Block:
        if not self.model:
            return []
        rows = [*self.rows(width), *[()] * height][:height]
        return [toned(fit(say("┃ ", "good") + row, width), "on raised") for row in rows]

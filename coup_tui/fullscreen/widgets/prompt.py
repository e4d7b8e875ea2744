"""What the game asks of the player, or whom it waits for."""

from collections.abc import Sequence
from typing import NamedTuple

from textual import events, on
from textual.geometry import Region
from textual.message import Message

from coup_tui.client.prompts.base import Choice, Prompt, Wordings
from coup_tui.fullscreen.widgets.canvas import Canvas
from coup_tui.text import Line, glyphs, joined, say, text_of, toned
from coup_tui.text.cells import (
    Block,
    first_that_fits,
    fit,
    framed,
    gap,
    side_by_side,
    width_of,
    wrap,
)

_BAR = 10
_HURRY_SECONDS = 5
_LEAST_COLUMN = 24
_TERMS_WIDTH = 23  # A wide screen has room after an action's terms for its gist.


class TimeLeft(NamedTuple):
    seconds: int
    length: float


class ShownPrompt(NamedTuple):
    prompt: Prompt = Prompt()
    keys: Sequence[str] = ()  # of its choices
    cursor: int = 0
    time_left: TimeLeft | None = None
    notice: Line = ()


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

    def draw(self, width: int, height: int) -> Block:
        prompt, _keys, cursor, time_left, notice = self.model
        inner, rows = width - 4, height - 2
        text = wrap(prompt.text, inner) if prompt.text else []
        notes = prompt.note
        if prompt.choices:
            notes = prompt.choices[cursor].explanation or notes
            text = text[: max(rows - min(len(prompt.choices), 2), 0)]
        note = first_that_fits(inner - 1, *((notice,) if notice else notes))
        body = [*text, *self._menu(inner, rows - len(text), 1 + len(text))]
        if note and len(body) < rows:
            body, note = [*body, *[()] * (rows - len(body) - 1), note], ()
        tone = "gold" if prompt.urgent else "line"
        return framed(
            body,
            (width, height),
            tone,
            heavy=prompt.urgent,
            top=(toned(prompt.title, "bold gold" if prompt.urgent else "bold"), _bar(time_left)),
            bottom=(note, ()),
        )

    def _menu(self, width: int, height: int, top: int) -> Block:
        choices, keys, cursor = self.model.prompt.choices, self.model.keys, self.model.cursor
        self._places = []
        if not choices:
            return []
        count = max(min(-(-len(choices) // max(height, 1)), width // _LEAST_COLUMN), 1)
        count = 2 if count == 1 and len(choices) > 4 and width >= 2 * _LEAST_COLUMN else count
        self.column_height = tall = -(-len(choices) // count)
        wide = (width - count + 1) // count
        columns = []
        for first in range(0, len(choices), tall):
            some = choices[first : first + tall]
            labels = min(max(width_of(choice.label) for choice in some), wide - 6)
            if shortest := max(width_of(details_of(choice)[-1]) for choice in some):
                labels = min(labels, max(wide - 7 - shortest, 14))
            left = 2 + first // tall * (wide + 1)
            self._places += [Region(left, top + y, wide, 1) for y in range(len(some))]
            column = [
                _row(choice, keys[index], index == cursor, labels, wide)
                for index, choice in enumerate(some, first)
            ]
            columns.append(column + [gap(wide)] * (tall - len(some)))
        return side_by_side(columns, 1)

    @on(events.MouseMove)
    @on(events.Click)
    def _point(self, event: events.MouseEvent) -> None:
        for index, place in enumerate(self._places):
            if place.contains(event.x, event.y):
                self.post_message(self.Pointed(index, event))


def details_of(choice: Choice) -> Wordings:
    """With an action's coins in a column of their own, and its gist if there is room."""
    if choice.coins is None:
        return choice.details
    coins = choice.coins + gap(2 - width_of(choice.coins))
    terms = [joined([coins, details], gap(1)) for details in choice.details]
    return (fit(terms[0], _TERMS_WIDTH) + choice.gist, *terms) if choice.gist else tuple(terms)


def _row(choice: Choice, key: str, pointed: bool, label_width: int, width: int) -> Line:
    between = 1 if width < 50 else 2
    line = (
        (f"{glyphs.POINTER} " if pointed else "  ", "bold gold"),
        (" -  " if choice.is_barred else f"[{key}] ", "bold gold"),
        *fit(toned(choice.label, "bold"), label_width),
        *gap(between),
        *toned(first_that_fits(width - 6 - between - label_width, *details_of(choice)), "muted"),
    )
    row = fit(say(text_of(line), "muted") if choice.is_barred else line, width)
    return toned(row, "on chosen") if pointed else row


def _bar(time_left: TimeLeft | None) -> Line:
    if time_left is None:
        return ()
    full = min(-(-_BAR * time_left.seconds // max(round(time_left.length), 1)), _BAR)
    tone = "bold danger" if time_left.seconds <= _HURRY_SECONDS else "gold"
    return (
        (glyphs.TICK * full, tone),
        (glyphs.TOCK * (_BAR - full), "line"),
        (f" {time_left.seconds:2} s", tone),
    )

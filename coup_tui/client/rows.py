"""What a menu holds, and how one row of it is drawn."""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple, TypeVar

from coup_tui.text import glyphs
from coup_tui.text.cells import fit, gap, spread
from coup_tui.text.i18n import _
from coup_tui.text.narration import Line, say, toned

Value = TypeVar("Value")


class Row(NamedTuple):
    """A row with neither `choose` nor `step` is only to be read."""

    label: Line
    value: Line = ()
    key: str = ""
    choose: Callable[[], object] | None = None
    step: Callable[[int], object] | None = None  # To the next value (1) or the one before (-1).
    help: str = ""
    id: Hashable = None  # The cursor stays with it when rows come and go.

    def pick(self) -> None:
        if self.choose:
            self.choose()
        elif self.step:
            self.step(1)

    def drawn(self, width: int, *, pointed: bool, keyed: bool) -> Line:
        pointer = say(f"{glyphs.POINTER} ", "bold gold") if pointed else gap(2)
        key = say(f"[{self.key}] ", "bold gold") if self.key else gap(4 if keyed else 0)
        value = self.value
        if self.step:
            tone = "gold" if pointed else "muted"
            value = (("◄ ", tone), *value, (" ►", tone))
        line = fit(spread(pointer + key + self.label, gap(1) + value, width - 1), width)
        return toned(line, "on chosen") if pointed else line


class Page(NamedTuple):
    title: str = ""
    rows: Sequence[Row] = ()
    lead: Sequence[Line] = ()  # Paragraphs above the rows.
    note: Line = ()  # At the foot, unless the row under the cursor has help.
    corner: Line = ()  # In the top edge, opposite the title.


def cycled(values: Sequence[Value], current: Value, step: int) -> Value:
    return values[(values.index(current) + step) % len(values)]


def switch_text(on: bool) -> Line:
    return say(_("on"), "bold good") if on else say(_("off"), "muted")

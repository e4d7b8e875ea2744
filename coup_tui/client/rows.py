"""A list of things to read, choose or change, as any front end gets it."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from coup_tui.text import Line, _, say

Value = TypeVar("Value")


class Row(NamedTuple):
    """A row with neither `choose` nor `step` is only to be read.

    `choose` may return a coroutine, if it has a question to ask. The front end runs that.
    """

    label: Line
    value: Line = ()
    key: str = ""  # what else picks it, which is for each front end to say
    choose: Callable[[], object] | None = None
    step: Callable[[int], object] | None = None  # To the next value (1) or the one before (-1).
    help: str = ""
    id: Hashable = None  # The cursor stays with it when rows come and go.
    values: Sequence["Row"] = ()  # All that `step` goes through, each to be chosen at once.

    def offering(
        self, values: Mapping[Value, Line], current: Value, change: Callable[[Value], object] | None
    ) -> "Row":
        """This row with one of several values, which can be changed if there is a `change`."""
        if change is None:
            return self._replace(value=values[current])
        return self._replace(
            value=values[current],
            step=lambda by: change(cycled(list(values), current, by)),
            values=[Row(name, choose=partial(change, value)) for value, name in values.items()],
        )

    def pick(self) -> object:
        return self.choose() if self.choose else self.step and self.step(1)


def cycled(values: Sequence[Value], current: Value, step: int) -> Value:
    return values[(values.index(current) + step) % len(values)]


def on_and_off() -> dict[bool, Line]:
    return {True: say(_("on"), "bold good"), False: say(_("off"), "muted")}

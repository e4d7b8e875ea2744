"""What every view is made of: parts for the page, and the buttons among them."""

import asyncio
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from coup_tui.client.rows import Row
from coup_tui.text import Line, say, text_of

Json = dict[str, Any]
Result = TypeVar("Result")


class Buttons:
    """Those of one drawing, by id. An id names the state that it was drawn for, where that matters.

    What a press returns may be a coroutine, if it has a question to ask.
    """

    def __init__(self) -> None:
        self.presses: dict[str, Callable[[str], object]] = {}

    def add(self, id: str, label: Line | str, press: Callable[[], object]) -> Json:
        return self.with_text(id, label, lambda text: press())

    def with_text(self, id: str, label: Line | str, press: Callable[[str], object]) -> Json:
        """It is given what has been typed beside it."""
        self.presses[id] = press
        return {"id": id, "label": say(label) if isinstance(label, str) else label}

    def command(self, row: Row, scope: str = "") -> Json:
        """It is known by its label, so a tap meant for "Pause" never resumes. It may be off."""
        id = f"command:{scope}:{text_of(row.label)}"
        if row.choose is None:
            return {"id": id, "label": row.label, "isBarred": True, "reason": row.help}
        return self.add(id, row.label, row.choose) | {"value": row.value}

    def row(self, id: str, row: Row) -> Json:
        values = [
            self.add(f"{id}={place}:{len(row.values)}", each.label, each.pick)
            | {"isChosen": each.label == row.value}
            for place, each in enumerate(row.values)
        ]
        return {
            "id": id,
            "label": row.label,
            "value": row.value,
            "help": row.help,
            "button": row.choose and self.add(id, row.label, row.choose),
            "values": values,
        }


class View(Generic[Result]):
    """It is shown until it has a result."""

    def __init__(self) -> None:
        self.result: asyncio.Future[Result] = asyncio.get_running_loop().create_future()

    def finish(self, result: Result) -> None:
        if not self.result.done():
            self.result.set_result(result)

    def draw(self, buttons: Buttons) -> Json:
        """No part may be changed once it has been returned: the next is compared with it."""
        raise NotImplementedError

    def reword(self) -> None:
        """The viewer's language, or the cards' names, have changed."""

    def close(self) -> None:
        """It is no longer shown."""

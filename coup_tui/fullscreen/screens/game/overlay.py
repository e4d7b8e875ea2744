"""A page to read over the table, while the game goes on."""

from collections.abc import Callable
from typing import NamedTuple

from textual import events
from textual.app import ComposeResult

from coup_tui.fullscreen.screens.base import CoupModal
from coup_tui.fullscreen.widgets.canvas import Canvas
from coup_tui.text import Line, _, joined, say
from coup_tui.text.cells import Block, framed, key_hint

Write = Callable[[int], Block]
"""Lays out a page for a width."""

_WIDTH = 88


class _Place(NamedTuple):
    top: int = 0
    alert: Line = ()


class _Page(Canvas[_Place]):
    def __init__(self, title: str, write: Write) -> None:
        super().__init__(_Place())
        self._title, self._write = title, write
        self._last_top = 0

    def slide(self, rows: int) -> None:
        self.show(self.model._replace(top=min(max(self.model.top + rows, 0), self._last_top)))

    def draw(self, width: int, height: int) -> Block:
        rows = self._write(width - 4)
        self._last_top = max(len(rows) - (height - 2), 0)
        top = min(self.model.top, self._last_top)
        more = key_hint("↓", _("More")) if top < self._last_top else ()
        hints = joined([more, key_hint(_("Esc"), _("Close"))], say("   "))
        title = say(self._title, "bold gold")
        return framed(
            rows[top:], (width, height), "gold", top=(title, ()), bottom=(self.model.alert, hints)
        )


class Overlay(CoupModal[None]):
    """Closed by Esc, Enter, a click, or the key that opened it."""

    def __init__(self, title: str, write: Write, key: str) -> None:
        super().__init__()
        self._page, self._write, self._key = _Page(title, write), write, key

    def compose(self) -> ComposeResult:
        yield self._page

    def follow(self, waited_for: bool) -> None:
        alert = say(_("The game is waiting for you"), "bold reverse gold") if waited_for else ()
        self._page.model = self._page.model._replace(alert=alert)
        self._page.redraw()

    def on_resize(self, event: events.Resize) -> None:
        width = min(event.size.width, _WIDTH)
        self._page.styles.width = width
        self._page.styles.height = min(len(self._write(width - 4)) + 2, event.size.height)

    def on_key(self, event: events.Key) -> None:
        page = self._page.outer_size.height - 3
        steps = {"up": -1, "down": 1, "pageup": -page, "pagedown": page, "space": page}
        if event.key in steps:
            self._page.slide(steps[event.key])
        elif event.key in ("escape", "enter", "q") or event.character == self._key:
            event.stop()
            self.dismiss()

    def on_mouse_scroll_up(self) -> None:
        self._page.slide(-2)

    def on_mouse_scroll_down(self) -> None:
        self._page.slide(2)

    def on_click(self) -> None:
        self.dismiss()

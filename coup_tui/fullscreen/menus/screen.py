"""A screen of menus, with a row of keys at its foot."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from textual import events

from coup_tui.fullscreen.menus.menu import Menu, start
from coup_tui.fullscreen.screens.base import CoupScreen, Result
from coup_tui.fullscreen.widgets.bars import KeyBar


class Hint(NamedTuple):
    """A key of the whole screen. One without `press` only says what a menu's key does."""

    key: str
    label: str
    press: Callable[[], object] | None = None


class MenuScreen(CoupScreen[Result]):
    """Subclasses compose menus, and give them their pages in `fill`."""

    AUTO_FOCUS = ""
    DEFAULT_CSS = "MenuScreen KeyBar { dock: bottom; height: 1; }"

    def fill(self) -> None:
        raise NotImplementedError

    def hints(self) -> Sequence[Hint]:
        return ()

    def escape(self) -> None:
        self.dismiss()

    def menu(self, id: str) -> Menu:
        return self.query_one(f"#{id}", Menu)

    def show_all(self) -> None:
        if self.is_gone:
            return
        self.fill()
        if self.focused is None or not self.focused.focusable:
            menus = (menu for menu in self.query(Menu) if menu.focusable)
            self.set_focus(next(menus, None))
        self._show_hints()

    def on_mount(self) -> None:
        self.show_all()

    def on_screen_resume(self) -> None:
        self.show_all()  # The language may have changed meanwhile.

    def on_descendant_focus(self) -> None:
        self._show_hints()

    def _show_hints(self) -> None:
        for bar in () if self.is_gone else self.query(KeyBar):
            bar.show(tuple((hint.key, hint.label) for hint in self.hints()))

    def on_key_bar_clicked(self, event: KeyBar.Clicked) -> None:
        self._press(event.key)

    def on_key(self, event: events.Key) -> None:
        if not self.is_active or not (self.focused is None or isinstance(self.focused, Menu)):
            return  # The key is for a screen that has gone, or somebody is typing.
        if event.key == "escape":
            self.escape()
        elif event.is_printable and event.character:
            self._press(event.character.lower())

    def _press(self, key: str) -> None:
        rows = (row for menu in self.query(Menu) for row in menu.model.rows)
        presses = {hint.key: hint.press for hint in self.hints()}
        if press := (presses | {row.key: row.pick for row in rows}).get(key):
            start(self, press())

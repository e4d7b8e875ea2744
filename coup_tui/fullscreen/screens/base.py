"""What all of the app's screens have in common."""

from typing import TYPE_CHECKING, TypeVar

from textual import events
from textual.app import App
from textual.await_complete import AwaitComplete
from textual.screen import ModalScreen, Screen

from coup_tui.client.front_end import FrontEnd
from coup_tui.config.settings import Settings
from coup_tui.text import _
from coup_tui.text.layouts import KeyPlaces, is_of_another_script

if TYPE_CHECKING:
    # What screens may use of the app, which itself imports them.
    class _App(App[None], FrontEnd):
        key_places: KeyPlaces


Result = TypeVar("Result")

NARROW_OR_WIDE = [(0, "-narrow"), (64, "-wide")]
"""Breakpoints, for a screen whose parts go one below the other, or lose their margins."""


class CoupScreen(Screen[Result]):
    if TYPE_CHECKING:

        @property
        def app(self) -> _App: ...  # type: ignore[override]

    @property
    def settings(self) -> Settings:
        return self.app.settings

    @property
    def is_gone(self) -> bool:
        """A session's news may still reach a screen whose widgets are being removed."""
        return not self.app.is_running or (self.is_mounted and self not in self.app.screen_stack)

    async def on_event(self, event: events.Event) -> None:
        """A character is text for the field that has the focus, or else a key, by its place."""
        if isinstance(event, events.Key) and event.character and event.is_printable:
            if self.focused and self.focused.check_consume_key(event.key, event.character):
                self.focused.post_message(event.copy())  # It came before the field had the focus.
                return
            key = self.app.key_places.key_for(event.character)
            if key != event.character:
                event.key = event.character = key
            elif is_of_another_script(key):
                sentence = _(
                    "“{letter}” is not a key here. If the letter keys do nothing, "
                    "switch to a Latin layout, or use the arrows and Enter."
                )
                self.app.warn_once(sentence.format(letter=key), topic="layout")
        await super().on_event(event)

    def dismiss(self, result: Result | None = None) -> AwaitComplete:
        """Close this screen, with any dialog that is open over it. A second call does nothing.

        Other machines decide when some screens end, and Textual's own would close the top one.
        """
        if self not in self.app.screen_stack:
            return AwaitComplete()
        while self.app.screen is not self:
            self.app.pop_screen()
        return super().dismiss(result)


class CoupModal(ModalScreen[Result], CoupScreen[Result]):
    """A screen over another, which stays visible and gets no keys.

    Name it first among a class's bases: Textual's stylesheets follow the first base only.
    """

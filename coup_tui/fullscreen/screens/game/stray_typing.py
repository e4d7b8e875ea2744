"""Tells a key that is meant from the first letter of a message typed without opening the chat."""

from collections.abc import Callable
from enum import Enum, auto

from textual import events

from coup_tui.fullscreen.screens.base import CoupScreen, Result
from coup_tui.fullscreen.screens.game import keys


class Stroke(Enum):
    FIRST = auto()  # a key, unless more follows at once
    REPEAT = auto()  # the same key again, or a digit, as if for a target
    PAIR = auto()  # of different keys: a short word, or two keys that were hit together
    TYPING = auto()
    PASTE = auto()  # text too, but quicker than fingers


class StrayTyping:
    """Follows the characters that come close upon each other."""

    def __init__(self) -> None:
        self.text = ""
        self._time = float("-inf")

    @property
    def is_text(self) -> bool:
        return _variety(self.text) > 1

    def goes_on_with(self, character: str, time: float) -> bool:
        """Whether this would make text of it."""
        return time - self._time < keys.TYPING and _variety(self.text + character) > 1

    def was_text_at(self, time: float) -> bool:
        """Whether an Enter at that time would be meant to send it."""
        return self.is_text and time - self._time < keys.LATE

    def add(self, character: str, time: float) -> Stroke:
        pause, self._time = time - self._time, time
        self.text = self.text + character if pause < keys.TYPING else character
        if self.is_text and pause < keys.BURST:
            return Stroke.PASTE
        if self.is_text:
            return Stroke.PAIR if _variety(self.text) == 2 else Stroke.TYPING
        return Stroke.FIRST if len(self.text) == 1 else Stroke.REPEAT

    def end(self) -> str:
        text, self.text = self.text, ""
        return text


def _variety(text: str) -> int:
    return len({character for character in text.lower() if not character.isdecimal()})


class OpenedByKey(CoupScreen[Result]):
    """A screen over the game, whose key may turn out to have been the first letter of a word."""

    takes_typing: Callable[[events.Key], bool] | None = None

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and self.takes_typing and self.takes_typing(event):
            event.stop()
        else:
            await super().on_event(event)

"""The middle of the table: the moment that is being held, or else the latest highlight."""

import asyncio
import time
from collections.abc import Callable, Sequence

from coup_engine import events as e
from coup_tui.client.highlights import Highlight, Moments, highlight_after
from coup_tui.text import Narrator
from coup_tui.web.views.base import Json

_ASLEEP = 5.0  # seconds with no drawing, after which a page has missed what happened


class Stage:
    def __init__(self, narrator: Narrator, on_change: Callable[[], None]) -> None:
        self._narrator, self._on_change = narrator, on_change
        self._latest, self._moments = Highlight(), Moments(narrator)
        self._drawn_at = time.monotonic()
        self._next: asyncio.TimerHandle | None = None

    def add(self, events: Sequence[e.Event], is_retold: bool) -> None:
        """A story that is told again from its start has no moments."""
        if is_retold:
            self._latest = Highlight()
        for event in events:
            self._latest = highlight_after(self._latest, event, self._narrator)
        self._moments.add(events)
        if is_retold or time.monotonic() > self._drawn_at + _ASLEEP:
            self._moments.clear()

    def hurry(self) -> None:
        self._moments.hurry()

    def close(self) -> None:
        if self._next:
            self._next.cancel()

    def draw(self) -> Json:
        now = self._drawn_at = time.monotonic()
        moment = self._moments.shown(now)
        self.close()
        if ends := self._moments.ends:
            self._next = asyncio.get_running_loop().call_later(ends - now, self._on_change)
        shown = moment or self._latest
        return shown._asdict() | {"tone": shown.tone, "isMoment": moment is not None}

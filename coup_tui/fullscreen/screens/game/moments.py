"""Puts a game's moments on the banner, each for its time. Nothing else waits for them."""

import time
from collections.abc import Callable, Iterable

from coup_engine import events as e
from coup_tui.client.highlights import Moments
from coup_tui.fullscreen.screens.base import CoupScreen, Result
from coup_tui.fullscreen.screens.game.animation import FRAME_SECONDS, TIMER_SLACK
from coup_tui.fullscreen.widgets.banner import OPENING_FRAMES, Banner
from coup_tui.fullscreen.widgets.timer import OneShotTimer
from coup_tui.text import Narrator

_KEYS_FOR_THE_STORY = ("escape", "pageup", "pagedown")


class MomentPace:
    def __init__(
        self, screen: CoupScreen[Result], narrator: Narrator, on_last: Callable[[], None]
    ) -> None:
        """`on_last` is called when a moment ends and none follows."""
        self.banner = Banner()
        self._screen, self._on_last = screen, on_last
        self._moments = Moments(narrator)
        self._timer = OneShotTimer(screen, self._step)

    @property
    def is_showing(self) -> bool:
        return self._moments.ends is not None

    def take(self, events: Iterable[e.Event]) -> None:
        self._moments.add(events)
        self._draw()

    def key_pressed(self, key: str) -> None:
        """Any key hurries them. One that is for the story puts them away."""
        if not self.is_showing:
            return
        if key in _KEYS_FOR_THE_STORY:
            self._moments.clear()
        self._moments.hurry()
        self._step()

    def _step(self) -> None:
        self._draw()
        if not self.is_showing:
            self._on_last()

    def _draw(self) -> None:
        now, moments = time.monotonic(), self._moments
        shown = moments.shown(now)
        frame = min(int((now - moments.began) / FRAME_SECONDS), OPENING_FRAMES)
        frame = frame if self._screen.settings.motion else OPENING_FRAMES
        self.banner.show(self.banner.model._replace(highlight=shown, frame=frame))
        self.banner.display = shown is not None
        wait = None if moments.ends is None else moments.ends - now + TIMER_SLACK
        self._timer.set(min(wait, FRAME_SECONDS) if wait and frame < OPENING_FRAMES else wait)

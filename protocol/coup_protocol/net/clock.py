"""The core's clock, which goes on while a laptop sleeps, as the other players' clocks do.

`time.monotonic` stops then on Linux and macOS. Scenes give their times on it all the same.
"""

import sys
import time

from msgspec.structs import replace

from coup_protocol.core.scene import Countdown, Scene

_LEAST_SLEEP = 0.5  # Less is the time between the readings of two clocks.


def _with_sleep() -> float:
    if sys.platform == "linux":
        return time.clock_gettime(time.CLOCK_BOOTTIME)
    elif sys.platform == "darwin":  # noqa: RET505 (mypy reads one branch)
        return time.clock_gettime(time.CLOCK_MONOTONIC)
    else:
        return time.monotonic()


class _Clock:
    def __init__(self) -> None:
        self._lead_at_start = _with_sleep() - time.monotonic()
        self._slept = 0.0

    def now(self) -> float:
        # In this order, a delay between the two readings cannot pass for a sleep.
        with_sleep, awake = _with_sleep(), time.monotonic()
        if (slept := with_sleep - awake - self._lead_at_start) > self._slept + _LEAST_SLEEP:
            self._slept = slept
        return awake + self._slept

    def on_monotonic(self, scene: Scene | None) -> Scene | None:
        """The scene, with its times moved from this clock to `time.monotonic`."""
        if not (self._slept and scene and (game := scene.game)):
            return scene
        away = {k: replace(a, grace=self._moved(a.grace)) for k, a in game.absences.items()}
        countdown = game.countdown and self._moved(game.countdown)
        pause = game.pause and replace(game.pause, countdown=self._moved(game.pause.countdown))
        return replace(scene, game=replace(game, countdown=countdown, absences=away, pause=pause))

    def _moved(self, countdown: Countdown) -> Countdown:
        return replace(countdown, ends=countdown.ends - self._slept)


clock = _Clock()

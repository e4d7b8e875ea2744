"""A timer that runs only while there is something to wait for."""

from collections.abc import Callable

from textual.message_pump import MessagePump
from textual.timer import Timer


class OneShotTimer:
    def __init__(self, owner: MessagePump, ring: Callable[[], None]) -> None:
        self._owner, self._ring = owner, ring
        self._timer: Timer | None = None

    @property
    def is_set(self) -> bool:
        return self._timer is not None

    def set(self, seconds: float | None) -> None:
        """Ring once after so long, in place of any earlier setting. None only stops it."""
        if self._timer:
            self._timer.stop()
        self._timer = None if seconds is None else self._owner.set_timer(seconds, self._rung)

    def _rung(self) -> None:
        self._timer = None
        self._ring()

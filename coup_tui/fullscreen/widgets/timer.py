"""A timer that costs little. Textual's own starts a task, and goes through a queue of messages."""

import asyncio
from collections.abc import Callable
from contextvars import copy_context

from textual.widget import Widget


class OneShotTimer:
    """Runs only while there is something to wait for, and never once its owner has closed."""

    def __init__(self, owner: Widget, callback: Callable[[], None]) -> None:
        self._owner, self._callback = owner, callback
        self._context = copy_context()  # Whoever sets it may be serving another viewer.
        self._timer: asyncio.TimerHandle | None = None

    @property
    def is_set(self) -> bool:
        return self._timer is not None

    def set(self, seconds: float | None) -> None:
        """Call back once after so long, in place of any earlier setting. None only stops it."""
        if self._timer:
            self._timer.cancel()
        self._timer = None
        if seconds is not None:
            loop = asyncio.get_running_loop()
            self._timer = loop.call_later(seconds, self._expired, context=self._context)

    def set_at_most(self, seconds: float) -> None:
        """Likewise, unless it is set to call back sooner."""
        if not self._timer or self._timer.when() > asyncio.get_running_loop().time() + seconds:
            self.set(seconds)

    def _expired(self) -> None:
        self._timer, owner = None, self._owner
        if owner.is_attached and not owner._closing:
            try:
                with owner._context():
                    self._callback()
            except Exception as error:
                owner.app._handle_exception(error)

"""The screen on its way to a guest who may be slow to take it."""

import asyncio
import selectors
import sys
from collections.abc import Callable

from asyncssh import SSHServerChannel

from coup_tui.ssh.limits import MAX_BACKLOG
from coup_tui.ssh.terminal import CANCEL, LEAVE_SCREEN, RESTORE

assert sys.platform != "win32"


class GuestOutput:
    """Drops what a stalled client cannot take, and has the screen drawn again when it is back.

    Making the app wait would stop its timers and its part in each deal, and so the whole table.
    """

    def __init__(self, channel: SSHServerChannel[bytes], repaint: Callable[[], None]) -> None:
        self.paused = False  # The client has not made room for more.
        self._channel = channel
        self._repaint = repaint
        self._backlog = 0
        self._last = b""
        # A client may promise room and then read nothing, which asyncssh does not notice.
        self._socket = selectors.PollSelector()
        self._socket.register(channel.get_extra_info("socket").fileno(), selectors.EVENT_WRITE)

    def write(self, output: bytes) -> None:
        if self._backlog > MAX_BACKLOG or self._channel.is_closing():
            return
        self._backlog = self._backlog + len(output) if self._is_stalled() else 0
        self._last = (self._last + output)[-64:]
        self._channel.write(output)
        if self._backlog > MAX_BACKLOG:
            self._recover()

    def restore(self) -> None:
        """Put the terminal back, unless the app has done so or has never touched it."""
        is_restored = not self._last or LEAVE_SCREEN in self._last
        if not is_restored and not self._channel.is_closing():
            self._channel.write(RESTORE)

    def _is_stalled(self) -> bool:
        return self.paused or not self._socket.select(0)

    def _recover(self) -> None:
        if self._channel.is_closing():
            return
        if self._is_stalled():
            asyncio.get_running_loop().call_later(0.25, self._recover)
        else:
            self._backlog = 0
            self.write(CANCEL)
            self._repaint()

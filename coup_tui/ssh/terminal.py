"""A guest's terminal: what it may tell the app, and how the app's output reaches it."""

import asyncio
import re
import selectors
import time
from collections.abc import Callable, Mapping

from asyncssh import SSHServerChannel

from coup_tui.client.window_title import RESTORE_TITLE, SAVE_TITLE
from coup_tui.ssh.limits import MAX_BACKLOG, MAX_COLUMNS, MAX_ROWS, MAX_TYPING

CANCEL = b"\x18"  # ends an escape sequence that was cut short
LEAVE_SCREEN = b"\x1b[?1049l"
RESTORE = b"".join(
    (
        CANCEL,
        b"\x1b[?2026l",  # synchronised output
        b"\x1b[?1000l\x1b[?1003l\x1b[?1015l\x1b[?1006l",  # the mouse
        b"\x1b[?1004l\x1b[?2004l\x1b[<u",  # focus, bracketed paste, extended keys
        b"\x1b[?7h\x1b[0m",  # wrapping, colours
        LEAVE_SCREEN,
        b"\x1b[?25h",  # the cursor
    )
)

VARIABLES = {"COLORTERM", "NO_COLOR", "LANG", "LANGUAGE", "LC_ALL", "LC_CTYPE", "LC_MESSAGES"}
_VALUE = re.compile(r"[\w.@:+-]{1,64}", re.ASCII)
_TRUE_COLOUR = re.compile(r"kitty|alacritty|ghostty|wezterm|foot|contour|direct|truecolor")

_SAVE_TITLE, _RESTORE_TITLE = SAVE_TITLE.encode(), RESTORE_TITLE.encode()
_END_OF_PASTE = b"\x1b[201~"
_LONGEST_KEY = 64
_FLOOD_END = 1.0  # seconds without a long burst of input, after which keys count again


def is_allowed(name: str, value: str) -> bool:
    """Only what describes a terminal or a locale reaches the app."""
    return name in VARIABLES and bool(_VALUE.fullmatch(value))


def environment(term: str, sent: Mapping[str, str]) -> dict[str, str]:
    chosen = {"TERM": term if _VALUE.fullmatch(term) else "xterm"}
    if _TRUE_COLOUR.search(chosen["TERM"]):  # ssh does not pass COLORTERM on unless it is told to.
        chosen["COLORTERM"] = "truecolor"
    return chosen | {name: value for name, value in sent.items() if is_allowed(name, value)}


def window(columns: int, rows: int) -> tuple[int, int]:
    """A client that does not know its size says 0."""
    return min(columns or 80, MAX_COLUMNS), min(rows or 24, MAX_ROWS)


class Keyboard:
    """Passes on no more than a person could mean."""

    def __init__(self) -> None:
        self._room, self._room_until = 0, 0.0
        self._flooded_until = 0.0

    def filter(self, data: bytes) -> bytes:
        """A flood is cut, and all the rest of it dropped, so that none of it passes for keys."""
        now = time.monotonic()
        if now < self._flooded_until:
            if len(data) > _LONGEST_KEY:
                self._flooded_until = now + _FLOOD_END
            return b""
        if now >= self._room_until:
            self._room, self._room_until = MAX_TYPING, now + 1
        size = min(len(data), self._room)
        self._room -= size
        if size == len(data):
            return data
        self._flooded_until = now + _FLOOD_END
        return data[:size] + _END_OF_PASTE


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
        self._draws = False  # The plain mode sets no mode, and must be sent none.
        self._has_title = False
        # A client may promise room and then read nothing, which asyncssh does not notice.
        self._socket = selectors.PollSelector()
        self._socket.register(channel.get_extra_info("socket").fileno(), selectors.EVENT_WRITE)

    def write(self, output: bytes) -> None:
        if self._backlog > MAX_BACKLOG or self._channel.is_closing():
            return
        self._backlog = self._backlog + len(output) if self._is_stalled() else 0
        latest = self._last + output  # A sequence may come in two parts.
        self._last = latest[-64:]
        self._draws |= b"\x1b[?" in latest
        if (saved := latest.rfind(_SAVE_TITLE)) != (restored := latest.rfind(_RESTORE_TITLE)):
            self._has_title = saved > restored
        self._channel.write(output)
        if self._backlog > MAX_BACKLOG:
            self._recover()

    def restore(self) -> None:
        """Put the terminal back, unless the app has done so or has never touched it."""
        is_restored = not self._draws or LEAVE_SCREEN in self._last
        title = CANCEL + _RESTORE_TITLE if self._has_title else b""
        if not self._channel.is_closing():
            self._channel.write(title + (b"" if is_restored else RESTORE))

    def erase_line(self, text: str, columns: int) -> None:
        """The one that was written just before the app took the screen, and is now last again."""
        if self._draws and not self._channel.is_closing():
            self._channel.write(b"\r\x1b[%dA\x1b[J" % -(-len(text) // columns))

    def _is_stalled(self) -> bool:
        return self.paused or not self._socket.select(0)

    def _recover(self) -> None:
        if self._channel.is_closing():
            return
        if self._is_stalled():
            asyncio.get_running_loop().call_later(0.25, self._recover)
        else:
            self._backlog = 0
            self.write(CANCEL if self._draws else b"\r\n")
            self._repaint()

"""What a guest's terminal may tell the app, and how to leave that terminal as it was found."""

import codecs
import re
import time
from collections.abc import Mapping

from coup_tui.ssh.limits import MAX_COLUMNS, MAX_ROWS, MAX_TYPING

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

_VARIABLES = {"COLORTERM", "NO_COLOR", "LANG", "LANGUAGE", "LC_ALL", "LC_CTYPE", "LC_MESSAGES"}
_VALUE = re.compile(r"[\w.@:+-]{1,64}", re.ASCII)
_TRUE_COLOUR = re.compile(r"kitty|alacritty|ghostty|wezterm|foot|contour|direct|truecolor")

_END_OF_PASTE = b"\x1b[201~"
_LONGEST_KEY = 64
_LULL = 1.0


def is_allowed(name: str, value: str) -> bool:
    """Only what describes a terminal or a locale reaches the app."""
    return name in _VARIABLES and bool(_VALUE.fullmatch(value))


def environment(term: str, sent: Mapping[str, str]) -> dict[str, str]:
    chosen = {"TERM": term if _VALUE.fullmatch(term) else "xterm"}
    if _TRUE_COLOUR.search(chosen["TERM"]):  # ssh does not pass COLORTERM on unless it is told to.
        chosen["COLORTERM"] = "truecolor"
    return chosen | {name: value for name, value in sent.items() if is_allowed(name, value)}


def window(columns: int, rows: int) -> tuple[int, int]:
    """A client that does not know its size says 0."""
    return min(columns or 80, MAX_COLUMNS), min(rows or 24, MAX_ROWS)


class Keyboard:
    """Passes on valid UTF-8, and no more of it than a person could mean."""

    def __init__(self) -> None:
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._room, self._room_until = 0, 0.0
        self._flooded_until = 0.0

    def filter(self, data: bytes) -> bytes:
        """A flood is cut, and all the rest of it dropped, so that none of it passes for keys."""
        now = time.monotonic()
        if now < self._flooded_until:
            if len(data) > _LONGEST_KEY:
                self._flooded_until = now + _LULL
            return b""
        if now >= self._room_until:
            self._room, self._room_until = MAX_TYPING, now + 1
        size = min(len(data), self._room)
        self._room -= size
        text = self._decoder.decode(data[:size], final=size < len(data)).encode()
        if size == len(data):
            return text
        self._flooded_until = now + _LULL
        return text + _END_OF_PASTE

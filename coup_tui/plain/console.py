"""Lines in and lines out, on a terminal or through pipes."""

import asyncio
import base64
import errno
import os
import re
import sys
import threading
from collections import deque
from contextlib import suppress
from typing import NamedTuple

from coup_tui.text.encoding import encoding_of, keyboard_decoder
from coup_tui.text.glyphs import to_ascii

MAX_LINE = 1000  # characters; the rest of a longer line is dropped
END_OF_INPUT = "\x04"  # Ctrl+D, where no terminal turns it into the end of a file

_CHUNK = 1024  # bytes
_CHUNKS_AHEAD = 16  # of the reader, so that a flood waits in its pipe and not in memory
_LINE_END = re.compile(r"\r\n?|\n")


class EndOfInput(Exception):
    """The input has ended, or nobody reads the output any more."""


class TypedLine(NamedTuple):
    text: str
    stamp: int  # the console's, when the line began to arrive; from a terminal, that is at Enter


class Console:
    """Reads on a thread, because that works on every system and for every kind of input."""

    def __init__(self, source: int = 0, sink: int = 1, *, has_bell: bool = True) -> None:
        """`source` and `sink` are file descriptors. Only a terminal is ever rung."""
        self.stamp = 0  # Whoever asks questions changes it with each.
        self.is_ascii = False
        self.is_spent = False  # The end of the input has been reached.
        self._is_terminal, self._has_bell = os.isatty(sink), has_bell
        self.lines_written = 0
        self.failure: OSError | None = None  # of the output, unless its reader has only gone
        self._source, self._sink = source, sink
        self._lines: deque[TypedLine] = deque()
        self._has_ended = self._is_reading = self._is_woken = False
        self._stirred = asyncio.Event()
        self._room = threading.Semaphore(_CHUNKS_AHEAD)
        self._chunks_queued = 0
        self._crash: Exception | None = None  # of the reading thread

    @property
    def is_flooded(self) -> bool:
        """Whether more lines are already waiting, as they never are when a person types."""
        return bool(self._lines)

    @property
    def can_copy(self) -> bool:
        """And take a title: it is a terminal that knows escape sequences."""
        return self._is_terminal and self._has_bell and os.environ.get("TERM") != "dumb"

    def copy(self, text: str) -> None:
        """OSC 52, and only at the player's wish."""
        self._write(f"\x1b]52;c;{base64.b64encode(text.encode()).decode()}\a")

    def set_title(self, sequence: str) -> None:
        if self.can_copy:
            self._write(sequence)

    def say(self, *lines: str) -> None:
        """Empty lines are left out, and so is padding."""
        for line in lines:
            if text := " ".join(line.split()):
                self._write(f"{to_ascii(text) if self.is_ascii else text}\n")
                self.lines_written += 1

    def ring(self) -> None:
        if self._is_terminal and self._has_bell:
            self._write("\a")

    def wake(self) -> None:
        """Have `next_line` return, so that there is a look at the news."""
        self._is_woken = True
        self._stirred.set()

    async def next_line(self) -> TypedLine | None:
        """None if it was woken first. Raises EndOfInput."""
        if not self._is_reading:  # Not before, so that what was typed ahead meets a question.
            self._is_reading = True
            threading.Thread(
                target=self._run_reader, args=[asyncio.get_running_loop()], daemon=True
            ).start()
        await asyncio.sleep(0)  # A flood of lines must not starve the game.
        while not (self._lines or self._has_ended or self._is_woken):
            if self._chunks_queued:
                self._room.release(self._chunks_queued)
                self._chunks_queued = 0
            self._stirred.clear()
            await self._stirred.wait()
        if self._crash:
            raise self._crash
        if self._lines:
            return self._lines.popleft()
        if self._has_ended:
            self.is_spent = True
            raise EndOfInput
        self._is_woken = False
        return None

    def _write(self, text: str) -> None:
        try:
            with open(self._sink, "wb", closefd=False) as sink:
                sink.write(text.encode(encoding_of(sys.stdout), "replace"))
        except OSError as error:
            if not self._is_terminal:  # A terminal that is closed sends a signal instead.
                # Windows reports a pipe with no reader as EINVAL.
                self.failure = None if error.errno in (errno.EPIPE, errno.EINVAL) else error
                self._lines.clear()
                self._receive([], has_ended=True)

    def _receive(self, lines: list[TypedLine], has_ended: bool) -> None:
        if not self._has_ended:
            self._lines += lines
            self._chunks_queued += 1
            self._has_ended = has_ended
        self._stirred.set()

    def _run_reader(self, loop: asyncio.AbstractEventLoop) -> None:
        try:
            self._read(loop)
        except Exception as error:  # Or the app would wait for ever.
            self._crash = error
            loop.call_soon_threadsafe(self.wake)

    def _read(self, loop: asyncio.AbstractEventLoop) -> None:
        decoder = keyboard_decoder()
        was_terminal, begun, ended_in_return = os.isatty(self._source), TypedLine("", 0), False
        has_ended = False
        while not has_ended and self._room.acquire():
            data = b""
            with suppress(OSError), open(self._source, "rb", 0, closefd=False) as source:
                data = source.read(_CHUNK) or b""
            if was_terminal and not os.isatty(self._source):
                return  # The window was closed. That keeps the seat, where leaving would not.
            text, end, _ = decoder.decode(data, final=not data).partition(END_OF_INPUT)
            has_ended, stamp = bool(end) or not data, self.stamp
            pieces = _LINE_END.split(text.removeprefix("\n" * ended_in_return))
            ended_in_return = text.endswith("\r")
            lines = [TypedLine(piece[:MAX_LINE], stamp) for piece in pieces]
            if begun.text:
                lines[0] = TypedLine((begun.text + pieces[0])[:MAX_LINE], begun.stamp)
            if not (has_ended and lines[-1].text):
                begun = lines.pop()
            with suppress(RuntimeError):  # The program is ending.
                loop.call_soon_threadsafe(self._receive, lines, has_ended)

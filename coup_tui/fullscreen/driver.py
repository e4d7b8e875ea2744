"""Textual's link to the terminal, made to take any input and to step aside for the shell.

Only this file reaches inside Textual's drivers and parser. It holds for the versions that
pyproject.toml allows, and `_require` stops the app if a name that it replaces has gone.
"""

import os
import re
import select
import signal
import sys
import threading
import time
import unicodedata
from collections.abc import Iterable, Iterator
from typing import Any

from textual import constants, events, messages
from textual._xterm_parser import XTermParser
from textual.app import App
from textual.driver import Driver
from textual.message import Message

from coup_tui.client.window_title import title_sequence
from coup_tui.fullscreen.look import theme
from coup_tui.fullscreen.sequences import ESCAPE, KITTY_FLAGS, Pasted, Piece, Splitter
from coup_tui.text.encoding import keyboard_decoder

# Not a size: a sequence can claim any, and the system tells the true one.
_WANTED = (
    events.Key,
    events.MouseEvent,
    events.AppFocus,
    events.AppBlur,
    messages.TerminalSupportsSynchronizedOutput,
)
_ASKS_FOR_KITTY_KEYS = re.compile(r"\x1b\[>\d+u")
_POLL = 0.05  # seconds


class InputParser:
    """Stands in for Textual's parser, and gives it one whole key or sequence at a time.

    On its own, that one raises on some sequences, and types out those that it does not know.
    """

    def __init__(self, debug: bool = False) -> None:
        self._splitter = Splitter(constants.ESCAPE_DELAY)
        self._heard_at = 0.0

    @property
    def has_waited(self) -> bool:
        """Whether it is too late for the rest of a character or a sequence."""
        return time.monotonic() - self._heard_at >= self._splitter.patience

    def feed(self, text: str) -> Iterator[Message]:
        yield from _messages(self._splitter.feed(text))
        self._heard_at = time.monotonic()

    def tick(self) -> Iterator[Message]:
        if self.has_waited:
            yield from _messages(self._splitter.flush())


def _messages(pieces: Iterable[Piece]) -> Iterator[Message]:
    for piece in pieces:
        if isinstance(piece, Pasted):
            yield events.Paste(piece.text)
        elif len(parsed := _parse(piece)) == 1 and isinstance(parsed[0], _WANTED):
            yield parsed[0]


def _parse(piece: str) -> list[Message]:
    """More than one message means that Textual has spelt out a sequence."""
    if unicodedata.category(piece[0]) == "Zs":
        piece = " "  # A text field takes no other space, such as an input method's wide one.
    parser = XTermParser()
    try:
        parsed = list(parser.feed(piece))
        is_ambiguous = piece[0] == ESCAPE and len(piece) <= 2  # Esc or Alt, if no more comes.
        return [*parsed, *parser.feed("")] if is_ambiguous else parsed
    except (ValueError, ArithmeticError):  # a number that makes no sense
        return []


def _require(owner: object, *names: str) -> None:
    if missing := [name for name in names if not hasattr(owner, name)]:
        raise ImportError(f"This version of Textual lacks {missing}: install Coup again.")


class _TitleKeeper(Driver):
    """The window has the app's title only while the app has the terminal."""

    _title = _shown_title = ""
    _has_terminal = False

    def show_title(self, title: str) -> None:
        self._title, shown = title, title if self._has_terminal else ""
        if sequence := title_sequence(self._shown_title, shown, theme.current().ascii):
            self._shown_title = shown
            self.write(sequence)
            self.flush()

    def start_application_mode(self) -> None:
        super().start_application_mode()  # type: ignore[safe-super]
        self._has_terminal = True
        self.show_title(self._title)

    def stop_application_mode(self) -> None:
        self._has_terminal = False
        self.show_title(self._title)
        super().stop_application_mode()  # type: ignore[safe-super]


if sys.platform == "win32":
    from textual.drivers import win32
    from textual.drivers.windows_driver import WindowsDriver

    _require(win32, "XTermParser")
    vars(win32)["XTermParser"] = InputParser  # Its reader has no other way in.

    class TerminalDriver(_TitleKeeper, WindowsDriver):
        def step_aside(self) -> None:
            """Windows has no shell to step aside for."""

else:
    from textual.drivers.linux_driver import LinuxDriver

    _require(LinuxDriver, "run_input_thread", "_sigcont_application")

    class _SelectableEvent(threading.Event):
        """So that the thread that reads the keyboard can sleep until a key comes, or the end."""

        def __init__(self) -> None:
            super().__init__()
            self.reader, self._writer = os.pipe()

        def set(self) -> None:
            super().set()
            os.write(self._writer, b".")

        def clear(self) -> None:
            if self.is_set():
                os.read(self.reader, 1024)
            super().clear()

    class TerminalDriver(_TitleKeeper, LinuxDriver):
        _is_aside = False

        def __init__(self, *args: Any, **options: Any) -> None:
            on_suspend = signal.getsignal(signal.SIGTSTP)
            super().__init__(*args, **options)
            self.exit_event: _SelectableEvent = _SelectableEvent()
            # Textual's handler stops this process alone, even with no shell to wake it.
            signal.signal(signal.SIGTSTP, on_suspend)

        def run_input_thread(self) -> None:
            parser, decoder = InputParser(), keyboard_decoder()
            timeout: float | None = None  # set while half a key may be waiting for its rest
            while not self.exit_event.is_set():
                ready = select.select([self.fileno, self.exit_event.reader], [], [], timeout)[0]
                if self.fileno not in ready:
                    has_waited, heard = parser.has_waited, parser.tick()
                    if has_waited and (cut := decoder.decode(b"", final=True)):
                        heard = parser.feed(cut)
                    elif has_waited:
                        timeout = None
                elif data := self._read():
                    heard, timeout = parser.feed(decoder.decode(data)), _POLL
                else:  # The window is gone, and only some processes are sent the signal.
                    os.kill(os.getpid(), signal.SIGHUP)
                    return
                for message in heard:
                    self.process_message(message)

        def _read(self) -> bytes:
            try:
                return os.read(self.fileno, 4096)
            except OSError:
                return b""

        def write(self, data: str) -> None:
            if not self._is_aside:
                is_request = _ASKS_FOR_KITTY_KEYS.fullmatch(data)
                super().write(f"\x1b[>{KITTY_FLAGS}u" if is_request else data)

        def disable_input(self) -> None:
            if not self._is_aside:
                super().disable_input()

        def stop_application_mode(self) -> None:
            if not self._is_aside:
                super().stop_application_mode()

        def step_aside(self) -> None:
            """Give the terminal back, and run on unseen until this job is in the foreground."""
            if not self._is_aside and self._app.is_running:
                self.suspend_application_mode()
                self._is_aside = True
                self._loop.call_later(_POLL, self._come_back)

        def _come_back(self) -> None:
            if not self._app.is_running:
                return
            if self._is_in_background():  # `fg` sends no signal to a job that is running.
                self._loop.call_later(4 * _POLL, self._come_back)
            else:
                self._is_aside = False
                self.resume_application_mode()
                self._app.refresh(layout=True)

        def _is_in_background(self) -> bool:
            try:
                return os.tcgetpgrp(self.fileno) != os.getpgrp()
            except OSError:
                return False

        def _sigcont_application(self, *_: object) -> None:
            """After SIGSTOP, a shell may have used the terminal."""
            if self._app.is_running and not self._is_aside:
                self._loop.call_soon_threadsafe(self.step_aside)


_require(TerminalDriver, "_enable_mouse_support", "_disable_mouse_support")


def step_aside(app: App[Any]) -> None:
    if isinstance(app._driver, TerminalDriver):
        app._driver.step_aside()


def show_title(app: App[Any], title: str) -> None:
    """An empty one gives the window its own back."""
    if isinstance(app._driver, TerminalDriver):
        app._driver.show_title(title)


def lend_mouse(app: App[Any], *, lent: bool) -> None:
    """While the terminal has the mouse, it selects text as usual, and the app hears no click."""
    if app.is_running and isinstance(driver := app._driver, TerminalDriver):
        driver._disable_mouse_support()
        driver._mouse = not lent  # Coming back from a shell goes by this too.
        driver._enable_mouse_support()

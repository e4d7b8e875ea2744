"""A real process on a pseudo-terminal, and the screen that a player would see.

with Terminal(["coup", "play"], env={"COUP_HOME": home}) as ana:
    ana.wait_for("Income")
    ana.send("i", ENTER)
"""

import os
import re
import select
import subprocess
import sys
import threading
import time
from contextlib import suppress
from itertools import repeat
from pathlib import Path

import pyte

if sys.platform != "win32":  # There, `os.openpty` is missing too, which skips the test.
    import termios

PATIENCE = 90.0  # seconds; only a failing test waits this long
ENTER, ESCAPE, TAB = "\r", "\x1b", "\t"
UP, DOWN, RIGHT, LEFT = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D"
TITLE_SEQUENCE = re.compile(rb"\x1b\[2[23];2t|\x1b\]2;[^\x00-\x1f]*\x1b\\")

# Makes the terminal the controlling one, as a login does. `preexec_fn` is unsafe among threads.
# A test run in the background, or under nohup, would hand down its deafness to two signals.
_LOG_IN = """
import os, signal, sys
for number in (signal.SIGINT, signal.SIGHUP):
    signal.signal(number, signal.SIG_DFL)
os.login_tty(0)
os.execvp(sys.argv[1], sys.argv[1:])
"""


def program(command):
    """The command as strings, with `coup` and `python` taken from the tests' own environment."""
    ours = {"coup": str(Path(sys.executable).with_name("coup")), "python": sys.executable}
    first, *rest = map(str, command)
    return [ours.get(first, first), *rest]


def wait_until(condition, describe=lambda: "", timeout=PATIENCE):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Still waiting after {timeout:g} s. {describe()}"
        time.sleep(0.03)
    return value


def _have_played_before(home):
    """So that the app asks for no name."""
    if home:
        with suppress(OSError):
            Path(home, "records").mkdir(parents=True)


class Terminal:
    def __init__(self, command, *, env=None, columns=80, rows=24, is_first_start=False):
        if not is_first_start and command[0] != "ssh":
            _have_played_before((os.environ | (env or {})).get("COUP_HOME"))
        self.output = bytearray()  # every byte so far
        self._shown = 0
        self._screen = pyte.Screen(columns, rows)
        self._stream = pyte.ByteStream(self._screen)
        self._master, slave = os.openpty()
        termios.tcsetwinsize(self._master, (rows, columns))
        inherited = {k: v for k, v in os.environ.items() if k not in ("COLUMNS", "LINES")}
        self.process = subprocess.Popen(
            [sys.executable, "-ISc", _LOG_IN, *program(command)],
            stdin=slave,
            env=inherited | {"TERM": "xterm-256color"} | (env or {}),
        )
        os.close(slave)
        self._closing = False
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.close()

    @property
    def screen(self):
        """The pyte screen, for colours and the cursor."""
        fresh = bytes(self.output[self._shown :])
        self._shown += len(fresh)
        self._stream.feed(fresh)
        return self._screen

    @property
    def lines(self):
        screen = self.screen
        cells = ([screen.buffer[y][x] for x in range(screen.columns)] for y in range(screen.lines))
        return ["".join(cell.data for cell in row) for row in cells]

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def foreground_job(self):
        """The id of the process group that has the terminal."""
        return os.tcgetpgrp(self._master)

    def send(self, *keys):
        data = b"".join(key if isinstance(key, bytes) else key.encode() for key in keys)
        while data:
            data = data[os.write(self._master, data) :]

    def click(self, text):
        """Click on the first place where the screen shows `text`."""
        lines = self.wait_for(text).splitlines()
        row = next(y for y, line in enumerate(lines) if text in line)
        place = f"\x1b[<0;{lines[row].index(text) + 1};{row + 1}"
        self.send(f"{place}M{place}m")

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        termios.tcsetwinsize(self._master, (rows, columns))

    def wait_until(self, condition, timeout=PATIENCE):
        """The screen's text, once `condition(text)` holds. It fails early if the process ends."""

        def look():
            ended = not self._reader.is_alive()
            text = self.text
            if condition(text):
                return text
            assert not ended, f"The process has ended. Its screen:\n{text}"
            return None

        return wait_until(look, lambda: f"The screen:\n{self.text}", timeout)

    def wait_for(self, *wanted, timeout=PATIENCE):
        return self.wait_until(lambda text: all(each in text for each in wanted), timeout)

    def press_until(self, key, condition):
        """For a screen that may ignore a key: press it until `condition(text)` holds.

        An iterator gives a different key each time.
        """
        keys = repeat(key) if isinstance(key, str | bytes) else key

        def press():
            self.send(next(keys))
            again_at = time.monotonic() + 2
            wait_until(lambda: condition(self.text) or time.monotonic() > again_at)
            return condition(self.text)

        wait_until(press, lambda: f"The screen:\n{self.text}")

    def wait_for_exit(self, timeout=PATIENCE):
        """The exit status, once all the output has been read."""
        wait_until(lambda: self.process.poll() is not None, lambda: self.text, timeout)
        self._reader.join(timeout)
        return self.process.returncode

    def kill(self):
        self.process.kill()
        self.process.wait()

    def hang_up(self):
        """As closing the window does. The process is left to notice."""
        if not self._closing:
            self._closing = True
            self._reader.join()
            os.close(self._master)

    def close(self):
        self.kill()
        self.hang_up()

    def _read(self):
        """Always reading, so that a process is never stalled while the test looks at another."""
        while not self._closing:
            if select.select([self._master], [], [], 0.2)[0]:
                try:
                    data = os.read(self._master, 65536)
                except OSError:  # how Linux says that the other side has closed
                    return
                if not data:
                    return
                self.output += data

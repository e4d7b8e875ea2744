"""What the benchmarks share: real processes on pseudo-terminals, timed to the byte.

The tests' `Terminal` polls an emulated screen, which costs more than what is measured here.
"""

import os
import re
import select
import subprocess
import termios
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from statistics import median, quantiles

import pyte

from tests.support.terminal import PATIENCE, program

COLUMNS, ROWS = 80, 24
TITLE = re.compile(rb"\x1b\]2;.*?\x1b\\")  # The window's says "Your turn" too, and is no paint.

MINIMAL_APP = """
from textual.app import App
from textual.widgets import Static

class Minimal(App):
    def compose(self):
        yield Static("Welcome")

    def on_key(self, event):
        self.query_one(Static).update(f"Pressed {event.key}")

Minimal().run()
"""
MINIMAL = ("python", "-c", MINIMAL_APP)


def environment(home, **more):
    """The same for every process, whoever runs the benchmark. Nothing is announced."""
    kept = {name: os.environ[name] for name in ("PATH", "HOME", "TMPDIR") if name in os.environ}
    terminal = {"TERM": "xterm-256color", "COLORTERM": "truecolor", "LC_ALL": "C.UTF-8"}
    return kept | terminal | {"COUP_HOME": str(home), "COUP_NO_DISCOVERY": "1"} | more


def seconds_to_run(command, home):
    """A command with no terminal, to its successful end."""
    began = time.perf_counter()
    subprocess.run(program(command), env=environment(home), check=True, capture_output=True)
    return time.perf_counter() - began


def spread(seconds, percentile=99):
    slow = quantiles(seconds, n=100, method="inclusive")[percentile - 1]
    return (
        f"median {median(seconds) * 1e3:.1f} ms, {percentile}th {slow * 1e3:.1f} ms "
        f"(n={len(seconds)})"
    )


class App:
    def __init__(self, command, env):
        self._master, slave = os.openpty()
        termios.tcsetwinsize(self._master, (ROWS, COLUMNS))
        self.output = bytearray()
        self._emulated, self._screen = 0, pyte.Screen(COLUMNS, ROWS)
        self._stream = pyte.ByteStream(self._screen)
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), slave)
        self.began = time.perf_counter()
        self.process = subprocess.Popen(program(command), env=env, **streams)
        os.close(slave)

    @property
    def text(self):
        """Its screen. This is slow: never look while a clock runs."""
        self._stream.feed(bytes(self.output[self._emulated :]))
        self._emulated = len(self.output)
        return "\n".join(self._screen.display)

    def fileno(self):
        return self._master

    def read(self):
        data = b""
        with suppress(OSError):  # how Linux says that the other side has closed
            data = os.read(self._master, 65536)
        assert data, f"The process has ended. Its screen:\n{self.text}"
        self.output += TITLE.sub(b"", data)

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self._master)


class Apps(ExitStack):
    """Apps that run together. Every wait reads them all, so that none is stalled."""

    def __init__(self):
        super().__init__()
        self._apps = []

    def start(self, command, env):
        self._apps.append(app := App(command, env))
        self.callback(app.close)
        return app

    def wait_for(self, text, app):
        """The seconds from the app's start until it has painted the text."""
        return self._painted(text, {app: 0}) - app.began

    def press(self, app, key, text, on=()):
        """The seconds from the key until the text is painted: by that app, or by any of `on`."""
        since = {other: len(other.output) for other in on or [app]}
        began = time.perf_counter()
        os.write(app.fileno(), key.encode())
        return self._painted(text, since) - began

    def rest(self, seconds):
        until = time.perf_counter() + seconds
        while (left := until - time.perf_counter()) > 0:
            self._read(left)

    def _painted(self, text, since):
        wanted, deadline = text.encode(), time.perf_counter() + PATIENCE
        while all(app.output.find(wanted, start) < 0 for app, start in since.items()):
            assert time.perf_counter() < deadline, f"No “{text}” on:\n{next(iter(since)).text}"
            self._read(1)
        return time.perf_counter()

    def _read(self, timeout):
        for app in select.select(self._apps, [], [], timeout)[0]:
            app.read()


def first_screen(command, text, home):
    """The seconds from a command's start until it has painted the text."""
    with Apps() as apps:
        return apps.wait_for(text, apps.start(command, environment(home)))


def resident_megabytes(pid):
    """Linux only."""
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def cpu_seconds(pid):
    """Of all its threads, to the nanosecond. Linux only."""
    threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9

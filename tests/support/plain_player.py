"""Somebody who reads the plain mode's lines and types into it, through real pipes."""

import asyncio
import os
import re
import sys
import threading
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path
from random import Random

from coup_engine import Rules
from coup_protocol import Timers, net
from coup_tui.client import joining
from coup_tui.client.backend import Backend
from coup_tui.config.settings_file import SettingsFile
from coup_tui.plain.app import PlainApp
from coup_tui.plain.console import Console

PATIENCE = 60.0


class Player:
    def __init__(self, reader, keyboard, encoding="utf-8"):
        """`reader` is a StreamReader; `keyboard` has `write` and `close`, and that encoding."""
        self.output = ""
        self.app = self.process = None  # whichever it plays
        self._reader, self._keyboard, self._encoding = reader, keyboard, encoding

    def type(self, *lines):
        self._keyboard.write("".join(f"{line}\n" for line in lines).encode(self._encoding))

    def end_input(self):
        self._keyboard.close()

    async def line(self):
        """The next one, or "" at the end."""
        try:
            line = (await asyncio.wait_for(self._reader.readline(), PATIENCE)).decode()
        except TimeoutError:
            raise AssertionError(f"Nothing follows:\n{self.output}") from None
        line = line.replace(os.linesep, "\n")
        self.output += line
        return line

    async def hears(self, pattern):
        """Reads up to a line that has the pattern. Returns all that was read."""
        start = len(self.output)
        while not re.search(pattern, line := await self.line()):
            assert line, f"The output ended without {pattern!r}:\n{self.output}"
        return self.output[start:]

    async def asks(self, typed, pattern):
        self.type(typed)
        return await self.hears(pattern)

    async def plays_until(self, pattern):
        """Takes the first choice that is allowed, but for a challenge."""
        while not re.search(pattern, line := await self.line()):
            assert line, f"The output ended without {pattern!r}:\n{self.output}"
            if line.startswith("1. "):
                self.type("pass" if "Challenge" in line else "1")
            elif "you must coup" in line and line.startswith("You cannot"):
                self.type("coup")

    async def rest(self):
        while await self.line():
            pass
        return self.output


def solo(bots=1, rules=None, **more):
    """The task of an untimed game against bots, by default with no draft."""
    rules, levels = rules or Rules(draft=False), ("easy",) * bots
    options = net.TableOptions(rules=rules, timers=Timers(0, 0), bots=levels, **more)
    return partial(joining.play, options=options)


def at(session, **how):
    """The task of joining that session's table."""
    return partial(joining.join, address=session.address, **how)


def scene_of(player):
    return player.app.table_flow.session.scene


def assert_plain(output):
    assert not re.search(r"[\x00-\x09\x0b-\x1f\x7f]", output)
    assert not re.search(r"^ | $|  |^$", output.rstrip("\n"), re.MULTILINE)
    assert not set(output) & set("✓✗★◉●►■▲·│─")


def _copy(descriptor, loop, reader):
    """On a thread, as Windows' event loop cannot read such a pipe."""
    with open(descriptor, "rb", 0) as pipe:
        while data := pipe.read(2**16):
            loop.call_soon_threadsafe(reader.feed_data, data)
    loop.call_soon_threadsafe(reader.feed_eof)


@asynccontextmanager
async def playing(task=None, *, seed=0, backend=None, **settings):
    """Yields a Player of the real front end in this process. Its `app` is that front end."""
    home = Path(os.environ["COUP_HOME"], settings.get("name", "Ana"))
    backend = backend or Backend(
        net.Folder(home), think=0, bind="127.0.0.1", port=0, entropy=Random(seed).randbytes
    )
    (source, keys), (lines, sink) = os.pipe(), os.pipe()
    loop, reader = asyncio.get_running_loop(), asyncio.StreamReader()
    copier = threading.Thread(target=_copy, args=(lines, loop, reader), daemon=True)
    copier.start()
    player = Player(reader, os.fdopen(keys, "wb", 0), sys.stdin.encoding)

    async def run():
        file, console = SettingsFile(home / "settings.toml"), Console(source, sink)
        player.app = PlainApp(
            task, console, backend=backend, file=file, **{"name": "Ana", **settings}
        )
        try:
            await player.app.run_async()
        finally:
            os.close(sink)

    running = asyncio.create_task(run())
    try:
        yield player
    finally:
        player.end_input()
        await asyncio.wait_for(running, PATIENCE)
        copier.join(PATIENCE)
    assert_plain(player.output)


@asynccontextmanager
async def process_playing(*command, env=None):
    """Yields a Player of a real process. Its `process` is that process."""
    pipe = asyncio.subprocess.PIPE
    if sys.platform == "win32":  # There no locale makes a pipe UTF-8.
        env = {"PYTHONIOENCODING": "utf-8"} | (env or {})
    process = await asyncio.create_subprocess_exec(
        *command, stdin=pipe, stdout=pipe, env=os.environ | (env or {}), start_new_session=True
    )
    player = Player(process.stdout, process.stdin)
    player.process = process
    try:
        yield player
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()
    assert_plain(player.output)

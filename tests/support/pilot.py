"""Runs the real app under Textual's Pilot, and reads its screen as a player would."""

import asyncio
import os
from contextlib import asynccontextmanager
from pathlib import Path
from random import Random

from rich.cells import cell_len

from coup_protocol import net
from coup_tui.client.backend import Backend
from coup_tui.config.settings_file import SettingsFile
from coup_tui.fullscreen.app import CoupApp, showing

PATIENCE = 60.0


@asynccontextmanager
async def running(
    screen=None, *, opening=None, size=(80, 24), backend=None, seed=0, driver=None, **settings
):
    """Yields a Pilot. `screen` makes the first screen; without it the app opens at home.

    Tables are on loopback, on a free port, and their bots do not pause.
    """
    home = Path(os.environ["COUP_HOME"])
    backend = backend or Backend(
        net.Folder(home), think=0, bind="127.0.0.1", port=0, entropy=Random(seed).randbytes
    )
    app = CoupApp(
        showing(screen) if screen else opening,
        backend=backend,
        file=SettingsFile(home / "settings.toml"),
        **{"name": "Ana", "motion": False, **settings},
    )
    app.driver_class = driver or app.driver_class
    async with app.run_test(headless=not driver, size=size, notifications=True) as pilot:
        await until(pilot, lambda: len(app.screen_stack) > 1 or not app.is_running)
        await pilot.pause()
        yield pilot


def lines(pilot):
    """The rows of the screen, with a dialog drawn over what is behind it."""
    with pilot.app._context():
        update = pilot.app.screen._compositor.render_full_update()
    return ["".join(strip.text for strip in row) for row in update.strips]


def text(pilot):
    return "\n".join(lines(pilot))


async def until(pilot, condition, what="the condition"):
    """Wait until `condition()` is true, and return what it gave."""
    deadline = asyncio.get_running_loop().time() + PATIENCE
    while not (result := condition()):
        assert asyncio.get_running_loop().time() < deadline, f"Never saw {what}:\n{text(pilot)}"
        await asyncio.sleep(0.02)
    return result


async def see(pilot, *phrases):
    """Wait until each phrase is on the screen, within one row."""

    def all_shown():
        shown = text(pilot)
        return all(phrase in shown for phrase in phrases)

    await until(pilot, all_shown, repr(phrases))


async def on_screen(pilot, kind):
    """Wait until the top screen is of this class, and return it."""
    await until(pilot, lambda: isinstance(pilot.app.screen, kind), kind.__name__)
    await pilot.pause()
    return pilot.app.screen


async def click_on(pilot, phrase):
    """Click where the phrase first appears."""
    await see(pilot, phrase)
    y, row = next((y, row) for y, row in enumerate(lines(pilot)) if phrase in row)
    await pilot.click(offset=(cell_len(row[: row.index(phrase)]), y))

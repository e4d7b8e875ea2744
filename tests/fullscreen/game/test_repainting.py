"""What goes straight to the terminal must leave it as a paint of the whole screen would."""

import asyncio

import pyte
import pytest
from textual.drivers.headless_driver import HeadlessDriver

from coup_engine import Move, Verb
from coup_tui.client import highlights
from tests.fullscreen.game.seated import BO_TO_PLAY, EVERYTHING, random_game, seated
from tests.support.open_table import OpenTable
from tests.support.pilot import until

pytestmark = pytest.mark.usefixtures("unguarded")

SECONDS_OF_MOMENTS = dict(highlights._SECONDS)


class Emulated(HeadlessDriver):
    """Has the app write as to a terminal, and keeps what that would show."""

    is_headless = False

    def start_application_mode(self):
        self.screen, self.written = blank(*self._size), ""
        self._stream = pyte.Stream(self.screen)
        super().start_application_mode()

    def write(self, data):
        self.written += data
        self._stream.feed(data)


def blank(width, height):
    screen = pyte.Screen(width, height)
    pyte.Stream(screen).feed("\x1b[?7l")
    return screen


def cells(screen):
    """The colour of a space's ink cannot be seen."""
    rows = ([screen.buffer[y][x] for x in range(screen.columns)] for y in range(screen.lines))
    return [[(c.data, c.bg, c.reverse) if c.data == " " else c for c in row] for row in rows]


async def until_terminal_is_right(pilot):
    def is_right():
        app, whole = pilot.app, blank(*pilot.app.size)
        with app._context():
            update = app.screen._compositor.render_update(True, app._background_screens)
            pyte.Stream(whole).feed(update.render_segments(app.console))
        return cells(app._driver.screen) == cells(whole)

    # Looking makes every widget draw, so whatever is due has to be painted first.
    await pilot.pause(0.05)
    await until(pilot, is_right, "the whole screen on the terminal")


@pytest.mark.parametrize(
    ("size", "settings"),
    [((80, 24), {}), ((130, 34), {"theme": "light"}), ((44, 30), {"ascii": True})],
)
async def test_the_terminal_follows_a_game_under_banners_toasts_and_pages(
    size, settings, monkeypatch
):
    monkeypatch.setattr(highlights, "_SECONDS", SECONDS_OF_MOMENTS)
    table = OpenTable.dealt(["Ana", "小明", "Zoë"], EVERYTHING)
    async with seated(table, size=size, driver=Emulated, **settings) as pilot:
        for position, _question in zip(range(24), random_game(table, 3), strict=False):
            await asyncio.sleep(0.005)
            if position == 6:
                pilot.app.warn("A toast, which covers a part of some rows.")
            if position in (12, 16):
                await pilot.press("?" if position == 12 else "escape")
            if position % 4 == 3:
                await until_terminal_is_right(pilot)


@pytest.mark.parametrize("text", ["ok 👍🏽", "नमस्ते दुनिया किताब", "👨‍👩‍👧 fin"])
async def test_text_that_the_terminal_measures_differently_leaves_no_trace(text):
    table = OpenTable.of(BO_TO_PLAY)
    async with seated(table, driver=Emulated) as pilot:
        for line in (text, *(f"line {number}" for number in range(8))):
            table.chat("Bo", line)
            await pilot.pause()
        await until_terminal_is_right(pilot)


async def test_a_move_sends_only_what_has_changed():
    table = OpenTable.of(BO_TO_PLAY)
    async with seated(table, driver=Emulated) as pilot:
        await until_terminal_is_right(pilot)
        terminal = pilot.app._driver
        assert "Captain" in terminal.written
        terminal.written = ""
        table.move(1, Move(Verb.INCOME))
        await until(pilot, lambda: "Cy" in terminal.written)
        await until_terminal_is_right(pilot)
        assert "Captain" not in terminal.written
        assert "Story" not in terminal.written

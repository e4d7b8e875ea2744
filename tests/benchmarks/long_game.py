"""The game screen's cost: idle with a countdown running, and in a long game beside a new one.

python -m tests.benchmarks.long_game
"""

import asyncio
import os
import tempfile
import time
from statistics import median

from textual import events
from textual.drivers.headless_driver import HeadlessDriver

from coup_engine import Move, Verb
from coup_engine.moves import PASS
from coup_engine.questions import BlockWindow, ChooseAction
from coup_tui.client import prompt_controller
from coup_tui.fullscreen.app import CoupApp, showing
from coup_tui.fullscreen.screens.game import GameScreen
from tests.support.open_table import OpenTable
from tests.support.patching import patch

NAMES = ["Ana", "Bo", "Cy", "Dee", "Eli", "Fay"]
SIZES = [(80, 24), (140, 45)]
TURNS, CHAT_LINES = 200, 1000
SAMPLES, ROUNDS, IDLE_SECONDS = 20, 3, 5


class Glass(HeadlessDriver):
    """Has the app render its escape sequences as for a terminal, and notes when they come."""

    is_headless = False
    painted = None

    def write(self, data):
        if self.painted:
            self.painted.set()


def make_a_move(table):
    """Foreign aid that is always blocked: a game that can go on for ever."""
    question = table.game.state.question
    moves = {ChooseAction: Move(Verb.AID), BlockWindow: Move(Verb.BLOCK, cards=("duke",))}
    table.move(question.seats[-1], moves.get(type(question), PASS))


def chat(table):
    table.chat("Bo", f"This is line {table.scene.chat_count}, and long enough to need two rows.")


async def at_table(size, turns, chat_lines, measure):
    table = OpenTable.dealt(NAMES, seconds=3600)
    app = CoupApp(showing(lambda: GameScreen(table)), motion=False, bell=False, language="en")
    app.driver_class = Glass
    async with app.run_test(headless=False, size=size) as pilot:
        await pilot.pause(0.3)
        while table.game.state.turn.number < turns or table.scene.chat_count < chat_lines:
            make_a_move(table)
            if table.scene.chat_count < chat_lines:
                chat(table)
        await pilot.pause(0.3)
        return await measure(app, table)


async def responses(app, table):
    """For each kind of change, the median milliseconds to its paint, and of CPU."""
    pages = iter(["pageup", "pagedown"] * SAMPLES)
    changes = {
        "a move": lambda: make_a_move(table),
        "a chat line": lambda: chat(table),
        "scrolling": lambda: app.post_message(events.Key(next(pages), None)),
    }
    results = {}
    for name, change in changes.items():
        waits, cpu = [], time.process_time()
        for _ in range(SAMPLES):
            app._driver.painted = painted = asyncio.Event()
            start = time.perf_counter()
            change()
            await painted.wait()
            waits.append(time.perf_counter() - start)
            await asyncio.sleep(0.025)
        results[name] = (1000 * median(waits), 1000 * (time.process_time() - cpu) / SAMPLES)
    return results


async def idle_share(app, table):
    cpu = time.process_time()
    await asyncio.sleep(IDLE_SECONDS)
    return (time.process_time() - cpu) / IDLE_SECONDS


async def measure(size):
    print(f"{size[0]}×{size[1]}, {len(NAMES)} seats")
    share = await at_table(size, TURNS, CHAT_LINES, idle_share)
    print(f"  idle, with a countdown: {share:.2%} of a core")
    games = ((1, 0), (TURNS, CHAT_LINES))
    rounds = [[await at_table(size, *game, responses) for game in games] for _ in range(ROUNDS)]
    for name in rounds[0][0]:
        (new, new_cpu), (long, long_cpu) = (
            [median(run[game][name][figure] for run in rounds) for figure in range(2)]
            for game in range(2)
        )
        print(
            f"  {name:12} to paint: new game {new:.1f} ms, long game {long:.1f} ms "
            f"({long / new:.2f}×); CPU {new_cpu:.1f} and {long_cpu:.1f} ms "
            f"({long_cpu / new_cpu:.2f}×)"
        )


def main():
    # The same wait on both sides would hide a difference.
    patch(prompt_controller, "_NEWS_SECONDS", 0)
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(COUP_HOME=home, COUP_NO_DISCOVERY="1", COLORTERM="truecolor")
        for size in SIZES:
            asyncio.run(measure(size))


if __name__ == "__main__":
    main()

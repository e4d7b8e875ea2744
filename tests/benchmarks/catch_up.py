"""Catching up on a game of ten times the usual length, beside a usual one.

    python -m tests.benchmarks.catch_up [--turns N]

A spectator in a fresh process joins over TLS on loopback, and checks the whole log. The six seats
ask for foreign aid and block it, which can go on for ever; one turn in seven is an exchange, for
which all must shuffle.
"""

import argparse
import asyncio
import multiprocessing
import os
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median

from coup_engine import Move, Verb
from coup_engine.questions import BlockWindow, ChooseAction
from coup_protocol import Timers
from coup_protocol.net import Folder, Profile, TableOptions, ask_table, host, join
from tests.benchmarks.measuring import resident_megabytes

SEATS, TIMES, RUNS = 6, 10, 3


class Staller:
    def choose(self, view, events, random):
        if isinstance(view.question, ChooseAction):
            return Move(Verb.AID if view.state.turn.number % 7 else Verb.EXCHANGE)
        if isinstance(view.question, BlockWindow):
            return Move(Verb.BLOCK, cards=("duke",))
        return view.default_move()


async def play_to(session, turn):
    """Stops at this seat's first turn from then on, for which the table waits."""
    while True:
        view = (await session.until(lambda s: s.game and s.game.asked)).game.view
        question = view.question
        if isinstance(question, ChooseAction) and view.state.turn.number >= turn:
            return view.state.turn.number
        session.play(question.number, Staller().choose(view, (), None))
        await session.until(lambda s, before=question: s.game.view.question != before)


def arrive(address, turn, home):
    """The seconds and the megabytes that it takes to reach that turn."""

    async def watch():
        await ask_table(address)  # Loading TLS is no part of it.
        memory, began = resident_megabytes(os.getpid()), time.perf_counter()
        session = await join(Profile("Late", Folder(home)), address, watch=True, discovery=False)
        scene = await session.until(lambda s: s.game and s.game.view.state.turn.number == turn)
        cost = time.perf_counter() - began, resident_megabytes(os.getpid()) - memory
        assert not scene.ended, scene.problem
        await session.leave()
        return cost

    return asyncio.run(watch())


async def measure(folder, usual):
    """For each length: its turns, the megabytes of its log, and what catching up costs."""
    bots = (f"{__spec__.name}:Staller",) * (SEATS - 1)
    options = TableOptions(timers=Timers(0, 0), bots=bots, start_at=SEATS)
    profile = Profile("Ana", Folder(folder), think=0)
    session = await host(profile, options, "127.0.0.1", 0, discovery=False)
    loop, rows = asyncio.get_running_loop(), []
    with ProcessPoolExecutor(
        1, multiprocessing.get_context("spawn"), max_tasks_per_child=1
    ) as pool:
        for length in (usual, TIMES * usual):
            turn = await play_to(session, length)
            costs = [
                await loop.run_in_executor(pool, arrive, session.address, turn, folder / "late")
                for _ in range(RUNS)
            ]
            log = session.record_path.stat().st_size / 1e6
            rows.append((turn, log, *map(median, zip(*costs, strict=True))))
    await session.leave()
    return rows


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--turns", type=int, default=36, help="of the usual game")
    with tempfile.TemporaryDirectory() as scratch:
        usual, long = asyncio.run(measure(Path(scratch), parser.parse_args().turns))
    print("Target: linear, so time and memory grow no more than the log.")
    print(f"{'':16}{'usual':>8}{'long':>8}{'ratio':>8}")
    labels = ("turns", "log, MB", "time, seconds", "memory, MB")
    for label, few, many in zip(labels, usual, long, strict=True):
        print(f"{label:16}{few:8.3g}{many:8.3g}{many / few:7.1f}x")


if __name__ == "__main__":
    main()

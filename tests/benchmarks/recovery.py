"""How soon a table notices a fault and plays on, and what junk does to its host's memory.

    python -m tests.benchmarks.recovery [--rounds N]

A headless host and four bots, each a process. Play has resumed once a whole turn has been played
after the fault. A pulled cable needs network namespaces, and so Linux and root.
"""

import argparse
import asyncio
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import pytest

from tests.benchmarks.measuring import resident_megabytes
from tests.support.evening import Evening
from tests.support.junk import JunkSender
from tests.support.lan import Lan

NAMES = ("Ana", "Bo", "Cy", "Di")
NEXT_TURN = len(NAMES) + 2


@contextmanager
def game(lan=None):
    with tempfile.TemporaryDirectory() as folder, Evening(Path(folder), lan) as evening:
        yield evening, *evening.game_in_progress(*NAMES)


def killed_host():
    with game() as (evening, host, _):
        began = time.monotonic()
        host.kill()
        evening.play_to(NEXT_TURN)
        yield "play resumes after kill -9 of the host (target 3 s)", time.monotonic() - began


def hosts_cable():
    with Lan(1 + len(NAMES)) as lan, game(lan) as (evening, host, bots):
        began = time.monotonic()
        lan.cut(host.machine)
        for bot in bots:
            bot.wait_for("looking for the host")
        yield "all notice the host's pulled cable (target 5 s)", time.monotonic() - began
        evening.play_to(NEXT_TURN)
        yield "play resumes after it (target 10 s)", time.monotonic() - began


def guests_cable():
    with Lan(1 + len(NAMES)) as lan, game(lan) as (_, _, (guest, *others)):
        began = time.monotonic()
        lan.cut(guest.machine)
        for bot in others:
            bot.wait_for(f"{guest.name} is away")
        yield "all notice a guest's pulled cable (target 5 s)", time.monotonic() - began


async def memory_under_junk():
    with game() as (_, host, _):
        sender = JunkSender(host.address)
        for calls in (0, 250, 250, 500, 1000):
            await sender.send_junk(calls)
            megabytes = resident_megabytes(host.process.pid)
            print(f"the host after {sender.calls} junk connections: {megabytes:.1f} MB")
        sender.stop()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=2)
    rounds, times = parser.parse_args().rounds, defaultdict(list)
    try:
        for fault in killed_host, hosts_cable, guests_cable:
            for what, seconds in (timed for _ in range(rounds) for timed in fault()):
                times[what].append(seconds)
    except pytest.skip.Exception as why:
        print(f"No cable is pulled: {why}")
    for what, seconds in times.items():
        print(f"{what}: median {median(seconds):.2f} s, worst {max(seconds):.2f} s (n={rounds})")
    asyncio.run(memory_under_junk())


if __name__ == "__main__":
    main()

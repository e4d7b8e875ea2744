"""Stats, the replay list and the home screen with 2,000 records, beside 20. Real processes.

    python -m tests.benchmarks.stats [--runs N]

Twenty games are really played. The 2,000 records are copies of them, and the summary gives each
copy an identity of its own, so that none is dropped as a duplicate. POSIX only.
"""

import argparse
import asyncio
import os
import shutil
import subprocess
import sys
import tempfile
import termios
import time
from functools import partial
from pathlib import Path
from statistics import median

from msgspec.structs import replace

from coup_tui.stats.digest import digest_of
from coup_tui.stats.summary import Summary
from tests.tui.histories import recorded

FEW, MANY, TARGET = 20, 2000, 2.0
COUP = [sys.executable, "-m", "coup_tui"]
HOME_SCREEN, STATS, LIST = b"Welcome", b"Bluffs made", b"Won by"


def stock(home, games, count):
    (records := home / "records").mkdir(parents=True)
    digests = {}
    for number in range(count):
        path, history = games[number % len(games)]
        copy = shutil.copy(path, records / f"{number}-{path.name}")
        digests[copy] = replace(digest_of(history), game=number.to_bytes(12))
    list(Summary(records).catch_up(lambda paths: map(digests.get, paths)))
    return home


def environment(home):
    terminal = {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8", "LANGUAGE": "en"}
    return os.environ | terminal | {"COUP_HOME": str(home), "COUP_NO_DISCOVERY": "1"}


def piped(arguments, home):
    began = time.perf_counter()
    subprocess.run(COUP + arguments, env=environment(home), check=True, capture_output=True)
    return time.perf_counter() - began


def painted(arguments, wanted, home, key=None):
    """Seconds until `wanted` is painted, from the start or from pressing a key at home."""
    master, slave = os.openpty()
    termios.tcsetwinsize(master, (24, 80))

    def wait_for(text):
        output = b""
        while text not in output:
            output += os.read(master, 65536)

    began = time.perf_counter()
    streams = {"stdin": slave, "stdout": slave, "stderr": slave}
    process = subprocess.Popen(COUP + arguments, env=environment(home), **streams)
    os.close(slave)
    try:
        if key:
            wait_for(HOME_SCREEN)
            time.sleep(0.5)
            began = time.perf_counter()
            os.write(master, key)
        wait_for(wanted)
        return time.perf_counter() - began
    finally:
        process.kill()
        process.wait()
        os.close(master)


ROWS = {
    "coup stats --json": partial(piped, ["stats", "--json"]),
    "coup stats, piped": partial(piped, ["stats"]),
    "coup stats, to its figures": partial(painted, ["stats"], STATS),
    "coup replay, to its list": partial(painted, ["replay"], LIST),
    "coup, to the home screen": partial(painted, [], HOME_SCREEN),
    "home, key to the figures": partial(painted, [], STATS, key=b"s"),
    "home, key to the list": partial(painted, [], LIST, key=b"r"),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=7)
    runs = parser.parse_args().runs
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        games = [asyncio.run(recorded(folder / "played", bots=3, seed=n)) for n in range(FEW)]
        homes = [stock(folder / str(count), games, count) for count in (FEW, MANY)]
        print(f"{'median, in ms':28}{FEW:>8}{MANY:>8}   ratio (target {TARGET}x)")
        for name, measure in ROWS.items():
            pairs = [[measure(home) for home in homes] for _ in range(runs)]
            few, many = (1000 * median(times) for times in zip(*pairs, strict=True))
            print(f"{name:28}{few:8.0f}{many:8.0f}   {many / few:.2f}x")
        seconds = piped(["stats", "--json"], folder / "played")
        print(f"\nRebuilding a lost summary of {FEW} records: {seconds:.2f} s")


if __name__ == "__main__":
    main()

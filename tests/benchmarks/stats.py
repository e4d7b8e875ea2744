"""Stats, the replay list and the home screen with 2,000 records, beside 20. Real processes.

    python -m tests.benchmarks.stats [--runs N]

Twenty games are really played. The 2,000 records are copies of them, and the summary gives each
copy an identity of its own, so that none is dropped as a duplicate. POSIX only.
"""

import argparse
import asyncio
import shutil
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

from msgspec.structs import replace

from coup_tui.stats.summary import Summary, digest_of
from tests.benchmarks.measuring import Apps, environment, first_screen, seconds_to_run
from tests.support.histories import recorded

FEW, MANY, TARGET = 20, 2000, 2.0
HOME_SCREEN, STATS, LIST = "Welcome", "Bluffs made", "Won by"


def stock(home, games, count):
    (records := home / "records").mkdir(parents=True)
    digests = {}
    for number in range(count):
        path, history = games[number % len(games)]
        copy = shutil.copy(path, records / f"{number}-{path.name}")
        digests[copy] = replace(digest_of(history), game=number.to_bytes(12))
    list(Summary(records).catch_up(lambda paths: map(digests.get, paths)))
    return home


def from_home(key, wanted, home):
    with Apps() as apps:
        app = apps.start(["coup"], environment(home))
        apps.wait_for(HOME_SCREEN, app)
        apps.rest(0.5)
        return apps.press(app, key, wanted)


as_json = partial(seconds_to_run, ["coup", "stats", "--json"])
ROWS = {
    "coup stats --json": as_json,
    "coup stats, piped": partial(seconds_to_run, ["coup", "stats"]),
    "coup stats, to its figures": partial(first_screen, ["coup", "stats"], STATS),
    "coup replay, to its list": partial(first_screen, ["coup", "replay"], LIST),
    "coup, to the home screen": partial(first_screen, ["coup"], HOME_SCREEN),
    "home, key to the figures": partial(from_home, "s", STATS),
    "home, key to the list": partial(from_home, "r", LIST),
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
        seconds = as_json(folder / "played")
        print(f"\nRebuilding a lost summary of {FEW} records: {seconds:.2f} s")


if __name__ == "__main__":
    main()

"""Run any number of seeds: python -m tests.simulation --seeds 5000"""

import os
import sys
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

import click

from tests.simulation.scenario import run


def outcome(seed):
    """What happened, as tallies, or how it failed."""
    try:
        world = run(seed)
    except Exception:
        return Counter(failed=1), f"seed {seed} failed:\n{traceback.format_exc(limit=-3)}"
    games = [process.game for process in world.processes if process.game]
    seen = {game.report.verdict.value for game in games if game.report}
    seen |= {process.ending.value for process in world.processes if process.ending}
    seen |= {"hand-over" for game in games if game.referee.roll.term}
    seen |= {"seat dropped" for game in games if game.referee.play.dropped}
    seen |= {f"version {game.referee.start.version}" for game in games}
    seen |= {"went on alone" for process in world.processes if process.went_on}
    return Counter(["passed", *seen]), None


@click.command()
@click.option("--seeds", default=100, help="How many.")
@click.option("--first", default=0, help="The first seed.")
@click.option("--jobs", default=os.cpu_count())
def main(seeds, first, jobs):
    totals = Counter()
    with ProcessPoolExecutor(jobs) as pool:
        for tallies, failure in pool.map(outcome, range(first, first + seeds)):
            totals += tallies
            if failure:
                print(failure, flush=True)
    print(", ".join(f"{name}: {count}" for name, count in totals.most_common()))
    sys.exit(1 if totals["failed"] else 0)


if __name__ == "__main__":
    main()

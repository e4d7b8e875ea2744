"""Run any number of seeds: python -m tests.simulation --seeds 5000 [--adversary] [--internet]"""

import os
import sys
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import click

from tests.simulation import scenario
from tests.simulation.adversary import scenario as adversary_scenario


def outcome(run, seed):
    """What happened to the honest machines, as tallies, or how it failed."""
    try:
        world = run(seed)
    except Exception:
        return Counter(failed=1), f"seed {seed} failed:\n{traceback.format_exc(limit=-3)}"
    honest = [process for process in world.processes if process.is_honest]
    games = [process.game for process in honest if process.game]
    seen = {game.report.verdict.value for game in games if game.report}
    seen |= {process.ending.value for process in honest if process.ending}
    seen |= {"hand-over" for game in games if game.referee.roster.term > game.referee.start.term}
    seen |= {"seat dropped" for game in games if game.referee.play.dropped}
    seen |= {f"version {game.referee.start.version}" for game in games}
    seen |= {"paused" for game in games if game.referee.play.clock.pauses}
    seen |= {"more time" for game in games if game.referee.play.clock.more_times}
    seen |= {"went on alone" for process in honest if process.went_on}
    return Counter(["passed", *seen, *world.extra_checks]), None


@click.command()
@click.option("--seeds", default=100, help="How many.")
@click.option("--first", default=0, help="The first seed.")
@click.option("--adversary", is_flag=True, help="Dishonest machines, in place of faults.")
@click.option("--internet", is_flag=True, help="Some of the guests come by an invite.")
@click.option("--pauses", is_flag=True, help="The players pause, resume and ask for more time.")
@click.option("--jobs", default=os.cpu_count())
def main(seeds, first, adversary, internet, pauses, jobs):
    totals = Counter()
    story = adversary_scenario if adversary else scenario
    run = partial(story.run, internet=internet, pauses=pauses)
    with ProcessPoolExecutor(jobs) as pool:
        for tallies, failure in pool.map(partial(outcome, run), range(first, first + seeds)):
            totals += tallies
            if failure:
                print(failure, flush=True)
    print(", ".join(f"{name}: {count}" for name, count in totals.most_common()))
    sys.exit(1 if totals["failed"] else 0)


if __name__ == "__main__":
    main()

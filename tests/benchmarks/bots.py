"""How long each level takes over a decision, in CPU time.

    python -m tests.benchmarks.bots

One bot of the level plays at a table of `normal` bots.
"""

import argparse
from statistics import mean, quantiles
from time import process_time

from coup_engine import Rules
from coup_engine.bots import LEVELS, load_policy
from coup_engine.bots.self_play import play_game


def decision_times(level, seats, games):
    times = []

    class Timed(load_policy(level)):
        def choose(self, view, events, random):
            start = process_time()
            move = super().choose(view, events, random)
            times.append(1000 * (process_time() - start))
            return move

    for number in range(games):
        play_game(Rules(), [Timed, *[load_policy("normal")] * (seats - 1)], 0, number)
    return times


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seats", type=int, default=6)
    parser.add_argument("--games", type=int, default=40)
    options = parser.parse_args()
    print(f"{options.seats} seats, in ms (target for hard: 200 at the 99th percentile)")
    print("level   decisions    mean    99th   worst")
    for level in LEVELS:
        times = decision_times(level, options.seats, options.games)
        slow = quantiles(times, n=100, method="inclusive")[-1]
        print(f"{level:7} {len(times):9} {mean(times):7.1f} {slow:7.1f} {max(times):7.1f}")


if __name__ == "__main__":
    main()

"""Decisions a second: `coup sim` with four random bots and one job, beside a peer.

    python -m tests.benchmarks.sim

The peer, `coupml`, is optional: `pip install coupml numpy`. It plays four seats at random twice:
as its README does, picking moves with NumPy, and with the much quicker `random.choice`.
"""

import argparse
import json
from functools import partial
from importlib.util import find_spec
from random import Random
from statistics import median
from time import process_time

from click.testing import CliRunner

from coup_tui.cli.sim import command

QUICKEST = "coupml, random.choice"


def ours(games, seed):
    line = f"--bots random,random,random,random --jobs 1 --json --games {games} --seed {seed}"
    return json.loads(CliRunner().invoke(command, line).stdout)["decisions"]


def peers(games, seed, numpy_picks):
    from coupml import Coup
    from numpy.random import RandomState

    dealing, decisions = RandomState(seed), 0
    choose = dealing.choice if numpy_picks else Random(seed).choice
    for _ in range(games):
        game = Coup(4, dealing)
        game.init_game()
        while not game.is_game_over():
            game.play_action(choose(game.get_legal_actions()))
            decisions += 1
    return decisions


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=500)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    players = {"coup sim": ours}
    if find_spec("coupml") and find_spec("numpy"):
        players["coupml, as in its README"] = partial(peers, numpy_picks=True)
        players[QUICKEST] = partial(peers, numpy_picks=False)
    else:
        print("coupml is not installed: pip install coupml numpy")
    rates = {name: [] for name in players}
    for play in players.values():
        play(5, 0)  # imports are not timed
    for seed in range(options.rounds):  # they take turns, so that a busy spell slows both alike
        for name, play in players.items():
            start = process_time()
            rates[name].append(play(options.games, seed) / (process_time() - start))
    print(f"{'':25} decisions a CPU second   coup sim's ratio to it")
    for name, rate in rates.items():
        ratio = median(a / b for a, b in zip(rates["coup sim"], rate, strict=True))
        target = " (target: 0.6; aim: 1.25)" if name == QUICKEST else ""
        print(f"{name:25} {median(rate):22,.0f}   {ratio:.2f}{target}")


if __name__ == "__main__":
    main()

"""Train the network of `hard` by self-play. It needs numpy and a C compiler.

    python -m tests.training

A seed gives the same file again, on the same kind of processor and the same numpy.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # or sums would be made in another order

import argparse
import pickle
import time
from pathlib import Path

import numpy as np

from coup_engine.bots.network import WEIGHTS_FILE, encode
from tests.training.arena import NONE, Arena
from tests.training.learner import Learner, sigmoid

TABLES, STEPS, BATCH = 1024, 64, 2048  # a round is STEPS choices at every table
SIZES = {2: 0.36, 3: 0.08, 4: 0.44, 5: 0.04, 6: 0.04, 7: 0.01, 8: 0.01, 9: 0.01, 10: 0.01}
WITH_HABITS = 0.5, 0.75  # the share of duels, and of bigger tables, with players of fixed habits
DISCOUNT, TRACE = 0.998, 0.7
ADVANTAGE_SCALE = 6.0
COOLING_ROUNDS = 900


def schedule(done, rounds):
    """The pull towards mixing, and the size of a step. Both fall at the end."""
    heat = min(1.0, (rounds - done) / COOLING_ROUNDS)
    return 0.06 + 0.03 * heat + 0.15 * 0.99**done, 5e-5 + 8e-4 * heat


def play_round(arena, learner, random):
    steps, rows = [], np.arange(TABLES)
    for _ in range(STEPS):
        seen = arena.features.copy(), arena.hidden.copy(), arena.open.copy()
        chances, logs, _, judged = learner.think(*seen)
        edges = chances.cumsum(1)
        chosen = (edges > 0.99999 * random.random((TABLES, 1), "f") * edges[:, -1:]).argmax(1)
        _, seat, alive = arena.facts.T.copy()
        arena.step(chosen)
        value, winner = sigmoid(judged[-1][:, 0]), arena.facts[:, 0].copy()
        steps.append((*seen, chosen, logs[rows, chosen], value, seat, alive, winner))
    return [np.stack(column) for column in zip(*steps, strict=True)]


def targets(value, seat, winner):
    """What each choice led to, judged by the same seat's later ones. NaN if there are none yet."""
    ahead, found, rows = np.full((TABLES, 10), np.nan, "f"), np.empty_like(value), np.arange(TABLES)
    for step in reversed(range(STEPS)):
        ended = winner[step] != NONE
        ahead[ended] = winner[step, ended, None] == np.arange(10)
        found[step] = DISCOUNT * ahead[rows, seat[step]]
        blend = TRACE * found[step] + (1 - TRACE) * value[step]
        ahead[rows, seat[step]] = np.where(np.isnan(blend), value[step], blend)
    return found


def train_round(arena, learner, random, mixing, rate):
    *played, value, seat, alive, winner = play_round(arena, learner, random)
    target = targets(value, seat, winner)
    # One move changes less at a bigger table, where the pull towards mixing would drown it.
    advantage = np.float32(ADVANTAGE_SCALE * (target - value) * (alive / 2) ** 0.8)
    columns = [c.reshape(-1, *c.shape[2:]) for c in (*played, advantage, target)]
    order = random.permutation(np.flatnonzero(~np.isnan(target)))
    batches = np.array_split(order, len(order) // BATCH)
    return np.mean([learner.improve(*[c[b] for c in columns], mixing, rate) for b in batches])


def begin(seed):
    random = np.random.default_rng(seed)
    sizes = random.choice(list(SIZES), TABLES, p=list(SIZES.values()))
    has_habits = random.random(TABLES) < np.where(sizes == 2, *WITH_HABITS)
    return 0, Arena(seed, sizes, has_habits), Learner(random), random


def main():
    parser = argparse.ArgumentParser("python -m tests.training", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=1750)
    parser.add_argument("--out", type=Path, default=WEIGHTS_FILE)
    parser.add_argument("--checkpoint", type=Path, help="saved as it goes, and resumed from")
    options = parser.parse_args()
    saved, began = options.checkpoint, time.monotonic()
    resumes = saved and saved.exists()
    done, arena, learner, random = (
        pickle.loads(saved.read_bytes()) if resumes else begin(options.seed)
    )
    while done < options.rounds:
        entropy = train_round(arena, learner, random, *schedule(done, options.rounds))
        done += 1
        if done % 50 == 0 or done == options.rounds:
            print(
                f"round {done}: entropy {entropy:.3f}, {time.monotonic() - began:.0f} s", flush=True
            )
            options.out.write_bytes(encode([weights.tolist() for weights in learner.average]))
            if saved:
                saved.write_bytes(pickle.dumps((done, arena, learner, random)))


if __name__ == "__main__":
    main()

"""A bot that a test can hold still in mid-game, so that a fault strikes at a known moment."""

import os
import time
from pathlib import Path

from coup_engine.bots import load_policy


class Gated:
    """While the file GATE exists, it plays harmless moves up to the turn named there, and waits."""

    def __init__(self):
        self._free = load_policy("random")()  # Its games are short, and full of challenges.

    def choose(self, view, events, random):
        gate, turn = Path(os.environ["GATE"]), view.state.turn.number
        with open(os.environ["HANDS"], "a") as hands:
            print(*view.hand, file=hands)
        while limit := _read(gate):
            if turn < int(limit):
                return view.default_move()
            gate.with_name(f"reached-{limit}").touch()
            time.sleep(0.02)
        return self._free.choose(view, events, random)


def _read(gate):
    try:
        return gate.read_text()
    except FileNotFoundError:
        return None

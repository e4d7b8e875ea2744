"""The tables of `arena.c`, compiled on the spot and seen as arrays."""

import ctypes
import subprocess
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from coup_engine.bots.features import CHOICES, FEATURES

HIDDEN_CARDS = 20
NONE = -1
FLAGS = ("-O3", "-march=native")


@cache
def library():
    with TemporaryDirectory() as folder:
        built, source = Path(folder, "arena.so"), Path(__file__).with_name("arena.c")
        subprocess.run(["cc", *FLAGS, "-shared", "-fPIC", "-o", built, source], check=True)
        return ctypes.CDLL(str(built))


def call(name, *arguments):
    plain = [a.ctypes.data_as(ctypes.c_void_p) if hasattr(a, "ctypes") else a for a in arguments]
    return getattr(library(), name)(*plain)


class Arena:
    """A table for each of `sizes`. Where `has_habits`, some of its players have fixed habits."""

    def __init__(self, seed, sizes, has_habits):
        count = len(sizes)
        self._state = np.zeros(call("arena_bytes", count), np.uint8)
        call("open_arena", self._state, count, seed, np.int32(sizes), np.int32(has_habits))
        self.features = np.zeros((count, FEATURES), np.int8)
        self.hidden = np.zeros((count, HIDDEN_CARDS), np.int8)
        self.open = np.zeros((count, CHOICES), np.int8)
        # The winner of the game that has just ended, if any; who is asked; how many are still in.
        self.facts = np.zeros((count, 3), np.int32)
        self.step(np.full(count, NONE))

    def step(self, chosen):
        arrays = self.features, self.hidden, self.open, self.facts
        call("step", self._state, np.int32(chosen), *arrays)

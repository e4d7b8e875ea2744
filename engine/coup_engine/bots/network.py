"""A small trained network, run in whole numbers so that it gives the same on every machine."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from struct import pack, unpack
from typing import Any

from msgspec import msgpack

from coup_engine.bots.features import ON

WEIGHTS_FILE = Path(__file__).with_name("hard.weights")

_WEIGHT_BITS = 10  # after the point
_UNIT = 256  # what 1.0 is, between two layers
_HALF_LANE = 1 << 31


class Layer:
    """A row of weights is one long integer in lanes of 32 bits, so one product does the row."""

    def __init__(self, rows: Sequence[bytes]) -> None:
        self._width = len(rows[0]) // 2
        # Half a lane is added to each, so that a negative sum does not borrow from its neighbour.
        self._middle = self._join([0] * self._width)
        joined = [self._join(unpack(f"<{self._width}h", row)) - self._middle for row in rows]
        *self._rows, biases = joined
        self._start = self._middle + _UNIT * biases

    def _join(self, values: Sequence[int]) -> int:
        return int.from_bytes(pack(f"<{self._width}I", *[v + _HALF_LANE for v in values]), "little")

    def apply(self, inputs: Sequence[int]) -> list[int]:
        products = [value * row for value, row in zip(inputs, self._rows, strict=True) if value]
        lanes = (sum(products, self._start) ^ self._middle).to_bytes(4 * self._width, "little")
        return [total >> _WEIGHT_BITS for total in unpack(f"<{self._width}i", lanes)]


def evaluate(features: Sequence[int]) -> list[float]:
    """The network's outputs, as logits."""
    *hidden, last = _layers()
    values = [feature * (_UNIT // ON) for feature in features]
    for layer in hidden:
        values = [value if value > 0 else 0 for value in layer.apply(values)]
    return [value / _UNIT for value in last.apply(values)]


@cache
def _layers() -> list[Layer]:
    return [Layer(rows) for rows in msgpack.decode(WEIGHTS_FILE.read_bytes())]


def encode(weights: Sequence[list[Any]]) -> bytes:
    """The file for these matrices and biases, which come by turns."""

    def packed(row: list[float]) -> bytes:
        return pack(f"<{len(row)}h", *[round(weight * 2**_WEIGHT_BITS) for weight in row])

    layers = zip(weights[::2], weights[1::2], strict=True)
    return msgpack.encode([[packed(row) for row in (*matrix, biases)] for matrix, biases in layers])

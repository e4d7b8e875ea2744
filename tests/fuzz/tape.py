"""Choices read off a fuzzer's bytes, so that Hypothesis and atheris can drive the same code."""


class Tape:
    """Past its end, every choice is the first."""

    def __init__(self, data):
        self._data, self._place = data, 0

    def take(self, size):
        self._place += size
        return self._data[self._place - size : self._place].ljust(size, b"\0")

    def below(self, bound):
        return int.from_bytes(self.take((bound.bit_length() + 7) // 8)) % bound

    def pick(self, choices):
        return choices[self.below(len(choices))]

    def one_in(self, times):
        return self.below(times) == times - 1

    def mangle(self, data):
        """The data after a few slips: bytes changed, lost, repeated or put in."""
        for _ in range(1 + self.below(3)):
            place, size = self.below(len(data) + 1), self.pick((1, 1, 2, 4, 16))
            old = data[place : place + size]
            new = self.pick((self.take(size), b"", old * 2, self.take(size) + old, b"\xff" * size))
            data = data[:place] + new + data[place + size :]
        return data

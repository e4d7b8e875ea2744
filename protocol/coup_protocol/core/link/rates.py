"""Ways to slow another machine down."""

from math import inf


class Bucket:
    """A token bucket. Its `rate` is the tokens that it gains a second, and the most it holds."""

    def __init__(self, rate: tuple[float, int]) -> None:
        self._refill, self._size = rate
        self._tokens = float(self._size)
        self._at = 0.0

    def take(self, now: float) -> bool:
        """Spend a token, if there is one."""
        self._tokens = min(self._size, self._tokens + max(0.0, now - self._at) * self._refill)
        self._at = now
        if self._tokens < 1:
            return False
        self._tokens -= 1
        return True

    def give_back(self) -> None:
        self._tokens = min(self._size, self._tokens + 1)


class Backoff:
    """Keeps a machine waiting after each penalty, twice as long each time."""

    def __init__(self, seconds: float) -> None:
        self._first = seconds
        self._waits: dict[bytes, tuple[float, float]] = {}  # until when, and how long that was

    def penalise(
        self, key: bytes, now: float, *, most: float = inf, for_good: bool = False
    ) -> None:
        seconds = min(2 * self._waits[key][1] if key in self._waits else self._first, most)
        self._waits[key] = inf if for_good else now + seconds, seconds

    def is_waiting(self, key: bytes, now: float) -> bool:
        return key in self._waits and now < self._waits[key][0]

    def end_waits_for_good(self) -> None:
        self._waits = {key: wait for key, wait in self._waits.items() if wait[0] < inf}

    def clear(self) -> None:
        self._waits.clear()

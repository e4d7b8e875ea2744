"""Rate limits, as token buckets."""


class Bucket:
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

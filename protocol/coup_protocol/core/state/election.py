"""What a machine remembers from one host to the next, and so from one role to the next."""

from collections.abc import Callable
from math import inf

from coup_protocol.core.link.links import Backoff
from coup_protocol.core.local.replica import Replica
from coup_protocol.wire import limits

_LARGEST_TERM_JUMP = 2**12


class Election:
    """The term that this machine has voted in, when it last had a host, and who has misled it."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self.promised = 0  # the highest term that it has voted in
        self.had_host_at = -inf  # the last moment that it followed a host, or hosted a majority
        self.lost_host_at = clock()  # when it noticed the loss of its host, or was started
        self._clock = clock
        self._distrusted = Backoff(limits.SILENCE)
        self._forced_step_downs = Backoff(limits.SILENCE)

    def promise(self, term: int) -> None:
        self.promised = term

    def note_host(self, at: float) -> None:
        self.had_host_at = at

    def note_host_lost(self) -> None:
        self.lost_host_at = self._clock()

    def begin(self, game: Replica) -> None:
        """Votes from the lobby do not count in a witnessed game, so they do not bind either."""
        self._distrusted.clear()
        if game.is_witnessed:
            self.promised = min(self.promised, game.referee.start.term)

    def is_plausible(self, term: int, current: int) -> bool:
        """Terms are finite: a cheat that jumped to the last would leave none for an election."""
        return term <= max(current, self.promised) + _LARGEST_TERM_JUMP

    def distrust(self, key: bytes, *, for_good: bool = False) -> None:
        """Pass over a machine that did not deliver what it claimed, or it could do so again."""
        self._distrusted.penalise(key, self._clock(), for_good=for_good)

    def distrusts(self, key: bytes) -> bool:
        return self._distrusted.is_waiting(key, self._clock())

    def end_lasting_distrust(self) -> None:
        self._distrusted.end_waits_for_good()

    def allow_step_down(self, caller: bytes, longest_wait: float) -> bool:
        """Not again at once, or a caller that claims ever later terms could stop all play."""
        if self._forced_step_downs.is_waiting(caller, self._clock()):
            return False
        self._forced_step_downs.penalise(caller, self._clock(), most=longest_wait)
        return True

"""What a game's players have done to its timers. It is in the log, so all machines time alike."""

from msgspec import Struct
from msgspec.structs import replace

from coup_protocol.wire import limits
from coup_protocol.wire import messages as m


class Clock(Struct, frozen=True):
    pauses: tuple[int, ...] = ()  # the seat that asked for each
    is_paused: bool = False
    more_times: tuple[int, ...] = ()  # likewise
    longer_step: bytes = b""  # the last that was given more time

    @property
    def restarts(self) -> int:
        """How often the timers have been stopped or started."""
        return 2 * len(self.pauses) - self.is_paused

    def pauses_left(self, seat: int) -> int:
        return limits.PAUSES - self.pauses.count(seat)

    def more_times_left(self, seat: int) -> int:
        return limits.MORE_TIMES - self.more_times.count(seat)

    def after(self, message: m.ClockMessage) -> "Clock":
        if isinstance(message, m.MoreTime):
            asked = (*self.more_times, message.seat)
            return replace(self, more_times=asked, longer_step=message.after)
        if isinstance(message, m.PauseGame):
            return replace(self, pauses=(*self.pauses, message.seat), is_paused=True)
        return replace(self, is_paused=False)

"""What the story tells of a game's timers: timeouts, more time, and pauses."""

from coup_engine.moves import Verb
from coup_protocol.core.local.seats import OwnSeats
from coup_protocol.core.scene import ClockKind, ClockNote
from coup_protocol.wire import messages as m

_KINDS: dict[type, ClockKind] = {
    m.MoreTime: ClockKind.MORE_TIME,
    m.PauseGame: ClockKind.PAUSED,
    m.ResumeGame: ClockKind.RESUMED,
}
# All that a timeout plays but a block: to tell of that one would tell the table that it is true.
_TOLD_DEFAULTS = frozenset(
    {Verb.INCOME, Verb.COUP, Verb.PASS, Verb.REVEAL, Verb.PROVE, Verb.KEEP, Verb.SHOW, Verb.RETURN}
)


def notes_of(
    message: m.AnyMessage, seats: OwnSeats, elapsed: float, allowed: float | None
) -> tuple[ClockNote, ...]:
    """For a message that came so long into its step, and that the seats have yet to see."""
    at = len(seats.seat_view(seats.own_seat).events)
    if isinstance(message, m.ClockMessage):
        return (ClockNote(_KINDS[type(message)], message.seat, at),)
    if isinstance(message, m.Answer) and _has_timed_out(message, seats, elapsed, allowed):
        return (ClockNote(ClockKind.TIMED_OUT, message.seat, at),)
    return ()


def _has_timed_out(
    answer: m.Answer, seats: OwnSeats, elapsed: float, allowed: float | None
) -> bool:
    """No answer says that it is a default. Others go by their own clocks, as a player would."""
    if answer.seat in seats.secrets:
        return (answer.seat, answer.after) in seats.timed_out
    if not (allowed and answer.move and answer.move.verb in _TOLD_DEFAULTS):
        return False
    return elapsed >= allowed - min(0.5, allowed / 10)  # This machine may have seen the step late.

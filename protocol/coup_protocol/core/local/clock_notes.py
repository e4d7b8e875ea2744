"""What the story tells of a game's timers: timeouts, more time, and pauses."""

from coup_engine.moves import PASS, Verb
from coup_engine.questions import ChallengeWindow
from coup_engine.state import State, Turn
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


class ClockNotes:
    """Others are told of a target's timeout only once it has not ended in a block."""

    def __init__(self) -> None:
        self.notes: tuple[ClockNote, ...] = ()
        self._untold: tuple[int, int] | None = None  # the turn and question of a target's timeout

    def take(
        self,
        message: m.AnyMessage,
        before: State,
        seats: OwnSeats,
        elapsed: float,
        allowed: float | None,
    ) -> None:
        """For a message that came so long into its step, and that the seats have yet to see."""
        at = len(seats.seat_view(seats.own_seat).events)
        if isinstance(message, m.ClockMessage):
            self.notes += (ClockNote(_KINDS[type(message)], message.seat, at),)
        elif isinstance(message, m.Answer):
            timed_out = _has_timed_out(message, seats, elapsed, allowed)
            turn, question = before.turn, before.question
            if question and message.seat not in seats.secrets and _may_block(message.seat, turn):
                if timed_out and isinstance(question, ChallengeWindow):
                    self._untold, timed_out = (turn.number, question.number), False
                elif self._untold == (turn.number, question.number - 1):
                    timed_out = timed_out or message.move == PASS
            if timed_out:
                self.notes += (ClockNote(ClockKind.TIMED_OUT, message.seat, at),)


def _may_block(seat: int, turn: Turn) -> bool:
    return seat == turn.target and bool(turn.action and turn.action.blockers) and not turn.block


def _has_timed_out(
    answer: m.Answer, seats: OwnSeats, elapsed: float, allowed: float | None
) -> bool:
    """No answer says that it is a default. Others go by their own clocks, as a player would."""
    if answer.seat in seats.secrets:
        return (answer.seat, answer.after) in seats.timed_out
    if not (allowed and answer.move and answer.move.verb in _TOLD_DEFAULTS):
        return False
    return elapsed >= allowed - min(0.5, allowed / 10)  # This machine may have seen the step late.

"""A machine's own watch on the clocks of a game, so that it need not take the host's word."""

from math import inf

from coup_protocol.core.judge.referee import Referee
from coup_protocol.core.scene import Absence, Countdown
from coup_protocol.wire import limits


class Deadlines:
    def __init__(self, me: bytes, referee: Referee, now: float) -> None:
        self._me = me
        self._grace = referee.start.timers.grace
        self._step = b""
        self._step_since = -inf
        self._step_seen_at = self._last_entry_at = self._situation_at = now
        self._situation: tuple[bytes, int, bool] | None = None
        self._host_owes_since: float | None = now  # None while it is excused
        self._news: object = None
        self.was_falsely_marked = False  # when it was last said to be out of reach
        self._silent_since: dict[bytes, float] = {}
        self._marked_at: dict[bytes, float] = {}
        self.clock_started: float | None = now  # for this step; None while the table is split
        self.time_in_step = 0.0  # under this host, and while the table could play
        self.together_since: float | None = now  # None while it cannot
        self._term, self._counted_until = referee.roster.term, now
        self.observe(referee, now, -inf, live=False)

    def observe(self, referee: Referee, now: float, since: float, *, live: bool) -> None:
        """Note what the latest entry changed. It cannot have happened before `since`."""
        play, missing = referee.play, referee.roster.missing
        if (play.after, referee.roster.term) != (self._step, self._term):
            self.time_in_step, self._term, self._counted_until = 0.0, referee.roster.term, now
        if play.after != self._step:
            self._step, self._step_since, self._step_seen_at = play.after, since, now
            if self.clock_started is not None:
                self.clock_started = now
        if (news := (play.trail, referee.roster)) != self._news:
            self._news, self._last_entry_at = news, now
        self._time_the_host(referee, now, live)
        for machine in self._marked_at.keys() - missing.keys():
            del self._marked_at[machine], self._silent_since[machine]
        for machine in missing.keys() - self._marked_at.keys():
            self._marked_at[machine] = now
            if missing[machine].stalling:
                due = self._step_since + (play.time_allowed or 0)
                self._silent_since[machine] = max(since, due)
            else:
                self._silent_since[machine] = since
            if machine == self._me:
                self.was_falsely_marked = live and not missing[machine].stalling

    def run_clock(self, running: bool, now: float) -> None:
        """Nobody's time runs while the table is split, and it starts afresh afterwards."""
        if self.clock_started is not None:
            self.time_in_step += now - self._counted_until
        self._counted_until = now
        if not running:
            self.clock_started = self.together_since = None
        elif self.clock_started is None:
            self.clock_started = self.together_since = now

    def countdown(self, referee: Referee) -> Countdown | None:
        allowed = referee.play.time_allowed
        if not allowed or self.clock_started is None or referee.is_closed:
            return None
        # Coming back gives a machine its own time afresh, but the others' clocks never stopped.
        is_mine = referee.verified.awaits(self._me)
        return Countdown((self.clock_started if is_mine else self._situation_at) + allowed, allowed)

    def grace_left(self, machine: bytes, now: float) -> float:
        """How much longer this machine must itself see that one silent, to accept it as gone."""
        return self._silent_since.get(machine, -inf) + self._grace - now

    def grace_is_over(self, machine: bytes, now: float) -> bool:
        return now >= self._marked_at.get(machine, inf) + self._grace

    def host_is_stalling(self, referee: Referee, now: float, in_reach: set[bytes]) -> bool:
        """Judged from the log, so that all guests come to think so at the same moment.

        No host can end the grace of a machine that its guests have `in_reach`.
        """
        roster, allowed = referee.roster, referee.play.time_allowed
        if self._host_is_late(referee, now - self._grace):
            return True
        is_untimed = allowed is None and not roster.missing
        if roster.is_outnumbered or is_untimed or not in_reach.isdisjoint(roster.missing):
            return False
        # By now an honest host has chained an answer, started a grace, or ended one.
        return now > self._last_entry_at + (allowed or 0) + 2 * limits.STALL_SLACK + self._grace

    def am_i_late(self, referee: Referee, now: float) -> bool:
        """The host's word that a seat is late counts only once the seat has had its full time."""
        mark, allowed = referee.roster.missing.get(self._me), referee.play.time_allowed or 0
        return bool(mark and mark.stalling) and now >= self._step_seen_at + allowed

    def absences(self, referee: Referee) -> dict[int, Absence]:
        return {
            seat: Absence(Countdown(self._marked_at[key] + self._grace, self._grace), mark.stalling)
            for key, mark in referee.roster.missing.items()
            for seat in referee.start.seats_of(key)
            if seat not in referee.play.absent
        }

    def _time_the_host(self, referee: Referee, now: float, live: bool) -> None:
        """An outnumbered host has to wait, but that is no excuse if it was late already."""
        before = self._situation
        self._situation = referee.play.after, referee.roster.term, referee.roster.is_outnumbered
        same_step = before is not None and before[:2] == self._situation[:2]
        was_late = same_step and live and self._host_is_late(referee, now)
        if self._situation != before:
            self._situation_at = now
            if not was_late:
                self._host_owes_since = None if referee.roster.is_outnumbered else now

    def _host_is_late(self, referee: Referee, now: float) -> bool:
        since, allowed = self._host_owes_since, referee.play.time_allowed
        if since is None or allowed is None or not referee.verified.awaits(referee.roster.host):
            return False
        return now > since + allowed + limits.STALL_SLACK

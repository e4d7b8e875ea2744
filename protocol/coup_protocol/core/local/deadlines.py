"""A machine times a game by its own clock, so that a host cannot cut anybody's time short."""

from math import inf

from coup_protocol.core.judge.referee import Referee
from coup_protocol.core.judge.rulings import Roster
from coup_protocol.core.scene import Absence, Countdown, Pause
from coup_protocol.wire import limits

_TIME_AFTER_PAUSE = 5.0  # at least, to find one's place again


class Deadlines:
    """Times the open step and each grace.

    A machine that was out of touch sees an entry late, so it keeps two times for it. It acts by
    when it saw the entry, and checks the host by the earliest that the entry can have been made.
    """

    def __init__(self, me: bytes, referee: Referee, now: float) -> None:
        self.host = HostTimer(now)
        self.together_since: float | None = now  # None while the table is split, and cannot play
        self.time_in_step = 0.0  # under this host, and while the table was together
        self.time_in_term = 0.0  # likewise
        self.was_falsely_marked = False  # its last mark said "out of reach", and came to it live
        self._me, self._grace = me, referee.start.timers.grace
        self._step, self._term, self._counted_until = (b"", 0), referee.roster.term, now
        self._is_paused = False
        self._time_before_pauses = 0.0  # that the open step has run
        self._step_seen_at, self._step_earliest = now, -inf
        self._mark_seen_at: dict[bytes, float] = {}  # by machine, when its grace began
        self._mark_earliest: dict[bytes, float] = {}
        self._on_hold: tuple[float, int] | None = None  # since when, and of how many machines
        self.observe(referee, now, -inf, live=False)

    @property
    def clock_started(self) -> float | None:
        """Nobody's time runs while the table is split, and it starts afresh afterwards."""
        return None if self.together_since is None else max(self.together_since, self._step_seen_at)

    def observe(self, referee: Referee, now: float, since: float, *, live: bool) -> None:
        """Note what the latest entry changed. It cannot have happened before `since`."""
        play, missing = referee.play, referee.roster.missing
        self.host.observe(referee, now, live)
        if referee.roster.term != self._term:
            self.time_in_term = 0.0
        elif play.timed_step != self._step and self.together_since is not None:
            self.time_in_term += now - self._counted_until
        if (play.timed_step, referee.roster.term) != (self._step, self._term):
            self.time_in_step, self._term, self._counted_until = 0.0, referee.roster.term, now
        if play.after != self._step[0]:
            self._time_before_pauses = 0.0
        elif play.is_paused and not self._is_paused and (started := self.clock_started) is not None:
            self._time_before_pauses += now - started
        if self._is_paused and not play.is_paused:  # Every grace starts afresh.
            self._mark_seen_at = dict.fromkeys(self._mark_seen_at, now)
            self._mark_earliest = {key: max(at, since) for key, at in self._mark_earliest.items()}
        self._is_paused = play.is_paused
        if play.timed_step != self._step:
            self._step, self._step_seen_at, self._step_earliest = play.timed_step, now, since
        for machine in self._mark_seen_at.keys() - missing.keys():
            del self._mark_seen_at[machine], self._mark_earliest[machine]
        self._give_back_time_on_hold(referee.roster, now)
        for machine in missing.keys() - self._mark_seen_at.keys():
            # A host that calls a seat late before its time is up does not bring the drop forward.
            is_late = missing[machine].stalling
            due = self._step_earliest + (play.time_allowed or 0) if is_late else since
            self._mark_seen_at[machine], self._mark_earliest[machine] = now, max(since, due)
            if machine == self._me:
                self.was_falsely_marked = live and not is_late

    def _give_back_time_on_hold(self, roster: Roster, now: float) -> None:
        """A grace does not count the time in which the host was outnumbered, and none could play.

        Unless that ends with a drop: then a player has chosen to go on without all who are away.
        """
        if roster.is_outnumbered:
            self._on_hold = self._on_hold or (now, len(roster.machines))
        elif self._on_hold:
            (since, machines), self._on_hold = self._on_hold, None
            if machines == len(roster.machines) or not roster.went_on_alone:
                self._extend_graces(since, now)

    def note_sleep(self, since: float, now: float, *, was_host: bool) -> None:
        """The others play on while a guest sleeps, but not while their host does."""
        self.run_clock(False, since)
        if was_host and not self._on_hold:
            self._extend_graces(since, now)

    def _extend_graces(self, since: float, now: float) -> None:
        for machine, seen_at in self._mark_seen_at.items():
            self._mark_seen_at[machine] += now - max(seen_at, since)

    def run_clock(self, running: bool, now: float) -> None:
        """Count the time since the last call. The clock is `running` while the table can play."""
        if self.together_since is None:
            self.together_since = now
        else:
            self.time_in_step += now - self._counted_until
            self.time_in_term += now - self._counted_until
        self._counted_until = now
        if not running:
            self.together_since = None

    def countdown(self, referee: Referee) -> Countdown | None:
        allowed, started = referee.play.time_allowed, self.clock_started
        if not allowed or started is None or referee.is_closed:
            return None
        # Coming back gives a machine its own time afresh, but the others' clocks never stopped.
        is_mine = referee.verified.awaits(self._me)
        began = started if is_mine else self.host.phase_began
        return Countdown(began - self.time_used(allowed) + allowed, allowed)

    def time_used(self, allowed: float) -> float:
        """A timer goes on from where a pause stopped it. Others' checks allow a fresh one."""
        return min(self._time_before_pauses, max(allowed - _TIME_AFTER_PAUSE, 0.0))

    def pause(self, referee: Referee) -> Pause | None:
        if not referee.play.is_paused:
            return None
        countdown = Countdown(self.host.pause_ends, limits.PAUSE_TIME)
        return Pause(referee.play.clock.pauses[-1], countdown)

    def am_i_late(self, referee: Referee, now: float) -> bool:
        """Only after the seat's full time, or a host could force its default move with a mark."""
        mark, allowed = referee.roster.missing.get(self._me), referee.play.time_allowed or 0
        return bool(mark and mark.stalling) and now >= self._step_seen_at + allowed

    def grace_left(self, machine: bytes, now: float) -> float:
        """The seconds until an honest host could first say that the machine is gone."""
        return self._mark_earliest.get(machine, -inf) + self._grace - now

    def grace_is_over(self, machine: bytes, now: float) -> bool:
        """Whether a whole grace has passed since this machine saw that one marked."""
        return not self._is_paused and now >= self._mark_seen_at.get(machine, inf) + self._grace

    def absences(self, referee: Referee) -> dict[int, Absence]:
        grace, begins = self._grace, self._mark_seen_at
        if self._is_paused:
            begins = dict.fromkeys(begins, self.host.pause_ends)
        return {
            seat: Absence(Countdown(begins[key] + grace, grace), mark.stalling)
            for key, mark in referee.roster.missing.items()
            for seat in referee.start.seats_of(key)
            if seat not in referee.play.absent
        }


class HostTimer:
    """Times the host, whom nobody can mark. It goes by the log, so all guests agree at once.

    A phase lasts while the step, the term, and whether the host is outnumbered stay the same.
    """

    def __init__(self, now: float) -> None:
        self.phase_began = now
        self.pause_ends = now  # the latest pause, if nobody resumes
        self._pauses = 0
        self._phase: tuple[object, int, bool] | None = None
        self._owes_since: float | None = now  # its own seat's answer; None while it is excused
        self._progress: object = None
        self._progress_at = now

    def observe(self, referee: Referee, now: float, live: bool) -> None:
        play, roster, before = referee.play, referee.roster, self._phase
        # An entry that changes nothing is no progress, or a host could stall by chaining those.
        if (progress := (play.trail, roster, play.clock.restarts)) != self._progress:
            self._progress, self._progress_at = progress, now
        if len(play.clock.pauses) != self._pauses:
            self._pauses, self.pause_ends = len(play.clock.pauses), now + limits.PAUSE_TIME
        self._phase = play.timed_step, roster.term, roster.is_outnumbered
        if self._phase != before:
            self.phase_began = now
            # An outnumbered host has to wait. But one that is late already must not clear its
            # debt by saying that the others are away.
            same_step = before is not None and before[:2] == self._phase[:2]
            if not (same_step and live and self._is_late(referee, now)):
                self._owes_since = None if roster.is_outnumbered else now

    def is_stalling(self, referee: Referee, now: float, in_reach: set[bytes]) -> bool:
        """Whether its own seat has outlasted a grace, or the log stands still for no reason."""
        roster, allowed = referee.roster, referee.play.time_allowed
        grace = referee.start.timers.grace
        if referee.play.is_paused:
            return False
        if self._is_late(referee, now - grace):
            return True
        is_untimed = allowed is None and not roster.missing
        # No host gets the witnesses to drop a machine that its guests have in reach.
        if roster.is_outnumbered or is_untimed or not in_reach.isdisjoint(roster.missing):
            return False
        # By now an honest host has chained an answer, started a grace, or ended one.
        return now > self._progress_at + (allowed or 0) + 2 * limits.STALL_SLACK + grace

    def _is_late(self, referee: Referee, now: float) -> bool:
        since, allowed = self._owes_since, referee.play.time_allowed
        if since is None or allowed is None or not referee.verified.awaits(referee.roster.host):
            return False
        return now > since + allowed + limits.STALL_SLACK

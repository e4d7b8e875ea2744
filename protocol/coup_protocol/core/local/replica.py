"""This machine's copy of one game: its log, its record, and its seats."""

from contextlib import suppress
from math import inf
from typing import NamedTuple

from coup_protocol.core.config import NodeConfig
from coup_protocol.core.effects import Effect, WriteRecord
from coup_protocol.core.judge.referee import HostFoul, Offence, Referee, UntrustedEntry, read_entry
from coup_protocol.core.judge.rulings import Roster, is_majority
from coup_protocol.core.judge.verdicts import report_of
from coup_protocol.core.link.links import Bucket, Link
from coup_protocol.core.local.calls import CallBook
from coup_protocol.core.local.clock_notes import ClockNotes
from coup_protocol.core.local.deadlines import Deadlines
from coup_protocol.core.local.direct_contact import Complaints, DirectContact
from coup_protocol.core.local.seats import OwnSeats
from coup_protocol.core.scene import Countdown, Report
from coup_protocol.log import record
from coup_protocol.log.signed import KEY_SIZE, Signed, message_of, sign
from coup_protocol.wire import limits
from coup_protocol.wire.extensions import GAME_2
from coup_protocol.wire.lobby import Player, Timers
from coup_protocol.wire.messages import Back, Gone, HandOver, Missing
from coup_protocol.wire.problems import Problem, ProtocolError, Reason

# An honest host's `missing` can reach a guest late, but not by more than this.
_LARGEST_DELAY = 3 * limits.SILENCE
# A rival is a log that parts from this one. These bound the memory that a liar can fill with them.
_LONGEST_RIVAL = 1000  # entries
_LARGEST_RIVAL = limits.MAX_MESSAGE - 1024  # bytes of an entry that an objection can quote
_MOST_RIVALS = 16
_ROOM_FOR_NOTES = 2 * limits.MAX_FRAME


class Arrival(NamedTuple):
    """When an entry came. One that is not `live` was made at some time after `since`."""

    now: float
    since: float
    live: bool
    source: int = 0  # the link that brought it


def has_waited_out_grace(since: float, now: float, timers: Timers) -> bool:
    """Whether a machine that last had a host at `since` has been without one for the whole grace.

    Only then can it have been dropped for its absence. Until then, whoever says that the game has
    gone on without it, or ended, may be trying to take it out of a game that still counts it.
    """
    return now - since >= timers.grace


class Replica:
    """Adds to the referee's checks those that need a clock, or a memory of another log."""

    def __init__(
        self,
        first: bytes,
        config: NodeConfig,
        secret: bytes,
        played_at: float,
        out: list[Effect],
        now: float,
    ) -> None:
        self._key, self._me, self._out = config.key, config.key.public, out
        self.referee = Referee(first)
        self.seats = OwnSeats(self.referee, config, secret, out)
        self.deadlines = Deadlines(self._me, self.referee, now)
        self.direct = DirectContact(self._me, self.deadlines, now)
        self.complaints = Complaints()
        self.evidence: tuple[int, bytes] | None = None  # the entry that convicts a host, by index
        self.id = self.referee.start.game
        self.clock_notes = ClockNotes()
        self.calls = CallBook(self.id, config.key)
        self.label = record.Label(self.id, played_at, self.seats.own_seat)
        self.tag = self.id[:4].hex() + self._me[:2].hex()
        self._rivals: dict[int, Referee] = {}  # other logs on their way, by source
        self._term, self._marks = self.referee.roster.term, Bucket(limits.MARK_RATE)
        self._marked_on: dict[bytes, int] = {}  # the link that brought each mark as it was made
        self._report: Report | None = None
        self._size = 0
        self._ended_pause: Countdown | None = None  # whose end this machine has asked for

    @property
    def report(self) -> Report | None:
        """The verdict, once the game is closed or stopped."""
        if self._report is None and self.referee.is_closed:
            self._report = report_of(self.referee)
        return self._report

    @property
    def winner(self) -> Player | None:
        seat = self.referee.play.state.winner
        return None if seat is None else self.referee.start.players[seat]

    @property
    def counts_me(self) -> bool:
        return not self.referee.is_closed and self._me in self.referee.roster.machines

    @property
    def is_witnessed(self) -> bool:
        """Whether this machine is one of those that check the host with each other, just now."""
        return self.referee.start.is_witnessed and self.counts_me

    def has_majority(self, now: float) -> bool:
        """Whether this machine sees for itself that more than half still take part."""
        return self.is_witnessed and self.direct.has_majority(self.referee, now)

    def may_be_left_out(self, arrival: Arrival) -> bool:
        """Whether the others can have gone on without this machine, as far as it can tell."""
        has_waited = has_waited_out_grace(arrival.since, arrival.now, self.referee.start.timers)
        return (has_waited and not self.has_majority(arrival.now)) or not self.counts_me

    def is_readable_on(self, link: Link) -> bool:
        return GAME_2 in link.extensions or not self.referee.start.is_witnessed

    def restore(self, entries: list[bytes], now: float) -> None:
        """Take in as much of a saved log as holds. The host has the rest."""
        with suppress(ProtocolError):
            for entry in entries[1:]:
                self.referee.append(entry)
        self.direct.note_restart()
        self._observe_log(Arrival(now, -inf, live=False))

    def write_record(self) -> None:
        self._size = 0
        frames = map(record.entry_frame, self.referee.chain.entries)
        self._write(record.header(sign(self._key, self.label)) + b"".join(frames))

    def take(self, index: int, entry: bytes, arrival: Arrival) -> bool:
        """Take an entry from another machine. False if it has to wait for the grace to run out."""
        if self.is_witnessed and self._must_wait(index, entry, arrival.now):
            return False
        rival = self._rivals.pop(arrival.source, None)
        if rival and len(entry) <= _LARGEST_RIVAL and rival.fork(index, entry):
            self._adopt(rival, arrival)  # for the record to hold the evidence
        chain = self.referee.chain
        if rival and index == len(rival.chain):
            self._stop_if_forked(index, entry)
            self._extend(rival, entry, arrival)
        elif index < len(chain):
            if message_of(entry) != message_of(chain.entries[index]):
                self._diverge(index, entry, arrival)
        elif index > len(chain) or self.referee.is_closed:
            raise UntrustedEntry(index)
        elif self._drops_too_early(entry, arrival):
            return False
        else:
            self.append(entry, arrival)
        return True

    def append(self, entry: bytes, arrival: Arrival) -> None:
        if self._size + len(entry) > limits.MAX_RECORD - _ROOM_FOR_NOTES:
            raise ProtocolError(Reason.RECORD_FULL)
        before, allowed = self.referee.play.state, self.referee.play.time_allowed
        try:
            signed = self.referee.append(entry)
        except HostFoul as foul:
            self._write(record.entry_frame(entry))
            self.evidence = len(self.referee.chain), entry
            self._report = report_of(self.referee, Offence(len(self.referee.chain), foul.problem))
            raise
        self._write(record.entry_frame(entry))
        began = self.deadlines.host.phase_began - self.deadlines.time_used(allowed or 0)
        self.clock_notes.take(signed.message, before, self.seats, arrival.since - began, allowed)
        self._observe_log(arrival)

    def run_timer(self, now: float) -> None:
        """A seat's own program plays its default move: the host never moves for anybody."""
        referee, play, deadlines = self.referee, self.referee.play, self.deadlines
        # A log that lacks a step which this machine has answered would let the host ask again,
        # knowing the answer. One that was merely behind, after a power cut, has caught up by now.
        if deadlines.time_in_step > limits.SILENCE and not self.seats.can_continue_in(referee):
            raise ProtocolError(Reason.REWOUND)
        # Seeds wait for the winner's, or a false ending could open them while the game goes on.
        if play.state.winner is not None:
            patience = (play.time_allowed or 0) + limits.STALL_SLACK / 2
            self.seats.waits_for_winner = deadlines.time_in_step < patience
        countdown = deadlines.countdown(referee)
        is_late, grace = deadlines.am_i_late(referee, now), referee.start.timers.grace
        # A host must not force a timeout by ignoring a request. But waiting must not cost the seat.
        is_urgent = is_late and deadlines.grace_left(self._me, now) <= grace / 2
        waits = self.seats.pending_clock_message() and not is_urgent
        if countdown and (now >= countdown.ends or is_late) and not waits:
            self.seats.run_out_of_time()
        self.seats.finish_timeouts()
        pause = deadlines.pause(referee)
        if pause and now >= pause.countdown.ends and pause.countdown != self._ended_pause:
            self._ended_pause = pause.countdown
            self.seats.ask_for_pause(False, None)

    def stop(self, problem: Problem, index: int = 0, rival: bytes = b"") -> None:
        """End the game here, and say why in its record."""
        if self._report is None and not self.referee.is_closed:
            self._write(record.note_frame(sign(self._key, record.Objection(problem, index, rival))))
            offence = Offence(index, problem) if rival else None
            self._report = report_of(self.referee, offence, stopped=problem, keeper=self._me)

    def _observe_log(self, arrival: Arrival) -> None:
        if self.referee.roster.term != self._term:  # A new host is not to blame for the last one.
            self._term, self._marks = self.referee.roster.term, Bucket(limits.MARK_RATE)
            self.direct.flooded_at = -inf
        self.seats.catch_up()
        link = arrival.source if arrival.live else 0
        self._marked_on = {k: self._marked_on.get(k, link) for k in self.referee.roster.missing}
        self.deadlines.observe(self.referee, arrival.now, arrival.since, live=arrival.live)

    def _must_wait(self, index: int, entry: bytes, now: float) -> bool:
        signed = read_entry(entry)
        # After an outage the first machine to be heard may be a liar, with a log in which the rest
        # are dropped. Such an entry waits until the rest have had time to show that they are there.
        if signed and self.direct.is_just_back(now):
            is_new = entry not in self.referee.chain.entries[index : index + 1]
            if is_new and _drops_unwitnessed(signed, self.referee.roster):
                return True
        # Marks cost a host nothing. With thousands it could fill the record, or put a log that it
        # keeps from one player beyond what the others can pass on in time.
        is_mark = signed and isinstance(signed.message, Missing | Back)
        is_next = is_mark and index == len(self.referee.chain)
        if is_next and self.referee.may_branch_at(index, entry) and not self._marks.take(now):
            self.direct.flooded_at = now
            return True
        return False

    def _drops_too_early(self, entry: bytes, arrival: Arrival) -> bool:
        """Whether the entry drops a machine whose grace is not over by this machine's own clock.

        A log has no times, so the referee cannot stop a host that says `missing` and then `gone` at
        once, to put out a player who is there.
        """
        referee, roster, signed = self.referee, self.referee.roster, read_entry(entry)
        if signed and _goes_on_alone(signed, roster) and not self.may_be_left_out(arrival):
            raise UntrustedEntry(len(referee.chain))
        if not (signed and isinstance(gone := signed.message, Gone)):
            return False
        try:
            referee.check(signed)
        except ProtocolError:
            return False  # A foul need not wait.
        left = self.deadlines.grace_left(gone.machine, arrival.now)
        is_hasty = arrival.live and left > _LARGEST_DELAY
        if not referee.start.is_witnessed:
            was_here = gone.machine == self._me and self.deadlines.was_falsely_marked
            # Across a break in the link, the fault may be this clock's: some stop during sleep.
            saw_it_all = self._marked_on.get(gone.machine) == arrival.source
            if (is_hasty and saw_it_all) or (arrival.live and was_here):
                names = map(referee.verified.name_of, (roster.host, gone.machine))
                raise HostFoul(Reason.HOST_DROPPED_LIVE_SEAT, *names)
        elif self.counts_me and type(gone) is Gone:
            # A drop with no witnesses is false while most are in reach. This machine cannot prove
            # that, and if it stopped it would be dropped too, so it only refuses the entry.
            is_false = is_hasty or (left <= 0 and self.has_majority(arrival.now))
            if is_false:
                raise UntrustedEntry(len(referee.chain))
        return left > 0

    def _diverge(self, index: int, entry: bytes, arrival: Arrival) -> None:
        self._stop_if_forked(index, entry)
        if not self.referee.may_branch_at(index, entry):
            raise UntrustedEntry(index)
        self._extend(Referee.from_entries(self.referee.chain.entries[:index]), entry, arrival)

    def _stop_if_forked(self, index: int, entry: bytes) -> None:
        """Two entries that a host signed for one place prove that it shows two logs."""
        place = self.referee.index_of_rival(index, entry)
        if len(entry) <= _LARGEST_RIVAL and (fork := self.referee.fork(place, entry)):
            self.evidence = place, entry
            self.stop(fork.problem, place, entry)
            raise fork

    def _extend(self, rival: Referee, entry: bytes, arrival: Arrival) -> None:
        """Another log replaces this one only once it has shown a later hand-over.

        Nor may it drop anybody unwitnessed while this machine sees the game go on: a minority could
        drop the rest in a log of its own, and then elect itself.
        """
        signed = read_entry(entry)
        drops = signed and _drops_unwitnessed(signed, rival.roster)
        is_endless = len(rival.chain) > len(self.referee.chain) + _LONGEST_RIVAL
        if is_endless or (drops and not self.may_be_left_out(arrival)):
            raise UntrustedEntry(len(rival.chain))
        try:
            rival.append(entry)
        except HostFoul:
            self._adopt(rival, arrival)  # for the record to hold the evidence
            self.append(entry, arrival)
        if rival.roster.term <= self.referee.roster.term:
            if len(self._rivals) >= _MOST_RIVALS:
                del self._rivals[next(iter(self._rivals))]
            self._rivals[arrival.source] = rival
        elif self._is_rewound_by(rival):
            raise ProtocolError(Reason.REWOUND)
        else:
            self._adopt(rival, arrival)

    def _is_rewound_by(self, rival: Referee) -> bool:
        """A new host must not take back a move of ours, having seen the card that it showed."""
        # What the old host chains once its term is over can be missing from any honest log.
        is_over = self.complaints.term > self.referee.roster.term
        length = self.complaints.log_length if is_over else len(self.referee.chain)
        return self.seats.takes_back_a_card(rival, length) or not self.seats.can_continue_in(rival)

    def _adopt(self, rival: Referee, arrival: Arrival) -> None:
        self.referee, self._report, self._rivals = rival, None, {}
        self.clock_notes = ClockNotes()
        self.seats.use_log(rival)
        self._observe_log(arrival)
        self.write_record()

    def _write(self, data: bytes) -> None:
        self._out.append(WriteRecord(self.tag, self.label.played_at, self._size, data))
        self._size += len(data)


def _drops_unwitnessed(signed: Signed, roster: Roster) -> bool:
    return type(signed.message) is Gone or _goes_on_alone(signed, roster)


def _goes_on_alone(signed: Signed, roster: Roster) -> bool:
    """Whether it is a hand-over with no majority. The referee sees that the votes are genuine."""
    if not isinstance(signed.message, HandOver):
        return False
    return not is_majority((vote[:KEY_SIZE] for vote in signed.message.votes), roster.machines)

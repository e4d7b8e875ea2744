"""What a machine hears from the others of its game directly: who takes part, and who complains.

A term ends only when more than half of the machines complain. Their complaints prove that to all
the others, who then sign nothing more in it. Each term belongs to one machine, in seat order, so
nobody can take the host's role out of turn.
"""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from math import inf
from typing import NamedTuple

from coup_engine.rules import MAX_SEATS
from coup_protocol.core.judge.referee import Referee
from coup_protocol.core.judge.rulings import is_majority
from coup_protocol.core.local.deadlines import Deadlines
from coup_protocol.log.signed import Signed
from coup_protocol.wire import limits
from coup_protocol.wire.messages import ClockMessage, Complaint, Position
from coup_protocol.wire.problems import ProtocolError

_TIME_TO_CALL = 2 * limits.SILENCE  # for links to come back after an outage
_TIME_TO_HEAR = limits.SILENCE  # from all in reach, once one is heard: a call can take that long
MOST_COMPLAINTS = MAX_SEATS + 2  # in one status: a proof, and the sender's own


_Slot = tuple[type, bytes, int | None]  # a message's kind, author and seat


class _Unchained(NamedTuple):
    signed: Signed
    term: int
    since: float  # by `Deadlines.time_in_term`, as a request for a pause outlasts its step


class DirectContact:
    """A machine's own evidence of who takes part, and of a host that fails. From version 2."""

    def __init__(self, me: bytes, deadlines: Deadlines, now: float) -> None:
        self.linked: set[bytes] = set()  # the machines that this one has a link to just now
        self.heard_at: dict[bytes, float] = {}
        self.is_relayed = False  # it has no link to the host, but plays on through the others
        self.flooded_at = -inf  # when the host last marked machines faster than any has need to
        self._me, self._deadlines = me, deadlines
        self._unchained: dict[_Slot, _Unchained] = {}
        self._back_at, self._contact_at = -inf, now  # the first and last contact since an outage
        self._lack_start: set[bytes] = set()  # machines whose log is still of an earlier game
        self._time_on_hold = 0.0  # in this step, although a majority was in reach
        self._step, self._noted_at = (b"", 0), -inf

    def note_links(self, logs: Mapping[bytes, Position], referee: Referee, now: float) -> None:
        """A machine is in reach if its log is of this game, or it has yet to get the `start`."""
        start = referee.start
        in_game = {key for key, log in logs.items() if log.game == start.game}
        early = {key for key, log in logs.items() if log.number < start.number} - in_game
        self.linked, self._lack_start = in_game | early, (self._lack_start - in_game) | early
        self.heard_at.update(dict.fromkeys(self.linked, now))
        step = referee.play.after, referee.roster.term
        self._time_on_hold = self._time_on_hold if step == self._step else 0.0
        has_majority = is_majority({self._me, *in_game}, referee.roster.machines)
        # The time adds up, or a host could hold a step for ever by lifting its marks now and then.
        if has_majority and self._deadlines.together_since is None:
            self._time_on_hold += min(now - self._noted_at, limits.HEARTBEAT)
        self._step, self._noted_at = step, now

    def note_contact(self, now: float) -> None:
        """Another machine is on the line, or has turned this one away."""
        if now > self._contact_at + _TIME_TO_CALL:
            self._back_at = now
        self._contact_at = now

    def note_restart(self) -> None:
        self._contact_at = -inf

    def is_just_back(self, now: float) -> bool:
        """After a restart or an outage, the first machine to be heard may be the one that lies."""
        return now < self._back_at + _TIME_TO_HEAR or now > self._contact_at + _TIME_TO_CALL

    def hold(self, signed: Signed, referee: Referee) -> None:
        """Keep a valid message while the log lacks it. It shows that the delay is the host's."""
        known = self.unchained(referee).get(_slot(signed))
        if not (known and known.raw == signed.raw):  # Or a host could gain time by hanging up.
            held = _Unchained(signed, referee.roster.term, self._deadlines.time_in_term)
            self._unchained[_slot(signed)] = held

    def holds_one_like(self, signed: Signed, referee: Referee) -> bool:
        return _slot(signed) in self.unchained(referee)

    def unchained(self, referee: Referee) -> dict[_Slot, Signed]:
        def is_due(signed: Signed) -> bool:
            play, message = referee.play, signed.message
            if isinstance(message, ClockMessage):
                return signed.author in referee.roster.machines and play.allows(message)
            return message.after == play.after and message.seat in play.waiting

        self._unchained = {key: one for key, one in self._unchained.items() if is_due(one.signed)}
        return {key: held.signed for key, held in self._unchained.items()}

    def may_testify(self, machine: bytes, referee: Referee, now: float) -> bool:
        """Whether this machine has seen for itself that the host may drop that one.

        It must have been in touch long enough to call it, or its own outage would pass for theirs.
        """
        since, grace = self._deadlines.together_since, referee.start.timers.grace
        has_tried = since is not None and now >= since + min(grace, _TIME_TO_CALL)
        is_over = self._deadlines.grace_left(machine, now) <= 0
        is_due = has_tried and is_over and not referee.play.is_paused
        return is_due and not self._takes_part(machine, referee, now)

    def has_majority(self, referee: Referee, now: float) -> bool:
        """Whether more than half take part, or may. Then this machine follows no minority."""
        machines = referee.roster.machines
        in_game = set(machines) - self._lack_start
        taking_part = (key for key in in_game if self._takes_part(key, referee, now))
        return self.is_just_back(now) or is_majority(taking_part, machines)

    def host_is_stalling(self, referee: Referee, now: float) -> bool:
        # Every machine asks for a pause's end when it has run out, so none lasts for ever.
        patience = limits.STALL_SLACK + referee.start.timers.grace
        holds_pause = referee.play.is_paused and self._longest_held(referee) > patience
        return holds_pause or self._deadlines.host.is_stalling(referee, now, self.linked)

    def host_is_failing(self, referee: Referee, now: float) -> bool:
        """Whether to complain. Each test is for one way in which a host can hold the game up."""
        if referee.roster.host != self._me and self.host_is_stalling(referee, now):
            return True
        if self._longest_held(referee) > limits.STALL_SLACK:  # It keeps a message out of the log.
            return True
        # It says that it is outnumbered while most are in reach, or it floods the log with marks.
        if self._time_on_hold > _TIME_TO_CALL or now < self.flooded_at + limits.SILENCE:
            return True
        # It lets a friend stall. Even a seat that comes back gets its time and grace only twice.
        allowed, grace = referee.play.time_allowed, referee.start.timers.grace
        spent = self._deadlines.time_in_step
        return allowed is not None and spent > 3 * (allowed + limits.STALL_SLACK + grace)

    def _longest_held(self, referee: Referee) -> float:
        """A new host is timed from the start of its term."""
        spent, term = self._deadlines.time_in_term, referee.roster.term
        held = (self._unchained[key] for key in self.unchained(referee))
        return max((spent - each.since * (each.term == term) for each in held), default=0.0)

    def _takes_part(self, machine: bytes, referee: Referee, now: float) -> bool:
        """No witness is signed against one that does, even if the host has cut it off."""
        authors = (answer.author for answer in self.unchained(referee).values())
        if machine == self._me or machine in authors:
            return True
        allowed, grace = referee.play.time_allowed, referee.start.timers.grace
        if allowed is not None and referee.verified.awaits(machine):
            # A link alone must not let a seat stall for ever. One that is marked as late has had
            # its time once. Any other may have been away, and have started its time afresh.
            mark = referee.roster.missing.get(machine)
            turns = 1 if mark and mark.stalling else 2
            if self._deadlines.time_in_step > turns * allowed + max(grace, limits.STALL_SLACK):
                return False
        return machine in self.linked or now < self.heard_at.get(machine, -inf) + grace


class Complaints:
    """The term that a majority has asked for. With fewer, one player could oust an honest host."""

    def __init__(self) -> None:
        self.term = 0  # the highest that a majority has asked for
        self.proof: tuple[bytes, ...] = ()  # their complaints
        self.since = -inf  # when this machine learned of that term
        self.log_length = 0  # when this machine stopped signing

    def count(self, complaints: Iterable[bytes], referee: Referee, now: float) -> None:
        """Whoever asks for a term also supports the earlier ones."""
        machines = referee.roster.machines
        genuine = filter(None, map(_read, complaints))
        ours = [c for c in genuine if c.message.game == referee.start.game and c.author in machines]
        highest = {each.author: each for each in sorted(ours, key=_term)}
        majority = sorted(highest.values(), key=_term, reverse=True)[: len(machines) // 2 + 1]
        if 2 * len(majority) > len(machines) and _term(majority[-1]) > self.term:
            if self.term <= referee.roster.term:
                self.log_length = len(referee.chain)
            self.term, self.since = _term(majority[-1]), now
            self.proof = tuple(each.raw for each in majority)


def _slot(signed: Signed) -> _Slot:
    return type(signed.message), signed.author, signed.message.seat


def candidate_of(term: int, referee: Referee) -> bytes:
    order = referee.roster.original_machines
    return order[(term - referee.start.term) % len(order)]


def _term(complaint: Signed) -> int:
    term: int = complaint.message.term
    return term


@lru_cache(maxsize=256)  # Each status repeats them.
def _read(raw: bytes) -> Signed | None:
    try:
        signed = Signed.read(raw, Complaint)
    except ProtocolError:
        return None
    # A term near the largest count would leave no later one to ask for.
    return signed if signed.is_genuine and _term(signed) < 2**62 else None

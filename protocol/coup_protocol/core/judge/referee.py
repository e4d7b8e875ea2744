"""Folds a game's log into verified state. Players, spectators, hosts and `verify` all run it."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from coup_protocol.core.judge.play import Change, Play
from coup_protocol.core.judge.rulings import Roster, VerifiedState, rule_on
from coup_protocol.dealer import Audit, audit
from coup_protocol.log.signed import Chain, Signed, message_of
from coup_protocol.wire import limits
from coup_protocol.wire import messages as m
from coup_protocol.wire.problems import Problem, ProtocolError, Reason

_AGAINST_THE_HOST = {
    Reason.BAD_SIGNATURE: Reason.HOST_FORGED,
    Reason.NOT_THEIR_SEAT: Reason.HOST_FORGED,
    Reason.OTHER_LOG: Reason.HOST_FORKED,
}

_Term = tuple[bytes, bytes, int]  # a host, a game, and the term's number


class UntrustedEntry(ProtocolError):
    """An entry that is not taken, and accuses nobody: no host is proven to have done wrong."""

    def __init__(self, index: int) -> None:
        super().__init__(Reason.RECORD_ALTERED, detail=str(index))


class HostFoul(ProtocolError):
    """The host signed something that no honest host would. The game cannot go on."""


class Offence(NamedTuple):
    entry: int
    problem: Problem


class Referee:
    """One game's log, with every entry checked. `rulings` says what each message does to it."""

    def __init__(self, first: bytes) -> None:
        self.chain = Chain()
        signed = read_entry(first)
        if not (signed and isinstance(signed.message, m.Start) and signed.is_genuine):
            raise UntrustedEntry(0)
        if not self.chain.is_signed_by(signed.author, first, 0):  # Its author is the first host.
            raise UntrustedEntry(0)
        if not 1 <= signed.message.version <= limits.GAME_VERSION:
            raise ProtocolError(Reason.RECORD_TOO_NEW)
        self.start: m.Start = signed.message
        play, roster = Play.begin(self.start, signed.raw), Roster.of(self.start, signed.author)
        self.verified = VerifiedState(play, roster)
        self.chain.append(first)
        self.is_closed = False
        self.changes: list[Change] = []
        self.offences: list[Offence] = []
        self.answered_at: dict[tuple[int, bytes], int] = {}  # by seat and step
        self._past: dict[bytes, m.Answer | None] = {}
        self._hosts = [signed.author]  # who signed each entry
        self._hand_overs: dict[_Term | None, int] = {}  # their indexes
        self._causes: list[tuple[int, bytes]] = []  # entries that changed the play, and authors
        self._causes_of_step = 0  # how many of those came before this step opened

    @classmethod
    def from_entries(cls, entries: Iterable[bytes]) -> "Referee":
        first, *rest = entries
        referee = cls(first)
        for entry in rest:
            referee.append(entry)
        return referee

    @property
    def play(self) -> Play:
        return self.verified.play

    @property
    def roster(self) -> Roster:
        return self.verified.roster

    @property
    def position(self) -> m.Position:
        start, chain = self.start, self.chain
        return m.Position(start.number, self.roster.term, len(chain), start.game, chain.head)

    @cached_property
    def audit(self) -> Audit:
        """The second check of the deal. Ask for it only when no more entries will come."""
        return audit(self.play.dealer, self.play.opened)

    def check(self, signed: Signed) -> VerifiedState:
        """The game as the message would leave it, or ProtocolError with the reason to refuse it."""
        verified = rule_on(self.verified, signed, self.position, self._past)
        message = signed.message
        # Or a host could move a player's leaving back in time, for a record with another winner.
        if isinstance(message, m.AnchoredLeave) and not self.begins_with(message):
            raise ProtocolError(Reason.OTHER_LOG, verified.name_of(signed.author))
        return verified

    def begins_with(self, log: m.Position | m.AnchoredLeave) -> bool:
        return self.chain.starts_with(log.length, log.head)

    def has_message(self, signed: Signed) -> bool:
        return any(message_of(entry) == signed.raw for entry in reversed(self.chain.entries))

    def has_had_step(self, after: bytes) -> bool:
        return after == self.play.after or after in self._past

    def host_at(self, index: int) -> bytes:
        return self._hosts[index]

    def append(self, entry: bytes) -> Signed:
        """Take the next entry, or raise UntrustedEntry or HostFoul and change nothing."""
        index, signed = len(self.chain), read_entry(entry)
        takes_over = signed and isinstance(signed.message, m.HandOver)
        host = signed.author if signed and takes_over else self.roster.host
        if not self.chain.is_signed_by(host, entry, index):
            raise UntrustedEntry(index)
        try:
            signed = signed or Signed.read(message_of(entry), m.AnyMessage)
            verified = self.check(signed)
        except ProtocolError as error:
            if takes_over:  # Anybody can sign a false one, so it must not stop the game.
                raise UntrustedEntry(index) from None
            raise self._charge(host, error.problem) from None
        self._note(index, signed, verified)
        self.verified, self.is_closed = verified, not verified.play.waiting
        self.chain.append(entry)
        self._hosts.append(host)
        if takes_over:
            self._hand_overs[_term_taken(entry)] = index
        return signed

    def fork(self, index: int, rival: bytes) -> HostFoul | None:
        """The host's foul, if it signed both the rival and this log's entry for one index or term.

        A hand-over beside an old host's entry proves nothing: that host may have been cut off.
        """
        if not 0 < index < len(self.chain):
            return None
        host, pair = self._hosts[index], (rival, self.chain.entries[index])
        if message_of(pair[0]) == message_of(pair[1]):
            return None
        if any(map(_term_taken, pair)):
            is_fork = _term_taken(pair[0]) == _term_taken(pair[1])
        else:
            is_fork = self.chain.is_signed_by(host, rival, index)
        return HostFoul(Reason.HOST_FORKED, self.verified.name_of(host)) if is_fork else None

    def index_of_rival(self, index: int, entry: bytes) -> int:
        """The index that the entry competes for. A hand-over's is wherever that term began."""
        return self._hand_overs.get(_term_taken(entry), index)

    def may_branch_at(self, index: int, entry: bytes) -> bool:
        """A quick check before a whole log is replayed: the host signed it, or it takes a term."""
        by_host = index > 0 and self.chain.is_signed_by(self._hosts[index - 1], entry, index)
        return by_host or (index > 0 and _term_taken(entry) is not None)

    def last_cause(self, machine: bytes) -> tuple[int, bytes]:
        """An answer's anchor: the log up to the last entry by another that led to this step."""
        for index, author in reversed(self._causes[: self._causes_of_step]):
            if author != machine:
                return index + 1, self.chain.head_at(index + 1)
        return 0, b""

    def _note(self, index: int, signed: Signed, verified: VerifiedState) -> None:
        answer = signed.message if isinstance(signed.message, m.Answer) else None
        self.changes += verified.play.changes
        if answer:
            self.answered_at[answer.seat, answer.after] = index
        if verified.foul:
            self.offences.append(Offence(index, verified.foul))
        if verified.play.trail != self.play.trail:
            self._causes.append((index, signed.author))
        if verified.play.step != self.play.step:
            self._causes_of_step = len(self._causes)
            self._past[self.play.after] = None if verified.foul else answer

    def _charge(self, host: bytes, refusal: Problem) -> HostFoul:
        """The host is to blame for chaining a message that it had to refuse, whoever wrote it."""
        name = self.verified.name_of(host)
        if refusal.reason is Reason.HOST_DROPPED_LIVE_SEAT:
            return HostFoul(refusal.reason, name, refusal.detail)
        reason = _AGAINST_THE_HOST.get(refusal.reason, Reason.HOST_LET_IN)
        return HostFoul(reason, name, str(refusal))


def _term_taken(entry: bytes) -> _Term | None:
    """None unless the entry is a hand-over with a true signature."""
    signed = read_entry(entry)
    if not (signed and isinstance(signed.message, m.HandOver) and signed.is_genuine):
        return None
    return signed.author, signed.message.game, signed.message.term


def read_entry(entry: bytes) -> Signed | None:
    """The entry's message, unchecked, or None if it cannot be read."""
    try:
        return Signed.read(message_of(entry), m.AnyMessage)
    except ProtocolError:
        return None

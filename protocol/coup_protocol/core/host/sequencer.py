"""The host's part in a game: it puts messages in order, and decides when a seat is dropped.

Every machine checks such a drop: `judge/rulings.py` its witnesses, `local/replica.py` its time.
"""

from contextlib import suppress

from coup_protocol.core.judge.rulings import is_majority
from coup_protocol.core.link.links import Bucket
from coup_protocol.core.local.replica import Arrival, Replica
from coup_protocol.core.state.node_state import NodeState
from coup_protocol.log.signed import Signed, sign
from coup_protocol.wire import limits
from coup_protocol.wire import messages as m
from coup_protocol.wire.problems import ProtocolError, Reason


class Sequencer:
    def __init__(self, node_state: NodeState, game: Replica) -> None:
        self.game = game
        self.going_on_alone = False  # a player of the smaller side has chosen to
        self._node_state = node_state
        self._held: dict[int, Signed] = {}  # answers, by seat, while this side is the smaller
        self._fresh_starts: dict[bytes, tuple[bytes, float]] = {}  # a step, and when
        self._returns: dict[bytes, Bucket] = {}
        self._witnesses: dict[tuple[bytes, bytes], Signed] = {}  # by absent machine and signer

    def submit(self, raw: bytes, sender: bytes) -> None:
        """Chain a guest's message, or raise ProtocolError with the reason to refuse it."""
        signed, referee = Signed.read(raw, m.Submitted), self.game.referee
        if signed.author != sender:
            if not referee.start.is_witnessed:
                raise ProtocolError(Reason.NOT_THEIR_SEAT, referee.verified.name_of(sender))
            with suppress(ProtocolError):  # Several guests pass on the same message.
                self.submit(raw, signed.author)
            return
        if (last := self._node_state.previous) and signed.message.game == last.id:
            raise ProtocolError(Reason.TOO_LATE)
        referee.check(signed)
        # The larger side may be playing on under a new host, whose log would lack this answer.
        if referee.roster.is_outnumbered and isinstance(signed.message, m.Answer):
            self._held[signed.message.seat] = signed
        else:
            self._chain(raw)

    def take_witness(self, raw: bytes) -> None:
        with suppress(ProtocolError):  # The machine may be back since.
            signed = self.game.referee.roster.read_witness(raw, self.game.id)
            self._witnesses[signed.message.machine, signed.author] = signed

    def chain_own(self, message: m.Missing | m.Back | m.Gone | m.HandOver) -> None:
        raw = sign(self._node_state.key, message)
        self.game.referee.check(Signed.read(raw, m.AnyMessage))
        self._chain(raw)

    def work(self) -> bool:
        """Chain one answer that was held back, or one message of this machine's own."""
        referee = self.game.referee
        if not referee.is_closed and (message := self.game.seats.next_clock_message()):
            self._chain(message)
            return True
        if referee.is_closed or referee.roster.is_outnumbered:
            return False
        if self._held:
            signed = self._held.pop(next(iter(self._held)))
            if signed.message.after == referee.play.after:
                self.submit(signed.raw, signed.author)
            return True
        if message := self.game.seats.next_message():
            self._chain(message)
        return bool(message)

    def mark_and_drop_seats(self, present: set[bytes]) -> None:
        """Mark the guests that are away or late, and drop the seats of any whose grace is over."""
        referee, me = self.game.referee, self._node_state.me
        for guest in referee.roster.machines:
            if guest != me and not referee.is_closed:
                self._mark(guest, guest in present)
        for guest in list(referee.roster.missing):
            is_due = self.game.deadlines.grace_is_over(guest, self._node_state.now)
            if is_due and not referee.is_closed and (message := self._message_that_drops(guest)):
                self.chain_own(message)
        self.going_on_alone &= referee.roster.is_mostly_marked

    def _message_that_drops(self, guest: bytes) -> m.Gone | None:
        """None while that takes more witnesses, or a player's choice to go on alone."""
        roster, game = self.game.referee.roster, self.game.id
        if not self.game.referee.start.is_witnessed:
            return m.Gone(game, guest) if self.going_on_alone or not roster.is_outnumbered else None
        current = m.Witness(game, guest, roster.mark_heads[guest])
        held = (self._witnesses.get((guest, signer)) for signer in roster.machines)
        witnesses = [each for each in held if each and each.message == current]
        if is_majority([roster.host, *(each.author for each in witnesses)], roster.machines):
            return m.WitnessedGone(game, guest, tuple(each.raw for each in witnesses))
        return m.Gone(game, guest) if self.going_on_alone and roster.is_mostly_marked else None

    def _mark(self, guest: bytes, is_present: bool) -> None:
        referee, game = self.game.referee, self.game.id
        mark = referee.roster.missing.get(guest)
        if not is_present:
            if mark is None or mark.stalling:
                self.chain_own(m.Missing(game, guest))
        elif mark and not mark.stalling:
            # A guest that comes and goes must not make this host look as if it flooded the log.
            returns = self._returns.setdefault(guest, Bucket(limits.RETURN_RATE))
            if referee.start.is_witnessed and not returns.take(self._node_state.now):
                return
            # Coming back restarts its time once a step, or it could stall for ever by redialling.
            if self._fresh_starts.get(guest, (b"",))[0] == referee.play.after:
                stalling = m.Missing(game, guest, stalling=True)
                self.chain_own(stalling if self._is_late(guest) else m.Back(game, guest))
                return
            self.chain_own(m.Back(game, guest))
            self._fresh_starts[guest] = referee.play.after, self._node_state.now
        elif mark is None and self._is_late(guest):
            self.chain_own(m.Missing(game, guest, stalling=True))

    def _is_late(self, guest: bytes) -> bool:
        referee, started = self.game.referee, self.game.deadlines.clock_started
        allowed = referee.play.time_allowed
        if started is None or allowed is None or not referee.verified.awaits(guest):
            return False
        step, restarted = self._fresh_starts.get(guest, (b"", started))
        if step == referee.play.after:
            started = max(started, restarted)
        return self._node_state.now > started + allowed + limits.STALL_SLACK

    def _chain(self, message: bytes) -> None:
        entry = self.game.referee.chain.sign_entry(self._node_state.key, message)
        self.game.append(entry, Arrival(self._node_state.now, self._node_state.now, live=False))

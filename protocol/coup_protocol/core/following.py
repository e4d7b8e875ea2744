"""The role of a guest: catch up with the host's log, then check each entry and answer."""

from contextlib import suppress

from coup_protocol.core.links import Link
from coup_protocol.core.lobby import is_sound
from coup_protocol.core.machine import Machine
from coup_protocol.core.referee import HostFoul, Unsealed
from coup_protocol.core.replica import Arrival, Replica
from coup_protocol.core.role import Ended, Lost, Role
from coup_protocol.core.scene import Contact
from coup_protocol.wire import frames as f
from coup_protocol.wire import limits
from coup_protocol.wire.lobby import Lobby
from coup_protocol.wire.problems import Problem, ProtocolError, Reason

_FINAL = (Reason.TABLE_CLOSED, Reason.REMOVED, Reason.OUTNUMBERED, Reason.RECORD_FULL)
_TIME_AN_ENTRY = 0.1


class Following(Role):
    def __init__(self, machine: Machine, link: Link, welcome: f.Welcome) -> None:
        super().__init__(machine)
        self._host = link
        self._lobby = welcome.lobby  # believed only once the log bears its host out
        self._goal = welcome.position
        self._caught_up = False
        self._deadline = machine.now + 2 * limits.SILENCE  # for catching up
        self._last_entry = b"", -1
        self._unchained: tuple[bytes, float] | None = None  # an answer's step, and when it went

    @property
    def contact(self) -> Contact:
        return super().contact if self._caught_up else Contact.SEARCHING

    def read(self, link: Link, frame: f.Frame, arrived: float) -> bool:
        if link is not self._host:
            return True
        match frame:
            case f.Entry():
                return self._take(frame, arrived)
            case f.News() if (frame.lobby.table, frame.lobby.host) == (self._lobby.table, link.key):
                self._adopt(frame.lobby)
            case f.Say() if self._caught_up:
                with suppress(ProtocolError):  # Its author may have left since.
                    self.machine.hear(frame.chat)
            case f.Refusal() if frame.problem.reason is not Reason.TOO_LATE:
                self.machine.tell(frame.problem)
        return True

    def work(self) -> bool:
        game = self.machine.running_game
        message = game.peer.next_message() if game and self._caught_up else None
        if game and message:
            self.links.send(self._host, f.Submit(message))
            self._unchained = game.referee.play.after, self.machine.now
        return bool(message)

    def tick(self) -> None:
        game, now = self.machine.game, self.machine.now
        if not self._caught_up:
            if now > self._deadline + (limits.SILENCE if self._host.inbox else 0):
                self._distrust()
        elif game and game.counts_me and not self._host.inbox:
            self._mind_my_answer(game)
            if game.vigil.host_is_stalling(game.referee, now):
                self._distrust(for_good=True)  # Nobody can declare a host gone, only replace it.

    def ask(self, request: f.Request | f.Say) -> None:
        self.links.send(self._host, request)

    def leave(self, *, trusting: bool = True) -> None:
        if (game := self.machine.game) and game.counts_me:
            self.links.send(self._host, f.Submit(game.peer.parting(trusting=trusting)))
        self.links.send(self._host, f.Quit())

    def lost(self, link: Link, problem: Problem | None) -> None:
        if link is not self._host:
            return
        if problem and problem.reason in _FINAL and self._caught_up:
            self.shift = Ended(problem)
        elif self.machine.lobby is None:
            self.shift = Ended(problem or Problem(Reason.TABLE_LOST))
        else:
            if self._caught_up:
                self.machine.in_touch_until, self.machine.lost_at = link.heard, self.machine.now
            self.shift = Lost()

    def _arrival(self, arrived: float) -> Arrival:
        since = arrived if self._caught_up else self.machine.in_touch_until
        return Arrival(self.machine.now, since, live=self._caught_up)

    def _take(self, frame: f.Entry, arrived: float) -> bool:
        machine = self.machine
        is_progress = frame.game != self._last_entry[0] or frame.index > self._last_entry[1]
        if is_progress:
            self._deadline = max(self._deadline + _TIME_AN_ENTRY, machine.now + limits.HEARTBEAT)
        try:
            taken = machine.take(frame, self._arrival(arrived))
        except Unsealed:
            if self._caught_up and (game := machine.running_game):
                name = game.referee.standing.name_of(self._host.key)
                raise HostFoul(Reason.HOST_FORKED, name) from None
            self._distrust()
            return True
        if taken and is_progress:
            self._last_entry = frame.game, frame.index
        if not self._caught_up:
            self.check_progress()
        return taken

    def check_progress(self) -> None:
        """Once the log is where the host said, see that it bears the host out."""
        machine, goal, game = self.machine, self._goal, self.machine.game
        if goal.length and not (game and game.referee.chain.starts_with(goal.length, goal.head)):
            return
        gives_up = not goal.length and machine.running_game
        if gives_up and machine.may_give_up_game(self._arrival(machine.now)):
            machine.game = None
        if game := machine.running_game:
            roll = game.referee.roll
            is_outvoted = game.counts_me and roll.term < machine.promised
            if gives_up or is_outvoted or roll.host != self._host.key:
                self._distrust()
                return
            if not game.peer.can_go_on_from(game.referee):
                raise ProtocolError(Reason.REWOUND)
            game.peer.resend()
        self._caught_up = True
        machine.book.note(self._host.key, self._host.address, self._host.port)
        self._adopt(self._lobby)

    def _adopt(self, lobby: Lobby) -> None:
        self._lobby = lobby
        if not is_sound(lobby):  # This machine may have to carry on from it, as the next host.
            self._distrust()
        elif self._caught_up:
            if self.machine.lobby is None and lobby.start_at is not None and not lobby.games:
                # To sit down at a table that starts by itself is to be ready for it.
                self.machine.agreed.add((lobby.rules, lobby.timers))
            self.machine.lobby = lobby
            if not self.machine.tethered:
                self.machine.book.learn(lobby)

    def _mind_my_answer(self, game: Replica) -> None:
        """The host can hold an answer back, but not without its sender being told."""
        if self._unchained is None:
            return
        (after, sent_at), play = self._unchained, game.referee.play
        is_out = play.after == after and (game.peer.own_seat, after) in game.peer.sent
        if not is_out or game.peer.own_seat not in play.waiting or game.referee.roll.is_outnumbered:
            self._unchained = None
        elif self.machine.now > sent_at + limits.STALL_SLACK:
            self._unchained = None
            self.machine.tell(Problem(Reason.ANSWER_HELD_BACK))

    def _distrust(self, *, for_good: bool = False) -> None:
        self.machine.shunned.strike(self._host.key, self.machine.now, for_good=for_good)
        self.links.close(self._host)
        self.lost(self._host, None)

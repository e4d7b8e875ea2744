"""The role of a guest: catch up with the host's log, then check each entry and answer."""

from contextlib import suppress
from math import inf

from coup_protocol.core.links import Link
from coup_protocol.core.machine import Machine
from coup_protocol.core.referee import HostFoul, Unsealed
from coup_protocol.core.replica import Arrival
from coup_protocol.core.role import Ended, Lost, Role
from coup_protocol.core.scene import Contact
from coup_protocol.wire import frames as f
from coup_protocol.wire import limits
from coup_protocol.wire.lobby import Lobby
from coup_protocol.wire.problems import Problem, ProtocolError, Reason

_FINAL = (Reason.TABLE_CLOSED, Reason.REMOVED, Reason.OUTNUMBERED, Reason.RECORD_FULL)


class Following(Role):
    def __init__(self, machine: Machine, link: Link, welcome: f.Welcome) -> None:
        super().__init__(machine)
        self._host = link
        self._lobby = welcome.lobby  # believed only once the log bears its host out
        self._goal = welcome.position
        self._caught_up = False
        self._progress_at = machine.now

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
        if message:
            self.links.send(self._host, f.Submit(message))
        return bool(message)

    def tick(self) -> None:
        game, now = self.machine.game, self.machine.now
        if self._host.inbox:
            return
        if not self._caught_up:
            if now - self._progress_at > 2 * limits.SILENCE:
                self._distrust(limits.SILENCE)
        elif game and game.counts_me and game.vigil.host_is_stalling(game.referee, now):
            # Nobody can declare the host gone, so a host whose own seat stalls is replaced.
            self._distrust(inf)

    def ask(self, request: f.Request | f.Say) -> None:
        self.links.send(self._host, request)

    def leave(self) -> None:
        if (game := self.machine.game) and game.counts_me:
            self.links.send(self._host, f.Submit(game.peer.parting()))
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
        self._progress_at = machine.now
        try:
            taken = machine.take(frame, self._arrival(arrived))
        except Unsealed:
            if self._caught_up and (game := machine.running_game):
                name = game.referee.standing.name_of(self._host.key)
                raise HostFoul(Reason.HOST_FORKED, name) from None
            self._distrust(limits.SILENCE)
            return True
        if not self._caught_up:
            self.check_progress()
        return taken

    def check_progress(self) -> None:
        """Once the log is where the host said, see that it bears the host out."""
        machine, goal, game = self.machine, self._goal, self.machine.game
        if goal.length:
            if not (game and game.referee.chain.starts_with(goal.length, goal.head)):
                return None
        elif machine.running_game:
            if not machine.may_give_up_game(self._arrival(machine.now)):
                return self._distrust(limits.SILENCE)
            machine.game = None
        if game := machine.running_game:
            roll = game.referee.roll
            if roll.host != self._host.key or (game.counts_me and roll.term < machine.promised):
                return self._distrust(limits.SILENCE)
            if not game.peer.can_go_on_from(game.referee):
                raise ProtocolError(Reason.REWOUND)
            game.peer.resend()
        self._caught_up = True
        machine.book.note(self._host.key, self._host.address, self._host.port)
        return self._adopt(self._lobby)

    def _adopt(self, lobby: Lobby) -> None:
        self._lobby = lobby
        if self._caught_up:
            self.machine.lobby = lobby
            if not self.machine.tethered:
                self.machine.book.learn(lobby)

    def _distrust(self, seconds: float) -> None:
        self.machine.shunned[self._host.key] = self.machine.now + seconds
        self.links.close(self._host)
        self.lost(self._host, None)

"""A guest's roles: it calls a table, catches up with its log, and then follows the host."""

from contextlib import suppress

from msgspec.structs import replace

from coup_protocol.core.judge.referee import HostFoul, UntrustedEntry
from coup_protocol.core.link import reported_problems
from coup_protocol.core.link.links import Link
from coup_protocol.core.link.ways_in import usable_ways_in
from coup_protocol.core.local.replica import Arrival, Replica
from coup_protocol.core.roles.base import HostFound, HostLost, Redial, Role, Stopped
from coup_protocol.core.state.lobby_rules import is_sound
from coup_protocol.core.state.node_state import NodeState
from coup_protocol.log.signed import Signed, sign
from coup_protocol.wire import frames as f
from coup_protocol.wire import limits
from coup_protocol.wire.evening import Evening, NewName, Rename, ShowCalls
from coup_protocol.wire.extensions import EVENING, GAME_2, AnyFrame, CanHandOver, OldCopies, Testify
from coup_protocol.wire.internet import Echo, Endpoint, Internet, Reachable, Routes
from coup_protocol.wire.lobby import Lobby
from coup_protocol.wire.messages import Submitted, Witness
from coup_protocol.wire.places import is_endpoint
from coup_protocol.wire.problems import Problem, ProtocolError, Reason
from coup_protocol.wire.ways_in import WaysIn

_TIME_AN_ENTRY = 0.1
_RETRY = 2.0  # between calls to another guest


class Arriving(Role):
    """Makes the first call to a table. If that fails, its player is told."""

    def __init__(self, node_state: NodeState, address: str, port: int) -> None:
        super().__init__(node_state)
        self._call = self.links.dial(address, port, b"", limits.HANDSHAKE_TIME)

    def read(self, link: Link, frame: AnyFrame, arrived: float) -> bool:
        if link is self._call and isinstance(frame, f.Welcome) and frame.lobby.host == link.key:
            self.event = HostFound(link, frame)
        else:
            self.event = Stopped(Problem(Reason.NOT_A_TABLE))
        return True

    def lost(self, link: Link, problem: Problem | None) -> None:
        if link is self._call:
            self.event = Stopped(problem or Problem(Reason.UNREACHABLE))


class Following(Role):
    """Catches up with the host's log, then checks each entry and answers."""

    def __init__(self, node_state: NodeState, link: Link, welcome: f.Welcome) -> None:
        super().__init__(node_state)
        self._host = self.host_link = link
        self._redial = Redial(node_state, _RETRY)
        self._lobby = welcome.lobby  # believed only once the log names its sender as the host
        self._goal = welcome.position
        self._deadline = node_state.now + 2 * limits.SILENCE  # for catching up
        self._last_entry = b"", -1
        self._submitted = b""
        self._unchained: tuple[bytes, float] | None = None  # an answer's step, and when it went
        self._testified: set[Witness] = set()
        self._listing: Internet | None = None  # that has yet to be believed
        self._told_endpoint: Endpoint | None = None
        self._told_ways_in = self._heard_ways_in = WaysIn()
        self._evening: Evening | None = None  # believed with the lobby
        self.has_old_host = EVENING not in link.extensions
        if GAME_2 not in link.extensions:
            node_state.old_copies.add(link.key)
        # While the lobby keeps a player's seat, it can neither miss a game nor lose its name.
        is_late = node_state.now - node_state.election.had_host_at >= node_state.seat_kept_for
        self._is_newcomer = is_late or node_state.lobby is None
        node_state.endpoints.routes, node_state.others_ways_in = {}, ()
        node_state.was_seated = False
        node_state.consent.note_welcome(welcome.lobby, is_newcomer=self._is_newcomer)

    def read(self, link: Link, frame: AnyFrame, arrived: float) -> bool:
        if link is not self._host:
            return True
        match frame:
            case f.Entry():
                return self._take(frame, arrived)
            case f.News() if (frame.lobby.table, frame.lobby.host) == (self._lobby.table, link.key):
                self._adopt(frame.lobby)
            case f.Say() if self.has_host and (lobby := self.node_state.lobby):
                with suppress(ProtocolError):  # Its author may have left since.
                    self.node_state.chat.add(frame.chat, lobby)
            case f.Refusal() if frame.problem.reason is not Reason.TOO_LATE:
                self._explain(frame.problem)
            case Evening():
                self._evening = frame
                self._adopt_evening()
            case ShowCalls() if (lobby := self.node_state.lobby) and (game := self.node_state.game):
                with suppress(ProtocolError):
                    game.calls.add(frame.statement, lobby)
            case OldCopies():
                self.node_state.old_copies = set(frame.machines)
            case CanHandOver():
                self.can_hand_over = frame.possible
            case Internet():
                self._listing = frame
                self._follow_the_internet()
            case Routes():
                self.node_state.endpoints.routes = {each.machine: each for each in frame.routes}
                self.links.send(link, Echo(frame.number))
            case WaysIn():
                self._heard_ways_in = frame
        return True

    def work(self) -> bool:
        message = self.node_state.next_message() if self.has_host else None
        if message and (game := self.node_state.game):
            self.ask(f.Submit(message))
            self._unchained = game.referee.play.after, self.node_state.now
        return bool(message)

    def tick(self) -> None:
        game, now = self.node_state.own_game, self.node_state.now
        self._call_the_others()
        self._follow_the_internet()
        self._exchange_ways_in()
        if not self.has_host:
            if now > self._deadline + (limits.SILENCE if self._host.inbox else 0):
                self._distrust()
        elif game and not self._host.inbox:
            self._warn_if_answer_is_held_back(game)
            self._testify(game)
            # A stalling host is replaced by a majority's complaints. Where there can be none, as
            # with a single guest, hanging up is the only way not to wait for ever.
            can_complain = game.is_witnessed and len(game.referee.roster.machines) > 2
            if not can_complain and game.direct.host_is_stalling(game.referee, now):
                self._distrust(for_good=True)
            else:
                self.review()

    def review(self) -> None:
        node_state, game = self.node_state, self.node_state.running_game
        if self.event:
            return
        is_replaced = self.has_host and game and game.referee.roster.host != self._host.key
        term = node_state.term if self.has_host else self._lobby.term
        is_refuted = not self.has_host and node_state.refutes_welcome(self._host.key, self._goal)
        if is_replaced or is_refuted or term < node_state.least_term:
            self._hang_up()
        elif not self.has_host:
            self.check_progress()

    def ask(self, request: f.Request | f.Say | f.Submit) -> None:
        if isinstance(request, f.Submit):
            self._submitted = request.message
        self.links.send(self._host, request)

    def leave(self, *, trusting: bool = True) -> None:
        if game := self.node_state.own_game:
            self.links.send(self._host, f.Submit(game.seats.sign_leave(trusting=trusting)))
        self.links.send(self._host, f.Quit())

    def lost(self, link: Link, problem: Problem | None) -> None:
        if link is not self._host:
            return
        is_final = problem and problem.reason in reported_problems.FINAL
        if is_final and self.has_host and not self._reaches_other_guests:
            self.event = Stopped(problem)
        elif self.node_state.lobby is None:
            self.event = Stopped(problem or Problem(Reason.TABLE_LOST))
        else:
            if self.has_host:
                self.node_state.election.note_host(link.heard)
                self.node_state.election.note_host_lost()
            self.event = HostLost()

    @property
    def _reaches_other_guests(self) -> bool:
        """If so, no farewell is final, or a host could send this machine away and then drop it."""
        game = self.node_state.witnessed_game
        return bool(game and game.direct.linked - {self._host.key})

    def _arrival(self, arrived: float) -> Arrival:
        since = arrived if self.has_host else self.node_state.election.had_host_at
        return Arrival(self.node_state.now, since, self.has_host, self._host.id)

    def _take(self, frame: f.Entry, arrived: float) -> bool:
        node_state, before = self.node_state, self.node_state.game
        is_progress = frame.game != self._last_entry[0] or frame.index > self._last_entry[1]
        if is_progress:
            self._deadline = max(self._deadline + _TIME_AN_ENTRY, node_state.now + limits.HEARTBEAT)
        try:
            taken = node_state.take(frame, self._arrival(arrived), from_host=True)
        except UntrustedEntry:
            if self.has_host and (game := node_state.running_game) and not game.is_witnessed:
                name = game.referee.verified.name_of(self._host.key)
                raise HostFoul(Reason.HOST_FORKED, name) from None
            self._distrust()
            return True
        if taken and is_progress:
            self._last_entry = frame.game, frame.index
        if node_state.game is not before:
            self._call_the_others()
        self.review()
        return taken

    def check_progress(self) -> None:
        """Once the log is where the welcome said, check that it names the sender as its host."""
        node_state, goal, game = self.node_state, self._goal, self.node_state.game
        if goal.length and not (game and game.referee.begins_with(goal)):
            return
        gives_up = not goal.length and node_state.running_game
        if gives_up:
            node_state.give_up_game(self._arrival(node_state.now))
        if game := node_state.running_game:
            if gives_up or node_state.term_is_over or game.referee.roster.host != self._host.key:
                self._distrust()
                return
            game.seats.resend()
            node_state.consent.note_start(game.referee.start)
        self.has_host = True
        node_state.addresses.note(self._host.key, self._host.address, self._host.port)
        was_here, lobby = node_state.lobby is not None, self._lobby
        self._adopt(lobby)
        self._adopt_evening()
        self._follow_the_internet()
        if was_here and not self.event:
            self._repeat_new_name(lobby)
        if was_here and not self.event and (ready := node_state.consent.ready_for(lobby)):
            self.ask(ready)

    def _repeat_new_name(self, lobby: Lobby) -> None:
        """This host may have missed it, or lack the proof that other guests need."""
        node_state = self.node_state
        own, name = lobby.member_at(node_state.me), node_state.consent.own_name
        if own and name.has_changed and (own.name == name.agreed or not lobby.playing):
            self.ask(Rename(sign(node_state.key, NewName(name.agreed))))

    def _adopt(self, lobby: Lobby) -> None:
        node_state, self._lobby = self.node_state, lobby
        # This machine may be the next host, and would be blamed for a false lobby that it kept.
        if not is_sound(lobby) or self._renames_somebody(lobby):
            if not (node_state.lobby and node_state.witnessed_game):
                self._distrust()
                return
            # The game needs no lobby, and the fault may be an earlier host's.
            lobby = replace(node_state.lobby, host=lobby.host, term=node_state.term)
        if self.has_host:
            if node_state.lobby is None:
                node_state.consent.sit_down(lobby)
            node_state.lobby, self._is_newcomer = lobby, False
            if not node_state.running_game:
                node_state.consent.names.note_lobby(lobby)
            # Seen from over the internet, the host's list leads into a LAN of somebody else's.
            if not (node_state.config.calls_first_host_only or is_endpoint(self._host.address)):
                game = node_state.witnessed_game
                node_state.addresses.learn(lobby, keep=game.direct.heard_at if game else ())

    def _adopt_evening(self) -> None:
        if self.has_host and self._evening:
            self.node_state.evening = self._evening

    def _follow_the_internet(self) -> None:
        """Take the host's list of endpoints, once it has proved to be the host, and answer it."""
        node_state, book, game = (
            self.node_state,
            self.node_state.endpoints,
            self.node_state.own_game,
        )
        if self.has_host and self._listing:
            book.learn(self._listing, game.referee.roster.machines if game else ())
            self._listing = None
        if not (self.has_host and book.is_open):
            return
        # While all the players are on the LAN, only the host has a reason to be online.
        if node_state.config.is_invited or book.has_invited(node_state.electorate):
            node_state.go_online()
        if (own := book.entries.get(node_state.me)) and own != self._told_endpoint:
            self._told_endpoint = own
            self.links.send(self._host, Reachable(own))

    def _exchange_ways_in(self) -> None:
        """Only with one that has proved to be the host, as people will be sent where it says."""
        node_state = self.node_state
        if not self.has_host or is_endpoint(self._host.address):
            return
        is_local = node_state.config.calls_first_host_only
        heard = usable_ways_in(self._heard_ways_in, self._host, is_local=is_local)
        node_state.others_ways_in = tuple(way for way in heard if way.machine != node_state.me)
        if (own := WaysIn(node_state.own_ways_in)) != self._told_ways_in:
            self._told_ways_in = own
            self.links.send(self._host, own)

    def _renames_somebody(self, lobby: Lobby) -> bool:
        node_state, consent = self.node_state, self.node_state.consent
        old, new = (x.member_at(node_state.me) if x else None for x in (node_state.lobby, lobby))
        # An old host lets in look-alikes, whose numbers shift as they come and go.
        is_fixed = GAME_2 in self._host.extensions and not self._is_newcomer
        is_kept = new and old and consent.own_name.may_replace(old.name, new.name)
        is_renumbered = is_fixed and old and not is_kept
        is_misnamed = new and node_state.config.wish and not consent.own_name.may_be_shown(new.name)
        renames_another = consent.names.renames_somebody(lobby.members)
        return bool(is_renumbered or is_misnamed or renames_another)

    def _explain(self, refusal: Problem) -> None:
        """The host's words could accuse anybody, so the player is told what this machine finds."""
        problem, game = reported_problems.in_refusal(refusal), self.node_state.game
        if game and self._submitted and problem is None:
            try:
                signed = Signed.read(self._submitted, Submitted)
                if not game.referee.has_message(signed):  # Another guest may have sent it first.
                    game.referee.check(signed)
            except ProtocolError as error:
                problem = error.problem
        if problem and problem.reason is not Reason.TOO_LATE:
            self.node_state.notify(problem)

    def _call_the_others(self) -> None:
        self._redial.hang_up(but=self._host)
        if game := self.node_state.witnessed_game:
            callers = self.links.callers
            self._redial.keep_calling(k for k in game.referee.roster.machines if k not in callers)

    def _testify(self, game: Replica) -> None:
        """Sign for the absences that this machine has seen itself. A drop needs most to do so."""
        for key, mark in game.referee.roster.mark_heads.items() if game.is_witnessed else ():
            witness = Witness(game.id, key, mark)
            is_due = game.direct.may_testify(key, game.referee, self.node_state.now)
            if is_due and witness not in self._testified:
                self._testified.add(witness)
                self.links.send(self._host, Testify(sign(self.node_state.key, witness)))

    def _warn_if_answer_is_held_back(self, game: Replica) -> None:
        """The host can hold an answer back, but not without its sender being told."""
        if self._unchained is None:
            return
        (after, sent_at), play = self._unchained, game.referee.play
        seat = game.seats.own_seat
        is_out = play.after == after and (seat, after) in game.seats.sent
        if not is_out or seat not in play.waiting or game.referee.roster.is_outnumbered:
            self._unchained = None
        elif self.node_state.now > sent_at + limits.STALL_SLACK:
            self._unchained = None
            self.node_state.notify(Problem(Reason.ANSWER_HELD_BACK))

    def _distrust(self, *, for_good: bool = False) -> None:
        self.node_state.election.distrust(self._host.key, for_good=for_good)
        self._hang_up()

    def _hang_up(self) -> None:
        self.links.close(self._host)
        self.lost(self._host, None)

"""One process at a table. Bytes, time and its player's wishes go in; effects and a scene come out.

After any input, call `work` until it returns False, and carry out `effects` after each call.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Self

from msgspec.structs import replace

from coup_engine.moves import Move
from coup_protocol.core import handshake, scene_builder
from coup_protocol.core.config import NodeConfig, Online
from coup_protocol.core.effects import Effect
from coup_protocol.core.host import requests
from coup_protocol.core.judge.referee import HostFoul
from coup_protocol.core.judge.verdicts import history_of
from coup_protocol.core.link import reported_problems
from coup_protocol.core.link.links import Link
from coup_protocol.core.neighbours import Neighbours
from coup_protocol.core.roles.base import Role, Stopped
from coup_protocol.core.roles.following import Arriving, Following
from coup_protocol.core.roles.hosting import Hosting
from coup_protocol.core.roles.searching import Searching
from coup_protocol.core.roles.transitions import next_role
from coup_protocol.core.saved import SavedGame
from coup_protocol.core.scene import Contact, History, Scene
from coup_protocol.core.state import lobby_rules as lobbies
from coup_protocol.core.state.names import read_new_name
from coup_protocol.core.state.node_state import NodeState
from coup_protocol.log.signed import sign
from coup_protocol.wire import frames as f
from coup_protocol.wire import limits
from coup_protocol.wire.codec import decode
from coup_protocol.wire.evening import Evening, EveningRequest, NewName, Rename, ShowCalls
from coup_protocol.wire.extensions import AnyFrame, allows
from coup_protocol.wire.internet import RouteKind
from coup_protocol.wire.invite import Invite
from coup_protocol.wire.lobby import Kind, Lobby, Standby, TableCard, Timers
from coup_protocol.wire.messages import Chat
from coup_protocol.wire.places import is_endpoint
from coup_protocol.wire.problems import Problem, ProtocolError, Reason
from coup_protocol.wire.ways_in import WayIn, is_way_in


class Node:
    """Made by `host`, `join` or `resume`. It is all that `net` sees of the core's state."""

    def __init__(self, node_state: NodeState, role: Role) -> None:
        self._node_state = node_state
        self.ending: Stopped | None = None
        self._role = role
        self._links = node_state.links
        self._neighbours = Neighbours(node_state)
        self._handshakes: dict[Link, handshake.Handshake] = {}
        self._is_answer_next = False
        self._change_role()

    @classmethod
    def host(
        cls,
        config: NodeConfig,
        now: float,
        lobby: Lobby,
        bots: Iterable[str] = (),
        listens_at: tuple[str, int] = ("", 0),
        evening: Evening | None = None,
    ) -> Self:
        node_state = NodeState(config, now)
        node_state.evening = evening or Evening()
        node_state.address, node_state.port = listens_at
        if config.wish:
            lobby = lobbies.admit(lobby, node_state.me, config.wish)
        for level in bots:
            lobby = requests.with_bot(node_state, lobby, level)
        node_state.lobby = lobby
        node_state.consent.sit_down(lobby)
        return cls(node_state, Hosting(node_state, lobby.term))

    @classmethod
    def join(cls, config: NodeConfig, now: float, address: str, port: int) -> Self:
        node_state = NodeState(config, now)
        return cls(node_state, Arriving(node_state, address, port))

    @classmethod
    def resume(
        cls,
        config: NodeConfig,
        now: float,
        saved: SavedGame,
        listens_at: tuple[str, int] = ("", 0),
        known: Standby | None = None,
        invite: Invite | None = None,
    ) -> Self:
        """`known` has just answered for the table, at its address or to the `invite`.

        It raises ProtocolError if `saved` is unreadable.
        Even a former host starts by looking for one: its log may have lost its last entries.
        """
        node_state = NodeState.restored(config, now, saved)
        node_state.address, node_state.port = listens_at
        if known and invite:
            node_state.endpoints.note_invite(known.machine, invite)
        elif known:
            node_state.addresses.note(known.machine, known.address, known.port)
        node_state.go_online(is_asked=bool(invite) or saved.place.lobby.host == node_state.me)
        return cls(node_state, Searching(node_state))

    @property
    def config(self) -> NodeConfig:
        return self._node_state.config

    @property
    def scene(self) -> Scene | None:
        """None until the table has let this machine in."""
        return scene_builder.scene_of(self._node_state, self._role, self.ending)

    @property
    def is_hosting(self) -> bool:
        return self._role.is_host and not self.ending

    @property
    def is_looking(self) -> bool:
        """Whether it would help to learn where the table's other machines are, and to tell them."""
        return self._role.is_looking and not self.ending and self._node_state.lobby is not None

    @property
    def is_in_touch(self) -> bool:
        """Whether another machine of the table is on the line."""
        return any(link.established for link in self._links)

    @property
    def host_address(self) -> Standby | None:
        """Where this machine called the host, unless it is the host itself, or that was by key."""
        lobby, link = self._node_state.lobby, self._role.host_link
        if lobby is None or self.is_hosting or (link and is_endpoint(link.address)):
            return None
        return self._node_state.addresses.entries.get(lobby.host)

    @property
    def online(self) -> Online | None:
        """None for as long as this machine is to send nothing beyond the LAN."""
        lobby = self._node_state.lobby
        return self._node_state.endpoints.online(lobby.table) if lobby else None

    @property
    def card(self) -> TableCard:
        return self._node_state.card

    @property
    def timers(self) -> Timers:
        return self._node_state.timers

    def bot_questions(self) -> list[scene_builder.BotQuestion]:
        game = None if self.ending else self._node_state.running_game
        return list(scene_builder.bot_questions(self._node_state, game)) if game else []

    def history(self) -> History | None:
        """The latest game with open hands, once it has a report."""
        game = self._node_state.game
        return history_of(game.referee, game.report, game.label) if game and game.report else None

    def effects(self) -> list[Effect]:
        effects = self._node_state.out[:]
        self._node_state.out.clear()
        return effects

    # The network

    def listening(self, address: str, port: int) -> None:
        """From now on, other machines can call this one there."""
        self._node_state.address, self._node_state.port = address, port

    def open_to_internet(self, relays: tuple[str, ...]) -> None:
        """For the host, once its endpoints can be reached."""
        node_state = self._node_state
        node_state.endpoints.relays = relays
        node_state.endpoints.secret = self.config.entropy(16)
        node_state.go_online(is_asked=True)

    def reachable_at(self, addresses: tuple[str, ...], lacks_relay: bool = False) -> None:
        """This machine's public UDP addresses, which matter at a table that uses no relay."""
        endpoints = self._node_state.endpoints
        endpoints.own_addresses, endpoints.lacks_relay = addresses, lacks_relay

    def offer_ways_in(self, urls: Iterable[str]) -> None:
        """One that the others would refuse is left out, as it would cost them all the rest."""
        sound = list(dict.fromkeys(filter(is_way_in, urls)))[: limits.MAX_OWN_WAYS_IN]
        self._node_state.own_ways_in = tuple(WayIn(self._node_state.me, url) for url in sound)

    def routed(self, link_id: int, route: RouteKind, udp_address: str) -> None:
        """Which way a link over the internet goes just now."""
        if link := self._links.get(link_id):
            link.route, link.udp_address = route, udp_address
            if link.established and udp_address:
                self._node_state.endpoints.heard_at[link.key] = udp_address

    def suggest_address(self, standby: Standby) -> None:
        """One of the table's machines may have moved there. It need not be true."""
        if standby.machine in self._node_state.addresses.entries:
            self._node_state.addresses.suggest(standby)

    def is_open(self, link_id: int) -> bool:
        return self._links.get(link_id) is not None

    def is_established(self, link_id: int) -> bool:
        """Whether the link is open, and its other end has proved its key."""
        link = self._links.get(link_id)
        return bool(link and link.established)

    def accepted(self, now: float, address: str, certificate: bytes, local: bool = False) -> int:
        """Somebody has connected. Returns the new link's id."""
        self._set_time(now)
        link = self._links.accept(address, local=local)
        steps = handshake.answer(self._node_state, link, certificate, lambda: self.is_hosting)
        self._begin(link, steps)
        return link.id

    def connected(self, now: float, link_id: int, address: str, certificate: bytes) -> None:
        """A `Dial` has got through, to this IP address."""
        self._set_time(now)
        if link := self._links.get(link_id):
            link.address, link.heard = address, now
            self._begin(link, handshake.call(self._node_state, link, certificate))

    def received(self, now: float, link_id: int, data: bytes) -> bool:
        """Returns whether that brought any work, as a heartbeat does not."""
        self._set_time(now)
        if link := self._links.get(link_id):
            try:
                link.receive(data, now)
            except ProtocolError as error:
                with self._handling():
                    self._close_link(link, error.problem, farewell=True)
                return True
        return bool(link and link.inbox)

    def closed(self, now: float, link_id: int) -> None:
        """A link has closed, or a `Dial` has failed. What came before is still read."""
        if link := self._links.get(link_id):
            link.inbox.append((now, None))

    def jammed(self, now: float, link_id: int, is_jammed: bool) -> None:
        """The other end has stopped reading, or reads again."""
        if link := self._links.get(link_id):
            link.jammed_since = now if is_jammed else None

    # Time

    @property
    def is_idle(self) -> bool:
        """Whether one `tick` a second will do, as for a server's guest with no timer about to end.

        Such a guest has no link to watch but its private one. Its time may be a whole tick old.
        """
        game, now = self._node_state.running_game, self._node_state.now
        countdown = game.deadlines.countdown(game.referee) if game else None
        is_due = countdown is not None and countdown.ends < now + 2 * limits.HEARTBEAT
        return self.config.calls_first_host_only and self._role.has_host and not is_due

    def tick(self, now: float) -> None:
        """Call this a few times a second, unless it `is_idle`."""
        self._set_time(now)
        self._close_dead_links(self._links.send_heartbeats())
        if not self.ending:
            with self._handling():
                self._role.tick()
                self._neighbours.update(self._role)
                if game := self._node_state.running_game:
                    game.run_timer(now)

    def work(self, now: float) -> bool:
        """Read a frame from each link, and make one answer. Returns whether anything was done.

        If the reading has left effects, they go out first, as the answer may be a whole shuffle.
        """
        self._set_time(now)
        role, busy = self._role, False
        for link in () if self._is_answer_next else self._links:
            if link.open and link.inbox:
                with self._handling():
                    busy |= self._read(link)
        has_more, self._is_answer_next = self._is_answer_next, bool(busy and self._node_state.out)
        if self._is_answer_next:
            return True
        if not self.ending:
            with self._handling():
                busy |= self._role.work()
                busy |= self._neighbours.work(self._role)
                self._show_calls()
        return busy or has_more or role is not self._role

    # The player

    def decide(self, game: bytes, seat: int, number: int, move: Move) -> None:
        """Answer a question for one of this machine's seats, unless it is no longer open."""
        replica = self._node_state.running_game
        if replica and replica.id == game and seat in replica.seats.secrets:
            replica.seats.decide(seat, number, move)

    def open_seeds(self, consent: bool) -> None:
        if (game := self._node_state.running_game) and game.seats.is_asked_to_open:
            game.seats.may_open_seeds = consent

    def pause(self, paused: bool) -> None:
        if game := self._node_state.running_game:
            game.seats.ask_for_pause(paused, game.seats.own_seat)

    def ask_more_time(self) -> None:
        if game := self._node_state.running_game:
            game.seats.ask_more_time()

    def call(self, claim: int, is_true: bool) -> None:
        game = self._node_state.running_game
        if game and game.seats.own_seat not in game.referee.play.state.playing:
            game.calls.call(claim, is_true)

    def rename(self, now: float, name: str) -> None:
        node_state, wanted = self._node_state, NewName(name)
        if own := node_state.lobby and node_state.lobby.member_at(node_state.me):
            node_state.consent.own_name.ask_for(wanted.name, own.name)
            self.ask(now, Rename(sign(node_state.key, wanted)))

    def say(self, now: float, text: str) -> None:
        if lobby := self._node_state.lobby:
            self.ask(now, f.Say(sign(self._node_state.key, Chat(lobby.table, text))))

    def ask(self, now: float, request: f.Request | f.Say) -> None:
        self._set_time(now)
        node_state = self._node_state
        match request:
            case f.StepAway():
                node_state.autopilot = request.away
            case f.Ready() if request.ready:
                node_state.consent.agree(request.rules, request.timers)
                node_state.follow_own_member(is_ready=True)
            case f.Ready():
                node_state.consent.withdraw(now, node_state.lobby)
            case f.Sit() if not node_state.own_game:
                node_state.change_wish(seated=request.seated)
                if not request.seated:
                    node_state.consent.stand_up()
            case _ if isinstance(request, EveningRequest) and self._role.has_old_host:
                node_state.notify(Problem(Reason.OLD_HOST))
        if not self.ending:
            with self._handling():
                self._role.ask(request)

    def leave(self, now: float) -> None:
        self._set_time(now)
        if not self.ending:
            with self._handling():
                self._send_leave(trusting=True)
                self._role.event = Stopped(None)

    def suspend(self) -> None:
        """Stop as a crash would, with the seat still saved."""
        if not self.ending:
            self._end(Stopped(None), keep_seat=True)

    # Inside

    def _set_time(self, now: float) -> None:
        before, self._links.now = self._links.now, now
        if now - before <= limits.SILENCE or self.ending:
            return
        # This machine was asleep, and all have hung up on it. What they sent before that is not
        # read: it would pass for news, and make an honest host look hasty.
        if game := self._node_state.running_game:
            game.deadlines.note_sleep(before, now, was_host=self._role.is_host)
        self._close_dead_links([link for link in self._links if now > (link.deadline or before)])

    def _show_calls(self) -> None:
        game, role = self._node_state.game, self._role
        is_over = game and game.report and role.has_host and not role.event
        if game and is_over and (statement := game.calls.sign_once()):
            role.ask(ShowCalls(statement))

    def _close_dead_links(self, links: list[Link]) -> None:
        for link in links:  # All of them first, so that none passes for being in reach.
            self._links.close(link, dead=True)
        for link in links:
            with self._handling():
                self._close_link(link, None)

    def _begin(self, link: Link, steps: handshake.Handshake) -> None:
        if self.ending:
            self._links.close(link)
        else:
            self._handshakes[link] = steps
            next(steps)

    def _read(self, link: Link) -> bool:
        arrived, raw = link.inbox[0]
        try:
            if raw is None:
                self._close_link(link, None)
            elif not link.established:
                self._shake_hands(link, raw)
            elif not self._read_frame(link, decode(raw, AnyFrame), arrived):
                return False
        except ProtocolError as error:
            if _is_fatal(error):
                raise
            if link.established and not link.dialled:
                self._links.send(link, f.Refusal(error.problem))
            else:
                self._close_link(link, error.problem, farewell=not link.dialled)
        link.pop()
        return True

    def _read_frame(self, link: Link, frame: AnyFrame, arrived: float) -> bool:
        if not allows(link.extensions, frame):
            raise ProtocolError(Reason.MALFORMED, detail="an extension that was not agreed on")
        if link.dialled and not link.has_spoken:
            link.has_spoken = True
            self._node_state.addresses.note_answer(link.key, link.address, link.port)
        if isinstance(frame, f.Welcome) and link.dialled and link.welcome is None:
            link.welcome = frame, self._links.now
        elif isinstance(frame, f.News) and link.welcome:
            link.welcome = replace(link.welcome[0], lobby=frame.lobby), link.welcome[1]
        if isinstance(frame, Rename) and link.dialled:  # It comes before the welcome, too.
            self._node_state.consent.names.note_choice(read_new_name(frame.statement))
            return True
        if isinstance(frame, f.Farewell):
            self._close_link(link, reported_problems.in_farewell(frame.problem))
            return True
        if self._neighbours.handles(link, frame, self._role):
            return self._neighbours.read(link, frame, self._role)
        return self._role.read(link, frame, arrived)

    def _send_leave(self, *, trusting: bool) -> None:
        game = self._node_state.witnessed_game
        if game and not self._role.has_host:
            self._neighbours.send_through_guests(game.seats.sign_leave(trusting=trusting))
        self._role.leave(trusting=trusting)

    def _shake_hands(self, link: Link, raw: bytes) -> None:
        try:
            self._handshakes[link].send(raw)
        except StopIteration:
            del self._handshakes[link]
            if not link.dialled and (older := self._links.callers.get(link.key)):
                self._links.close(older, dead=True)
            link.establish()
            if link.is_probe:
                self._links.close(link)
                return
            if link.join and link.join.port and not link.local:
                self.suggest_address(Standby(link.key, link.address, link.join.port))
            if not link.dialled:
                self._role.called(link)
            self._neighbours.update(self._role)

    def _close_link(self, link: Link, problem: Problem | None, *, farewell: bool = False) -> None:
        self._links.close(link, problem if farewell else None)
        if not self.ending:
            self._role.lost(link, problem)
            if not self._role.event:
                self._neighbours.update(self._role)

    @contextmanager
    def _handling(self) -> Iterator[None]:
        """Around every call to the role: what it raises is dealt with, and what it asks is done."""
        try:
            yield
        except ProtocolError as error:
            self._fail(error)
        self._change_role()

    def _fail(self, error: ProtocolError) -> None:
        if not _is_fatal(error):
            self._node_state.notify(error.problem)
            return
        if error.problem.reason is Reason.REWOUND:
            self._send_leave(trusting=False)  # so that the others need not wait out the grace
        if self._node_state.game:
            self._node_state.game.stop(error.problem)
        self._role.event = Stopped(error.problem)

    def _change_role(self) -> None:
        while (event := self._role.event) is not None and not self.ending:
            try:
                if isinstance(event, Stopped):
                    may_resume = event.problem and event.problem.reason is Reason.OUTNUMBERED
                    self._neighbours.pass_on_log(self._role)
                    self._end(event, keep_seat=bool(may_resume))
                else:
                    self._role = next_role(self._role, event)
                    if isinstance(self._role, Following):
                        self._role.check_progress()
                if not (self.ending or self._role.event):
                    self._neighbours.update(self._role)
            except ProtocolError as error:
                self._role.event = Stopped(error.problem)
                self._fail(error)
        if self._handshakes:
            self._handshakes = {k: steps for k, steps in self._handshakes.items() if k.open}
        if not self.ending:
            self._node_state.follow_own_member()
            self._node_state.save()
            self._update_game()

    def _update_game(self) -> None:
        node_state, game = self._node_state, self._node_state.running_game
        if node_state.game:
            node_state.consent.follow(node_state.game)
        if game:
            game.deadlines.run_clock(self._role.contact is Contact.TOGETHER, node_state.now)
            has_player = self.config.wish and self.config.wish.kind is not Kind.BOT
            if game.referee.play.asks_to_open and not (has_player and game.seats.is_asked_to_open):
                game.seats.run_out_of_time()  # With nobody to ask, the seeds stay closed.

    def _end(self, ending: Stopped, *, keep_seat: bool) -> None:
        self.ending = ending
        for link in self._links:
            self._links.close(link)
        if not keep_seat:
            self._node_state.delete_seat_file()


def _is_fatal(error: ProtocolError) -> bool:
    reason = error.problem.reason
    return isinstance(error, HostFoul) or reason in (Reason.REWOUND, Reason.RECORD_FULL)

"""The role of the host: it keeps the lobby, starts games, and passes the log round."""

from msgspec.structs import replace

from coup_protocol.core.host import requests
from coup_protocol.core.host.evening import EveningKeeper
from coup_protocol.core.host.internet import InternetListing
from coup_protocol.core.host.sending import Followers
from coup_protocol.core.host.sequencer import Sequencer
from coup_protocol.core.host.standby_check import StandbyCheck
from coup_protocol.core.host.ways_in import WaysInListing
from coup_protocol.core.judge.rulings import is_majority
from coup_protocol.core.link.links import Link
from coup_protocol.core.roles.base import HostFound, HostLost, Redial, Role, Stopped
from coup_protocol.core.state import lobby_rules as lobbies
from coup_protocol.core.state.consent import stray_bots
from coup_protocol.core.state.node_state import NodeState
from coup_protocol.log.signed import Chain, sign
from coup_protocol.wire import frames as f
from coup_protocol.wire import limits
from coup_protocol.wire.evening import ShowCalls
from coup_protocol.wire.extensions import AnyFrame, CanHandOver, OldCopies, Testify
from coup_protocol.wire.internet import Echo, Reachable
from coup_protocol.wire.lobby import Kind, Lobby, Player, Standby
from coup_protocol.wire.problems import Problem, ProtocolError, Reason
from coup_protocol.wire.ways_in import WaysIn


class Hosting(Role):
    def __init__(self, node_state: NodeState, term: int) -> None:
        super().__init__(node_state)
        self._followers = Followers(node_state)
        self._redial = Redial(node_state)
        self._standby_check = StandbyCheck(node_state)
        self._internet = InternetListing(node_state, self._followers)
        self._ways_in = WaysInListing(node_state, self._followers)
        self._evening = EveningKeeper(node_state, self._followers)
        self._away_since: dict[bytes, float] = {}
        self._was_looking = False
        self._announced: Lobby | None = None
        self._sequencer = Sequencer(node_state, node_state.game) if node_state.game else None
        self.is_host = self.has_host = True
        node_state.election.note_host(node_state.now)
        self._unconfirmed: set[bytes] = set()  # members that it has from an earlier host
        self._follow_the_game()
        if self._lobby.host != node_state.me:
            self._take_over_lobby()
        self._lobby = replace(self._lobby, host=node_state.me, term=term)
        if node_state.game:
            node_state.game.seats.resend()
        for link in self.links.callers.values():
            if self.event is None:
                self._admit(link)
        self._update_table()

    @property
    def _lobby(self) -> Lobby:
        return self.node_state.joined_lobby

    @_lobby.setter
    def _lobby(self, lobby: Lobby) -> None:
        self.node_state.lobby = lobby

    @property
    def is_looking(self) -> bool:
        return not is_majority(self._followers.present, self.node_state.electorate)

    def review(self) -> None:
        game, me = self.node_state.witnessed_game, self.node_state.me
        if self.event:
            return
        if game and (self.node_state.term_is_over or game.referee.roster.host != me):
            self._step_down(HostLost())
        elif found := self._redial.find_host(self._gives_way_to):
            self._step_down(found)

    def called(self, link: Link) -> None:
        self._admit(link)
        self._update_table()

    def lost(self, link: Link, problem: Problem | None) -> None:
        if link.established and not link.dialled:
            self._update_table()
        elif problem and problem.reason is Reason.NOT_HOSTING:
            self._standby_check.note_refusal(link)

    def read(self, link: Link, frame: AnyFrame, arrived: float) -> bool:
        if link.dialled and not isinstance(frame, f.Submit):
            self.review()
        elif isinstance(frame, Testify):
            if self._sequencer:
                self._sequencer.take_witness(frame.witness)
            self._update_table()
        elif isinstance(frame, f.Submit):
            if not self._sequencer:
                raise ProtocolError(Reason.OTHER_GAME, "?")
            before = self.node_state.position
            self._sequencer.submit(frame.message, link.key)
            if self.node_state.position != before:
                link.allowance.give_back()  # The game itself sets the pace of what it accepts.
            self._after_entry()
        elif isinstance(frame, Echo):
            self._internet.note_echo(link, frame, arrived)
        elif isinstance(frame, Reachable):
            self._followers.count_request(link.key, chat=False)
            self._internet.note_endpoint(link, frame.endpoint)
            self._update_table()
        elif isinstance(frame, WaysIn):
            self._ways_in.note(link, frame)  # The next tick tells of it, however often it changes.
        elif isinstance(frame, f.Quit):
            self.links.close(link)
            self._lobby = lobbies.without_machines(self._lobby, [link.key])
            self._update_table()
        elif isinstance(frame, f.Request | f.Say):
            self._followers.count_request(link.key, chat=isinstance(frame, f.Say))
            self._serve(link.key, frame)
        elif not isinstance(frame, f.Ballot | f.Entry):  # These may be left from the election.
            raise ProtocolError(Reason.MALFORMED, detail="not something to tell a host")
        return True

    def work(self) -> bool:
        if self._followers.push(to_all=False):
            return True
        if self._sequencer and self._sequencer.work():
            self._after_entry()
            return True
        return False

    def tick(self) -> None:
        self.review()
        self._followers.push()
        self._update_table()
        self._ways_in.announce()
        node_state, present = self.node_state, self._followers.present
        game = node_state.running_game
        here = present.difference(game.referee.roster.missing if game else ())
        if self.event:
            return
        if self.grace_is_over and not (node_state.has_player(here) or node_state.config.is_server):
            self._close(Reason.OUTNUMBERED)
        elif self.is_looking:  # The others may have a new host by now, or this one a new address.
            self._redial.keep_calling([key for key in node_state.electorate if key not in present])
        else:
            node_state.election.note_host(node_state.now)
            self._redial.hang_up()
            self._check_standbys()

    def ask(self, request: f.Request | f.Say) -> None:
        self._serve(self.node_state.me, request)

    def leave(self, *, trusting: bool = True) -> None:
        node_state, me = self.node_state, self.node_state.me
        if self._sequencer and self._sequencer.game.counts_me and not node_state.config.is_solo:
            self._sequencer.submit(self._sequencer.game.seats.sign_leave(trusting=trusting), me)
        standbys = tuple(s for s in self._lobby.standbys if s.machine != me)
        self._lobby = replace(lobbies.without_machines(self._lobby, [me]), standbys=standbys)
        self._followers.broadcast(f.News(self._lobby))
        listeners = {*(standby.machine for standby in standbys), *node_state.endpoints.entries}
        has_successor = not (listeners - {me}).isdisjoint(node_state.electorate)
        self._followers.hang_up(None if has_successor else Problem(Reason.TABLE_CLOSED))

    def _check_standbys(self) -> None:
        if self.node_state.config.is_server:  # It calls nobody.
            return
        possible = self._standby_check.can_hand_over(self._followers.present)
        if possible != self.can_hand_over:
            self.can_hand_over = possible
            self._followers.broadcast(CanHandOver(possible))

    def _take_over_lobby(self) -> None:
        node_state, game, me = self.node_state, self.node_state.running_game, self.node_state.me
        players = game.referee.start.players if game else ()
        playing = [player for player in players if player.machine in node_state.electorate]
        own_bots = [Player(name, me, Kind.BOT, added=True) for name in node_state.levels]
        lobby = lobbies.inherited(self._lobby, playing, own_bots)
        if node_state.config.wish and lobby.member_at(me):
            lobby = lobbies.admit(lobby, me, node_state.config.wish)
        self._lobby, self._unconfirmed = lobby, {member.machine for member in lobby.members}
        if (own := lobby.member_at(me)) and (ready := node_state.consent.ready_for(lobby)):
            self._lobby = lobbies.grant(lobby, own, ready)

    def _may_start(self) -> bool:
        # A new host asks everybody again: the old one may have shown it other rules than the rest,
        # who would leave at its `start`. An old copy is not waited for, as it would never answer.
        waited_for = self._unconfirmed - self._followers.old_copies
        is_confirmed = all(m.ready for m in self._lobby.seated if m.machine in waited_for)
        # Everybody hears that one game is over before the next begins.
        is_announced = not (self._announced and self._announced.playing)
        return lobbies.may_start(self._lobby) and is_confirmed and is_announced

    def _admit(self, link: Link) -> None:
        node_state, join = self.node_state, link.join
        assert join
        is_plausible = node_state.election.is_plausible(join.promised, node_state.term)
        is_ahead = join.promised > self._lobby.term and link.key in node_state.electorate
        if is_ahead and is_plausible and not self._can_serve(link, join.promised):
            return
        try:
            if join.wish:
                # Guests leave a host that renames a machine. A caller must not cause that by
                # coming back under another name.
                name = node_state.consent.names.name_of(link.key) or join.wish.name
                self._lobby = requests.admit(node_state, link.key, replace(join.wish, name=name))
            elif link.key not in node_state.electorate:
                raise ProtocolError(Reason.TABLE_CLOSED)
        except ProtocolError as error:
            self.links.close(link, error.problem)
            return
        if join.port and not link.local:
            node_state.addresses.note(link.key, link.address, join.port)
        sender = self._followers.add(link)
        self._update_members()
        self._evening.welcome(link, f.Welcome(self._lobby, sender.goal))
        self._internet.welcome(link)
        self._ways_in.welcome(link)
        if node_state.old_copies:
            self._name_old_copies(link)
        if not self.can_hand_over:
            self.links.send(link, CanHandOver(False))

    def _can_serve(self, link: Link, promised: int) -> bool:
        """For a caller that has voted in a later term, and will sign nothing in this one."""
        node_state = self.node_state
        if node_state.witnessed_game:
            # Only a majority's complaints end a term, or any guest could unseat the host by this
            # claim. The link stays open, so that an honest caller can show those complaints.
            return False
        has_majority = is_majority([node_state.me, *self.links.callers], node_state.electorate)
        if has_majority and not node_state.running_game:
            self._lobby = replace(self._lobby, term=promised)  # With no log, that needs no votes.
            return True
        if node_state.election.allow_step_down(link.key, node_state.timers.grace / 2):
            self._step_down(HostLost())
        else:
            self.links.close(link)
        return False

    def _name_old_copies(self, *links: Link) -> None:
        self.links.send_to_all(links, OldCopies(tuple(sorted(self.node_state.old_copies))))

    def _serve(self, asker: bytes, request: f.Request | f.Say) -> None:
        if isinstance(request, f.Say):
            self.node_state.chat.add(request.chat, self._lobby, asker)
            self._followers.broadcast(request)
        elif isinstance(request, f.GoOn):
            if self._sequencer and self.grace_is_over and self.node_state.has_player({asker}):
                self._sequencer.going_on_alone = True
        elif isinstance(request, ShowCalls):
            self._evening.pass_on(request)
        else:
            self._lobby = requests.serve(self.node_state, asker, request)
        self._update_table()

    def _after_entry(self) -> None:
        if not self.node_state.running_game:
            self._update_table()
        self._followers.push(to_all=False)

    def _update_table(self) -> None:
        """Bring the roster and the lobby up to date, and tell everybody."""
        if self.event:
            return
        if self._sequencer:
            self._sequencer.mark_and_drop_seats(self._followers.present)
        self._follow_the_game()
        self._update_members()
        self._internet.announce()
        if self._may_start():
            self._announce()  # Guests sign only a game whose players they have seen.
            self._start()
        self._announce()
        if self._is_finished() and self._followers.have_whole_log:
            self._close(Reason.TABLE_CLOSED)

    def _announce(self) -> None:
        self._evening.announce()
        if self._lobby != self._announced:
            self._announced = self._lobby
            self.node_state.consent.names.note_lobby(self._lobby)
            self._followers.push()
            self._followers.broadcast(f.News(self._lobby))

    def _follow_the_game(self) -> None:
        """Note in the lobby that a game began or ended. A new host's may be older than its log."""
        game, running, lobby = self.node_state.game, self.node_state.running_game, self._lobby
        if game and ((running and not lobby.playing) or lobby.games < game.referee.start.number):
            self._evening.note_start(game.referee.start)
        if self._lobby.playing and not running:
            self._evening.note_end()

    def _update_members(self) -> None:
        """Mark who is away, forget those who stay away, seat the queue, and list the standbys."""
        node_state, present, me = self.node_state, self._followers.present, self.node_state.me
        lobby = lobbies.with_presence(self._lobby, present)
        away = {member.machine for member in lobby.members if member.away}
        if self._was_looking and not self.is_looking:  # The rest may be just about to come back.
            self._away_since.clear()
        self._was_looking = self.is_looking
        self._away_since = {key: self._away_since.get(key, node_state.now) for key in away}
        counted, grace = node_state.electorate, node_state.seat_kept_for
        if self._was_looking:
            grace = max(grace, node_state.timers.grace)
        seated = {member.machine for member in lobby.seated}
        kept = set(counted if node_state.running_game else ())
        kept |= {key for key in away & seated if node_state.now < self._away_since[key] + grace}
        self._lobby = lobbies.without_machines(lobby, away - kept) if away - kept else lobby
        for bot in () if node_state.running_game else stray_bots(self._lobby.seated, me):
            self._lobby = lobbies.without(self._lobby, bot.id)
        self._evening.update_members()
        node_state.addresses.keep(present | kept)
        node_state.endpoints.keep(present | kept)
        listed = {*(member.machine for member in self._lobby.seated), *counted} - {me}
        others = [each for key, each in node_state.addresses.entries.items() if key in listed]
        self._lobby = replace(self._lobby, standbys=(Standby(me, "", node_state.port), *others))

    def _start(self) -> None:
        node_state, config = self.node_state, self.node_state.config
        node_state.old_copies = self._followers.old_copies
        version = 1 if node_state.old_copies else limits.GAME_VERSION
        self._name_old_copies(*self.links.callers.values())
        start = lobbies.first_entry(self._lobby, config.entropy(16), config.name, version)
        self._evening.note_start(start)
        node_state.begin(Chain().sign_entry(node_state.key, sign(node_state.key, start)))
        assert node_state.game
        self._sequencer = Sequencer(node_state, node_state.game)

    def _is_finished(self) -> bool:
        lobby, wish = self._lobby, self.node_state.config.wish
        if lobbies.is_spent(lobby):
            return not any(member.away for member in lobby.seated)
        # A bot that inherited a table of people does not keep it open after they have gone.
        people = any(member.kind is not Kind.BOT for member in lobby.members)
        unattended = wish is not None and wish.kind is Kind.BOT and not people
        return unattended and not lobby.playing and lobby.start_at is None

    def _gives_way_to(self, rival: Lobby) -> bool:
        """Between games two hosts can have one term. Then the one with fewer players does."""
        theirs, ours = ((x.term, sum(not m.away for m in x.seated)) for x in (rival, self._lobby))
        return theirs > ours

    def _step_down(self, event: HostLost | HostFound) -> None:
        self._redial.hang_up(but=event.link if isinstance(event, HostFound) else None)
        self._followers.hang_up(None)
        self.node_state.election.note_host_lost()
        self.is_host, self.event = False, event

    def _close(self, reason: Reason) -> None:
        self._followers.hang_up(Problem(reason))
        self.event = Stopped(Problem(reason))

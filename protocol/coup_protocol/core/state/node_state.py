"""What one process at a table knows, whichever role it has."""

from dataclasses import replace
from typing import Self

from msgspec import structs

from coup_protocol.core.config import NodeConfig
from coup_protocol.core.effects import DeleteSeatFile, Effect, Notify, WriteSeatFile
from coup_protocol.core.judge.referee import HostFoul, Referee, UntrustedEntry
from coup_protocol.core.link.addresses import AddressBook
from coup_protocol.core.link.endpoints import EndpointBook
from coup_protocol.core.link.links import Link, Links
from coup_protocol.core.link.passphrase import Guesses
from coup_protocol.core.local.replica import Arrival, Replica, has_waited_out_grace
from coup_protocol.core.saved import SavedGame, SavedNode
from coup_protocol.core.state.chat import ChatHistory
from coup_protocol.core.state.consent import Consent
from coup_protocol.core.state.election import Election
from coup_protocol.core.state.lobby_rules import has_room_to_count, inherited, unready
from coup_protocol.crypto.primitives import SigningKey
from coup_protocol.log.signed import Signed
from coup_protocol.wire import limits
from coup_protocol.wire.evening import Evening
from coup_protocol.wire.frames import Entry
from coup_protocol.wire.internet import Internet
from coup_protocol.wire.lobby import Kind, Lobby, Player, TableCard, Timers
from coup_protocol.wire.messages import Position, Submitted
from coup_protocol.wire.problems import Problem, Reason
from coup_protocol.wire.ways_in import WayIn


class NodeState:
    """Shared by a node's roles. Nothing outside the core sees it."""

    def __init__(self, config: NodeConfig, now: float) -> None:
        self.config, self.key, self.me = config, config.key, config.key.public
        self.out: list[Effect] = []
        self.links = Links(self.out, now)
        self.addresses = AddressBook()
        self.endpoints = EndpointBook(config)
        self.guesses = Guesses()
        self.address, self.port = "", 0  # where it listens; port 0 if on no LAN
        self.lobby: Lobby | None = None
        self.evening = Evening()
        self.game: Replica | None = None
        self.previous: Replica | None = None  # for those who missed its end
        self.levels: dict[str, str] = {}  # of added bots, by name. Never from the network.
        self.autopilot = False  # set by its own player: the host cannot hand a seat to a bot
        self.old_copies: set[bytes] = set()  # for whose sake the game is of version 1
        self.own_ways_in: tuple[WayIn, ...] = ()
        self.others_ways_in: tuple[WayIn, ...] = ()
        self.election = Election(lambda: self.links.now)
        self.consent = Consent(config)
        self.chat = ChatHistory(self.me)
        self._saved: object = None  # a summary of the seat file; None while there is no file
        self._internet: Internet | None = None  # as the seat file has it
        self._internet_since = now
        self.was_seated = False  # in the last lobby from this host
        self._played: set[bytes] = set()  # the ids of its games

    @classmethod
    def restored(cls, config: NodeConfig, now: float, saved_game: SavedGame) -> Self:
        saved, sent, log, age = saved_game
        key, endpoints = SigningKey(saved.key), saved.internet.endpoints if saved.internet else ()
        config = replace(
            config,
            name=saved.name,
            wish=saved.wish,
            key=key,
            own_level=saved.own_level,
            is_solo=saved.solo,
            calls_first_host_only=saved.tethered,
            lan_only=config.lan_only or saved.tethered,
            is_invited=any(each.invited for each in endpoints if each.machine == key.public),
        )
        self = cls(config, now)
        self.lobby, self.evening, self.levels = saved.lobby, saved.evening, dict(saved.levels)
        self.addresses = AddressBook(saved.addresses)
        if saved.internet:
            self.endpoints.learn(saved.internet)
        self._saved = ()
        self.election.note_host(now - age)
        self.election.promise(saved.promised)
        if not saved.first_entry:
            own_bots = [Player(name, self.me, Kind.BOT, added=True) for name in self.levels]
            self.lobby = inherited(saved.lobby, (), own_bots)
            return self
        self.game = game = self._new_game(saved.first_entry, saved.secret, saved.played_at)
        game.seats.restore(sent)
        game.restore(log, now)
        game.write_record()
        game.complaints.count(saved.complaints, game.referee, now)
        self.consent.resume(game.referee.start)
        return self

    @property
    def now(self) -> float:
        return self.links.now

    @property
    def joined_lobby(self) -> Lobby:
        """The lobby, for code that runs only once the table has let this machine in."""
        assert self.lobby
        return self.lobby

    @property
    def running_game(self) -> Replica | None:
        return self.game if self.game and not self.game.referee.is_closed else None

    @property
    def own_game(self) -> Replica | None:
        """The running game, if it counts this machine."""
        return self.game if self.game and self.game.counts_me else None

    @property
    def witnessed_game(self) -> Replica | None:
        return self.game if self.game and self.game.is_witnessed else None

    @property
    def position(self) -> Position:
        return self.game.referee.position if self.game else Position()

    def position_for(self, link: Link) -> Position:
        """An old copy is not told of a log that it could not read."""
        return self.position if self.game and self.game.is_readable_on(link) else Position()

    def lacks(self, theirs: Position) -> bool:
        """Whether that log has entries that this one should see: later ones, or rival ones."""
        if self.game and theirs.game == self.game.id:
            is_current = self.game.is_witnessed and theirs.term >= self.term
            return is_current and not self.game.referee.begins_with(theirs)
        return theirs.number > self.position.number

    @property
    def term_is_over(self) -> bool:
        """A machine signs nothing more in a term that it has voted, or seen a majority ask, to end.

        If it played on, a candidate could save the votes, and use them later for a hand-over that
        cuts those moves out of the log, after it has seen the cards that they showed.
        """
        return self.term < self.least_term

    @property
    def least_term(self) -> int:
        """The earliest term in which it may still sign anything."""
        return max(self.election.promised, self.own_game.complaints.term) if self.own_game else 0

    @property
    def term(self) -> int:
        if game := self.running_game:
            return game.referee.roster.term
        return self.lobby.term if self.lobby else 0

    @property
    def timers(self) -> Timers:
        if game := self.running_game:
            return game.referee.start.timers
        return self.lobby.timers if self.lobby else Timers()

    @property
    def seat_kept_for(self) -> float:
        """How long the lobby keeps an absent player's seat.

        Only a game that this machine played can shorten that. A host could make up any other, so
        that a brief absence passes for a missed game, whose winner it then names.
        """
        if self.game and self.me in self.game.referee.roster.original_machines:
            return min(self.game.referee.start.timers.grace, limits.LOBBY_GRACE)
        return limits.LOBBY_GRACE

    @property
    def electorate(self) -> tuple[bytes, ...]:
        """The machines that count, in the order of succession."""
        if game := self.running_game:
            return game.referee.roster.machines
        lobby = self.joined_lobby  # A host that is leaving takes itself off its standbys.
        host = [s.machine for s in lobby.standbys if s.machine == lobby.host]
        return tuple(dict.fromkeys([*host, *(member.machine for member in lobby.seated)]))

    @property
    def card(self) -> TableCard:
        lobby, locked = self.joined_lobby, bool(self.passphrase_to_ask(local=False))
        return TableCard(lobby.table, lobby.title, len(lobby.seated), lobby.playing, locked)

    @property
    def ways_in(self) -> tuple[WayIn, ...]:
        return self.own_ways_in + self.others_ways_in

    @property
    def can_be_called(self) -> bool:
        return bool(self.port) or self.endpoints.is_online

    def is_reached_by_all(self, key: bytes) -> bool:
        """False for some, at a table where not all are on one LAN and not all are online."""
        if not self.endpoints.is_open:
            return True
        lobby, game = self.joined_lobby, self.running_game
        by_ssh = {member.machine for member in lobby.members if member.kind is Kind.SSH}
        old_host = game.referee.roster.host if game else lobby.host
        return self.endpoints.is_reached_by_all(key, {*self.electorate} - by_ssh - {old_host})

    def go_online(self, *, is_asked: bool = False) -> None:
        """If the table is open. A player who has not asked for that is told."""
        book = self.endpoints
        if book.is_open and not (book.is_online or self.config.lan_only):
            book.is_online = True
            if not (is_asked or self.config.is_invited):
                self.notify(Problem(Reason.GOING_ONLINE))

    def passphrase_to_ask(self, *, local: bool) -> str:
        servers_own = None if local else self.config.server_passphrase
        return self.joined_lobby.passphrase or servers_own or ""

    def knows(self, key: bytes) -> bool:
        if self.lobby is None:
            return False
        return key in self.electorate or any(m.machine == key for m in self.lobby.members)

    def has_player(self, machines: set[bytes]) -> bool:
        """Whether there is a person to ask on any of these machines that counts."""
        people = {m.machine for m in self.joined_lobby.seated if m.kind is not Kind.BOT}
        return not people.isdisjoint(machines.intersection(self.electorate))

    def may_follow(self, key: bytes) -> bool:
        """A player follows no outsider within the grace, or a spectator could pose as the host."""
        has_waited = has_waited_out_grace(self.election.had_host_at, self.now, self.timers)
        return key in self.electorate or has_waited or not self.own_game

    def refutes_welcome(self, host: bytes, log: Position) -> bool:
        """Whether its witnessed game shows that this machine must not catch up with that host.

        A machine does not vote while it catches up. If it believed every welcome, a liar could
        block the election for ever, by welcoming voters to a log that it never sends.
        """
        game = self.witnessed_game
        if game is None:
            return False
        is_in_log = host == game.referee.roster.host and log.game == game.id
        return self.term_is_over if is_in_log else game.has_majority(self.now)

    def promise(self, term: int) -> None:
        """Saved before the vote is sent, so that no crash leads to a second vote in the term."""
        self.election.promise(term)
        self.save()

    def take(self, frame: Entry, arrival: Arrival, *, from_host: bool = False) -> bool:
        """Take an entry of this game or of the next. False if it has to wait."""
        if self.game and frame.game == self.game.id:
            return self.game.take(frame.index, frame.entry, arrival)
        if self.previous and frame.game == self.previous.id:
            return True  # A neighbour was quicker with the next game.
        if frame.index or not self.may_give_up_game(arrival):
            raise UntrustedEntry(frame.index)
        referee, sender, lobby = Referee(frame.entry), self.links.get(arrival.source), self.lobby
        start, signer = referee.start, referee.roster.host
        is_new = start.game == frame.game and start.game not in self._played
        if not (is_new and has_room_to_count(start)) or (lobby and start.table != lobby.table):
            raise UntrustedEntry(0)
        # Anybody can make up a `start`, or replay an old one, to draw this machine into a game that
        # nobody else plays. So a neighbour's counts only if the host signed it, for the next game.
        is_next = lobby and signer == lobby.host and start.number > lobby.games - lobby.playing
        if not (from_host or is_next):
            raise UntrustedEntry(0)
        if not self.consent.accepts(referee, arrival, lobby, self.levels):
            # Leaving on a `start` that another has signed or passed on would let any guest frame
            # the host.
            if not (from_host and sender and sender.key == signer):
                raise UntrustedEntry(0)
            raise HostFoul(Reason.HOST_CHANGED_TERMS, self.consent.names.name_of(signer) or "?")
        self.begin(frame.entry)
        return True

    def may_give_up_game(self, arrival: Arrival) -> bool:
        """A running game is given up only before its lots, or once it may have gone on without us.

        Otherwise a host could start again and again, until the lots made it the first player.
        """
        game = self.running_game
        if game is None:
            return True
        has_begun = game.seats.has_shown_lot or game.referee.play.dealer.first is not None
        return not arrival.live and (game.may_be_left_out(arrival) or not has_begun)

    def give_up_game(self, arrival: Arrival) -> None:
        if self.may_give_up_game(arrival):
            self.game = None

    def begin(self, first: bytes) -> None:
        game = self._new_game(first, self.config.entropy(32), self.config.epoch + self.now)
        self.election.begin(game)
        self.consent.note_start(game.referee.start)
        self.change_wish(name=self.consent.own_name.agreed)
        self.previous, self.game, self.autopilot = self.game, game, False
        if game.counts_me and not game.is_witnessed:
            self.notify(Problem(Reason.OLD_COPY))
        game.write_record()
        self.save()

    def next_message(self) -> bytes | None:
        """A message of one of its seats that has yet to be sent."""
        if (game := self.running_game) is None or self.term_is_over:
            return None
        message = game.seats.next_clock_message() or game.seats.next_message()
        if message and game.is_witnessed:
            game.direct.hold(Signed.read(message, Submitted), game.referee)
        return message

    def change_wish(self, **fields: object) -> None:
        """What it asks for whenever it calls a host, and saves with its seat."""
        if self.config.wish:
            wish = structs.replace(self.config.wish, **fields)
            self.config = replace(self.config, name=wish.name, wish=wish)

    def follow_own_member(self, *, is_ready: bool = False) -> None:
        """Go by a new name once the lobby shows it, and tell of a seat that was taken away."""
        own, wish = self.lobby and self.lobby.member_at(self.me), self.config.wish
        if not (own and wish):
            return
        if self.was_seated and wish.seated and not own.seated:
            self.consent.withdraw(self.now, self.lobby)
            self.change_wish(seated=False)
            self.notify(Problem(Reason.BENCHED))
        self.was_seated = own.seated
        self.consent.own_name.note_shown(own.name, is_ready=is_ready)
        if self.consent.own_name.agreed != wish.name:
            self.change_wish(name=self.consent.own_name.agreed)

    def notify(self, problem: Problem) -> None:
        if problem.reason is Reason.NAME_TAKEN:
            self.consent.own_name.wanted = None
        self.out.append(Notify(problem.cleaned()))

    def save(self) -> None:
        """Keep the seat file up to date. There is one only while others would wait for this one."""
        game, lobby, config = self.own_game, self.lobby, self.config
        # It is written only when one of these changes. Spectators come and go, and do not matter.
        state: object
        if game and lobby:
            host = lobby.host, self.addresses.entries.get(lobby.host)
            tag, state = game.tag, (game.id, game.complaints.term, host, lobby.standbys)
        elif lobby and self._is_headless_host(lobby):
            tag = lobby.table[:4].hex() + self.me[:2].hex()
            state = unready(structs.replace(lobby, members=lobby.seated, admitted=0))
        else:
            self.delete_seat_file()
            return
        internet, evening = self._internet_to_save(), structs.replace(self.evening, queue=())
        # In a game the evening stays as it is, unless a dishonest host would keep the disk busy.
        current = state, self.election.promised, self.port, internet, game or evening
        if current == self._saved:
            return
        self._saved = current
        saved = SavedNode(
            key=self.key.secret,
            name=config.name,
            wish=config.wish,
            address=self.address,
            port=self.port,
            lobby=lobby,
            addresses=tuple(self.addresses.entries.values()),
            promised=self.election.promised,
            own_level=config.own_level,
            levels=self.levels,
            first_entry=game.referee.chain.entries[0] if game else b"",
            played_at=game.label.played_at if game else 0.0,
            secret=game.seats.secret if game else bytes(32),
            solo=config.is_solo,
            tethered=config.calls_first_host_only,
            complaints=game.complaints.proof if game else (),
            internet=internet,
            evening=evening,
        )
        self.out.append(WriteSeatFile(tag, saved, tuple(game.seats.sent.values() if game else ())))

    def _internet_to_save(self) -> Internet | None:
        """A new endpoint at once, and else not too often: a player could keep the disk busy."""
        if self.endpoints.is_open:
            old, new = self._internet, self.endpoints.listing(self.electorate)
            before, after = ({e.machine for e in x.endpoints} if x else set() for x in (old, new))
            has_grown = old is None or not after <= before
            if old != new and (has_grown or self.now >= self._internet_since + limits.SILENCE):
                self._internet, self._internet_since = new, self.now
        return self._internet

    def _is_headless_host(self, lobby: Lobby) -> bool:
        """With guests. Nobody is at its keys to tell them of a new table, so it keeps this one."""
        is_headless = self.config.wish is None and not self.config.is_server
        return is_headless and lobby.host == self.me and len(self.electorate) > 1

    def delete_seat_file(self) -> None:
        if self._saved is not None:
            self._saved = None
            self.out.append(DeleteSeatFile())

    def _new_game(self, first: bytes, secret: bytes, played_at: float) -> Replica:
        game = Replica(first, self.config, secret, played_at, self.out, self.now)
        self._played.add(game.id)
        return game

"""What one process at a table knows, whichever role it has."""

from collections import deque
from dataclasses import replace
from math import inf
from typing import Self

from coup_protocol.core.config import NodeConfig
from coup_protocol.core.effects import DeleteSeatFile, Effect, Notify, WriteSeatFile
from coup_protocol.core.judge.referee import HostFoul, Referee, UntrustedEntry
from coup_protocol.core.link.addresses import AddressBook
from coup_protocol.core.link.links import Link, Links
from coup_protocol.core.link.passphrase import Guesses
from coup_protocol.core.link.rates import Backoff
from coup_protocol.core.local.replica import Arrival, Replica
from coup_protocol.core.saved import SavedGame, SavedNode
from coup_protocol.core.scene import ChatLine
from coup_protocol.core.state.consent import Consent, stray_bots
from coup_protocol.core.state.lobby_rules import (
    has_room_to_count,
    has_two_players_on_a_machine,
    players_of,
)
from coup_protocol.crypto.signing import SigningKey
from coup_protocol.log.signed import Signed
from coup_protocol.wire import limits
from coup_protocol.wire.frames import Entry
from coup_protocol.wire.lobby import Kind, Lobby, TableCard, Timers, Wish
from coup_protocol.wire.messages import Answer, Chat, Position
from coup_protocol.wire.problems import Problem, ProtocolError, Reason

_CHAT_KEPT = 200
_LARGEST_TERM_JUMP = 2**12


class NodeState:
    """Shared by a node's roles. Nothing outside the core sees it."""

    def __init__(self, config: NodeConfig, now: float) -> None:
        self.config, self.key, self.me = config, config.key, config.key.public
        self.out: list[Effect] = []
        self.links = Links(self.out, now)
        self.addresses = AddressBook()
        self.guesses = Guesses()
        self.address, self.port = "", 0  # where it listens, if it does
        self.lobby: Lobby | None = None
        self.game: Replica | None = None
        self.previous: Replica | None = None  # for those who missed its end
        self.levels: dict[str, str] = {}  # of added bots, by name. Never from the network.
        self.chat: deque[ChatLine] = deque(maxlen=_CHAT_KEPT)
        self.chat_count = 0
        self.autopilot = False  # its own word: the host cannot hand a seat to a bot
        self.hosting = False
        self.promised = 0  # the highest term that it has voted in
        self.in_touch_until = -inf  # when it last had a host, or was one
        self.lost_at = now
        self.shunned = Backoff(limits.SILENCE)  # machines that did not deliver what they claimed
        self.unseaters = Backoff(limits.SILENCE)  # machines that made this host step down
        self.consent = Consent(config.wish)
        self.old_copies: set[bytes] = set()  # for whose sake the game is of version 1
        self.played: set[bytes] = set()
        self._saved: object = None

    @property
    def now(self) -> float:
        return self.links.now

    @property
    def running_game(self) -> Replica | None:
        return self.game if self.game and not self.game.referee.is_closed else None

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
    def witnessed_game(self) -> Replica | None:
        return self.game if self.game and self.game.is_witnessed else None

    @property
    def term_is_over(self) -> bool:
        """A machine signs nothing in a term that it has voted, or seen a majority ask, to end.

        Or a candidate could keep the votes, and later use them to cut off what was played since.
        """
        return self.term < self.least_term

    @property
    def least_term(self) -> int:
        game = self.game
        return max(self.promised, game.complaints.term) if game and game.counts_me else 0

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
        """Between games. Only a game of its own can shorten it: any other is the host's word."""
        if self.game and self.me in self.game.referee.roster.original_machines:
            return min(self.game.referee.start.timers.grace, limits.LOBBY_GRACE)
        return limits.LOBBY_GRACE

    @property
    def electorate(self) -> tuple[bytes, ...]:
        """The machines that count, in the order of succession."""
        if game := self.running_game:
            return game.referee.roster.machines
        assert self.lobby
        # A host that is leaving takes itself off the standbys.
        host = [s.machine for s in self.lobby.standbys if s.machine == self.lobby.host]
        return tuple(dict.fromkeys([*host, *(member.machine for member in self.lobby.seated)]))

    @property
    def passphrase(self) -> str:
        return (self.lobby.passphrase if self.lobby else "") or self.config.given_passphrase

    @property
    def card(self) -> TableCard:
        assert self.lobby
        lobby, locked = self.lobby, bool(self.passphrase_to_ask(local=False))
        return TableCard(lobby.table, lobby.title, len(lobby.seated), lobby.playing, locked)

    def passphrase_to_ask(self, *, local: bool) -> str:
        assert self.lobby
        return self.lobby.passphrase or ("" if local else self.config.server_passphrase or "")

    def knows(self, key: bytes) -> bool:
        if self.lobby is None:
            return False
        return key in self.electorate or any(m.machine == key for m in self.lobby.members)

    def has_player(self, machines: set[bytes]) -> bool:
        """Whether there is a person to ask on any of these machines that counts."""
        assert self.lobby
        people = {member.machine for member in self.lobby.seated if member.kind is not Kind.BOT}
        return not people.isdisjoint(machines.intersection(self.electorate))

    def is_shunned(self, key: bytes) -> bool:
        return self.shunned.is_waiting(key, self.now)

    def may_rely_on(self, key: bytes) -> bool:
        """In a game, only its own machines can be or choose its host, until the grace is over."""
        game = self.running_game
        has_waited = self.now - self.in_touch_until >= self.timers.grace
        return key in self.electorate or has_waited or not (game and game.counts_me)

    def refutes_welcome(self, host: bytes, log: Position) -> bool:
        """Whether its witnessed game shows that this machine must not catch up with that host.

        Or any machine could keep it from voting, by a welcome to a log that never comes.
        """
        game = self.witnessed_game
        if game is None:
            return False
        is_in_log = host == game.referee.roster.host and log.game == game.id
        return self.term_is_over if is_in_log else game.has_majority(self.now)

    def promise(self, term: int) -> None:
        self.promised = term
        self.save()

    def is_plausible(self, term: int) -> bool:
        """Terms are finite, so nobody may use them all up at once."""
        return term <= max(self.term, self.promised) + _LARGEST_TERM_JUMP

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
        is_new = start.game == frame.game and start.game not in self.played
        if not (is_new and has_room_to_count(start)) or (lobby and start.table != lobby.table):
            raise UntrustedEntry(0)
        # Anybody can make up a `start`, or keep an old one.
        is_next = lobby and signer == lobby.host and start.number > lobby.games - lobby.playing
        if not (from_host or is_next):
            raise UntrustedEntry(0)
        if not self._accepts(referee, arrival):
            if not (from_host and sender and sender.key == signer):
                raise UntrustedEntry(0)
            raise HostFoul(Reason.HOST_CHANGED_TERMS, self.consent.name_of(signer) or "?")
        self.begin(frame.entry)
        return True

    def _accepts(self, referee: Referee, arrival: Arrival) -> bool:
        start, lobby = referee.start, self.lobby
        mine = [start.players[seat] for seat in start.seats_of(self.me)]
        own = [player for player in mine if not (player.added and player.name in self.levels)]
        if self.consent.renames_somebody(start.players):
            return False
        if not own:
            return True
        if has_two_players_on_a_machine(start.players):
            return False
        # Each machine has a vote, so each must be one that the players see, and have seen.
        is_as_shown = not arrival.live or (lobby and {*start.players} <= {*players_of(lobby)})
        if start.is_witnessed and (
            stray_bots(start.players, referee.roster.host) or not is_as_shown
        ):
            return False
        wish = self.config.wish or Wish(self.config.name, Kind.BOT)
        return len(own) == 1 and self.consent.allow(start, own[0], wish, lobby, self.now)

    def may_give_up_game(self, arrival: Arrival) -> bool:
        """A game is given up for another before its lots, or if it went on long without us."""
        game = self.running_game
        if game is None or not game.counts_me:
            return not arrival.live or game is None
        has_begun = game.seats.has_shown_lot or game.referee.play.dealer.first is not None
        is_left = self.now - arrival.since >= self.timers.grace and not game.has_majority(self.now)
        return not arrival.live and (is_left or not has_begun)

    def begin(self, first: bytes) -> None:
        played_at, secret = self.config.epoch + self.now, self.config.entropy(32)
        game = Replica(first, self.key, secret, played_at, self.config.entropy, self.out, self.now)
        self.played.add(game.id)
        self.shunned.clear()
        self.consent.note_start(game.referee.start)
        self.previous, self.game, self.autopilot = self.game, game, False
        if game.is_witnessed:  # Votes from before it do not count in it, so they do not bind.
            self.promised = min(self.promised, game.referee.start.term)
        elif game.counts_me:
            self.notify(Problem(Reason.OLD_COPY))
        game.write_record()
        self.save()

    def next_message(self) -> bytes | None:
        """An answer of one of its seats that has yet to be sent."""
        game = self.running_game
        message = game.seats.next_message() if game and not self.term_is_over else None
        if game and message and game.is_witnessed:
            game.direct.hold(Signed.read(message, Answer), game.referee)
        return message

    def hear(self, raw: bytes, sender: bytes | None = None) -> None:
        """Take a line of chat. Raises ProtocolError if no member of this table signed it."""
        assert self.lobby
        signed = Signed.read(raw, Chat)
        member = self.lobby.member_at(signed.author) if sender in (None, signed.author) else None
        if not (member and signed.is_genuine and signed.message.table == self.lobby.table):
            raise ProtocolError(Reason.BAD_SIGNATURE, member.name if member else "?")
        if signed.message.text:
            mine = signed.author == self.me
            self.chat.append(ChatLine(member.name, signed.message.text, mine))
            self.chat_count += 1

    def notify(self, problem: Problem) -> None:
        self.out.append(Notify(problem.cleaned()))

    def save(self) -> None:
        """Keep the saved place up to date. There is one only while this machine is in a game."""
        game, lobby = self.game, self.lobby
        if not (game and lobby and game.counts_me):
            self.forget()
            return
        # Spectators come and go, and are not worth a write.
        essence = (
            game.id,
            self.promised,
            game.complaints.term,
            self.port,
            lobby.host,
            lobby.standbys,
        )
        if essence == self._saved:
            return
        self._saved = essence
        place = SavedNode(
            key=self.key.secret,
            name=self.config.name,
            wish=self.config.wish,
            address=self.address,
            port=self.port,
            lobby=lobby,
            addresses=tuple(self.addresses.entries.values()),
            promised=self.promised,
            own_level=self.config.own_level,
            levels=self.levels,
            first_entry=game.referee.chain.entries[0],
            played_at=game.label.played_at,
            secret=game.seats.secret,
            solo=self.config.is_solo,
            tethered=self.config.calls_first_host_only,
            complaints=game.complaints.proof,
        )
        self.out.append(WriteSeatFile(game.tag, place, tuple(game.seats.sent.values())))

    def forget(self) -> None:
        if self._saved is not None:
            self._saved = None
            self.out.append(DeleteSeatFile())

    @classmethod
    def restored(cls, config: NodeConfig, now: float, saved: SavedGame) -> Self:
        place, sent, log, age = saved
        config = replace(
            config,
            name=place.name,
            wish=place.wish,
            key=SigningKey(place.key),
            own_level=place.own_level,
            is_solo=place.solo,
            calls_first_host_only=place.tethered,
        )
        self = cls(config, now)
        self.in_touch_until = now - age
        self.lobby, self.addresses = place.lobby, AddressBook(place.addresses)
        self.promised, self.levels = place.promised, dict(place.levels)
        first, secret, played_at = place.first_entry, place.secret, place.played_at
        self.game = Replica(first, self.key, secret, played_at, config.entropy, self.out, now)
        self.game.seats.restore(sent)
        self.game.restore(log, now)
        self.game.write_record()
        self.played.add(self.game.id)
        self.game.complaints.count(place.complaints, self.game.referee, now)
        self.consent.resume(self.game.referee.start)
        self._saved = ()
        return self

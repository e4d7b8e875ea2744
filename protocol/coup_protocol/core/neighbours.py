"""The machines of a witnessed game talk to each other, whatever their roles.

They compare logs, pass on entries and answers that the host keeps back, and gather complaints. So
a host can neither show two logs unnoticed, nor make a player look absent whom the others can reach.
"""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache, partial
from math import inf

from coup_protocol.core.host.sending import LogSender
from coup_protocol.core.judge.referee import UntrustedEntry
from coup_protocol.core.judge.rulings import is_majority
from coup_protocol.core.link.links import Bucket, Link
from coup_protocol.core.local.direct_contact import MOST_COMPLAINTS
from coup_protocol.core.local.replica import Arrival, Replica
from coup_protocol.core.roles.base import Role
from coup_protocol.core.state.node_state import NodeState
from coup_protocol.log.signed import Signed, sign
from coup_protocol.wire import frames as f
from coup_protocol.wire import limits
from coup_protocol.wire.extensions import GAME_2, AnyFrame, Status
from coup_protocol.wire.messages import Complaint, Leave, Position, Submitted
from coup_protocol.wire.problems import Problem, ProtocolError, Reason

_LAG = 1.0  # how long the host may take over an entry or an answer, before others are asked
_SOON = 0.2  # between two reports of progress to a machine that depends on them
_BATCH_RATE = (8.0, 40)  # of entries to a neighbour, which keeps within its MESSAGE_RATE
_MOST_AT_ONCE = 600  # entries, likewise: more marks than MARK_RATE lets a host add unnoticed


@dataclass
class _Neighbour:
    sent: Status | None = None
    sent_at: float = -inf
    ahead: tuple[Position, float] | None = None  # where its log was and this one's is not, and when
    fetched: tuple[Position, float] | None = None
    log_sender: LogSender | None = None
    has_left: bool = False
    batches: Bucket = field(default_factory=lambda: Bucket(_BATCH_RATE))


class Neighbours:
    def __init__(self, node_state: NodeState) -> None:
        self._node_state, self._links = node_state, node_state.links
        self._neighbours: dict[Link, _Neighbour] = {}
        self._sign_complaint = lru_cache(maxsize=1)(partial(sign, node_state.key))
        self._passed_at: dict[bytes, float] = {}  # by answer
        self._relay_notified_at = -inf

    def handles(self, link: Link, frame: AnyFrame, role: Role) -> bool:
        """Whether the frame is for this class, and not for the role."""
        if isinstance(frame, Status):
            return True
        if link is role.host_link or link not in self._neighbours:
            return False
        is_passed_on = isinstance(frame, f.Submit) and not role.is_host
        return is_passed_on or isinstance(frame, f.Entry | f.Fetch)

    def read(self, link: Link, frame: AnyFrame, role: Role) -> bool:
        """False leaves the frame at the head of the queue, for later."""
        match frame:
            case Status():
                before, link.status = link.status, frame
                # All tell all of each longer log. While there is a host, the next tick is in time.
                if not (role.has_host and before and _news_in(before) == _news_in(frame)):
                    self.update(role)
                return True
            case f.Entry() if not self._take(link, frame, role):
                return False
            case f.Fetch() if not role.is_host:
                log_sender = LogSender(self._node_state, link, frame.position, whole=True)
                self._neighbours[link].log_sender = log_sender
            case f.Submit():
                self._hold(link, frame.message, role)
        role.review()
        return True

    def work(self, role: Role) -> bool:
        """Send a neighbour a few entries, or an answer of this machine's if there is no host."""
        node_state, game, busy = self._node_state, self._node_state.witnessed_game, False
        for neighbour in self._neighbours.values():
            if neighbour.log_sender and neighbour.log_sender.is_done:
                neighbour.log_sender = None
            elif neighbour.log_sender and neighbour.batches.take(node_state.now):
                busy |= neighbour.log_sender.push()
        if game and game.direct.is_relayed and (message := node_state.next_message()):
            self.send_through_guests(message)
            return True
        return busy

    def update(self, role: Role) -> None:
        """Take stock of the links and their statuses, and send what is due."""
        links = filter(self._is_neighbour, self._links)
        self._neighbours = {link: self._neighbours.get(link) or _Neighbour() for link in links}
        own: tuple[bytes, ...] = ()
        if game := self._node_state.witnessed_game:
            self._note_contact(game, role)
            own = self._complain(game, role)
            self._pass_on_answers(game, role)
        for link, neighbour in self._neighbours.items():
            self._report(link, neighbour, own, role)
            if link is not role.host_link:
                self._compare_logs(link, neighbour, role)
        role.review()

    def send_through_guests(self, message: bytes) -> None:
        """Give a message of this machine's to the other guests, to give to the host."""
        guests = (link for link in self._neighbours if not link.welcome)
        self._links.send_to_all({link.key: link for link in guests}.values(), f.Submit(message))

    def pass_on_log(self, role: Role) -> None:
        """Before this machine goes: the entries that each neighbour lacks, and any proof of a foul.

        Without the proof, a host could show a foul to this machine alone, so that it stops, and
        then have the others drop it for its absence.
        """
        game = self._node_state.game
        if game is None:
            return
        log, evidence = game.referee, [game.evidence] if game.evidence else []
        end = min(game.evidence[0] + 1, len(log.chain)) if game.evidence else len(log.chain)
        for link in self._neighbours:
            theirs = link.status.position if link.status else Position()
            is_behind = theirs.length and log.begins_with(theirs)
            # The host has all that its guests have, and has sent them all that it has.
            if not (evidence or (is_behind and not (link.welcome or role.is_host))):
                continue
            start = max(theirs.length if is_behind else 0, end - _MOST_AT_ONCE)
            for index, entry in [*enumerate(log.chain.entries[start:end], start), *evidence]:
                self._links.send(link, f.Entry(game.id, index, entry))

    def _is_neighbour(self, link: Link) -> bool:
        """A machine of this one's game, or one that is in another game of the table."""
        node_state, game = self._node_state, self._node_state.game
        if not link.established or GAME_2 not in link.extensions:
            return False
        if link.status and not (game and link.status.position.game == game.id):
            return node_state.knows(link.key)
        if not (game and game.referee.start.is_witnessed and (game.counts_me or link.status)):
            return False
        return {node_state.me, link.key} <= set(game.referee.roster.machines)

    def _note_contact(self, game: Replica, role: Role) -> None:
        node_state, roster, direct = self._node_state, game.referee.roster, game.direct
        logs, with_host, now = {}, [], node_state.now
        for link in self._neighbours:
            if not link.status or link.key not in roster.machines:
                continue
            logs[link.key] = position = link.status.position
            if link.key == roster.host:
                continue
            if link.status.has_host and (position.game, position.term) == (game.id, roster.term):
                with_host.append(position)
            if link.join and link.join.port and not link.local:
                node_state.addresses.note(link.key, link.address, link.join.port)
        if any(link.established for link in self._links):
            direct.note_contact(now)
        direct.note_links(logs, game.referee, now)
        # A neighbour could lie that it has the host, to keep this machine from complaining. So
        # playing through the others takes a majority in reach.
        can_play = is_majority({node_state.me, roster.host, *direct.linked}, roster.machines)
        is_stopped = roster.is_outnumbered or node_state.term_is_over or role.has_host
        has_caught_up = any(direct.is_relayed or not node_state.lacks(log) for log in with_host)
        direct.is_relayed = can_play and has_caught_up and not is_stopped
        if direct.is_relayed:
            node_state.election.note_host(now)
            if now > node_state.election.lost_host_at + limits.SILENCE > self._relay_notified_at:
                self._relay_notified_at = now
                node_state.notify(Problem(Reason.PLAYING_THROUGH_OTHERS))

    def _complain(self, game: Replica, role: Role) -> tuple[bytes, ...]:
        """Count the complaints that stand, and return this machine's own."""
        term = role.wanted_term
        own = () if term is None else (self._sign_complaint(Complaint(game.id, term)),)
        statuses = (link.status for link in self._neighbours if link.status)
        theirs = (raw for status in statuses for raw in status.complaints[:MOST_COMPLAINTS])
        game.complaints.count((*own, *theirs), game.referee, self._node_state.now)
        return own

    def _report(
        self, link: Link, neighbour: _Neighbour, own: tuple[bytes, ...], role: Role
    ) -> None:
        node_state, game, theirs = self._node_state, self._node_state.game, link.status
        term, proof = (game.complaints.term, game.complaints.proof) if game else (0, ())
        lacks_proof = theirs is None or max(theirs.next_term, theirs.position.term) < term
        complaints = own + (proof if lacks_proof else ())
        reaches = sorted(game.direct.linked & game.referee.roster.away) if game else ()
        status = Status(node_state.position, role.has_host, term, complaints, tuple(reaches))
        if status == (last := neighbour.sent):
            return
        is_urgent = last is None or _news_in(last) != _news_in(status)
        pause = limits.HEARTBEAT if theirs and theirs.has_host else _SOON
        if is_urgent or node_state.now >= neighbour.sent_at + pause:
            neighbour.sent, neighbour.sent_at = status, node_state.now
            self._links.send(link, status)

    def _compare_logs(self, link: Link, neighbour: _Neighbour, role: Role) -> None:
        """Fetch what this log lacks, so a host can neither keep entries back nor show two logs."""
        node_state, now = self._node_state, self._node_state.now
        if not (neighbour.ahead and node_state.lacks(neighbour.ahead[0])):
            is_ahead = link.status and node_state.lacks(link.status.position)
            neighbour.ahead = (link.status.position, now) if link.status and is_ahead else None
        if neighbour.ahead is None or (role.has_host and now < neighbour.ahead[1] + _LAG):
            return
        wanted, asked_at = neighbour.fetched or (Position(), -inf)
        if not node_state.lacks(wanted) or now >= asked_at + _LAG:
            neighbour.fetched = neighbour.ahead[0], now
            neighbour.ahead = None
            self._links.send(link, f.Fetch(node_state.position))

    def _take(self, link: Link, frame: f.Entry, role: Role) -> bool:
        node_state, game = self._node_state, self._node_state.game
        if game and frame.game == game.id:
            is_wanted = game.is_witnessed
        else:
            is_wanted = not (node_state.running_game or role.is_host)
        since = node_state.now if role.has_host else node_state.election.had_host_at
        arrival = Arrival(node_state.now, since, False, link.id)
        try:
            return not is_wanted or node_state.take(frame, arrival)
        except UntrustedEntry:
            return True

    def _hold(self, link: Link, raw: bytes, role: Role) -> None:
        """Pass a message on, and keep it: a host that ignores it faces a complaint."""
        game, neighbour = self._node_state.witnessed_game, self._neighbours[link]
        with suppress(ProtocolError):  # This machine's log may be behind. It will be sent again.
            signed = Signed.read(raw, Submitted)
            if not game or signed.author != link.key:
                return
            if not isinstance(signed.message, Leave):
                if game.direct.holds_one_like(signed, game.referee):
                    return
                game.referee.check(signed)
                game.direct.hold(signed, game.referee)
            elif neighbour.has_left:  # One `leave` only, or it could flood the host in our name.
                return
            else:
                neighbour.has_left = True
            if role.host_link:
                self._links.send(role.host_link, f.Submit(raw))

    def _pass_on_answers(self, game: Replica, role: Role) -> None:
        """Again and again while the log lacks them: to the host, and its own to the guests too."""
        now, passed_at, self._passed_at = self._node_state.now, self._passed_at, {}
        for signed in game.direct.unchained(game.referee).values():
            self._passed_at[signed.raw] = passed_at.get(signed.raw, now)
            if now < self._passed_at[signed.raw] + 2 * _LAG or self._node_state.term_is_over:
                continue
            self._passed_at[signed.raw] = now
            if signed.author == self._node_state.me:
                self.send_through_guests(signed.raw)
            if role.host_link:
                self._links.send(role.host_link, f.Submit(signed.raw))


def _news_in(status: Status) -> object:
    """All of a status but the length of its log, which changes too often to be told each time."""
    position = status.position
    return position.game, position.term, status.has_host, status.next_term, status.complaints

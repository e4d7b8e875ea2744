"""Choosing the next host: who may stand, when a vote is due, and one try at being elected."""

from collections.abc import Iterable
from math import inf

from coup_protocol.core.host.sequencer import Sequencer
from coup_protocol.core.judge.referee import UntrustedEntry
from coup_protocol.core.judge.rulings import is_majority, read_vote
from coup_protocol.core.link.links import Link
from coup_protocol.core.local.direct_contact import candidate_of
from coup_protocol.core.local.replica import Arrival, Replica
from coup_protocol.core.roles.base import PATIENCE, Redial
from coup_protocol.core.state.node_state import NodeState
from coup_protocol.log.signed import Signed, sign
from coup_protocol.wire import frames as f
from coup_protocol.wire import limits
from coup_protocol.wire.extensions import INTERNET
from coup_protocol.wire.messages import HandOver, Vote
from coup_protocol.wire.problems import ProtocolError, Reason

_VOTING_TIME = 2.0
_TIME_AFTER_MAJORITY = 0.5
STAGGER = 1.5  # that each machine leaves to each one before it in the order of succession
_BETWEEN_TRIES = 6.0  # of one candidate
_TIME_TO_STOP = 1.5  # for all in reach to say that they have stopped signing, and where
_TIME_TO_WIN = 5.0  # that the candidate of a term has


def cast_vote(node_state: NodeState, canvass: f.Canvass, link: Link | None = None) -> bytes:
    """Promise the term, on disk first, and sign for the candidate on that link, or for oneself."""
    node_state.promise(canvass.term)
    candidate = link.key if link else node_state.me
    position = node_state.position_for(link) if link else node_state.position
    vote = Vote(node_state.joined_lobby.table, canvass.term, candidate, position, canvass.alone)
    return sign(node_state.key, vote)


def _could_host(key: bytes, node_state: NodeState, redial: Redial) -> bool:
    can_be_called = node_state.can_be_called if key == node_state.me else redial.may_answer(key)
    return can_be_called and key in node_state.electorate


class Campaign:
    """Asks for votes, fetches the longest log, and appends the hand-over."""

    def __init__(self, node_state: NodeState, canvass: f.Canvass, voters: Iterable[Link]) -> None:
        self.term = canvass.term
        self.won: bool | None = None
        self._node_state, self._canvass = node_state, canvass
        self._undecided = set(voters)
        self._votes: dict[Link, Signed] = {}
        self._source: Link | None = None  # the voter whose log is being fetched
        self._deadline = node_state.now + _VOTING_TIME
        node_state.promise(canvass.term)
        for link in sorted(self._undecided, key=lambda link: link.id):
            node_state.links.send(link, canvass)

    def count(self, link: Link, ballot: f.Ballot) -> None:
        node_state, table = self._node_state, self._node_state.joined_lobby.table
        if link not in self._undecided or self._source:
            return
        # The hand-over quotes each vote, and a padded one would make it too large for the log.
        if 0 < len(ballot.vote) <= limits.MAX_VOTE:
            try:
                signed = read_vote(ballot.vote, table, self.term, node_state.me)
            except ProtocolError:
                return  # It may be for an earlier try.
            vote, game = signed.message, node_state.witnessed_game
            is_of_game = game is None or vote.position.game == game.id
            if signed.author == link.key and vote.alone == self._canvass.alone and is_of_game:
                self._votes[link] = signed
        self._undecided.discard(link)
        if self._has_enough_votes(self._votes):  # Somebody who never answers must not hold it up.
            self._deadline = min(self._deadline, node_state.now + _TIME_AFTER_MAJORITY)

    def take(self, link: Link, frame: f.Entry) -> bool:
        node_state = self._node_state
        if link is not self._source:
            return True
        self._deadline = node_state.now + limits.SILENCE
        arrival = Arrival(node_state.now, node_state.election.had_host_at, False, link.id)
        try:
            return node_state.take(frame, arrival)
        except UntrustedEntry:
            self._give_up_on(link)
            return True

    def advance(self) -> None:
        node_state = self._node_state
        overdue = node_state.now > self._deadline
        if self.won is not None:
            return
        if not self._source and not overdue and any(link.open for link in self._undecided):
            return
        best = max(self._votes, key=self._rank, default=None)
        if not self._has_enough_votes(self._votes):
            self.won = False
        elif node_state.witnessed_game:
            # Neighbours pass on every real entry. A voter could claim a longer log and never send
            # it, to block the election, so votes from beyond this log are left out.
            if self._has_enough_votes(self._within_log()):
                self.won = self._hand_over()
            elif node_state.now > self._deadline + limits.SILENCE:
                self.won = False
        elif best is None or not self._needs_log_of(best):
            self.won = self._hand_over()
        elif not self._source:
            self._source, self._deadline = best, node_state.now + limits.SILENCE
            node_state.links.send(best, f.Fetch(node_state.position))
        elif overdue or not best.open:
            self._give_up_on(best)

    def _within_log(self) -> list[Link]:
        return [link for link in self._votes if self._rank(link) <= self._node_state.position.rank]

    def _rank(self, link: Link) -> tuple[int, int, int]:
        vote: Vote = self._votes[link].message
        return vote.position.rank

    def _needs_log_of(self, voter: Link) -> bool:
        """A game that was over before this machine came is of no use to it."""
        node_state, lobby, rank = self._node_state, self._node_state.joined_lobby, self._rank(voter)
        is_past = rank[0] <= lobby.games and not lobby.playing
        return rank > node_state.position.rank and not (is_past and not node_state.running_game)

    def _has_enough_votes(self, links: Iterable[Link]) -> bool:
        me, electorate = self._node_state.me, self._node_state.electorate
        voters = [me, *(link.key for link in links)]
        return me in electorate and (self._canvass.alone or is_majority(voters, electorate))

    def _hand_over(self) -> bool:
        node_state, game = self._node_state, self._node_state.running_game
        if game is None:
            return True
        if game.complaints.term > self.term:  # A majority has already asked for a later host.
            return False
        if not game.seats.can_continue_in(game.referee):
            raise ProtocolError(Reason.REWOUND)
        counted = (link for link in self._within_log() if link.key in node_state.electorate)
        votes = {link.key: self._votes[link].raw for link in counted}
        own = cast_vote(node_state, self._canvass)  # for the log as it now stands
        try:
            message = HandOver(game.id, self.term, (own, *votes.values()))
            Sequencer(node_state, game).chain_own(message)
        except ProtocolError:
            return False
        return True

    def _give_up_on(self, voter: Link) -> None:
        """A voter that does not deliver the log that it claims is left out of the next try."""
        self._node_state.election.distrust(voter.key)
        self.won = False


class CandidatesByWaiting:
    """Between games, in version 1, and to go on alone: each waits for those before it."""

    def __init__(self, node_state: NodeState, redial: Redial) -> None:
        self._node_state, self._redial = node_state, redial
        self._began = self._not_before = node_state.now
        self._able_since: float | None = None
        self._highest_term = 0
        self._voted_at: dict[bytes, float] = {}  # by candidate

    @property
    def _order(self) -> list[bytes]:
        """Of succession, with those first whom all can reach."""
        node_state = self._node_state
        return sorted(node_state.electorate, key=lambda key: not node_state.is_reached_by_all(key))

    def is_vote_due(self, candidate: bytes, canvass: f.Canvass) -> bool:
        """A vote waits, so that no machine becomes the host merely by asking first."""
        order = self._order
        earlier = order[: order.index(candidate)] if candidate in order else ()
        ahead = [key for key in earlier if _could_host(key, self._node_state, self._redial)]
        return canvass.alone or self._node_state.now >= self._began + PATIENCE * len(ahead)

    def may_stand(self, candidate: bytes, canvass: f.Canvass) -> bool:
        """Not again at once, or one could win every election and never take up the role."""
        return self._node_state.now >= self._voted_at.get(candidate, -inf) + _BETWEEN_TRIES

    def note_vote(self, candidate: bytes) -> None:
        self._voted_at[candidate] = self._node_state.now
        self._not_before = max(self._not_before, self._node_state.now + STAGGER)

    def note_term(self, term: int) -> None:
        if self._node_state.election.is_plausible(term, self._node_state.term):
            self._highest_term = max(self._highest_term, term)

    def stand_if_due(self, *, alone: bool) -> Campaign | None:
        node_state, me, order = self._node_state, self._node_state.me, self._order
        election, callers = node_state.election, node_state.links.callers
        here = [k for k in order if k == me or (k in callers and not election.distrusts(k))]
        if me not in here or not (alone or is_majority(here, order)):
            self._able_since = None
            return None
        if self._able_since is None:
            self._able_since = node_state.now
        expected = set(order) - self._known_to_be_away()
        # An old copy knows nothing of that order. If it stood first, it would shut out the invited.
        has_rival = any(INTERNET not in callers[key].extensions for key in here if key != me)
        is_needed = node_state.endpoints.has_invited(order) and node_state.is_reached_by_all(me)
        must_hurry = has_rival and is_needed
        wait = STAGGER * here.index(me) + (0 if expected <= set(here) or must_hurry else PATIENCE)
        if node_state.now < max(self._able_since, self._not_before) + wait:
            return None
        voters = [callers[key] for key in here if key != me]
        for voter in voters:
            self.note_term(voter.join.promised if voter.join else 0)
        term = max(self._highest_term, election.promised, node_state.term, node_state.least_term)
        self._not_before = node_state.now + _BETWEEN_TRIES + PATIENCE
        return Campaign(node_state, f.Canvass(term + 1, alone), voters)

    def _known_to_be_away(self) -> set[bytes]:
        if game := self._node_state.running_game:
            return {game.referee.roster.host, *game.referee.roster.away}
        return {self._node_state.joined_lobby.host}


class CandidatesByTerm:
    """In a witnessed game: the one machine whose term a majority has asked for."""

    def __init__(self, node_state: NodeState, redial: Redial, game: Replica) -> None:
        self._node_state, self._redial, self._game = node_state, redial, game

    @property
    def next_in_reach(self) -> int:
        """The next term whose candidate this machine can call, and that has not had its chance."""
        node_state, complaints = self._node_state, self._game.complaints
        referee = self._game.referee
        is_overdue = node_state.now > complaints.since + self._time_to_win
        is_spent = is_overdue or node_state.election.promised > complaints.term
        first = max(node_state.term + 1, node_state.least_term + is_spent)
        size = len(referee.roster.original_machines)
        candidates = {term: candidate_of(term, referee) for term in range(first, first + size)}
        able = [t for t, key in candidates.items() if _could_host(key, node_state, self._redial)]
        # One whom all can reach goes first, but only once, or it could stall in every term.
        in_first_round = (term for term in able if term < referee.start.term + size)
        best = (t for t in in_first_round if node_state.is_reached_by_all(candidates[t]))
        return next(best, able[0] if able else first)

    def is_vote_due(self, candidate: bytes, canvass: f.Canvass) -> bool:
        return self._all_have_stopped()

    def may_stand(self, candidate: bytes, canvass: f.Canvass) -> bool:
        """Only the machine whose turn it is, or a cheat could take the role by asking first."""
        is_next = canvass.term == self._game.complaints.term
        return is_next and candidate == candidate_of(canvass.term, self._game.referee)

    def stand_if_due(self) -> Campaign | None:
        node_state, me, complaints = self._node_state, self._node_state.me, self._game.complaints
        canvass, electorate = f.Canvass(complaints.term), node_state.electorate
        is_new = canvass.term > max(node_state.election.promised, node_state.term)
        if not (is_new and self.may_stand(me, canvass)):
            return None
        voters = {key: link for key, link in node_state.links.callers.items() if key in electorate}
        have_called = self._game.direct.linked <= voters.keys()
        has_waited = have_called or node_state.now > complaints.since + PATIENCE
        if has_waited and is_majority([me, *voters], electorate) and self._all_have_stopped():
            return Campaign(node_state, canvass, voters.values())
        return None

    @property
    def _time_to_win(self) -> float:
        """Less for this machine itself if nobody calls it, as happens behind a firewall."""
        node_state, game = self._node_state, self._game
        is_own = candidate_of(game.complaints.term, game.referee) == node_state.me
        is_called = not node_state.links.callers.keys().isdisjoint(node_state.electorate)
        return _TIME_TO_STOP if is_own and not is_called else _TIME_TO_WIN

    def _all_have_stopped(self) -> bool:
        """Whether this log has all that anybody in reach has signed, or will, in the old term.

        Every voter waits for that. Otherwise a host could end its term just as a few have answered
        entries that only they saw, and the new log, lacking those, would cost them their seats.
        """
        node_state, complaints = self._node_state, self._game.complaints
        if node_state.now >= complaints.since + _TIME_TO_STOP:
            return True
        stopped = {
            link.key
            for link in node_state.links
            if link.status and link.status.next_term >= complaints.term
            if not node_state.lacks(link.status.position)
        }
        may_answer = filter(self._redial.may_answer, node_state.electorate)
        return {*self._game.direct.linked, *may_answer} <= stopped

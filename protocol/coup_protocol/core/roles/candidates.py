"""Who may stand as the next host, and when a vote for it is due. Each version has its own rule."""

from math import inf

from coup_protocol.core.judge.rulings import is_majority
from coup_protocol.core.local.complaints import candidate_of
from coup_protocol.core.local.replica import Replica
from coup_protocol.core.roles.campaign import Campaign
from coup_protocol.core.roles.redial import PATIENCE, Redial
from coup_protocol.core.state.node_state import NodeState
from coup_protocol.wire.frames import Canvass

STAGGER = 1.5  # that each machine leaves to each one before it in the order of succession
_BETWEEN_TRIES = 6.0  # of one candidate
_TIME_TO_STOP = 1.5  # for all in reach to say that they have stopped signing, and where
_TIME_TO_WIN = 5.0  # that the candidate of a term has


class CandidatesByWaiting:
    """Between games, in version 1, and to go on alone: each waits for those before it."""

    def __init__(self, node_state: NodeState, redial: Redial) -> None:
        self._node_state, self._redial = node_state, redial
        self._began = self._not_before = node_state.now
        self._able_since: float | None = None
        self._highest_term = 0
        self._voted_at: dict[bytes, float] = {}  # by candidate

    def is_vote_due(self, candidate: bytes, canvass: Canvass) -> bool:
        """A vote waits, so that no machine becomes the host merely by asking first."""
        order = self._node_state.electorate
        earlier = order[: order.index(candidate)] if candidate in order else ()
        ahead = [key for key in earlier if self._redial.may_answer(key)]
        return canvass.alone or self._node_state.now >= self._began + PATIENCE * len(ahead)

    def may_stand(self, candidate: bytes, canvass: Canvass) -> bool:
        """Not again at once, or one could win every election and never take up the role."""
        return self._node_state.now >= self._voted_at.get(candidate, -inf) + _BETWEEN_TRIES

    def note_vote(self, candidate: bytes) -> None:
        self._voted_at[candidate] = self._node_state.now
        self._not_before = max(self._not_before, self._node_state.now + STAGGER)

    def note_term(self, term: int) -> None:
        if self._node_state.election.is_plausible(term, self._node_state.term):
            self._highest_term = max(self._highest_term, term)

    def stand_if_due(self, *, alone: bool) -> Campaign | None:
        node_state, me, order = self._node_state, self._node_state.me, self._node_state.electorate
        election, callers = node_state.election, node_state.links.callers
        here = [k for k in order if k == me or (k in callers and not election.distrusts(k))]
        if me not in here or not (alone or is_majority(here, order)):
            self._able_since = None
            return None
        if self._able_since is None:
            self._able_since = node_state.now
        expected = set(order) - self._known_to_be_away()
        wait = STAGGER * here.index(me) + (0 if expected <= set(here) else PATIENCE)
        if node_state.now < max(self._able_since, self._not_before) + wait:
            return None
        voters = [callers[key] for key in here if key != me]
        for voter in voters:
            self.note_term(voter.join.promised if voter.join else 0)
        term = max(self._highest_term, election.promised, node_state.term, node_state.least_term)
        self._not_before = node_state.now + _BETWEEN_TRIES + PATIENCE
        return Campaign(node_state, Canvass(term + 1, alone), voters)

    def _known_to_be_away(self) -> set[bytes]:
        assert self._node_state.lobby
        if game := self._node_state.running_game:
            return {game.referee.roster.host, *game.referee.roster.away}
        return {self._node_state.lobby.host}


class CandidatesByTerm:
    """In a witnessed game: the one machine whose term a majority has asked for."""

    def __init__(self, node_state: NodeState, redial: Redial, game: Replica) -> None:
        self._node_state, self._redial, self._game = node_state, redial, game

    @property
    def next_in_reach(self) -> int:
        """The next term whose candidate this machine can call, and that has not had its chance."""
        node_state, complaints = self._node_state, self._game.complaints
        referee = self._game.referee
        is_overdue = node_state.now > complaints.since + _TIME_TO_WIN
        is_spent = is_overdue or node_state.election.promised > complaints.term
        first = max(node_state.term + 1, node_state.least_term + is_spent)
        terms = range(first, first + len(referee.roster.original_machines))
        return next((t for t in terms if self._could_host(candidate_of(t, referee))), first)

    def is_vote_due(self, candidate: bytes, canvass: Canvass) -> bool:
        return self._all_have_stopped()

    def may_stand(self, candidate: bytes, canvass: Canvass) -> bool:
        """Only the machine whose turn it is, or a cheat could take the role by asking first."""
        is_next = canvass.term == self._game.complaints.term
        return is_next and candidate == candidate_of(canvass.term, self._game.referee)

    def stand_if_due(self) -> Campaign | None:
        node_state, me, complaints = self._node_state, self._node_state.me, self._game.complaints
        canvass, electorate = Canvass(complaints.term), node_state.electorate
        is_new = canvass.term > max(node_state.election.promised, node_state.term)
        if not (is_new and self.may_stand(me, canvass)):
            return None
        voters = {key: link for key, link in node_state.links.callers.items() if key in electorate}
        have_called = self._game.direct.linked <= voters.keys()
        has_waited = have_called or node_state.now > complaints.since + PATIENCE
        if has_waited and is_majority([me, *voters], electorate) and self._all_have_stopped():
            return Campaign(node_state, canvass, voters.values())
        return None

    def _could_host(self, key: bytes) -> bool:
        node_state = self._node_state
        can_be_called = node_state.port if key == node_state.me else self._redial.may_answer(key)
        return bool(can_be_called) and key in node_state.electorate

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

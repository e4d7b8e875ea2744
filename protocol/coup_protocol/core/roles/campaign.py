"""One try at becoming the host: ask for votes, fetch the longest log, and append the hand-over."""

from collections.abc import Iterable

from coup_protocol.core.host.sequencer import Sequencer
from coup_protocol.core.judge.referee import UntrustedEntry
from coup_protocol.core.judge.rulings import is_majority, read_vote
from coup_protocol.core.link.links import Link
from coup_protocol.core.local.replica import Arrival
from coup_protocol.core.state.node_state import NodeState
from coup_protocol.log.signed import Signed, sign
from coup_protocol.wire import frames as f
from coup_protocol.wire import limits
from coup_protocol.wire.messages import HandOver, Vote
from coup_protocol.wire.problems import ProtocolError, Reason

_VOTING_TIME = 2.0
_TIME_AFTER_MAJORITY = 0.5


def cast_vote(node_state: NodeState, canvass: f.Canvass, link: Link | None = None) -> bytes:
    """Promise the term, on disk first, and sign for the candidate on that link, or for oneself."""
    assert node_state.lobby
    node_state.promise(canvass.term)
    candidate = link.key if link else node_state.me
    position = node_state.position_for(link) if link else node_state.position
    vote = Vote(node_state.lobby.table, canvass.term, candidate, position, canvass.alone)
    return sign(node_state.key, vote)


class Campaign:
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
        node_state = self._node_state
        assert node_state.lobby
        if link not in self._undecided or self._source:
            return
        # The hand-over quotes each vote, and a padded one would make it too large for the log.
        if 0 < len(ballot.vote) <= limits.MAX_VOTE:
            try:
                signed = read_vote(ballot.vote, node_state.lobby.table, self.term, node_state.me)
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
        arrival = Arrival(node_state.now, node_state.host_contact.last_at, False, link.id)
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
        node_state, rank = self._node_state, self._rank(voter)
        assert node_state.lobby
        is_past = rank[0] <= node_state.lobby.games and not node_state.lobby.playing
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

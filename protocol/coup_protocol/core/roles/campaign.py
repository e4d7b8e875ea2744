"""One try at becoming the host: ask for votes, fetch the longest log, and append the hand-over."""

from collections.abc import Iterable

from coup_protocol.core.host.sequencer import Sequencer
from coup_protocol.core.judge.referee import UntrustedEntry
from coup_protocol.core.judge.roster import is_majority, read_vote
from coup_protocol.core.link.links import Link
from coup_protocol.core.local.replica import Arrival
from coup_protocol.core.state.node_state import Machine
from coup_protocol.log.signed import Signed, sign
from coup_protocol.wire import frames as f
from coup_protocol.wire import limits
from coup_protocol.wire.messages import HandOver, Vote
from coup_protocol.wire.problems import ProtocolError, Reason

_VOTING_TIME = 2.0
_LAST_CALL = 0.5


def cast_vote(machine: Machine, canvass: f.Canvass, link: Link | None = None) -> bytes:
    """Promise the term, on disk first, and sign for the candidate on that link, or for oneself."""
    assert machine.lobby
    machine.promise(canvass.term)
    candidate = link.key if link else machine.key.public
    position = machine.position_for(link) if link else machine.position
    vote = Vote(machine.lobby.table, canvass.term, candidate, position, canvass.alone)
    return sign(machine.key, vote)


class Campaign:
    def __init__(self, machine: Machine, canvass: f.Canvass, voters: Iterable[Link]) -> None:
        self.term = canvass.term
        self.won: bool | None = None
        self._machine, self._canvass = machine, canvass
        self._undecided = set(voters)
        self._votes: dict[Link, Signed] = {}
        self._source: Link | None = None  # the voter whose log is being fetched
        self._deadline = machine.now + _VOTING_TIME
        machine.promise(canvass.term)
        for link in sorted(self._undecided, key=lambda link: link.id):
            machine.links.send(link, canvass)

    def count(self, link: Link, ballot: f.Ballot) -> None:
        machine = self._machine
        assert machine.lobby
        if link not in self._undecided or self._source:
            return
        if 0 < len(ballot.vote) <= limits.MAX_VOTE:
            try:
                signed = read_vote(ballot.vote, machine.lobby.table, self.term, machine.key.public)
            except ProtocolError:
                return  # It may be for an earlier try.
            vote, game = signed.message, machine.witnessed_game
            is_of_game = game is None or vote.position.game == game.id
            if signed.author == link.key and vote.alone == self._canvass.alone and is_of_game:
                self._votes[link] = signed
        self._undecided.discard(link)
        if self._has_enough_votes(self._votes):  # Somebody who never answers must not hold it up.
            self._deadline = min(self._deadline, machine.now + _LAST_CALL)

    def take(self, link: Link, frame: f.Entry) -> bool:
        machine = self._machine
        if link is not self._source:
            return True
        self._deadline = machine.now + limits.SILENCE
        try:
            return machine.take(frame, Arrival(machine.now, machine.in_touch_until, False, link.id))
        except UntrustedEntry:
            self._give_up_on(link)
            return True

    def advance(self) -> None:
        machine = self._machine
        overdue = machine.now > self._deadline
        if self.won is not None:
            return
        if not self._source and not overdue and any(link.open for link in self._undecided):
            return
        best = max(self._votes, key=self._rank, default=None)
        if not self._has_enough_votes(self._votes):
            self.won = False
        elif machine.witnessed_game:
            # Its neighbours bring it what there is. A claim to have more must not hold it up.
            if self._has_enough_votes(self._within_log()):
                self.won = self._hand_over()
            elif machine.now > self._deadline + limits.SILENCE:
                self.won = False
        elif best is None or not self._needs_log_of(best):
            self.won = self._hand_over()
        elif not self._source:
            self._source, self._deadline = best, machine.now + limits.SILENCE
            machine.links.send(best, f.Fetch(machine.position))
        elif overdue or not best.open:
            self._give_up_on(best)

    def _within_log(self) -> list[Link]:
        return [link for link in self._votes if self._rank(link) <= self._machine.position.rank]

    def _rank(self, link: Link) -> tuple[int, int, int]:
        vote: Vote = self._votes[link].message
        return vote.position.rank

    def _needs_log_of(self, voter: Link) -> bool:
        """A game that was over before this machine came is of no use to it."""
        machine, rank = self._machine, self._rank(voter)
        assert machine.lobby
        is_past = rank[0] <= machine.lobby.games and not machine.lobby.playing
        return rank > machine.position.rank and not (is_past and not machine.running_game)

    def _has_enough_votes(self, links: Iterable[Link]) -> bool:
        me, electorate = self._machine.key.public, self._machine.electorate
        voters = [me, *(link.key for link in links)]
        return me in electorate and (self._canvass.alone or is_majority(voters, electorate))

    def _hand_over(self) -> bool:
        machine, game = self._machine, self._machine.running_game
        if game is None:
            return True
        if game.complaints.term > self.term:
            return False
        if not game.seats.can_continue_in(game.referee):
            raise ProtocolError(Reason.REWOUND)
        counted = (link for link in self._within_log() if link.key in machine.electorate)
        votes = {link.key: self._votes[link].raw for link in counted}
        own = cast_vote(machine, self._canvass)  # for the log as it now stands
        try:
            message = HandOver(game.id, self.term, (own, *votes.values()))
            Sequencer(machine, game).say(message)
        except ProtocolError:
            return False
        return True

    def _give_up_on(self, voter: Link) -> None:
        """A voter that does not deliver the log that it claims is left out of the next try."""
        self._machine.shunned.penalise(voter.key, self._machine.now)
        self.won = False

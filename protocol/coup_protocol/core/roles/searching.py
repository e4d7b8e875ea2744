"""The role of a machine with no host: it calls all the others, votes, and may stand itself."""

from coup_protocol.core.host.sending import LogSender
from coup_protocol.core.judge.rulings import is_majority
from coup_protocol.core.link.links import Link
from coup_protocol.core.local.replica import has_waited_out_grace
from coup_protocol.core.roles.base import PATIENCE, Elected, Redial, Role, Stopped
from coup_protocol.core.roles.campaign import (
    STAGGER,
    Campaign,
    CandidatesByTerm,
    CandidatesByWaiting,
    cast_vote,
)
from coup_protocol.core.state.node_state import NodeState
from coup_protocol.wire import frames as f
from coup_protocol.wire import limits
from coup_protocol.wire.extensions import AnyFrame
from coup_protocol.wire.problems import Problem, Reason

_REFUSED = (
    Reason.TABLE_CLOSED,
    Reason.TABLE_FULL,
    Reason.TOO_MANY_SPECTATORS,
    Reason.PASSPHRASE_NEEDED,
    Reason.PASSPHRASE_WRONG,
)


class Searching(Role):
    def __init__(self, node_state: NodeState) -> None:
        super().__init__(node_state)
        self._redial = Redial(node_state)
        self._campaign: Campaign | None = None
        self._voted_for: Link | None = None
        self._log_sender: LogSender | None = None  # to that candidate
        self._by_waiting = CandidatesByWaiting(node_state, self._redial)
        self._alone = False
        self._canvasses: dict[Link, f.Canvass] = {}  # that are not yet due an answer
        node_state.go_online()  # This machine, or the host, may have left the LAN.
        self.tick()

    @property
    def grace_is_over(self) -> bool:
        return has_waited_out_grace(self._since, self.node_state.now, self.node_state.timers)

    @property
    def _since(self) -> float:
        """When the search began, or this machine last played through the others."""
        return max(self.node_state.election.lost_host_at, self.node_state.election.had_host_at)

    @property
    def wanted_term(self) -> int | None:
        """None while the host may be back in a moment."""
        node_state, game = self.node_state, self.node_state.witnessed_game
        if game is None:
            return None
        is_recent = node_state.now < node_state.election.lost_host_at + self._redial.patience
        may_be_back = is_recent and not node_state.term_is_over
        if may_be_back and self._redial.may_answer(game.referee.roster.host):
            return super().wanted_term
        return CandidatesByTerm(node_state, self._redial, game).next_in_reach

    @property
    def _is_left_out(self) -> bool:
        """Never while most take part, or one liar could send this machine away or split it off."""
        game = self.node_state.game
        return self.grace_is_over and not (game and game.has_majority(self.node_state.now))

    def read(self, link: Link, frame: AnyFrame, arrived: float) -> bool:
        match frame:
            case f.Welcome():
                self.review()
            case f.Canvass() if link.dialled:
                self._canvasses[link] = frame
            case f.Fetch() if link is self._voted_for:
                self._log_sender = LogSender(self.node_state, link, frame.position, whole=True)
            case f.Ballot():
                self._by_waiting.note_term(frame.promised)
                if self._campaign:
                    self._campaign.count(link, frame)
            case f.Entry() if self._campaign:
                return self._campaign.take(link, frame)
            case f.GoOn() if self.node_state.has_player({link.key}):
                self._alone |= self._is_left_out
        return True

    def review(self) -> None:
        if not self.event and (found := self._redial.find_host()):
            self._redial.hang_up(but=found.link)
            self.event = found

    def work(self) -> bool:
        for link, canvass in list(self._canvasses.items()):
            if not link.open:
                del self._canvasses[link]
            elif self._candidates(alone=canvass.alone).is_vote_due(link.key, canvass):
                self._vote(link, self._canvasses.pop(link))
        self._stand()
        return bool(self._log_sender and self._log_sender.push())

    def tick(self) -> None:
        node_state, last = self.node_state, self.node_state.joined_lobby.closes_after
        if not node_state.running_game:  # A host that stalled gets another chance between games.
            node_state.election.end_lasting_distrust()
        self.review()
        if self.event:
            return
        by_key = node_state.endpoints.to_call(
            [node_state.joined_lobby.host, *node_state.electorate]
        )
        self._redial.keep_calling(dict.fromkeys([*node_state.addresses.entries, *by_key]))
        # After the last game the host closes the table, and only its farewell can have been lost.
        is_over = last and node_state.position.number >= last and not node_state.running_game
        if is_over and node_state.now - node_state.election.lost_host_at > PATIENCE + STAGGER:
            self.event = Stopped(Problem(Reason.TABLE_CLOSED))
        elif self._should_give_up():
            reason = Reason.OUTNUMBERED if node_state.running_game else Reason.TABLE_LOST
            self.event = Stopped(Problem(reason))

    def lost(self, link: Link, problem: Problem | None) -> None:
        self._redial.note_loss(link)
        if link.dialled and not link.is_proven:
            return  # Anybody can have an address of theirs called, and turn this machine away.
        if (game := self.node_state.game) and problem:
            game.direct.note_contact(self.node_state.now)
        # A machine that the table has forgotten comes back as a stranger, and may be turned away.
        may_be_forgotten = self._is_left_out or not self.node_state.own_game
        if link.dialled and problem and problem.reason in _REFUSED and may_be_forgotten:
            self.event = Stopped(problem)

    def ask(self, request: f.Request | f.Say) -> None:
        if not (isinstance(request, f.GoOn) and self.grace_is_over):
            return
        if self.node_state.can_be_called or not self._redial.answered:
            self._alone = True
        else:  # Nobody can call this machine, so another has to be the host.
            self.links.send(self._redial.answered[0], request)

    def _should_give_up(self) -> bool:
        """With the grace over and no player to ask, there is nothing left to wait for."""
        node_state = self.node_state
        has_tried = node_state.now - self._since >= 2 * limits.SILENCE
        if node_state.config.is_server or not (self.grace_is_over and has_tried):
            return False
        game = node_state.running_game
        pause = game.deadlines.pause(game.referee) if game else None
        if pause and node_state.now < pause.countdown.ends + node_state.timers.grace:
            return False
        near = {node_state.me, *self.links.callers, *(c.key for c in self._redial.answered)}
        return not (node_state.has_player(near) or is_majority(near, node_state.electorate))

    def _candidates(self, *, alone: bool) -> CandidatesByTerm | CandidatesByWaiting:
        game = self.node_state.witnessed_game
        if game and not alone:
            return CandidatesByTerm(self.node_state, self._redial, game)
        return self._by_waiting

    def _vote(self, link: Link, canvass: f.Canvass) -> None:
        node_state, election = self.node_state, self.node_state.election
        highest = max(election.promised, node_state.term)
        is_new = canvass.term > highest and election.is_plausible(canvass.term, node_state.term)
        may_stand = self._candidates(alone=canvass.alone).may_stand(link.key, canvass)
        # An `alone` election needs no majority, so a vote given early would let two drop the rest.
        is_hasty = canvass.alone and not self._is_left_out
        if is_hasty or not (is_new and may_stand and link.key in node_state.electorate):
            self.links.send(link, f.Ballot(highest))
            return
        self._campaign, self._log_sender, self._voted_for = None, None, link
        self._by_waiting.note_vote(link.key)
        self.links.send(link, f.Ballot(canvass.term, cast_vote(node_state, canvass, link)))

    def _stand(self) -> None:
        candidates = self._candidates(alone=self._alone)
        if isinstance(candidates, CandidatesByTerm):
            self._campaign = candidates.stand_if_due() or self._campaign
        elif self._campaign is None:
            self._campaign = candidates.stand_if_due(alone=self._alone)
        if campaign := self._campaign:
            campaign.advance()
            if campaign.won:
                self._redial.hang_up()
                self.event = Elected(campaign.term)
            elif campaign.won is False:
                self._campaign = None

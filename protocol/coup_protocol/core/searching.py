"""The role of a machine with no host: it calls all the others, votes, and may stand itself."""

from math import inf

from coup_protocol.core.calls import PATIENCE, Calls
from coup_protocol.core.campaign import Campaign, cast_vote
from coup_protocol.core.feed import Feed
from coup_protocol.core.links import Link
from coup_protocol.core.machine import Machine
from coup_protocol.core.replica import Replica
from coup_protocol.core.role import Elected, Ended, Found, Role
from coup_protocol.core.roll import is_majority
from coup_protocol.core.succession import candidate_of
from coup_protocol.wire import frames as f
from coup_protocol.wire import limits
from coup_protocol.wire.extensions import AnyFrame
from coup_protocol.wire.problems import Problem, Reason

_TURN = 1.5  # that each machine leaves to each one before it in the order of succession
_REST = 6.0  # between two tries of one candidate
_TIME_TO_STOP = 1.5  # for all in reach to say that they have stopped signing, and where
_TIME_TO_WIN = 5.0  # that the candidate of a term has, in a witnessed game
_REFUSED = (
    Reason.TABLE_CLOSED,
    Reason.TABLE_FULL,
    Reason.TOO_MANY_SPECTATORS,
    Reason.PASSPHRASE_NEEDED,
    Reason.PASSPHRASE_WRONG,
)


class Arriving(Role):
    """The first call to a table. It is not tried again: whoever typed the address is told."""

    def __init__(self, machine: Machine, address: str, port: int) -> None:
        super().__init__(machine)
        self._call = self.links.dial(address, port, b"", limits.HANDSHAKE_TIME)

    def read(self, link: Link, frame: AnyFrame, arrived: float) -> bool:
        if link is self._call and isinstance(frame, f.Welcome) and frame.lobby.host == link.key:
            self.shift = Found(link, frame)
        else:
            self.shift = Ended(Problem(Reason.NOT_A_TABLE))
        return True

    def lost(self, link: Link, problem: Problem | None) -> None:
        if link is self._call:
            self.shift = Ended(problem or Problem(Reason.UNREACHABLE))

    def ask(self, request: f.Request | f.Say) -> None:
        """There is nobody to ask yet."""


class Searching(Role):
    def __init__(self, machine: Machine) -> None:
        super().__init__(machine)
        self._calls = Calls(machine)
        self._campaign: Campaign | None = None
        self._feed: Feed | None = None  # to the candidate that it voted for
        self._backed: Link | None = None
        self._able_since: float | None = None
        self._not_before = machine.now
        self._highest_term = 0
        self._alone = False
        self._voted_at: dict[bytes, float] = {}  # by candidate
        self._began = machine.now
        self._canvasses: dict[Link, f.Canvass] = {}  # that are not yet due an answer
        self.tick()

    @property
    def has_waited(self) -> bool:
        machine = self.machine
        return machine.now - max(machine.lost_at, machine.in_touch_until) >= machine.timers.grace

    @property
    def wanted_term(self) -> int | None:
        """The next whose candidate is in reach, unless the host may be back in a moment."""
        machine, game = self.machine, self.machine.witnessed_game
        if game is None:
            return None
        referee, succession = game.referee, game.succession
        may_be_back = machine.now < machine.lost_at + PATIENCE and not machine.term_is_over
        if may_be_back and self._calls.may_answer(referee.roll.host):
            return super().wanted_term
        is_spent = (
            machine.now > succession.since + _TIME_TO_WIN or machine.promised > succession.term
        )
        first = max(machine.term + 1, machine.least_term + is_spent)
        terms = range(first, first + len(referee.roll.succession))
        return next((t for t in terms if self._could_host(candidate_of(t, referee))), first)

    def read(self, link: Link, frame: AnyFrame, arrived: float) -> bool:
        match frame:
            case f.Welcome():
                self.review()
            case f.Canvass() if link.dialled:
                self._canvasses[link] = frame
            case f.Fetch() if link is self._backed:
                self._feed = Feed(self.machine, link, frame.position, whole=True)
            case f.Ballot():
                self._note_term(frame.promised)
                if self._campaign:
                    self._campaign.count(link, frame)
            case f.Entry() if self._campaign:
                return self._campaign.take(link, frame)
            case f.GoOn() if self.machine.has_player({link.key}):
                self._alone = self.has_waited
        return True

    def review(self) -> None:
        if not self.shift and (found := self._calls.find_host()):
            self._calls.hang_up(but=found.link)
            self.shift = found

    def work(self) -> bool:
        for link, canvass in list(self._canvasses.items()):
            if not link.open or self._is_due(link, canvass):
                self._vote(link, self._canvasses.pop(link))
        self._stand()
        return bool(self._feed and self._feed.push())

    def tick(self) -> None:
        machine = self.machine
        assert machine.lobby
        if not machine.running_game:  # A host that stalled in the last game may still be the host.
            machine.shunned.end_waits_for_good()
        self.review()
        if self.shift:
            return
        self._calls.keep_calling(machine.book.entries)
        # After the last game, a lost host is only a lost goodbye.
        if machine.lobby.closes_after and not machine.running_game:
            played = machine.position.number >= machine.lobby.closes_after
            if played and machine.now - machine.lost_at > PATIENCE + _TURN:
                self.shift = Ended(Problem(Reason.TABLE_CLOSED))
                return
        if self._is_hopeless():
            reason = Reason.OUTNUMBERED if machine.running_game else Reason.TABLE_LOST
            self.shift = Ended(Problem(reason))

    def lost(self, link: Link, problem: Problem | None) -> None:
        self._calls.note_loss(link)
        # A machine that the table has forgotten comes back as a stranger, and may be turned away.
        game = self.machine.game
        is_left_out = self.has_waited and not (game and game.has_majority(self.machine.now))
        may_be_forgotten = is_left_out or not (game and game.counts_me)
        if link.dialled and problem and problem.reason in _REFUSED and may_be_forgotten:
            self.shift = Ended(problem)

    def ask(self, request: f.Request | f.Say) -> None:
        if not (isinstance(request, f.GoOn) and self.has_waited):
            return
        if self.machine.port or not self._calls.answered:
            self._alone = True
        else:  # Nobody can call this machine, so another has to be the host.
            self.links.send(self._calls.answered[0], request)

    def _is_hopeless(self) -> bool:
        """With the grace over and no player to ask, there is nothing left to wait for."""
        machine = self.machine
        waited = machine.now - max(machine.lost_at, machine.in_touch_until)
        if machine.house is not None or waited < max(machine.timers.grace, 2 * limits.SILENCE):
            return False
        near = {machine.key.public, *self.links.callers, *(c.key for c in self._calls.answered)}
        return not (machine.has_player(near) or is_majority(near, machine.electorate))

    def _could_host(self, key: bytes) -> bool:
        machine = self.machine
        can_be_called = (
            bool(machine.port) if key == machine.key.public else self._calls.may_answer(key)
        )
        return can_be_called and key in machine.electorate

    def _is_due(self, link: Link, canvass: f.Canvass) -> bool:
        """A vote waits, so that no machine becomes the host merely by asking first."""
        machine, game = self.machine, self.machine.witnessed_game
        if game and not canvass.alone:
            return self._all_have_stopped(game)
        order = machine.electorate
        earlier = order[: order.index(link.key)] if link.key in order else ()
        ahead = [key for key in earlier if self._calls.may_answer(key)]
        return canvass.alone or machine.now >= self._began + PATIENCE * len(ahead)

    def _all_have_stopped(self, game: Replica) -> bool:
        """Whether this log has all that anybody in reach has signed, or will, in the old term.

        Every voter waits for that, so the new host's log cannot take back a card that was shown.
        """
        machine, succession = self.machine, game.succession
        if machine.now >= succession.since + _TIME_TO_STOP:
            return True
        stopped = {
            link.key
            for link in self.links
            if link.status and link.status.next_term >= succession.term
            if not machine.lacks(link.status.position)
        }
        others = set(machine.electorate) - stopped
        return not any(
            key in game.sightings.linked or self._calls.may_answer(key) for key in others
        )

    def _vote(self, link: Link, canvass: f.Canvass) -> None:
        machine, now = self.machine, self.machine.now
        is_new = canvass.term > max(machine.promised, machine.term)
        # A candidate that had this vote and did not become the host lets the others try first.
        may_ask = now >= self._voted_at.get(link.key, -inf) + _REST
        if (game := machine.witnessed_game) and not canvass.alone:
            is_its_turn = candidate_of(canvass.term, game.referee) == link.key
            may_ask = is_its_turn and canvass.term == game.succession.term
        may_stand = may_ask and link.open and link.key in machine.electorate
        is_hasty = canvass.alone and not self.has_waited
        if is_hasty or not (is_new and may_stand and machine.is_plausible(canvass.term)):
            self.links.send(link, f.Ballot(max(machine.promised, machine.term)))
            return
        self._campaign, self._feed, self._backed = None, None, link
        self._not_before = max(self._not_before, now + _TURN)
        self._voted_at[link.key] = now
        self.links.send(link, f.Ballot(canvass.term, cast_vote(machine, canvass, link)))

    def _stand(self) -> None:
        machine, game = self.machine, self.machine.witnessed_game
        if game and not self._alone:
            if self._has_the_next_term(game):
                callers = [
                    link for key, link in self.links.callers.items() if key in machine.electorate
                ]
                self._campaign = Campaign(machine, f.Canvass(game.succession.term), callers)
        elif self._campaign is None and (voters := self._voters_if_due()) is not None:
            for voter in voters:
                self._note_term(voter.join.promised if voter.join else 0)
            term = max(self._highest_term, machine.promised, machine.term, machine.least_term) + 1
            self._campaign = Campaign(machine, f.Canvass(term, self._alone), voters)
            self._not_before = machine.now + _REST + PATIENCE
        if campaign := self._campaign:
            campaign.advance()
            if campaign.won:
                self._calls.hang_up()
                self.shift = Elected(campaign.term)
            elif campaign.won is False:
                self._campaign = None

    def _has_the_next_term(self, game: Replica) -> bool:
        """Whether it is this machine's turn to stand, and the voters are there."""
        machine, me, succession = self.machine, self.machine.key.public, game.succession
        is_new = succession.term > max(machine.promised, machine.term)
        if not (is_new and candidate_of(succession.term, game.referee) == me):
            return False
        here = {me, *self.links.callers}
        have_called = game.sightings.linked <= here or machine.now > succession.since + PATIENCE
        return (
            have_called and is_majority(here, machine.electorate) and self._all_have_stopped(game)
        )

    def _voters_if_due(self) -> list[Link] | None:
        """Those who would vote, if it is this machine's turn to stand."""
        machine, me, order = self.machine, self.machine.key.public, self.machine.electorate
        callers = self.links.callers
        here = [
            key for key in order if key == me or (key in callers and not machine.is_shunned(key))
        ]
        if me not in here or not (self._alone or is_majority(here, order)):
            self._able_since = None
            return None
        if self._able_since is None:
            self._able_since = machine.now
        expected = set(order) - self._known_to_be_away()
        wait = _TURN * here.index(me) + (0 if expected <= set(here) else PATIENCE)
        if machine.now < max(self._able_since, self._not_before) + wait:
            return None
        return [callers[key] for key in here if key != me]

    def _known_to_be_away(self) -> set[bytes]:
        assert self.machine.lobby
        game = self.machine.running_game
        return (
            {game.referee.roll.host, *game.referee.roll.away} if game else {self.machine.lobby.host}
        )

    def _note_term(self, term: int) -> None:
        if self.machine.is_plausible(term):
            self._highest_term = max(self._highest_term, term)

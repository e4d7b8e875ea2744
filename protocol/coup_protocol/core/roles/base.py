"""What the roles share, and the events that end one. `transitions` says which role comes next."""

from collections.abc import Callable, Iterable, Iterator

from msgspec import Struct

from coup_protocol.core.link.links import Link
from coup_protocol.core.scene import Contact
from coup_protocol.core.state.node_state import NodeState
from coup_protocol.wire import limits
from coup_protocol.wire.extensions import AnyFrame
from coup_protocol.wire.frames import Request, Say, Welcome
from coup_protocol.wire.lobby import Lobby, Standby
from coup_protocol.wire.problems import Problem

PATIENCE = 1.0  # for a machine to answer a call, before the others plan without it
_TIME_TO_PROVE = 3.0  # for the entries to come that show a new host to be one


class HostLost(Struct, frozen=True):
    """The host is out of reach, or this machine has stopped being it."""


class HostFound(Struct, frozen=True):
    link: Link
    welcome: Welcome


class Elected(Struct, frozen=True):
    term: int


class Stopped(Struct, frozen=True):
    problem: Problem | None


RoleEvent = HostLost | HostFound | Elected | Stopped


class Role:
    """A role asks for the next one by setting `event`."""

    def __init__(self, node_state: NodeState) -> None:
        self.node_state = node_state
        self.links = node_state.links
        self.event: RoleEvent | None = None
        self.host_link: Link | None = None
        self.is_host = False
        self.has_host = False  # it is the host, or has caught up with it on a link of its own
        self.can_hand_over = True
        self.has_old_host = False

    @property
    def is_looking(self) -> bool:
        """Whether it lacks its host, or is a host that lacks most of the table."""
        return not self.has_host

    @property
    def contact(self) -> Contact:
        game = self.node_state.running_game
        if not (self.has_host or (game and game.direct.is_relayed)):
            return Contact.SEARCHING
        outnumbered = game and game.referee.roster.is_outnumbered
        return Contact.OUTNUMBERED if outnumbered else Contact.TOGETHER

    @property
    def grace_is_over(self) -> bool:
        """Whether this side is too small to drop the others, and their grace is over."""
        game, now = self.node_state.running_game, self.node_state.now
        if not game:
            return False
        roster, is_outnumbered = game.referee.roster, self.contact is Contact.OUTNUMBERED
        lacks_witnesses = game.referee.start.is_witnessed and roster.is_mostly_marked
        others = roster.away if is_outnumbered else roster.missing
        is_over = (game.deadlines.grace_is_over(key, now) for key in others)
        return (is_outnumbered or lacks_witnesses) and all(is_over)

    @property
    def wanted_term(self) -> int | None:
        """In a witnessed game, the term that this machine complains for, if it wants a new host."""
        game = self.node_state.witnessed_game
        is_failing = game and game.direct.host_is_failing(game.referee, self.node_state.now)
        return self.node_state.term + 1 if is_failing else None

    def review(self) -> None:
        """Another machine has told of a later term, or has passed on entries."""

    def called(self, link: Link) -> None:
        """A machine has called this one. Unless this is the host, its link stays open."""

    def lost(self, link: Link, problem: Problem | None) -> None:
        """A link has closed."""

    def read(self, link: Link, frame: AnyFrame, arrived: float) -> bool:
        """Deal with a frame. False leaves it at the head of the queue, for later."""
        raise NotImplementedError

    def work(self) -> bool:
        """Do one piece of this machine's own work, if there is any."""
        return False

    def tick(self) -> None:
        """Time has passed."""

    def ask(self, request: Request | Say) -> None:
        """This machine's own player wants something."""

    def leave(self, *, trusting: bool = True) -> None:
        """Say what has to be said before leaving for good."""


class Redial:
    """Calls the other machines again and again: to find the host, choose one, or check on it."""

    def __init__(self, node_state: NodeState, retry: float = 0.5) -> None:
        self._node_state, self._links, self._retry = node_state, node_state.links, retry
        self._began = node_state.now
        self._not_before: dict[bytes, float] = {}
        self._failed: set[bytes] = set()
        self._unanswered_since: dict[bytes, float] = {}

    @property
    def answered(self) -> list[Link]:
        return [link for link in self._links.calls.values() if link.established]

    @property
    def patience(self) -> float:
        """A call takes four round trips, which over the internet can be more than a second."""
        return 2 * PATIENCE if self._node_state.endpoints.is_online else PATIENCE

    def may_answer(self, key: bytes) -> bool:
        """Whether that machine has answered, or the first call to it has only just been made."""
        call = self._links.calls.get(key)
        if call is None or self._node_state.election.distrusts(key):
            return False
        is_new = key not in self._failed and self._links.now < self._began + self.patience
        return call.established or is_new

    def note_loss(self, link: Link) -> None:
        if link.dialled:
            self._failed.add(link.key)

    def keep_calling(self, keys: Iterable[bytes]) -> None:
        node_state, calls, now = self._node_state, self._links.all_calls, self._node_state.now
        if node_state.config.is_server:
            return  # A player could otherwise have a server dial a port of that player's choice.
        for key in keys:
            is_known = key in node_state.addresses.entries or node_state.endpoints.address_of(key)
            is_due = now >= self._not_before.get(key, now)
            if (
                is_known
                and is_due
                and key != node_state.me
                and not node_state.election.distrusts(key)
            ):
                own = [call for call in calls if call.key == key]
                in_use = {(call.address, call.port) for call in own}
                for to in dict.fromkeys(self._addresses_to_call(key, own)):
                    if (to.address, to.port) not in in_use:
                        self._not_before[key] = now + self._retry
                        self._links.dial(to.address, to.port, key, limits.SILENCE)

    def _addresses_to_call(self, key: bytes, calls: list[Link]) -> Iterator[Standby]:
        """Soon all at once, so that a false address holds no true one up. The LAN is tried first.

        The first that worked is called even beside a good link, which it then replaces. Otherwise
        a stranger who passes calls on could keep the link, and slow it until a seat is dropped.
        """
        book, now = self._node_state.addresses, self._node_state.now
        if first := book.first_answered.get(key):
            yield first
        if any(call.established for call in calls):
            self._unanswered_since.pop(key, None)
            return
        if on_lan := book.entries.get(key):
            yield on_lan
        if not on_lan or now >= self._unanswered_since.setdefault(key, now) + PATIENCE:
            yield from book.suggested.get(key, ())
            if endpoint := self._node_state.endpoints.address_of(key):
                yield Standby(key, endpoint, 0)

    def hang_up(self, but: Link | None = None) -> None:
        """On all but the machines of a witnessed game, which stay in touch while it runs."""
        game = self._node_state.witnessed_game
        for link in self._links.all_calls:
            if link is not but and not (game and link.key in game.referee.roster.machines):
                self._links.close(link)

    def find_host(self, is_wanted: Callable[[Lobby], bool] = bool) -> HostFound | None:
        """A link carries one `Welcome`, so a host that is passed over has to be called anew."""
        for link in self._links.calls.values():
            if link.welcome is None:
                continue
            welcome, came = link.welcome
            is_fresh = self._links.now <= came + _TIME_TO_PROVE
            if is_fresh and is_wanted(welcome.lobby) and self._may_follow(link, welcome):
                return HostFound(link, welcome)
            if not (is_fresh and self._node_state.witnessed_game):
                self._links.close(link)
        return None

    def _may_follow(self, link: Link, welcome: Welcome) -> bool:
        node_state, lobby = self._node_state, welcome.lobby
        is_this_table = (lobby.table, lobby.host) == (node_state.joined_lobby.table, link.key)
        is_current = lobby.term >= max(node_state.term, node_state.least_term)
        is_refuted = node_state.refutes_welcome(link.key, welcome.position)
        return is_this_table and is_current and node_state.may_follow(link.key) and not is_refuted

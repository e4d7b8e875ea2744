"""What the roles share, and the events that end one. `transitions` says which role comes next."""

from msgspec import Struct

from coup_protocol.core.link.links import Link
from coup_protocol.core.scene import Contact
from coup_protocol.core.state.node_state import NodeState
from coup_protocol.wire.extensions import AnyFrame
from coup_protocol.wire.frames import Request, Say, Welcome
from coup_protocol.wire.problems import Problem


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

"""A machine is the host, follows one, or is looking for one. This is what the three share."""

from msgspec import Struct

from coup_protocol.core.links import Link
from coup_protocol.core.machine import Machine
from coup_protocol.core.scene import Contact
from coup_protocol.wire.frames import Frame, Request, Say, Welcome
from coup_protocol.wire.problems import Problem


class Lost(Struct, frozen=True):
    """The host is out of reach, or this machine has stopped being it."""


class Found(Struct, frozen=True):
    link: Link
    welcome: Welcome


class Elected(Struct, frozen=True):
    term: int


class Ended(Struct, frozen=True):
    problem: Problem | None


Shift = Lost | Found | Elected | Ended


class Role:
    """A role asks for the next one by setting `shift`."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.links = machine.links
        self.shift: Shift | None = None

    @property
    def contact(self) -> Contact:
        game = self.machine.running_game
        outnumbered = game and game.referee.roll.is_outnumbered
        return Contact.OUTNUMBERED if outnumbered else Contact.TOGETHER

    @property
    def has_waited(self) -> bool:
        """Whether this side is the smaller one, and the others' grace is over."""
        game, now = self.machine.running_game, self.machine.now
        if not game or self.contact is not Contact.OUTNUMBERED:
            return False
        return all(game.vigil.grace_is_over(key, now) for key in game.referee.roll.away)

    def called(self, link: Link) -> None:
        """A machine has called this one. Unless this is the host, it waits on the line."""

    def lost(self, link: Link, problem: Problem | None) -> None:
        """A link has closed."""

    def read(self, link: Link, frame: Frame, arrived: float) -> bool:
        """Deal with a frame. False leaves it at the head of the queue, for later."""
        raise NotImplementedError

    def work(self) -> bool:
        """Do one piece of this machine's own work, if there is any."""
        return False

    def tick(self) -> None:
        """Time has passed."""

    def ask(self, request: Request | Say) -> None:
        """This machine's own player wants something."""
        raise NotImplementedError

    def leave(self, *, trusting: bool = True) -> None:
        """Say what has to be said before leaving for good."""

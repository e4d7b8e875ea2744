"""What machines sign. A game's log is made of these."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import force_setattr

from coup_engine.moves import Move
from coup_engine.rules import MAX_SEATS, MIN_SEATS, Rules
from coup_protocol.wire import limits
from coup_protocol.wire.lobby import Player, Timers
from coup_protocol.wire.shapes import Count, Hash, Id, Key, SeatNumber, Shape, Tagged, clean_field
from coup_protocol.wire.text import clean_name, told_apart


class Start(Tagged, frozen=True, tag="start"):
    """The first entry, by the host. Each seat's first answer names its hash, and so signs it."""

    game: Id
    version: Count
    table: Id
    number: Count  # of the game at this table, from 1
    term: Count
    host: str  # the host's name
    players: Annotated[tuple[Player, ...], Meta(min_length=MIN_SEATS, max_length=MAX_SEATS)]
    rules: Rules
    timers: Timers
    first: SeatNumber | None = None  # None: lots are drawn

    def __post_init__(self) -> None:
        force_setattr(self, "host", clean_name(self.host))
        force_setattr(self, "players", told_apart(self.players))
        if self.first is not None and self.first >= len(self.players):
            raise ValueError("the first player has no seat")

    @property
    def is_witnessed(self) -> bool:
        """Whether the machines of this game check the host with each other, as from version 2."""
        return self.version >= 2

    def seats_of(self, machine: bytes) -> list[int]:
        """The machine's seats, its own player's first."""
        seats = [seat for seat, player in enumerate(self.players) if player.machine == machine]
        return sorted(seats, key=lambda seat: self.players[seat].added)


class Answer(Tagged, frozen=True, tag="answer"):
    """A seat's part in one step: a move, a step with the cards, or both. At the end, its seed."""

    game: Id
    seat: SeatNumber
    step: Count
    after: Hash  # of the play, when the step opened
    move: Move | None = None
    cards: bytes = b""


class Leave(Tagged, frozen=True, tag="leave"):
    """The signer's machine goes for good, with a sealed seed for each of its seats."""

    game: Id
    seals: tuple[bytes, ...] = ()


class Missing(Tagged, frozen=True, tag="missing"):
    """The host starts a machine's grace: it is out of reach or, if `stalling`, late."""

    game: Id
    machine: Key
    stalling: bool = False


class Back(Tagged, frozen=True, tag="back"):
    """The host ends a machine's grace: it is in reach again."""

    game: Id
    machine: Key


class Gone(Tagged, frozen=True, tag="gone"):
    """The host says that a machine's grace is over."""

    game: Id
    machine: Key


class HandOver(Tagged, frozen=True, tag="handover"):
    """The signer is the host from here on, by these signed votes."""

    game: Id
    term: Count
    votes: tuple[bytes, ...]


Message = Start | Answer | Leave | Missing | Back | Gone | HandOver
"""Version 1's, which are frozen."""


class AnchoredLeave(Leave, frozen=True, tag="anchoredleave", kw_only=True):
    """A `Leave` that holds only after this very log, so that no host can move it back in time."""

    length: Count
    head: Hash


class WitnessedGone(Gone, frozen=True, tag="witnessedgone"):
    """A `Gone` that a majority agrees to: the host, and the signers of these `Witness`es."""

    witnesses: tuple[bytes, ...]


class PauseGame(Tagged, frozen=True, tag="pause"):
    """A player stops every timer and grace. `number` counts the game's earlier pauses."""

    game: Id
    seat: SeatNumber
    number: Count


class ResumeGame(Tagged, frozen=True, tag="resume"):
    """That pause is over. With no seat, it has run out."""

    game: Id
    seat: SeatNumber | None
    number: Count


class MoreTime(Tagged, frozen=True, tag="moretime"):
    """A seat that owes an answer makes that step longer, for all who owe one."""

    game: Id
    seat: SeatNumber
    after: Hash


ClockMessage = PauseGame | ResumeGame | MoreTime
NewInVersion2 = AnchoredLeave | WitnessedGone | ClockMessage
AnyMessage = Message | NewInVersion2
Submitted = Answer | Leave | AnchoredLeave | ClockMessage


class Position(Shape, frozen=True):
    """How far a machine's log of the table's latest game goes."""

    number: Count = 0
    term: Count = 0
    length: Count = 0
    game: bytes = b""
    head: bytes = b""

    @property
    def rank(self) -> tuple[int, int, int]:
        return self.number, self.term, self.length


class Vote(Tagged, frozen=True, tag="vote"):
    """For a new host. A vote to go on `alone` is given only after a whole grace without one."""

    table: Id
    term: Count
    candidate: Key
    position: Position
    alone: bool = False


class Witness(Tagged, frozen=True, tag="witness"):
    """The signer, too, has had nothing from that machine for the whole of its grace."""

    game: Id
    machine: Key
    mark: Hash  # the log's head just before that grace began


class Complaint(Tagged, frozen=True, tag="complaint"):
    """The signer wants another host: that of this term, or of an earlier one that is to come."""

    game: Id
    term: Count


class Chat(Tagged, frozen=True, tag="chat"):
    """Signed, but not part of any log."""

    table: Id
    text: str

    def __post_init__(self) -> None:
        clean_field(self, "text", limits.MAX_CHAT)

"""All that a screen or a bot may know at one moment. Times are on the clock given to the core."""

from collections.abc import Mapping, Sequence
from enum import Enum, StrEnum, auto

from msgspec import Struct

from coup_engine.cards import Cards
from coup_engine.events import Event
from coup_engine.state import State
from coup_engine.view import View
from coup_protocol.wire.evening import Evening
from coup_protocol.wire.internet import Route
from coup_protocol.wire.limits import GAME_VERSION
from coup_protocol.wire.lobby import Lobby, Member, Player, Timers
from coup_protocol.wire.problems import Problem
from coup_protocol.wire.ways_in import WayIn


class Verdict(StrEnum):
    """What a record proves about its game. `docs/records.md` defines each."""

    FAIR = "fair"
    FAIR_UNOPENED = "fair-unopened"
    UNFINISHED = "unfinished"
    FOUL = "foul"
    DAMAGED = "damaged"
    NO_MAJORITY = "no-majority"


class Report(Struct, frozen=True):
    """The verdict on a game, with its players by name. `problem` says why it is not `fair`."""

    verdict: Verdict
    winner: str | None = None
    seats: tuple[str, ...] = ()
    turns: int = 0
    dropped: tuple[str, ...] = ()
    unopened: tuple[str, ...] = ()  # whose seeds the audit lacks
    problem: Problem | None = None
    culprit: str | None = None  # who signed the evidence of a foul
    entry: int | None = None  # where that evidence is, counting from 0
    claim: Problem | None = None  # the keeper's unproven reason for stopping; `problem` quotes it

    @property
    def is_fair(self) -> bool:
        """Whether every proof holds and the game counts, even if some seeds stayed secret."""
        return self.verdict in (Verdict.FAIR, Verdict.FAIR_UNOPENED)


class Countdown(Struct, frozen=True):
    """A timer of `length` seconds, which `ends` at that time of the session's clock."""

    ends: float
    length: float


class Absence(Struct, frozen=True):
    """A seat whose grace is running: out of reach or, if `stalling`, connected but silent."""

    grace: Countdown
    stalling: bool = False


class Pause(Struct, frozen=True):
    """The `seat` has paused the game, until a player resumes it or the `countdown` ends."""

    seat: int
    countdown: Countdown


class ClockKind(Enum):
    """What has happened to a game's timers."""

    TIMED_OUT = auto()  # the seat's next move is the default one
    MORE_TIME = auto()
    PAUSED = auto()
    RESUMED = auto()


class ClockNote(Struct, frozen=True):
    """It comes just before `events[at]`. A pause that has run out is resumed by no `seat`."""

    kind: ClockKind
    seat: int | None
    at: int


class Fairness(Struct, frozen=True):
    """What this machine has checked of a game's deal, and what it could not."""

    commitments: Mapping[int, bytes]  # by seat
    fingerprints: tuple[str, ...]  # three words for each shuffle of the Court, oldest first
    proofs: int  # checked so far
    entries: int  # signed messages checked so far
    fouls: tuple[Problem, ...] = ()  # false steps, whose signers were put out of the game
    version: int = GAME_VERSION  # of the game. Version 1 has fewer protections.
    old_copies: tuple[str, ...] = ()  # who needs version 1, as far as this machine has been told
    unreached: tuple[str, ...] = ()  # players whose machines this one has heard only via the host


class Moment(Struct, frozen=True):
    """The game just after some events. A hand is None if its seed was never opened."""

    state: State
    events: tuple[Event, ...]  # the secret ones too, as far as the seeds tell
    hands: tuple[Cards | None, ...]


class History(Struct, frozen=True):
    """A whole game with open hands, for the story afterwards, replays and stats."""

    players: tuple[Player, ...]
    moments: tuple[Moment, ...]
    report: Report
    fairness: Fairness
    seat: int | None = None  # of the player who kept this record
    played_at: float = 0.0  # seconds since 1970, by that player's clock


class GameScene(Struct, frozen=True):
    """One game, as this machine's own seat or a spectator sees it."""

    id: bytes
    players: tuple[Player, ...]
    timers: Timers
    view: View  # its seat is None for a spectator
    events: Sequence[Event]  # all that this seat has seen; the same object for as long as it grows
    fairness: Fairness
    asked: bool = False  # `view.question` is this seat's to answer, and it has not answered yet
    countdown: Countdown | None = None  # of the open question, whoever it waits for
    dealing: tuple[int, ...] = ()  # the seats whose machines owe a step with the cards
    absences: Mapping[int, Absence] = {}
    dropped: tuple[int, ...] = ()
    asked_to_open: bool = False  # a seat was dropped, so this seat's seed needs its player's word
    report: Report | None = None  # once the game is over and audited, or has been stopped
    went_on_alone: bool = False  # a side with no majority dropped somebody, so nobody can win
    pause: Pause | None = None  # meanwhile nobody is `asked`, and no timer or grace runs
    pauses_left: int = 0  # that this seat may yet ask for. A game of version 1 has none.
    more_times_left: int = 0  # likewise
    may_ask_more_time: bool = False  # for the open question
    clock_notes: Sequence[ClockNote] = ()  # they start again whenever `events` is a new object
    calls: Mapping[str, Mapping[int, bool]] = {}  # by name and claim; others' once it is over


class Contact(Enum):
    """How this machine stands with the rest of the table."""

    TOGETHER = auto()
    SEARCHING = auto()  # the host is lost: trying it again, and calling on its successors
    OUTNUMBERED = auto()  # in touch with the host, but with no more than half of the machines


class ChatLine(Struct, frozen=True):
    """One message of the chat, already made safe to show."""

    name: str
    text: str
    mine: bool = False


class Scene(Struct, frozen=True):
    """All that one machine knows of its table at one moment. Each change makes a new one."""

    lobby: Lobby
    me: Member | None  # None on a host that has no seat
    game: GameScene | None = None  # the game in progress, or the last one until the next starts
    chat: Sequence[ChatLine] = ()  # the latest lines
    chat_count: int = 0  # how many lines there have been
    hosting: bool = False
    contact: Contact = Contact.TOGETHER
    may_go_on: bool = False  # the grace is over, and the player may go on without the others
    ended: bool = False  # this machine is no longer at the table
    problem: Problem | None = None  # why, unless it left of its own accord
    can_hand_over: bool = True  # False if the host has found that no other machine can be called
    relays: tuple[str, ...] | None = None  # None unless the table is open to the internet
    invite: str = ""  # empty unless it is, and its present host can be reached from there
    routes: Mapping[bytes, Route] = {}  # of the guests at such a table, by machine
    lacks_relay: bool = False  # none of the table's relays answers this machine
    ways_in: tuple[WayIn, ...] = ()  # this machine's own first, and then the host's
    evening: Evening = Evening()
    has_old_host: bool = False  # a 0.1.0 copy, which keeps no `evening`

    @property
    def owns_lobby(self) -> bool:
        """Whether this machine's player may set the rules, add bots and remove members."""
        return self.me is not None and self.me == self.lobby.owner

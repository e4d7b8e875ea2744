"""Every claim of a game, held against the hand behind it."""

from collections.abc import Iterator
from enum import Enum, auto

from msgspec import Struct
from msgspec.structs import replace

from coup_engine import events as e
from coup_engine.cards import Cards
from coup_engine.questions import Cause, Claim
from coup_protocol import History, Moment


class Fate(Enum):
    """What became of a claim."""

    TRUE = auto()
    PROVED = auto()
    THROWN = auto()  # true, and yet conceded
    GOT_AWAY = auto()
    CAUGHT = auto()
    UNKNOWN = auto()  # the seat's seed was never opened

    @property
    def is_bluff(self) -> bool:
        return self in (Fate.GOT_AWAY, Fate.CAUGHT)


class Told(Struct, frozen=True):
    """A claim, with all that the table could not know when it was made."""

    claim: Claim
    moment: int  # its place in the history
    turn: int
    hand: Cards | None
    impossible: bool  # every copy of the character lay dead, for all to see
    believers: tuple[int, ...] = ()
    challenger: int | None = None
    proved: bool = False
    conceded: bool = False
    victim: int | None = None  # who lost a card to the Assassin that it claimed

    @property
    def fate(self) -> Fate:
        if self.proved:
            return Fate.PROVED
        if self.hand is None:
            return Fate.UNKNOWN
        if self.claim.is_true(self.hand):
            return Fate.THROWN if self.conceded else Fate.TRUE
        return Fate.CAUGHT if self.conceded else Fate.GOT_AWAY


def claim_in(event: e.Event) -> Claim | None:
    """The claim that the event makes, if any."""
    return event.claim if isinstance(event, e.Acted | e.Blocked) else None


def events_of(history: History) -> Iterator[tuple[int, Moment, e.Event]]:
    """Each event, after its moment and that moment's place in the history."""
    for index, moment in enumerate(history.moments):
        for event in moment.events:
            yield index, moment, event


def claims_of(history: History) -> list[Told]:
    told: list[Told] = []
    action = 0  # where in `told` the latest claim for an action is
    for index, moment, event in events_of(history):
        match event:
            case e.Acted(claim=Claim() as claim):
                action = len(told)
                told.append(_just_told(claim, index, moment))
            case e.Blocked():
                told.append(_just_told(event.claim, index, moment))
            case e.Passed(claim=Claim()):
                told[-1] = replace(told[-1], believers=(*told[-1].believers, event.seat))
            case e.Challenged():
                told[-1] = replace(told[-1], challenger=event.seat)
            case e.Proved():
                told[-1] = replace(told[-1], proved=True)
            case e.Conceded():
                told[-1] = replace(told[-1], conceded=True)
            case e.Lost(cause=Cause.ASSASSINATION):
                told[action] = replace(told[action], victim=event.seat)
    return told


def _just_told(claim: Claim, index: int, moment: Moment) -> Told:
    state = moment.state
    all_dead = state.dead.count(claim.character) == state.rules.copies(len(state.seats))
    hand = moment.hands[claim.seat]
    return Told(claim, index, state.turn.number, hand, all_dead and not claim.denies)

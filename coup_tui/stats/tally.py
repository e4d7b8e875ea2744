"""What each seat did in one game: each claim beside the hand behind it, and then the counts."""

from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto

from msgspec import Struct
from msgspec.structs import astuple, replace

from coup_engine import Verb
from coup_engine import events as e
from coup_engine.cards import Cards
from coup_engine.questions import Cause, Claim
from coup_protocol import History, Moment


class ClaimResult(Enum):
    """What became of a claim."""

    TRUE = auto()
    PROVED = auto()
    TRUE_BUT_CONCEDED = auto()
    GOT_AWAY = auto()
    CAUGHT = auto()
    UNKNOWN = auto()  # the seat's seed was never opened

    @property
    def is_bluff(self) -> bool:
        return self in (ClaimResult.GOT_AWAY, ClaimResult.CAUGHT)


class CheckedClaim(Struct, frozen=True):
    """A claim, with all that the table could not know when it was made."""

    claim: Claim
    hand: Cards | None
    impossible: bool  # every copy of the character lay dead, for all to see
    passed_by: tuple[int, ...] = ()
    challenger: int | None = None
    proved: bool = False
    conceded: bool = False
    victim: int | None = None  # who lost a card to the Assassin that it claimed

    @property
    def result(self) -> ClaimResult:
        if self.proved:
            return ClaimResult.PROVED
        if self.hand is None:
            return ClaimResult.UNKNOWN
        if self.claim.is_true(self.hand):
            return ClaimResult.TRUE_BUT_CONCEDED if self.conceded else ClaimResult.TRUE
        return ClaimResult.CAUGHT if self.conceded else ClaimResult.GOT_AWAY


def claim_in(event: e.Event) -> Claim | None:
    """The claim that the event makes, if any."""
    return event.claim if isinstance(event, e.Acted | e.Blocked) else None


def events_of(history: History) -> Iterator[tuple[int, Moment, e.Event]]:
    """Each event, after its moment and that moment's place in the history."""
    for index, moment in enumerate(history.moments):
        for event in moment.events:
            yield index, moment, event


def finishes_of(history: History) -> dict[int, int]:
    """Each seat's place, from 1. The last to go out is second. Empty unless the game counts."""
    if not history.report.is_fair:
        return {}
    ends = (e.WentOut, e.Left, e.Won)
    order = [event.seat for _, _, event in events_of(history) if isinstance(event, ends)]
    return {seat: place for place, seat in enumerate(reversed(order), start=1)}


def claims_of(history: History) -> list[CheckedClaim]:
    checked: list[CheckedClaim] = []
    action = 0  # where in `checked` the latest claim for an action is
    for _, moment, event in events_of(history):
        match event:
            case e.Acted(claim=Claim() as claim):
                action = len(checked)
                checked.append(_checked(claim, moment))
            case e.Blocked():
                checked.append(_checked(event.claim, moment))
            case e.Passed(claim=Claim()):
                checked[-1] = replace(checked[-1], passed_by=(*checked[-1].passed_by, event.seat))
            case e.Challenged():
                checked[-1] = replace(checked[-1], challenger=event.seat)
            case e.Proved():
                checked[-1] = replace(checked[-1], proved=True)
            case e.Conceded():
                checked[-1] = replace(checked[-1], conceded=True)
            case e.Lost(cause=Cause.ASSASSINATION):
                checked[action] = replace(checked[action], victim=event.seat)
    return checked


def _checked(claim: Claim, moment: Moment) -> CheckedClaim:
    state = moment.state
    all_dead = state.dead.count(claim.character) == state.rules.copies(len(state.seats))
    return CheckedClaim(claim, moment.hands[claim.seat], all_dead and not claim.denies)


class Tally(Struct, array_like=True, gc=False):
    """One seat's counts, in one game or summed over many."""

    claims: int = 0  # those whose truth is known
    bluffs: int = 0
    caught: int = 0
    unknown: int = 0  # claims from a hand whose seed was never opened
    right: int = 0  # challenges
    wrong: int = 0
    believed: int = 0  # others' bluffs that the seat let through
    survived: int = 0  # wrong challenges of the seat's own claims
    struck: int = 0  # cards taken by coups and assassinations
    stolen: int = 0  # coins, from players and from the Reserve
    blocks: int = 0  # that stood

    @property
    def got_away(self) -> int:
        return self.bluffs - self.caught


def total(tallies: Iterable[Tally]) -> Tally:
    return Tally(*map(sum, zip(*map(astuple, tallies), strict=True)))


def tallies_of(history: History, claims: Sequence[CheckedClaim]) -> list[Tally]:
    """One for each seat."""
    tallies = [Tally() for _ in history.players]
    for checked in claims:
        _count_claim(tallies, checked)
    actor = 0
    for _, _, event in events_of(history):
        match event:
            case e.Acted():
                actor = event.seat
            case e.Lost(cause=Cause.COUP | Cause.ASSASSINATION):
                tallies[actor].struck += 1
            case e.Took(verb=Verb.STEAL | Verb.EMBEZZLE):
                tallies[event.seat].stolen += event.coins
            case e.BlockStood():
                tallies[event.seat].blocks += 1
    return tallies


def _count_claim(tallies: list[Tally], checked: CheckedClaim) -> None:
    claimant, result = tallies[checked.claim.seat], checked.result
    claimant.unknown += result is ClaimResult.UNKNOWN
    claimant.claims += result is not ClaimResult.UNKNOWN
    claimant.bluffs += result.is_bluff
    claimant.caught += result is ClaimResult.CAUGHT
    claimant.survived += checked.proved
    if checked.challenger is not None:
        tallies[checked.challenger].right += checked.conceded
        tallies[checked.challenger].wrong += checked.proved
    if result is ClaimResult.GOT_AWAY:
        for seat in checked.passed_by:
            tallies[seat].believed += 1

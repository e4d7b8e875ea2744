"""What each seat did in one game, in numbers."""

from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import astuple

from coup_engine import Verb
from coup_engine import events as e
from coup_engine.questions import Cause
from coup_protocol import History
from coup_tui.stats.claims import CheckedClaim, ClaimResult, events_of


class Tally(Struct, array_like=True, gc=False):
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

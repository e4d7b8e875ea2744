"""What each seat did in one game, in numbers."""

from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import astuple

from coup_engine import Verb
from coup_engine import events as e
from coup_engine.questions import Cause
from coup_protocol import History
from coup_tui.stats.claims import Fate, Told, events_of


class Tally(Struct, array_like=True, gc=False):
    claims: int = 0  # those whose truth is known
    bluffs: int = 0
    caught: int = 0
    unknown: int = 0  # claims from a hand whose seed was never opened
    right: int = 0  # challenges
    wrong: int = 0
    fooled: int = 0  # others' bluffs that the seat let through
    baited: int = 0  # wrong challenges of the seat's own claims
    struck: int = 0  # cards taken by coups and assassinations
    stolen: int = 0  # coins, from players and from the Reserve
    blocks: int = 0  # that stood

    @property
    def got_away(self) -> int:
        return self.bluffs - self.caught


def total(tallies: Iterable[Tally]) -> Tally:
    return Tally(*map(sum, zip(*map(astuple, tallies), strict=True)))


def tallies_of(history: History, claims: Sequence[Told]) -> list[Tally]:
    """One for each seat."""
    tallies = [Tally() for _ in history.players]
    for told in claims:
        _count_claim(tallies, told)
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


def _count_claim(tallies: list[Tally], told: Told) -> None:
    claimant, fate = tallies[told.claim.seat], told.fate
    claimant.unknown += fate is Fate.UNKNOWN
    claimant.claims += fate is not Fate.UNKNOWN
    claimant.bluffs += fate.is_bluff
    claimant.caught += fate is Fate.CAUGHT
    claimant.baited += told.proved
    if told.challenger is not None:
        tallies[told.challenger].right += told.conceded
        tallies[told.challenger].wrong += told.proved
    if fate is Fate.GOT_AWAY:
        for believer in told.believers:
            tallies[believer].fooled += 1

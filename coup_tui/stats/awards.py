"""The titles that a game's players have earned, for better or worse."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from coup_tui.stats.tally import CheckedClaim, ClaimResult, Tally
from coup_tui.text import Line, Narrator, _, card, fill, ngettext, the_card


class Award(NamedTuple):
    seat: int
    title: str
    deed: Line


def awards_of(
    names: Sequence[str], claims: Sequence[CheckedClaim], tallies: Sequence[Tally]
) -> list[Award]:
    """The rarest first, but one for each player before anybody's second."""
    narrator = Narrator(names)
    earned = [*_for_deeds(narrator, claims), *_for_counts(narrator, tallies)]
    seats = [award.seat for award in earned]
    places = sorted(range(len(earned)), key=lambda place: seats[:place].count(seats[place]))
    return [earned[place] for place in places]


def _for_deeds(narrator: Narrator, claims: Sequence[CheckedClaim]) -> Iterator[Award]:
    def award(checked: CheckedClaim, title: str, deed: str, **fields: Line | int) -> Award:
        seat, claimed = checked.claim.seat, checked.claim.character
        line = fill(
            deed, name=narrator.name(seat), card=card(claimed), the=the_card(claimed), **fields
        )
        return Award(seat, title, line)

    bluffs = [checked for checked in claims if checked.result.is_bluff]
    if checked := next((checked for checked in bluffs if checked.impossible), None):
        deed = _("{name} claimed {the} with every copy lying dead.")
        yield award(checked, _("Necromancer"), deed)
    for checked in bluffs:
        if checked.victim is not None:
            deed = _("{name} struck {other} with an Assassin that was never there.")
            yield award(checked, _("Rubber dagger"), deed, other=narrator.name(checked.victim))
            break
    lies = Counter(checked.claim for checked in bluffs if checked.result is ClaimResult.GOT_AWAY)
    for claim, count in lies.most_common(1):
        if count >= 3 and not claim.denies:
            checked = next(checked for checked in bluffs if checked.claim == claim)
            deed = _("{name} played {the} {count} times without the card.")
            yield award(checked, _("Imaginary friend"), deed, count=count)
    if checked := next((c for c in claims if c.result is ClaimResult.TRUE_BUT_CONCEDED), None):
        yield award(checked, _("Stage fright"), _("{name} told the truth, and gave in anyway."))


def _for_counts(narrator: Narrator, tallies: Sequence[Tally]) -> Iterator[Award]:
    for title, count_of, least, deed in _contests():
        counts = [count_of(tally) for tally in tallies]
        if (best := max(counts)) >= least and counts.count(best) < len(counts):
            seat = counts.index(best)
            yield Award(seat, title, fill(deed(best), name=narrator.name(seat), count=best))


def _contests() -> list[tuple[str, Callable[[Tally], int], int, Callable[[int], str]]]:
    """A title, what it counts, the least that earns it, and the deed in words."""
    return [
        (
            _("Poker face"),
            lambda tally: tally.got_away,
            1,
            lambda n: ngettext(
                "{name} got away with a bluff.", "{name} got away with {count} bluffs.", n
            ),
        ),
        (
            _("Lie detector"),
            lambda tally: tally.right,
            1,
            lambda n: ngettext("{name} called a bluff.", "{name} called {count} bluffs.", n),
        ),
        (
            _("Longest nose"),
            lambda tally: tally.caught,
            1,
            lambda n: ngettext(
                "{name} was caught lying.", "{name} was caught lying {count} times.", n
            ),
        ),
        (
            _("Trust issues"),
            lambda tally: tally.wrong,
            1,
            lambda n: ngettext(
                "{name} challenged the plain truth.",
                "{name} challenged the plain truth {count} times.",
                n,
            ),
        ),
        (
            _("Suspiciously honest"),
            lambda tally: 0 if tally.bluffs or tally.unknown else tally.claims,
            2,
            lambda n: _("{name} made {count} claims, and all were true."),
        ),
        (
            _("Born yesterday"),
            lambda tally: tally.believed,
            2,
            lambda n: _("{name} swallowed {count} bluffs."),
        ),
        (
            _("Sticky fingers"),
            lambda tally: tally.stolen,
            4,
            lambda n: _("{name} made off with {count} coins."),
        ),
        (
            _("Undertaker"),
            lambda tally: tally.struck,
            2,
            lambda n: _("{name} struck down {count} cards."),
        ),
        (
            _("Brick wall"),
            lambda tally: tally.blocks,
            2,
            lambda n: _("{name} blocked {count} actions."),
        ),
    ]

"""The titles that a game's players have earned, for better or worse."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from coup_tui.stats.tally import CheckedClaim, ClaimResult, Tally
from coup_tui.text import Line, Narrator, _, card, fill, ngettext, the_card


class Award(NamedTuple):
    seat: int | None  # None if it is for those who looked on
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
        fields |= {"card": card(claimed), "the": the_card(claimed)}
        return Award(seat, title, fill(deed, name=narrator.name(seat), **fields))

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
    for entries in zip(*map(_entries, tallies), strict=True):
        counts = [count for _title, count, _least, _deed in entries]
        seat = counts.index(max(counts))
        title, best, least, deed = entries[seat]
        if best >= least and best > min(counts):
            yield Award(seat, title, fill(deed, name=narrator.name(seat), count=best))


def _entries(tally: Tally) -> list[tuple[str, int, int, str]]:
    """One seat's count for each title, the least that earns it, and the deed in words."""
    got_away = ngettext(
        "{name} got away with a bluff.", "{name} got away with {count} bluffs.", tally.got_away
    )
    right = ngettext("{name} called a bluff.", "{name} called {count} bluffs.", tally.right)
    caught = ngettext(
        "{name} was caught lying.", "{name} was caught lying {count} times.", tally.caught
    )
    wrong = ngettext(
        "{name} challenged the plain truth.",
        "{name} challenged the plain truth {count} times.",
        tally.wrong,
    )
    honest = 0 if tally.bluffs or tally.unknown else tally.claims
    return [
        (_("Poker face"), tally.got_away, 1, got_away),
        (_("Lie detector"), tally.right, 1, right),
        (_("Longest nose"), tally.caught, 1, caught),
        (_("Trust issues"), tally.wrong, 1, wrong),
        (_("Suspiciously honest"), honest, 2, _("{name} made {count} claims, and all were true.")),
        (_("Born yesterday"), tally.believed, 2, _("{name} swallowed {count} bluffs.")),
        (_("Sticky fingers"), tally.stolen, 4, _("{name} made off with {count} coins.")),
        (_("Undertaker"), tally.struck, 2, _("{name} struck down {count} cards.")),
        (_("Brick wall"), tally.blocks, 2, _("{name} blocked {count} actions.")),
    ]

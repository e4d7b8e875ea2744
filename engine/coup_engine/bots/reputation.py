"""What earlier games of an evening have shown of a player, once their hands were opened."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from coup_engine import events as e
from coup_engine.cards import Character
from coup_engine.questions import Claim
from coup_engine.rules import Rules

# Where each trait is counted. Those that are five apart have a place for each character.
LIES_TO_ACT, LIES_TO_BLOCK, CHALLENGES, LIES, DOUBTS, PICKS = 0, 5, 10, 15, 16, 17
TRAITS = 22
_MOST_CASES = 40  # then the counts are halved, so that a change of habit soon shows


class Reputation(Struct, frozen=True):
    """For each trait: in how many `cases` it could have shown, and in how many it did."""

    games: int = 0
    yes: tuple[int, ...] = (0,) * TRAITS
    cases: tuple[int, ...] = (0,) * TRAITS

    def after(self, rules: Rules, size: int, seat: int, events: Sequence[e.Event]) -> "Reputation":
        """With one more game. `events` has the secrets of those who opened their hands."""
        yes, cases = list(self.yes), list(self.cases)
        for trait, showed in _conduct(rules, size, [each for each in events if each.seat == seat]):
            yes[trait] += showed
            cases[trait] += 1
        for trait in range(TRAITS):
            if cases[trait] > _MOST_CASES:
                yes[trait] //= 2
                cases[trait] //= 2
        return Reputation(self.games + 1, tuple(yes), tuple(cases))


class Acquainted:
    """The base of bots that can use reputations. Whoever seats one gives it these, by seat."""

    reputations: Mapping[int, Reputation] = {}


def _conduct(rules: Rules, size: int, events: list[e.Event]) -> Iterator[tuple[int, bool]]:
    place = rules.characters.index
    hand: Counter[Character] = Counter()
    draws = 0
    for event in events:
        match event:
            case e.Drew():
                hand.update(event.cards)
                draws += 1
                if draws == 2 and rules.drafts(size):
                    yield from [(PICKS + place(c), c in event.cards) for c in rules.characters]
            case e.Returned() | e.Proved():
                hand.subtract(event.cards)
            case e.Lost():
                hand[event.card] -= 1
            case e.Acted(claim=Claim() as claim) | e.Blocked(claim=claim) if draws:
                lied = not claim.is_true(tuple(hand.elements()))
                yield LIES, lied
                if not claim.denies:
                    first = LIES_TO_BLOCK if claim.blocks else LIES_TO_ACT
                    yield first + place(claim.character), lied
            case e.Passed(claim=Claim() as claim) | e.Challenged(claim=claim):
                yield DOUBTS, isinstance(event, e.Challenged)
                yield CHALLENGES + place(claim.character), isinstance(event, e.Challenged)

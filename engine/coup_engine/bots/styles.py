"""How people play: the range of styles that a bot allows for, and what each is likely to do."""

from collections.abc import Sequence

from msgspec import Struct

from coup_engine.cards import Cards, Character
from coup_engine.moves import Verb, actions_for
from coup_engine.rules import Rules


class Style(Struct, frozen=True):
    bluffs: float  # how often it plays a card that it does not hold
    randomness: float  # how often it moves at random
    last_card_bluffs: float  # how often it bluffs to save its last card


STYLES = (
    Style(bluffs=0.02, randomness=0.02, last_card_bluffs=0.3),
    Style(bluffs=0.15, randomness=0.08, last_card_bluffs=0.9),
    Style(bluffs=0.45, randomness=0.05, last_card_bluffs=0.95),
    Style(bluffs=0.9, randomness=0.02, last_card_bluffs=0.98),
    Style(bluffs=0.5, randomness=0.85, last_card_bluffs=0.9),
)
STYLE_PRIOR = (0.3, 0.2, 0.13, 0.2, 0.17)

CHALLENGE_RATES = (0.01, 0.1, 0.25, 0.55, 0.95)
RATE_PRIOR = (0.4, 0.25, 0.14, 0.11, 0.1)

RANK = {character: place for place, character in enumerate(Character)}  # 0 is the most prized

_CONFORMITY = 0.7  # the chance that a player plays like the rest of the table
_REPEATS_BLUFF = 0.7  # whoever has bluffed a character once tends to go on

# How much each action appeals to somebody who has the card for it, and as a bluff.
_APPEAL = {
    Verb.INCOME: (0.5, 0.0),
    Verb.AID: (0.25, 0.0),
    Verb.COUP: (60.0, 60.0),
    Verb.TAX: (8.0, 8.0),
    Verb.ASSASSINATE: (16.0, 2.5),
    Verb.STEAL: (3.5, 1.2),
    Verb.EXCHANGE: (1.5, 0.4),
    Verb.EXAMINE: (1.0, 0.2),
    Verb.CONVERT: (0.2, 0.0),
    Verb.EMBEZZLE: (0.6, 0.4),
}


def onlooker_rate(rate: float) -> float:
    """People challenge less when the claim is not aimed at them."""
    return rate * (0.5 + rate / 2)


def eagerness(copies_seen: int, overclaimed: bool) -> float:
    """How much more readily a claim is challenged when there are grounds to doubt it."""
    return 0.8 + 0.4 * copies_seen + 0.6 * overclaimed


def acts(hand: Cards, style: Style, rules: Rules, verb: Verb, coins: int, claims: Cards) -> float:
    """The chance of this action, from a player who has already claimed `claims`."""
    honest, bluffing = {}, {}
    for action in actions_for(rules).values():
        if action.cost <= coins or action.verb is verb:
            appeal, bluffing[action.verb] = _APPEAL[action.verb]
            if action.claim is None or (action.claim in hand) != action.denies:
                honest[action.verb] = appeal
            elif action.claim in claims and not action.denies:
                honest[action.verb] = appeal * _REPEATS_BLUFF
    planned = (1 - style.bluffs) * honest.get(verb, 0) / sum(honest.values())
    planned += style.bluffs * bluffing[verb] / sum(bluffing.values())
    return (1 - style.randomness) * planned + style.randomness / len(bluffing)


def blocks(
    hand: Cards,
    style: Style,
    card: Character | None,
    blockers: Cards,
    claims: Cards,
    last_card: bool,
) -> float:
    """The chance of a block as `card`, or of none. `last_card` if that is what is at stake."""
    options = [blocker for blocker in blockers if blocker in hand]
    rate = 0.97
    if not options:
        options = [blocker for blocker in blockers if blocker in claims]
        rate = max(style.bluffs, _REPEATS_BLUFF) if options else style.bluffs
        rate = style.last_card_bluffs if last_card else rate
        options = options or list(blockers)
    planned = 1 - rate if card is None else rate * (card in options) / len(options)
    return (1 - style.randomness) * planned + style.randomness / (len(blockers) + 1)


def concedes(hand: Cards, style: Style, card: Character, denies: bool) -> float:
    """The chance of giving in to a challenge."""
    return 0.005 + style.randomness / 2 if (card in hand) != denies else 1.0


def gives_up(card: Character, kept: Character, style: Style) -> float:
    """The chance of losing `card` rather than `kept`, against one half for a toss of a coin."""
    if card is kept:
        return 1.0
    lean = 0.5 * (1 - style.randomness)
    return 1 + lean if RANK[card] > RANK[kept] else 1 - lean


def picks(hand: Cards, style: Style) -> float:
    """How much likelier a hand is for having been chosen rather than dealt."""
    appeal = 0.3 if len(set(hand)) < len(hand) else 1.15
    for card in hand:
        appeal *= (1.45, 1.15, 1.1, 0.85, 0.55, 0.7)[RANK[card]]
    return (1 - style.randomness) * appeal + style.randomness


def normalised(weights: Sequence[float]) -> list[float]:
    total = sum(weights)
    return [weight / total if total else 1 / len(weights) for weight in weights]


def table_priors(prior: Sequence[float], evidence: Sequence[Sequence[float]]) -> list[list[float]]:
    """What to expect of each player, given how well each trait explains what the others did."""
    votes = []
    for fits in evidence:
        mean = sum([p * fit for p, fit in zip(prior, fits, strict=True)]) or 1.0
        votes.append([_CONFORMITY * fit / mean + 1 - _CONFORMITY for fit in fits])
    table = list(prior)
    for vote in votes:
        table = [p * v for p, v in zip(table, vote, strict=True)]
    priors = []
    for vote in votes:
        others = normalised([p / v for p, v in zip(table, vote, strict=True)])
        priors.append(
            [_CONFORMITY * o + (1 - _CONFORMITY) * p for o, p in zip(others, prior, strict=True)]
        )
    return priors

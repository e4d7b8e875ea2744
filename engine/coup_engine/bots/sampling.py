"""Guesses at everything hidden, drawn from the beliefs, for play-outs to start from."""

from bisect import bisect
from collections.abc import Iterator
from itertools import accumulate
from random import Random

from msgspec import Struct

from coup_engine import questions as q
from coup_engine.bots import styles
from coup_engine.bots.beliefs import Beliefs
from coup_engine.bots.styles import CHALLENGE_RATES, Style
from coup_engine.cards import Cards, Character

_GOLDEN = 0.6180339887498949  # steps of this size, and of the next, cover 0 to 1 evenly
_SILVER = 0.4142135623730951
_TRIES = 8
_SAFE_TO_BLUFF = 0.13  # the chance of a challenge below which we bluff in play-outs
_BLUFFABLE = (Character.DUKE, Character.CONTESSA, Character.CAPTAIN, Character.ASSASSIN)


class Habits(Struct, frozen=True):
    """How one player behaves throughout a play-out."""

    plays_as: Cards = ()  # the characters that it claims for actions, held or not
    blocks_as: Cards = ()
    rate: float = 0.0  # of challenges
    onlooker_rate: float = 0.0
    randomness: float = 0.0
    last_card_bluffs: bool = True


class Sample(Struct, frozen=True):
    """One guess at all that is hidden: each seat's hand and habits, and the Court."""

    hands: list[Cards]
    court: list[Character]
    habits: list[Habits]


_HONEST = Habits()
_BOLD = Habits(_BLUFFABLE, _BLUFFABLE)


def samples(beliefs: Beliefs, random: Random) -> Iterator[Sample]:
    """Samples without end. What matters most is spread evenly over them, not left to luck."""
    state, question = beliefs.state, beliefs.state.question
    claim = question.claim if isinstance(question, q.ChallengeWindow) else None
    order = sorted(beliefs.others, key=lambda seat: claim is None or seat != claim.seat)
    card = claim.character if claim else Character.CONTESSA
    guesses = {s: sorted(beliefs.guesses[s], key=lambda guess: card in guess[0]) for s in order}
    edges = {s: list(accumulate([guess[2] for guess in guesses[s]]))[:-1] for s in order}
    rate_edges = {s: list(accumulate(beliefs.rates[s]))[:-1] for s in order}
    unseen = [card for card, count in beliefs.unseen.items() for _ in range(count)]
    first_roll, rate_roll = random.random(), random.random()
    while True:
        first_roll, rate_roll = (first_roll + _GOLDEN) % 1, (rate_roll + _SILVER) % 1
        pool = unseen.copy()
        hands = [beliefs.view.hand if s == beliefs.me else () for s in range(len(state.seats))]
        habits, unchallenged = [_HONEST] * len(hands), 1.0
        for seat in order:
            roll = first_roll if seat == order[0] else random.random()
            for _ in range(_TRIES):
                hand, style, _chance = guesses[seat][bisect(edges[seat], roll)]
                if pool.count(hand[0]) >= hand.count(hand[0]) and hand[-1] in pool:
                    break
                roll = random.random()
            else:
                hand = tuple(random.sample(pool, len(hand)))
            for held in hand:
                pool.remove(held)
            hands[seat] = hand
            # One roll for all: a table tends to be trusting or suspicious as a whole.
            rate = CHALLENGE_RATES[bisect(rate_edges[seat], rate_roll)]
            habits[seat] = _habits(style, rate, state.seats[seat].claims, hand, random)
            unchallenged *= 1 - (habits[seat].onlooker_rate if len(order) > 1 else rate)
        habits[beliefs.me] = _BOLD if 1 - unchallenged < _SAFE_TO_BLUFF else _HONEST
        # After a draft, some of the unseen cards are out of the game.
        court = random.sample(pool, state.court) if len(pool) > state.court else pool
        yield Sample(hands, court, habits)


def _habits(style: Style, rate: float, claims: Cards, hand: Cards, random: Random) -> Habits:
    plays_as = blocks_as = tuple([card for card in claims if card not in hand])
    for card in _BLUFFABLE:
        roll = random.random()
        if roll < style.bluffs:
            blocks_as += (card,)
            if card is Character.DUKE or roll < style.bluffs / 4:
                plays_as += (card,)
    last_card = random.random() < style.last_card_bluffs
    onlooker_rate = styles.onlooker_rate(rate)
    return Habits(plays_as, blocks_as, rate, onlooker_rate, style.randomness, last_card)

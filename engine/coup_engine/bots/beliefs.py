"""What a seat believes now: each opponent's hand, style and readiness to challenge."""

from collections.abc import Sequence
from functools import cached_property
from operator import mul

from coup_engine.bots import styles
from coup_engine.bots.memory import Fits, Memory
from coup_engine.bots.styles import CHALLENGE_RATES, RATE_PRIOR, STYLE_PRIOR, STYLES, Style
from coup_engine.cards import Cards, Character
from coup_engine.events import Event
from coup_engine.moves import Action
from coup_engine.questions import Claim
from coup_engine.rules import HAND_SIZE
from coup_engine.view import View

Guess = tuple[Cards, Style, float]
"""A hand and a style, and the chance that an opponent has both."""


class Beliefs:
    """Chances worked out from one view and its events, for the seats that are still in."""

    def __init__(self, view: View, memory: Memory) -> None:
        assert view.seat is not None
        self.view, self.state, self.me = view, view.state, view.seat
        self.others = [seat for seat in self.state.playing if seat != self.me]
        self.unseen = {card: max(0, view.unseen(card)) for card in self.state.rules.characters}
        self.blocked, self.tries = memory.blocked.copy(), memory.tries.copy()
        self.examiners = memory.examiners.intersection(self.others)
        self.tallies = memory.tallies.seats.copy()
        self.dealt, self.returned = memory.tallies.dealt, memory.tallies.returned
        # Those who are out still tell us something about how this table plays.
        evidence = {seat: each for seat, each in enumerate(memory.evidence) if seat != self.me}
        self._fits = {seat: each.fits.copy() for seat, each in evidence.items()}
        self._rate_fits = {seat: each.rate_fits for seat, each in evidence.items()}
        self._possible: dict[int, list[Cards]] = {}

    @cached_property
    def guesses(self) -> dict[int, list[Guess]]:
        return self._guess(self._fits)

    @cached_property
    def rates(self) -> dict[int, list[float]]:
        priors = styles.table_priors(RATE_PRIOR, list(self._rate_fits.values()))
        return {
            seat: styles.normalised(list(map(mul, prior, fit)))
            for (seat, fit), prior in zip(self._rate_fits.items(), priors, strict=True)
        }

    def possible_hands(self, seat: int) -> list[Cards]:
        """Those that the cards seen so far do not rule out."""
        if seat not in self._possible:
            size, fits = self.state.seats[seat].influence, self._fits[seat]
            hands = [hand for hand in fits if len(hand) == size and self._ways_to_deal(hand)]
            self._possible[seat] = [hand for hand in hands if any(fits[hand])] or hands
        return self._possible[seat]

    def holds(self, seat: int, card: Character) -> float:
        return min(1.0, sum([chance for hand, _, chance in self.guesses[seat] if card in hand]))

    def could_claim(self, seat: int, cards: Cards) -> Cards:
        """Those that the seat may hold. Any other we would challenge, so we need not fear it."""
        return tuple([c for c in cards if any(c in hand for hand in self.possible_hands(seat))])

    def bluff_chance(self, claim: Claim) -> float:
        """The chance that a claim that has been made is false."""
        held = self.holds(claim.seat, claim.character)
        return held if claim.denies else 1 - held

    def block_chance(self, action: Action, target: int | None) -> float:
        """The chance that somebody blocks this action of ours, with the card or without."""
        through = 1.0
        for seat in self.state.opponents(self.me) if target is None else (target,):
            if cards := self.could_claim(seat, action.blockers):
                blocker = self.state.seats[seat]
                last_card = action.cost > 0 and blocker.influence == 1
                details = (None, cards, blocker.claims, last_card)
                through *= sum(
                    [p * styles.blocks(h, s, *details) for h, s, p in self.guesses[seat]]
                )
        return 1 - through

    def challenge_chance(self, claim: Claim, party: int | None) -> float:
        """The chance that somebody challenges this claim of ours, which hurts `party` most."""
        if self.is_exposed(claim):
            return 1.0
        mine, card = self.state.seats[self.me], claim.character
        overclaimed = len({*mine.claims, card}) > mine.influence
        dead, safe = self.state.dead.count(card), 1.0
        for seat in self.others:
            rate = sum(map(mul, self.rates[seat], CHALLENGE_RATES))
            if seat != party and len(self.others) > 1:
                rate = styles.onlooker_rate(rate)
            if not claim.denies:
                rate *= styles.eagerness(dead, overclaimed)
                if card not in self.view.hand:  # they may be looking at every copy
                    copies = self.unseen[card]
                    rate += sum([p for h, _, p in self.guesses[seat] if h.count(card) == copies])
            safe *= max(0.0, 1 - rate)
        return 1 - safe

    def is_exposed(self, claim: Claim) -> bool:
        """Whether this claim of ours is a bluff that somebody is sure to see through."""
        if claim.is_true(self.view.hand):
            return False
        if self.examiners and self.view.hand == (self.view.sight.shown,):
            return True
        return not claim.denies and not self.unseen[claim.character]

    def _guess(self, fits: dict[int, Fits]) -> dict[int, list[Guess]]:
        dealt = {seat: self._weigh_by_deal(seat, fit) for seat, fit in fits.items()}
        style_fits = [list(map(sum, zip(*rows.values(), strict=True))) for rows in dealt.values()]
        priors = dict(zip(dealt, styles.table_priors(STYLE_PRIOR, style_fits), strict=True))
        # A card that one opponent probably holds is less likely to be in another's hand.
        taken = {seat: dict.fromkeys(self.unseen, 0.0) for seat in self.others}
        for seat in self.others:
            weights = [sum(map(mul, row, priors[seat])) for row in dealt[seat].values()]
            for hand, chance in zip(dealt[seat], styles.normalised(weights), strict=True):
                for card in hand:
                    taken[seat][card] += chance
        guesses = {}
        for seat in self.others:
            free = {
                card: max(0.1, 1 - sum([taken[o][card] for o in taken if o != seat]) / (count or 1))
                for card, count in self.unseen.items()
            }
            guesses[seat] = _posterior(dealt[seat], priors[seat], free)
        return guesses

    def _weigh_by_deal(self, seat: int, fits: Fits) -> Fits:
        """The hands that the seat could hold, each weighed by the ways to be dealt it."""
        size = self.state.seats[seat].influence
        if not size:
            return {(): fits[self.state.rules.characters[:1]]}
        return {
            hand: [fit * ways for fit in row]
            for hand, row in fits.items()
            if len(hand) == size and (ways := self._ways_to_deal(hand))
        }

    def _ways_to_deal(self, hand: Cards) -> int:
        ways = self.unseen[hand[0]]
        if len(hand) == HAND_SIZE:
            ways *= ways - 1 if hand[0] is hand[1] else 2 * self.unseen[hand[1]]
        return ways


def _posterior(rows: Fits, prior: list[float], free: dict[Character, float]) -> list[Guess]:
    weights: list[float] = []
    for hand, row in rows.items():
        share = free[hand[0]] * (free[hand[1]] if hand[1:] else 1)
        weights += [share * fit for fit in map(mul, row, prior)]
    chances = iter(styles.normalised(weights))
    return [(hand, style, next(chances)) for hand in rows for style in STYLES]


class BeliefTracker:
    """The base of bots that keep their memory between questions."""

    def __init__(self) -> None:
        self._spare: list[Memory] = []

    def beliefs(self, view: View, events: Sequence[Event]) -> Beliefs:
        events = list(events)
        try:
            # Taken out while in use: an abandoned call may still be running on another thread.
            memory = self._spare.pop()
        except IndexError:
            memory = Memory(view)
        if not memory.leads_to(view, events):
            memory = Memory(view)
        memory.catch_up(events)
        beliefs = Beliefs(view, memory)
        self._spare = [memory]
        return beliefs

"""A seat's events, folded into evidence about each opponent's hand and style."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from functools import cache, lru_cache
from itertools import combinations_with_replacement
from math import comb
from operator import mul

from coup_engine import events as e
from coup_engine.bots import styles
from coup_engine.bots.styles import CHALLENGE_RATES, STYLES
from coup_engine.bots.tally import Tallies
from coup_engine.cards import Cards, Character
from coup_engine.moves import Verb, actions_for
from coup_engine.questions import Claim
from coup_engine.rules import HAND_SIZE, STARTING_COINS, Rules
from coup_engine.view import View

Fits = dict[Cards, list[float]]
"""For each hand of one card or two, and each style: how well they explain what was seen."""


class Evidence:
    """Likelihoods only: which cards are left to hold is weighed in when a question is asked."""

    def __init__(self, rules: Rules) -> None:
        self.characters = rules.characters
        self.fits: Fits = {hand: [1.0] * len(STYLES) for hand in _hands_of(self.characters)}
        self.rate_fits = [1.0] * len(CHALLENGE_RATES)

    def weigh(self, chance: Callable[..., float], *details: Hashable) -> None:
        """They did something whose chance is `chance(hand, style, *details)`."""
        table = _tabulate(self.characters, chance, details)
        fits = {hand: list(map(mul, row, table[hand])) for hand, row in self.fits.items()}
        best = max(map(max, fits.values()))
        if 0 < best < 1e-30:  # a long game must not underflow
            fits = {hand: [fit / best for fit in row] for hand, row in fits.items()}
        self.fits = fits

    def answered(self, challenged: bool, involved: bool) -> None:
        """They challenged a claim, or let it pass."""
        rates = CHALLENGE_RATES if involved else map(styles.onlooker_rate, CHALLENGE_RATES)
        chances = [rate if challenged else 1 - rate for rate in rates]
        self.rate_fits = styles.normalised(list(map(mul, self.rate_fits, chances)))

    def lost(self, card: Character, held: int) -> None:
        if held == 1:
            self._start_afresh(self.fits[card,])
            return
        for kept in self.characters:
            odds = [styles.gives_up(card, kept, style) for style in STYLES]
            self.fits[kept,] = list(map(mul, self.fits[_pair(card, kept)], odds))

    def replaced(self, card: Character | None, held: int) -> None:
        """One card, which we may not have seen, went into the Court and another was drawn."""
        gone = self.characters if card is None else (card,)
        if held == 1:
            self._start_afresh(_mean([self.fits[old,] for old in gone]))
            return
        kept = {c: _mean([self.fits[_pair(c, old)] for old in gone]) for c in self.characters}
        self.fits = {hand: _mean([kept[c] for c in hand]) for hand in self.fits}

    def redrew(self, old: Cards | None, held: int) -> None:
        """The whole hand, which we may not have seen, may be new. Only their style carries over."""
        rows = [row for hand, row in self.fits.items() if len(hand) == held]
        self._start_afresh(self.fits[old] if old else _mean(rows))

    def _start_afresh(self, row: list[float]) -> None:
        self.fits = dict.fromkeys(self.fits, row)


@cache
def _hands_of(characters: Cards) -> tuple[Cards, ...]:
    ordered = sorted(characters)
    return (*[(card,) for card in ordered], *combinations_with_replacement(ordered, 2))


@lru_cache(maxsize=1024)
def _tabulate(characters: Cards, chance: Callable[..., float], details: tuple[Hashable]) -> Fits:
    return {
        hand: [chance(hand, style, *details) for style in STYLES] for hand in _hands_of(characters)
    }


def _pair(one: Character, other: Character) -> Cards:
    return (one, other) if one < other else (other, one)


def _mean(rows: list[list[float]]) -> list[float]:
    return [sum(column) / len(rows) for column in zip(*rows, strict=True)]


class Memory:
    """Depends on the events alone, so keeping one between questions only saves time."""

    def __init__(self, view: View) -> None:
        size = len(view.state.seats)
        self.rules, self.me = view.state.rules, view.seat
        self.evidence = [Evidence(self.rules) for _ in range(size)]
        self.blocked: Counter[tuple[int, Verb]] = Counter()  # blocks that stood against us, by seat
        self.tries: Counter[Verb] = Counter()  # our actions since anybody last lost a card
        self.examiners: set[int] = set()  # who has examined a card that we may still hold
        self.tallies = Tallies(self.rules, size, self.me)
        self._events: list[e.Event] = []
        self._held = [HAND_SIZE] * size
        self._coins = [STARTING_COINS] * size
        self._claims: list[Cards] = [()] * size
        self._acted = e.Acted(0, Verb.INCOME, None, None, 0)
        self._seen: Character | None = None
        self._unseen = Counter(self.rules.characters * self.rules.copies(size))

    def leads_to(self, view: View, events: Sequence[e.Event]) -> bool:
        """Whether these events carry on from those remembered."""
        table = (view.state.rules, view.seat, len(view.state.seats))
        same_table = table == (self.rules, self.me, len(self.evidence))
        return same_table and list(events[: len(self._events)]) == self._events

    def catch_up(self, events: Sequence[e.Event]) -> None:
        for event in events[len(self._events) :]:
            self._events.append(event)
            self._weigh(event)
            self.tallies.count(event, self._coins[event.seat], self._held[event.seat])
            self._track(event)

    def _weigh(self, event: e.Event) -> None:
        seat = event.seat
        evidence, held = self.evidence[seat], self._held[seat]
        match event:
            case e.Saw():
                self.evidence[event.holder].weigh(_holds, event.card)
            case e.Judged() if event.discarded and event.holder != self.me:
                seen = self._seen if seat == self.me else None
                self.evidence[event.holder].replaced(seen, self._held[event.holder])
            case e.Returned():
                for card, count in Counter(event.cards).items():
                    for other in self.evidence:
                        other.weigh(_lacks, card, count, max(0, self._unseen[card]) + count)
            case _ if seat == self.me:
                pass
            case e.Passed(claim=None):
                self._weigh_block(seat, None)
            case e.Passed(claim=Claim() as claim) | e.Challenged(claim=claim):
                party = self._acted.seat if claim.blocks else self._acted.target
                involved = seat == party or sum(map(bool, self._held)) == 2
                evidence.answered(isinstance(event, e.Challenged), involved)
            case e.Acted() if event.verb is not Verb.COUP:
                coins = self._coins[seat]
                bracket = 7 if coins >= 7 else 3 if coins >= 3 else 1  # all that prices tell apart
                evidence.weigh(styles.acts, self.rules, event.verb, bracket, self._claims[seat])
            case e.Blocked():
                self._weigh_block(seat, event.claim.character)
            case e.Conceded() if held > 1 or event.claim.denies:
                evidence.weigh(styles.concedes, event.claim.character, event.claim.denies)
            case e.Lost():
                evidence.lost(event.card, held)
            case e.Proved() if len(event.cards) > 1:
                evidence.redrew(event.cards, held)
            case e.Proved():
                evidence.replaced(event.cards[0], held)
            case e.Exchanged():
                if self.rules.inquisitor:
                    evidence.replaced(None, held)
                else:
                    evidence.redrew(None, held)
                evidence.weigh(styles.picks)
            case e.Picked():
                evidence.weigh(styles.picks)

    def _weigh_block(self, seat: int, card: Character | None) -> None:
        verb = self._acted.verb
        last_card = verb is Verb.ASSASSINATE and self._held[seat] == 1
        blockers = actions_for(self.rules)[verb].blockers
        claims = tuple([blocker for blocker in blockers if blocker in self._claims[seat]])
        self.evidence[seat].weigh(styles.blocks, card, blockers, claims, last_card)

    def _track(self, event: e.Event) -> None:
        """Follow what the table looked like, since a move means little without it."""
        seat = event.seat
        match event:
            case e.TurnBegan(number=1) if self.rules.short_start and len(self._coins) == 2:
                self._coins[seat] -= 1
            case e.Acted():
                self._acted = event
                self.tries[event.verb] += seat == self.me
                self._coins[seat] -= event.paid
                self._claimed(event.claim)
            case e.Blocked():
                self._claimed(event.claim)
            case e.Took():
                self._coins[seat] += event.coins
                if event.victim is not None:
                    self._coins[event.victim] -= event.coins
            case e.Refunded():
                self._coins[seat] += event.coins
            case e.BlockStood() if event.actor == self.me:
                self.blocked[seat, event.verb] += 1
            case e.Conceded():
                self._retract(seat, (event.claim.character,))
            case e.Lost():
                self._held[seat] -= 1
                self.tries.clear()
                self._unseen[event.card] -= seat != self.me
                self._retract(seat, (event.card,))
            case e.Left():
                self._held[seat] = 0
            case e.Proved():
                self._retract(seat, event.cards)
                self._unseen.update(event.cards if seat == self.me else ())
            case e.Returned():
                self._unseen.update(event.cards)
            case e.Exchanged():
                self._retract(seat, self.rules.characters)
            case e.Saw():
                self._seen = event.card
            case e.Judged() if event.holder == self.me:
                self.examiners.add(seat)
            case e.Drew():
                self.examiners.clear()
                self._unseen.subtract(event.cards)

    def _claimed(self, claim: Claim | None) -> None:
        if claim and not claim.denies:
            claims = {*self._claims[claim.seat], claim.character}
            self._claims[claim.seat] = tuple(sorted(claims))

    def _retract(self, seat: int, cards: Cards) -> None:
        self._claims[seat] = tuple([card for card in self._claims[seat] if card not in cards])
        for action in actions_for(self.rules).values():
            if any(card in action.blockers for card in cards):
                del self.blocked[seat, action.verb]


def _holds(hand: Cards, _style: styles.Style, card: Character) -> float:
    return float(card in hand)


def _lacks(hand: Cards, _style: styles.Style, card: Character, count: int, unseen: int) -> float:
    """The chance that a hand holds none of `count` given copies, of the `unseen` that there are."""
    return comb(max(0, unseen - hand.count(card)), count) / comb(unseen, count)

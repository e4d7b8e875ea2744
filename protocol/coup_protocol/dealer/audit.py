"""The second check of a deal: from the opened seeds, without any use of the proofs."""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache

from msgspec import Struct

from coup_engine.cards import Character
from coup_protocol.crypto.elgamal import Pile
from coup_protocol.crypto.group import IDENTITY
from coup_protocol.crypto.sealing import open_seal
from coup_protocol.dealer import transcript as facts
from coup_protocol.dealer.dealer import Dealer
from coup_protocol.dealer.faces import CHARACTERS, fingerprint
from coup_protocol.dealer.seeds import SEED_SIZE
from coup_protocol.dealer.state import DealerState


class AuditFoul(Struct, frozen=True):
    """What was wrong. If one seat's message shows it: that seat, and the message's context."""

    seat: int | None
    reason: str
    context: bytes = b""


class Audit(Struct, frozen=True):
    """The outcome. With seeds `missing`, all that could be checked without them was checked."""

    seeds: Mapping[int, bytes]
    missing: tuple[int, ...]
    foul: AuditFoul | None


def unseal(dealer: Dealer, opened: Mapping[int, bytes]) -> dict[int, bytes]:
    """The true seeds among those opened, and those that the seals yield from them."""
    seeds = {seat: seed for seat, seed in opened.items() if _is_true(dealer, seat, seed)}
    untried = dict(dealer.state.seals)
    while ready := [seat for seat, seal in untried.items() if seeds.keys() >= set(seal.readers)]:
        for seat in ready:
            del untried[seat]
            seed = _sealed_seed(dealer.state, seat, seeds)
            if seed is not None and _is_true(dealer, seat, seed):
                seeds[seat] = seed
    return dict(sorted(seeds.items()))


def audit(dealer: Dealer, opened: Mapping[int, bytes]) -> Audit:
    """Redo the deal from the seeds, and compare it with what was published."""
    seeds = unseal(dealer, opened)
    missing = tuple(seat for seat in sorted(dealer.commitments) if seat not in seeds)
    liars = frozenset(seat for seat, seed in opened.items() if seeds.get(seat) != seed)
    return Audit(seeds, missing, _first_foul(dealer, liars, frozenset(seeds.items())))


def _sealed_seed(state: DealerState, seat: int, seeds: Mapping[int, bytes]) -> bytes | None:
    """What the seat's seal holds, if anything. The seeds of all its readers must be known."""
    readers, sealed = state.seals[seat]
    secret = sum(state.hashes(reader).card_secret(seeds[reader]) for reader in readers)
    return open_seal(state.hashes(seat).seal_binding(), secret, sealed)


def _is_true(dealer: Dealer, seat: int, seed: bytes) -> bool:
    return len(seed) == SEED_SIZE and dealer.seed_matches(seat, seed)


@lru_cache(maxsize=2)  # The seats of one process all audit the same game.
def _first_foul(
    dealer: Dealer, liars: frozenset[int], seeds: frozenset[tuple[int, bytes]]
) -> AuditFoul | None:
    auditor = _Auditor(dealer.state, liars, dict(seeds))
    for fact in dealer.state.transcript:
        if reason := auditor.follow(fact):
            if isinstance(fact, facts.SeatFact):
                return AuditFoul(fact.seat, reason, fact.context)
            return AuditFoul(None, reason)
    return None


class _Auditor:
    """Follows a transcript with an open Court of its own, in which None is an unknown card."""

    def __init__(
        self, state: DealerState, liars: frozenset[int], seeds: Mapping[int, bytes]
    ) -> None:
        self._state = state
        self._liars = liars  # who opened a false seed
        self._seeds = seeds
        self._secrets = {seat: state.hashes(seat).card_secret(seeds[seat]) for seat in seeds}
        self._order: list[Character | None] = []
        self._last_shuffle: Pile = ()

    def follow(self, fact: facts.Fact) -> str | None:
        """Take in one fact. Returns what is wrong with it, if anything."""
        match fact:
            case facts.Committed() if fact.seat in self._liars:
                return "The opened seed is not the one behind the seat's commitment and key."
            case facts.Sealed() if self._is_seal_false(fact.seat):
                return "The seal does not hold the seed that was committed to."
            case facts.Layered() if fact.seat in self._secrets:
                secret = self._secrets[fact.seat]
                if tuple(card.a.times_public(secret) for card in fact.cards) != fact.layers:
                    return "A card's layer is not the one that the seed gives."
            case facts.Mixed() if fact.seat in self._secrets:
                before, after = (self._open(fact.seat, pile) for pile in (fact.before, fact.after))
                if Counter(before) != Counter(after):
                    return "A card was swapped while the hand was shuffled."
            case facts.LaidOut():
                self._order = list(fact.cards)
            case facts.Entered():
                self._order += self._open(fact.holder, fact.cards)
            case facts.Struck():
                self._order = [None] * fact.size
            case facts.Shuffled():
                return self._redo_shuffle(fact)
            case facts.Rebuilt():
                return self._recount(fact)
            case facts.Fingerprinted() if fact.fingerprint != fingerprint(self._last_shuffle):
                return "A fingerprint is not that of the shuffled Court."
            case facts.Drawn():
                return self._compare_draw(fact)
        return None

    def _is_seal_false(self, seat: int) -> bool:
        """To open the true seed afterwards does not make up for it."""
        if not self._seeds.keys() >= set(self._state.seals[seat].readers):
            return False
        held = _sealed_seed(self._state, seat, self._seeds)
        return held is None or held != self._seeds.get(seat)

    def _redo_shuffle(self, fact: facts.Shuffled) -> str | None:
        self._last_shuffle = fact.after
        if fact.seat not in self._seeds:
            self._order = [None] * len(fact.after)
            return None
        hashes, seed = self._state.hashes(fact.seat), self._seeds[fact.seat]
        mix = hashes.court_mix(seed, fact.context, fact.key, fact.before)
        if mix.apply(fact.key, fact.before) != fact.after:
            return "The shuffle is not the one that the seed gives."
        self._order = [self._order[source] for source in mix.order]
        return None

    def _recount(self, fact: facts.Rebuilt) -> str | None:
        court = self._last_shuffle = tuple(self._last_shuffle[place] for place in fact.kept)
        self._order = [None] * len(court)
        if not self._secrets.keys() >= fact.hands.keys():
            return None
        joint_secret = sum(self._secrets[seat] for seat in fact.hands)
        self._order = [CHARACTERS.get(card.decrypt(joint_secret)) for card in court]
        held = [card for seat, hand in fact.hands.items() for card in self._open(seat, hand)]
        if Counter(self._order + held) != Counter(fact.pile):
            return "The rebuilt Court and the hands are not the living cards."
        return None

    def _compare_draw(self, fact: facts.Drawn) -> str | None:
        size = len(fact.cards)
        due, self._order = self._order[:size], self._order[size:]
        if fact.holder in self._secrets:
            for expected, card in zip(due, self._open(fact.holder, fact.cards), strict=True):
                if card is None or expected not in (None, card):
                    return "A card that was drawn is not the one on top of the Court."
        return None

    def _open(self, holder: int, pile: Pile) -> list[Character | None]:
        """The holder's cards, as far as they can be read."""
        if holder not in self._secrets:
            return [CHARACTERS.get(b) if a == IDENTITY else None for a, b in pile]
        return [CHARACTERS.get(card.decrypt(self._secrets[holder])) for card in pile]

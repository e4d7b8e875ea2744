"""Four fixed opponents to measure bots against. They have no memory, and are never tuned."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from math import floor
from random import Random

from coup_engine import questions as q
from coup_engine.cards import Cards, Character
from coup_engine.events import Event
from coup_engine.moves import CHALLENGE, PASS, Move, Verb
from coup_engine.state import Seat
from coup_engine.view import View

_RANK = {character: place for place, character in enumerate(Character)}  # 0 is the best


class AtRandom:
    """Any legal action, then any legal target. Every other choice is uniform."""

    def choose(self, view: View, events: Sequence[Event], random: Random) -> Move:
        moves = view.moves
        if type(view.state.steps[-1]) is q.ChooseAction:
            actions = _by_verb(tuple(moves))
            moves = actions[floor(random.random() * len(actions))]
        return moves[floor(random.random() * len(moves))]  # quicker than random.choice


class Honest:
    """Never bluffs, and challenges only when it sees every copy."""

    def choose(self, view: View, events: Sequence[Event], random: Random) -> Move:
        match question := view.question:
            case q.ChooseAction():
                return _attack(view, Verb.COUP, _lead, random) or self.act(view, random)
            case q.ChallengeWindow():
                return CHALLENGE if self.challenges(view, question.claim) else PASS
            case q.BlockWindow():
                return self.block(view, question.characters)
            case q.AnswerChallenge() if question.claim.is_true(view.hand):
                return view.default_move()
            case q.ChooseKeep():
                return min(view.moves, key=lambda move: _hand_rank(move.cards))
            case q.DraftPick():
                return min(view.moves, key=lambda move: _hand_rank(view.hand + move.cards))
        return max(view.moves, key=lambda move: _RANK[move.cards[0]])

    def act(self, view: View, random: Random) -> Move:
        hand = view.hand
        if Character.ASSASSIN in hand and (move := _attack(view, Verb.ASSASSINATE, _lead, random)):
            return move
        if Character.DUKE in hand:
            return Move(Verb.TAX)
        if Character.CAPTAIN in hand:
            move = _attack(view, Verb.STEAL, lambda seat: (seat.coins,), random)
            if move and move.target is not None and view.state.seats[move.target].coins >= 2:
                return move
        return Move(Verb.EXCHANGE if view.state.rules.fifth in hand else Verb.INCOME)

    def challenges(self, view: View, claim: q.Claim) -> bool:
        return not claim.denies and view.unseen(claim.character) == 0

    def block(self, view: View, blockers: Cards) -> Move:
        held = [character for character in blockers if character in view.hand]
        return Move(Verb.BLOCK, cards=(held[0],)) if held else PASS


class Challenger(Honest):
    """Plays honestly, and challenges every claim."""

    def challenges(self, view: View, claim: q.Claim) -> bool:
        return True


class AlwaysDuke(Honest):
    """Takes tax until it can coup, blocks whatever it can, and never challenges."""

    def act(self, view: View, random: Random) -> Move:
        return Move(Verb.TAX)

    def challenges(self, view: View, claim: q.Claim) -> bool:
        return False

    def block(self, view: View, blockers: Cards) -> Move:
        honest = super().block(view, blockers)
        return Move(Verb.BLOCK, cards=blockers[:1]) if honest is PASS else honest


@lru_cache(maxsize=2048)
def _by_verb(moves: tuple[Move, ...]) -> tuple[tuple[Move, ...], ...]:
    verbs = dict.fromkeys(move.verb for move in moves)
    return tuple(tuple(move for move in moves if move.verb == verb) for verb in verbs)


def _lead(seat: Seat) -> tuple[int, ...]:
    return seat.influence, seat.coins


def _attack(
    view: View, verb: Verb, measure: Callable[[Seat], tuple[int, ...]], random: Random
) -> Move | None:
    """The action, if it is legal, at the target who measures most. Ties fall at random."""
    sizes = {
        move: measure(view.state.seats[move.target])
        for move in view.moves
        if move.verb is verb and move.target is not None
    }
    most = max(sizes.values(), default=None)
    return random.choice([move for move in sizes if sizes[move] == most]) if sizes else None


def _hand_rank(cards: Cards) -> tuple[int, list[int]]:
    """Least for the best distinct cards."""
    return -len(set(cards)), sorted(_RANK[card] for card in cards)

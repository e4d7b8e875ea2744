"""Which moves are legal: one answer for the screen, the bots and the referee."""

from collections.abc import Sequence
from enum import StrEnum
from functools import lru_cache
from itertools import combinations
from typing import Any

from coup_engine import questions as q
from coup_engine.cards import Cards, Character
from coup_engine.moves import CHALLENGE, PASS, Action, Aim, IllegalMove, Move, Verb, actions_for
from coup_engine.rules import FORCED_COUP_COINS, Rules
from coup_engine.state import QUESTION_TYPES, State

_WINDOW = (PASS, CHALLENGE)
_VERDICTS = (Move(Verb.RETURN), Move(Verb.DISCARD))

# A bot and then `check` ask for the same list, so the latest is kept: in one tuple, which threads
# swap whole, and only if it tells nothing of a hand.
_latest: tuple[State | None, int, tuple[Move, ...]] = (None, 0, ())


class Obstacle(StrEnum):
    """Why an action cannot be taken."""

    MUST_COUP = f"with {FORCED_COUP_COINS} coins or more, the only action is a coup"
    TOO_POOR = "that costs more coins than they have"


def obstacle(action: Action, coins: int) -> Obstacle | None:
    """What keeps a player with these coins from the action, whatever its target."""
    if coins >= FORCED_COUP_COINS and action.verb is not Verb.COUP:
        return Obstacle.MUST_COUP
    return Obstacle.TOO_POOR if coins < action.cost else None


def legal_moves(state: State, seat: int, hand: Cards | None) -> Sequence[Move]:
    """Each distinct move open to the seat; none if the game is not waiting for it.

    With no `hand`, these are the public moves that some hand would allow.
    """
    global _latest
    listed_state, listed_seat, moves = _latest
    if listed_state is state and listed_seat == seat:
        return moves
    question: Any = state.steps[-1] if state.steps else None
    if type(question) not in QUESTION_TYPES or seat not in question.seats:
        return ()
    if type(question) is q.ChallengeWindow:
        moves = _WINDOW
    elif type(question) is q.ChooseAction:
        playing = state.playing if state.rules.reformation else ()
        moves = _actions(state.rules, seat, state.seats[seat].coins, state.opponents(seat), playing)
    elif type(question) is q.BlockWindow:
        moves = _blocks(question.characters)
    else:
        return _card_moves(state, question, hand)
    _latest = state, seat, moves
    return moves


def check(state: State, seat: int, move: Move, hand: Cards | None) -> Move:
    """The move as it is listed among the legal ones. Raises IllegalMove, with the reason, if not.

    Use the result: a move spelled with plain strings equals the listed one, but is not it.
    """
    legal = legal_moves(state, seat, hand)
    try:
        return legal[legal.index(move)]
    except ValueError:
        raise IllegalMove(_why_not(state, seat, move, hand)) from None


def _card_moves(state: State, question: q.Question, hand: Cards | None) -> tuple[Move, ...]:
    if type(question) is q.AnswerChallenge or type(question) is q.LoseCard:
        reveals = _reveals(state.rules.characters if hand is None else hand)
        if type(question) is q.AnswerChallenge and question.claim.denies:
            return (*reveals, *_ways_to_prove(state, question.claim, hand))
        return reveals
    if type(question) is q.Judge:
        return _VERDICTS
    if hand is None:
        return (Move(Verb.SHOW if type(question) is q.ChooseShow else Verb.KEEP),)
    if type(question) is q.ChooseKeep:
        return _naming(Verb.KEEP, tuple(sorted(hand)), question.count)
    if type(question) is q.DraftPick:
        return _naming(Verb.KEEP, state.rules.characters)
    return _naming(Verb.SHOW, hand)


@lru_cache(maxsize=2048)
def _actions(
    rules: Rules, seat: int, coins: int, opponents: tuple[int, ...], playing: tuple[int, ...]
) -> tuple[Move, ...]:
    targets = {Aim.NOBODY: (None,), Aim.OPPONENT: opponents, Aim.ANYBODY: playing}
    return tuple(
        Move(action.verb, target)
        for action in actions_for(rules).values()
        if not obstacle(action, coins)
        for target in targets[action.aim]
        if action.price(seat, target) <= coins
    )


def _ways_to_prove(state: State, claim: q.Claim, hand: Cards | None) -> list[Move]:
    count = state.seats[claim.seat].influence
    cards = tuple(sorted(state.rules.characters * count if hand is None else hand))
    return [move for move in _naming(Verb.PROVE, cards, count) if claim.is_true(move.cards)]


@lru_cache(maxsize=16)
def _blocks(characters: Cards) -> tuple[Move, ...]:
    return (PASS, *_naming(Verb.BLOCK, characters))


@lru_cache(maxsize=64)
def _reveals(cards: Cards) -> tuple[Move, ...]:
    return _naming(Verb.REVEAL, cards)


@lru_cache(maxsize=1024)
def _naming(verb: Verb, cards: Cards, count: int = 1) -> tuple[Move, ...]:
    # A hand of plain strings has the same key, and must not leave strings here for other games.
    choices = combinations(map(Character, cards), count)
    return tuple(Move(verb, None, some) for some in dict.fromkeys(choices))


def _why_not(state: State, seat: int, move: Move, hand: Cards | None) -> str:
    question = state.question
    if not isinstance(move, Move):
        return "that is not a move"
    if state.winner is not None:
        return "the game is over"
    if seat not in state.playing:
        return "they are out of the game"
    if question is None or seat not in question.seats:
        return "the game is not waiting for them"
    if isinstance(question, q.ChooseAction):
        return _why_not_act(state, seat, move)
    verbs = list(dict.fromkeys(legal.verb for legal in legal_moves(state, seat, hand)))
    if move.verb not in verbs:
        return f"they can only {' or '.join(verbs)} now"
    if move.target is not None:
        return "that move takes no target"
    if isinstance(question, q.BlockWindow):
        return f"only the {' or the '.join(c.title() for c in question.characters)} blocks this"
    if isinstance(question, q.ChooseKeep) and len(move.cards) != question.count:
        return f"they must keep exactly {question.count} of their cards"
    return "they do not have such cards to choose from"


def _why_not_act(state: State, seat: int, move: Move) -> str:
    action = actions_for(state.rules).get(move.verb)
    if action is None:
        return f"it is their turn, and {move.verb} is not an action under the rules in force"
    if reason := obstacle(action, state.seats[seat].coins):
        return reason
    if action.aim is Aim.NOBODY or move.cards:
        return "that action does not name such a target or card"
    if move.target not in state.playing:
        return "the target must be a player who is still in"
    if action.aim is Aim.ANYBODY:
        return Obstacle.TOO_POOR
    return "the target must be another player" if move.target == seat else "the target is an ally"

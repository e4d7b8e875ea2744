"""The plainly foolish moves, which no level of bot makes."""

from coup_engine import questions as q
from coup_engine.bots.beliefs import Beliefs
from coup_engine.cards import Character
from coup_engine.moves import CHALLENGE, PASS, Move, Verb
from coup_engine.view import View

_CERTAIN = 1 - 1e-9

# How often to try an action while no card is lost. Waiting can pay, but a game must end.
_MOST_TRIES = {
    Verb.EXCHANGE: 2,
    Verb.EXAMINE: 2,
    Verb.CONVERT: 2,
    Verb.ASSASSINATE: 4,
    Verb.AID: 8,
    Verb.STEAL: 8,
}


def faces_assassin(view: View) -> bool:
    turn = view.state.turn
    assassination = turn.action is not None and turn.action.verb is Verb.ASSASSINATE
    return assassination and turn.target == view.seat and turn.block is None


def is_last_chance(view: View) -> bool:
    """Whether an assassin is about to take the seat's last card, and it has no Contessa."""
    return faces_assassin(view) and view.hand[1:] == () and Character.CONTESSA not in view.hand


def is_certain_bluff(beliefs: Beliefs, claim: q.Claim) -> bool:
    return beliefs.bluff_chance(claim) > _CERTAIN


def sensible_moves(beliefs: Beliefs, most_blocks: int = 1) -> list[Move]:
    """At least one legal move. `most_blocks` is how often to run into the same block."""
    view = beliefs.view
    moves = list(view.moves)
    match question := view.question:
        case q.AnswerChallenge() if question.claim.is_true(view.hand):
            return [view.default_move()]
        case q.ChallengeWindow():
            contessa = q.Claim(beliefs.me, Character.CONTESSA, blocks=True)
            no_way_out = is_last_chance(view) and beliefs.is_exposed(contessa)
            if no_way_out or is_certain_bluff(beliefs, question.claim):
                return [CHALLENGE]
            return moves if beliefs.bluff_chance(question.claim) > 1 - _CERTAIN else [PASS]
        case q.BlockWindow():
            if true_blocks := [move for move in moves[1:] if not view.is_bluff(move)]:
                return true_blocks
            if is_last_chance(view):
                return moves[1:]
    return [move for move in moves if not _is_pointless(beliefs, move, most_blocks)] or moves


def _is_pointless(beliefs: Beliefs, move: Move, most_blocks: int) -> bool:
    state = beliefs.state
    claim = beliefs.view.claim_of(move)
    if claim and beliefs.is_exposed(claim):
        return True
    if move.verb in _MOST_TRIES and beliefs.tries[move.verb] >= _MOST_TRIES[move.verb]:
        return True
    if move.verb in (Verb.INCOME, Verb.AID) and Character.DUKE in beliefs.view.hand:
        return True
    if move.verb is Verb.EXAMINE:
        return beliefs.view.is_bluff(move)  # seeing a card is not worth the risk of losing one
    if move.verb is Verb.KEEP:
        hand = move.cards if len(beliefs.view.hand) > 1 else move.cards + beliefs.view.hand
        return len(set(hand)) < len(hand)
    if move.verb is Verb.EMBEZZLE:
        return state.reserve < 2
    if move.verb is Verb.CONVERT:
        return len(beliefs.others) == 1
    if move.verb is Verb.BLOCK:
        return state.turn.target is not None and not (
            state.seats[beliefs.me].coins or faces_assassin(beliefs.view)
        )
    if move.verb is Verb.STEAL and move.target is not None and not state.seats[move.target].coins:
        return True
    blockers = state.opponents(beliefs.me) if move.target is None else (move.target,)
    return any(beliefs.blocked[seat, move.verb] >= most_blocks for seat in blockers)

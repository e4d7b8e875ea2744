"""The coach: what `hard` would do in a seat, and why."""

from collections.abc import Sequence
from random import Random

from coup_engine import questions as q
from coup_engine.bots.advice import Advice, Why
from coup_engine.bots.beliefs import Beliefs, BeliefTracker
from coup_engine.bots.heuristics import (
    is_certain_bluff,
    is_certain_truth,
    is_last_chance,
    party_to,
    sensible_moves,
    threat,
)
from coup_engine.bots.judgement import Judgement
from coup_engine.events import Event
from coup_engine.moves import PASS, Move, Verb, actions_for
from coup_engine.view import View

_UNLIKELY = 0.35
_NOTABLE_RISK = 0.15


def advise(view: View, events: Sequence[Event], random: Random) -> Advice:
    """Advice for a seat that is being asked something. It sees only what that seat sees."""
    if len(view.moves) == 1:
        return Advice(view.moves[0], Why.ONLY_MOVE)
    beliefs = BeliefTracker().beliefs(view, events)
    judgement = Judgement(beliefs, sensible_moves(beliefs, bold=True), {})
    move, odds = judgement.pick(random), judgement.win_chance
    return _reason(beliefs, judgement, move) or Advice(move, Why.BEST_ODDS, chance=odds)


def _reason(beliefs: Beliefs, judgement: Judgement, move: Move) -> Advice | None:
    """The belief that speaks for the move, if one stands out."""
    view = beliefs.view
    match question := view.question:
        case q.ChallengeWindow() | q.BlockWindow() if move != PASS and is_last_chance(view):
            return Advice(move, Why.LAST_CHANCE, beliefs.state.turn.actor)
        case _ if judgement.mix[move] < max(judgement.mix.values()):
            return Advice(move, Why.MIXED, chance=judgement.mix[move])
        case q.ChallengeWindow():
            return _about_their_claim(beliefs, judgement, move, question.claim)
        case q.BlockWindow() if move == PASS:
            return _bluff_not_made(beliefs, move, view.moves[1:])
        case q.BlockWindow():
            return _about_our_claim(beliefs, move)
        case q.ChooseAction():
            return _about_the_action(beliefs, move)
        case q.AnswerChallenge() if question.claim.is_true(view.hand):
            card = question.claim.character
            return None if question.claim.denies else Advice(move, Why.HOLDS_CARD, character=card)
        case q.ChooseShow() | q.Judge():
            return None
    return Advice(move, Why.BEST_HAND, chance=judgement.win_chance)


def _about_their_claim(
    beliefs: Beliefs, judgement: Judgement, move: Move, claim: q.Claim
) -> Advice:
    is_known = is_certain_bluff(beliefs, claim) or is_certain_truth(beliefs, claim)
    chance, count = (beliefs if is_known else judgement).bluff_chance(claim), None
    if move == PASS:
        why = Why.LIKELY_TRUE if chance < _UNLIKELY else Why.NOT_WORTH_THE_RISK
    elif is_certain_bluff(beliefs, claim) and not claim.denies:
        why = Why.CERTAIN_BLUFF
    elif chance >= 0.5:
        why, count = Why.LIKELY_BLUFF, len(beliefs.state.seats[claim.seat].claims) or 1
    else:
        why = Why.WORTH_THE_RISK
    return Advice(move, why, claim.seat, claim.character, count, chance)


def _about_the_action(beliefs: Beliefs, move: Move) -> Advice | None:
    state, target = beliefs.state, move.target
    if move.verb in (Verb.INCOME, Verb.AID):
        return _bluff_not_made(beliefs, move, [Move(Verb.TAX)])
    if target is not None and not beliefs.view.is_bluff(move):
        action = actions_for(state.rules)[move.verb]
        rest = [threat(state.seats[seat]) for seat in beliefs.others if seat != target]
        kills = move.verb in (Verb.COUP, Verb.ASSASSINATE)
        if kills and rest and threat(state.seats[target]) > max(rest):
            return Advice(move, Why.THREAT, target, count=state.seats[target].coins)
        if action.blockers and (chance := beliefs.block_chance(action, target)) < _UNLIKELY:
            return Advice(move, Why.UNGUARDED, target, chance=chance)
    return _about_our_claim(beliefs, move)


def _about_our_claim(beliefs: Beliefs, move: Move) -> Advice | None:
    claim = beliefs.view.claim_of(move)
    if claim is None or claim.denies:
        return None
    if claim.is_true(beliefs.view.hand):
        return Advice(move, Why.HOLDS_CARD, character=claim.character)
    risk = beliefs.challenge_chance(claim, party_to(beliefs, move))
    return Advice(move, Why.GOOD_BLUFF, character=claim.character, chance=risk)


def _bluff_not_made(beliefs: Beliefs, move: Move, tempting: Sequence[Move]) -> Advice | None:
    risks = [
        (beliefs.challenge_chance(claim, party_to(beliefs, other)), claim.character)
        for other in tempting
        if (claim := beliefs.view.claim_of(other)) and not claim.is_true(beliefs.view.hand)
    ]
    if not risks or min(risks)[0] < _NOTABLE_RISK:
        return None
    risk, character = min(risks)
    return Advice(move, Why.RISKY_BLUFF, character=character, chance=risk)

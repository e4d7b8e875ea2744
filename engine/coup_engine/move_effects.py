"""What each legal move does."""

from msgspec.structs import replace

from coup_engine import events as e
from coup_engine import operations as ops
from coup_engine import questions as q
from coup_engine.actions import actions_for
from coup_engine.cards import Cards, Character
from coup_engine.moves import Move, Verb
from coup_engine.state import AutoStep, Turn
from coup_engine.turns import uphold
from coup_engine.working_state import WorkingState


def answer(game: WorkingState, seat: int, move: Move) -> None:
    """Apply a legal move to the question on top of the stack."""
    question = game.steps.pop()
    match question:
        case q.ChallengeWindow() if move.verb is Verb.CHALLENGE:
            game.events.append(e.Challenged(seat, question.claim))
            game.ask(q.AnswerChallenge, (question.claim.seat,), question.claim, seat)
        case q.ChallengeWindow():
            game.steps.append(answered_by(question, seat))
            game.events.append(e.Passed(seat, question.claim))
        case q.ChooseAction():
            _act(game, seat, move)
        case q.BlockWindow() if move.verb is Verb.BLOCK:
            _block(game, seat, move.cards[0])
        case q.BlockWindow():
            game.steps.append(answered_by(question, seat))
            game.events.append(e.Passed(seat, None))
        case q.AnswerChallenge() if _proves(move, question.claim):
            _prove(game, question, move.cards)
        case q.AnswerChallenge():
            _concede(game, question, move.cards[0])
        case q.LoseCard():
            _lose(game, seat, move.cards[0], question.cause)
        case q.ChooseKeep():
            game.change(seat, claims=())
            game.events.append(e.Exchanged(seat))
            game.steps.append(ops.Return(seat, game.seats[seat].held - question.count))
            game.steps.append(ops.Arrange(seat, question.count))
        case q.DraftPick():
            game.events.append(e.Picked(seat))
            game.steps += [answered_by(question, seat), ops.Pick(seat, game.rules.characters)]
        case q.ChooseShow():
            game.events.append(e.Showed(seat, question.to))
            game.ask(q.Judge, (question.to,), seat)
            game.steps.append(ops.Show(seat, question.to))
        case q.Judge():
            discarded = move.verb is Verb.DISCARD
            game.events.append(e.Judged(seat, question.holder, discarded))
            if discarded:
                game.steps += [ops.Draw(((question.holder, 1),)), ops.Return(question.holder, 1)]


def answered_by(question: q.Question, seat: int) -> q.Question:
    """The same question, no longer waiting for this seat."""
    return replace(question, seats=tuple([other for other in question.seats if other != seat]))


def _act(game: WorkingState, seat: int, move: Move) -> None:
    action = actions_for(game.rules)[move.verb]
    price = action.price(seat, move.target)
    claim = q.Claim(seat, action.claim, denies=action.denies) if action.claim else None
    if price:
        game.add_coins(seat, -price)
    game.turn = Turn(game.turn.number, seat, action, move.target)
    game.events.append(e.Acted(seat, move.verb, move.target, claim, price))
    game.steps.append(AutoStep.EFFECT)
    if action.blockers:
        game.steps.append(AutoStep.OPEN_BLOCKS)
    if claim:
        _make_claim(game, claim)


def _block(game: WorkingState, seat: int, character: Character) -> None:
    assert game.turn.action
    claim = q.Claim(seat, character, blocks=True)
    game.events.append(e.Blocked(seat, claim, game.turn.actor, game.turn.action.verb))
    game.turn = replace(game.turn, block=claim)
    _make_claim(game, claim)


def _make_claim(game: WorkingState, claim: q.Claim) -> None:
    claims = game.seats[claim.seat].claims
    if claim.denies:
        _forget_claims(game, claim.seat, (claim.character,))
    elif claim.character not in claims:
        game.change(claim.seat, claims=(*claims, claim.character))
    game.ask(q.ChallengeWindow, game.playing_but(claim.seat), claim)


def _forget_claims(game: WorkingState, seat: int, characters: Cards) -> None:
    game.change(seat, claims=tuple([c for c in game.seats[seat].claims if c not in characters]))


def _proves(move: Move, claim: q.Claim) -> bool:
    return move.verb is Verb.PROVE if claim.denies else move.cards[0] is claim.character


def _prove(game: WorkingState, question: q.AnswerChallenge, cards: Cards) -> None:
    claim, seat = question.claim, question.claim.seat
    game.events.append(e.Proved(seat, claim, cards, question.challenger))
    whole_hand = len(cards) == game.seats[seat].influence
    _forget_claims(game, seat, game.rules.characters if whole_hand else cards)
    uphold(game, claim)
    game.ask(q.LoseCard, (question.challenger,), q.Cause.WRONG_CHALLENGE)
    game.steps += [ops.Draw(((seat, len(cards)),)), ops.TurnOver(seat, cards, to_court=True)]


def _concede(game: WorkingState, question: q.AnswerChallenge, card: Character) -> None:
    claim, seat, action = question.claim, question.claim.seat, game.turn.action
    assert action
    game.events.append(e.Conceded(seat, claim, question.challenger))
    _forget_claims(game, seat, (claim.character,))
    if claim.blocks:
        game.turn = replace(game.turn, block=None)
    else:
        game.steps = [AutoStep.END_TURN]
        if action.cost:
            game.add_coins(seat, action.cost)
            game.events.append(e.Refunded(seat, action.cost))
    _lose(game, seat, card, q.Cause.FAILED_CLAIM)


def _lose(game: WorkingState, seat: int, card: Character, cause: q.Cause) -> None:
    loser = game.seats[seat]
    game.change(seat, influence=loser.influence - 1, dead=(*loser.dead, card))
    _forget_claims(game, seat, (card,) if loser.influence > 1 else game.rules.characters)
    game.events.append(e.Lost(seat, card, cause))
    if loser.influence == 1:
        game.events.append(e.WentOut(seat))
        game.steps += [ops.Retire(seat), AutoStep.COUNT_SURVIVORS]
    game.steps.append(ops.TurnOver(seat, (card,), to_court=False))

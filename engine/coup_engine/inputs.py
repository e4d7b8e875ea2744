"""The engine's four inputs, and what each does. Each gives the next state, with what happened."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from coup_engine import events as e
from coup_engine import operations as ops
from coup_engine import questions as q
from coup_engine.cards import Cards, Character, Side, without
from coup_engine.legality import check
from coup_engine.moves import PASS, IllegalMove, Move, Verb, actions_for
from coup_engine.rules import HAND_SIZE, MAX_SEATS, MIN_SEATS, STARTING_COINS, Rules
from coup_engine.state import (
    COUNT_SURVIVORS,
    EFFECT,
    END_TURN,
    FIRST_TURN,
    OPEN_BLOCKS,
    Seat,
    State,
    Step,
    Turn,
    playing_but,
)
from coup_engine.turns import StateAndEvents, WorkingState, count_survivors, settle, uphold


def new_game(rules: Rules, seats: int, first: int | None = None) -> State:
    """A game that awaits the dealer's `Begin`. With no `first` player, lots are drawn."""
    if not MIN_SEATS <= seats <= MAX_SEATS:
        raise ValueError(f"a table has {MIN_SEATS} to {MAX_SEATS} seats, not {seats}")
    deck = rules.deck(seats)
    players = (Seat(STARTING_COINS, HAND_SIZE, held=0),) * seats
    return State(rules, players, len(deck), 0, Turn(0, 0), (ops.Begin(first, deck),))


def game_in_progress(
    rules: Rules, seats: tuple[Seat, ...], court: int, reserve: int
) -> StateAndEvents:
    """A game that starts from a given position, with the first seat to play."""
    game = WorkingState(State(rules, seats, court, reserve, Turn(0, 0), ()))
    _after_the_deal(game)
    count_survivors(game)
    return _outcome(game)


def play(state: State, seat: int, move: Move, hand: Cards | None = None) -> StateAndEvents:
    """Make a move, or raise IllegalMove. With no `hand` to check it against, it must be public."""
    move = check(state, seat, move, hand)
    game = WorkingState(state)
    answer(game, seat, move)
    return _outcome(game)


def finish(state: State, first: int | None = None) -> StateAndEvents:
    """The dealer has done the awaited operation. `first` is the result of `Begin`."""
    game = WorkingState(state)
    complete(game, first)
    return _outcome(game)


def leave(state: State, seat: int) -> StateAndEvents:
    """A seat leaves or is dropped, at any moment."""
    if not is_needed(state, seat):
        raise IllegalMove("they are already out" if state.steps else "the game is over")
    game = WorkingState(state)
    _remove_seat(game, seat)
    return _outcome(game)


def is_needed(state: State, seat: int) -> bool:
    """Whether the game still waits, or will wait, for anything from this seat."""
    return bool(state.steps) and (seat in state.playing or ops.Retire(seat) in state.steps)


def _outcome(game: WorkingState) -> StateAndEvents:
    settle(game)
    return game.state(), game.events


def complete(game: WorkingState, first: int | None = None) -> None:
    """Count the cards that the operation on top of the stack has moved."""
    operation = game.steps.pop()
    if type(operation) is ops.TurnOver:
        game.add_cards(operation.seat, -len(operation.cards))
        game.court += len(operation.cards) if operation.to_court else 0
    elif type(operation) is ops.Draw:
        for seat, count in operation.counts:
            game.add_cards(seat, count)
            game.court -= count
    elif type(operation) is ops.Return:
        game.add_cards(operation.seat, -operation.count)
        game.court += operation.count
    elif type(operation) is ops.Pick:
        game.add_cards(operation.seat, 1)
    elif type(operation) is ops.Begin:
        assert first is not None
        _deal(game, game.playing_from(first))


def _deal(game: WorkingState, first: int) -> None:
    size = len(game.seats)
    game.turn = Turn(0, first)
    if game.rules.short_start and size == 2:
        game.add_coins(first, -1)
    if game.rules.reformation:
        for place in range(size):
            seat = (first + place) % size
            game.seats[seat] = replace(game.seats[seat], side=tuple(Side)[place % 2])
    _after_the_deal(game)
    each = 1 if game.rules.drafts(size) else HAND_SIZE
    game.steps.append(ops.Draw(tuple((seat, each) for seat in playing_but(game.seats, None))))


def _after_the_deal(game: WorkingState) -> None:
    game.steps.append(FIRST_TURN)
    if game.rules.drafts(len(game.seats)):
        game.steps.append(q.DraftPick(game.next_number(), (0, 1)))


def _remove_seat(game: WorkingState, seat: int) -> None:
    """Take out a seat that is still in, or that is out but has not yet retired."""
    leaver = game.seats[seat]
    if leaver.influence:
        game.court += leaver.held
        game.seats[seat] = replace(leaver, coins=0, influence=0, held=0, claims=(), left=True)
        game.events.append(e.Left(seat))
        if game.turn.number and seat in (game.turn.actor, game.turn.target):
            game.steps = [step for step in game.steps if _outlives_the_turn(step)]
    game.steps = [kept for step in game.steps if (kept := _without_seat(game, step, seat))]
    count_survivors(game)
    if game.steps and not isinstance(game.steps[-1], ops.Begin):
        deck = game.rules.deck(len(game.seats))
        game.steps.append(ops.Rebuild(without(deck, game.state().dead)))


def _outlives_the_turn(step: Step) -> bool:
    """A card that is owed is still lost, and one that is due is still drawn."""
    return step is END_TURN or isinstance(step, q.LoseCard | ops.Operation)


def _without_seat(game: WorkingState, step: Step, seat: int) -> Step | None:
    match step:
        case ops.Rebuild():
            return None  # it starts over
        case ops.SeatOperation() if step.seat == seat:
            return None
        case ops.Draw():
            counts = tuple(count for count in step.counts if count[0] != seat)
            return ops.Draw(counts) if counts else None
        case q.ChallengeWindow() | q.AnswerChallenge() if step.claim.seat == seat:
            game.turn = replace(game.turn, block=None)  # the block falls
            return None
        case q.AnswerChallenge() if step.challenger == seat:
            return q.ChallengeWindow(step.number, (), step.claim)  # as if all had passed
        case q.Question():
            return answered_by(step, seat)
    return step


def answer(game: WorkingState, seat: int, move: Move) -> None:
    """Apply a move, as `check` returned it, to the question on top of the stack."""
    question = game.steps.pop()
    _ANSWERS[type(question)](game, question, seat, move)


def answered_by(question: q.Question, seat: int) -> q.Question:
    """The same question, no longer waiting for this seat."""
    seats = list(question.seats)
    if seat in seats:
        seats.remove(seat)
    return replace(question, seats=tuple(seats))


def _act(game: WorkingState, question: q.ChooseAction, seat: int, move: Move) -> None:
    action = actions_for(game.rules)[move.verb]
    price = action.price(seat, move.target) if action.cost else 0
    claim = q.Claim(seat, action.claim, denies=action.denies) if action.claim else None
    if price:
        game.add_coins(seat, -price)
    game.turn = Turn(game.turn.number, seat, action, move.target)
    game.events.append(e.Acted(seat, move.verb, move.target, claim, price))
    game.steps.append(EFFECT)
    if action.blockers:
        game.steps.append(OPEN_BLOCKS)
    if claim:
        _make_claim(game, claim)


def _challenge_or_pass(
    game: WorkingState, question: q.ChallengeWindow, seat: int, move: Move
) -> None:
    claim = question.claim
    if move is PASS:
        game.events.append(e.Passed(seat, claim))
        game.steps.append(answered_by(question, seat))
    else:
        game.events.append(e.Challenged(seat, claim))
        game.steps.append(q.AnswerChallenge(game.next_number(), (claim.seat,), claim, seat))


def _block_or_pass(game: WorkingState, question: q.BlockWindow, seat: int, move: Move) -> None:
    if move is PASS:
        game.events.append(e.Passed(seat, None))
        game.steps.append(answered_by(question, seat))
    else:
        assert game.turn.action
        claim = q.Claim(seat, move.cards[0], blocks=True)
        game.events.append(e.Blocked(seat, claim, game.turn.actor, game.turn.action.verb))
        game.turn = replace(game.turn, block=claim)
        _make_claim(game, claim)


def _prove_or_concede(
    game: WorkingState, question: q.AnswerChallenge, seat: int, move: Move
) -> None:
    claim = question.claim
    proves = move.verb is Verb.PROVE if claim.denies else move.cards[0] is claim.character
    if proves:
        _prove(game, question, move.cards)
    else:
        _concede(game, question, move.cards[0])


def _reveal(game: WorkingState, question: q.LoseCard, seat: int, move: Move) -> None:
    _lose(game, seat, move.cards[0], question.cause)


def _keep(game: WorkingState, question: q.ChooseKeep, seat: int, move: Move) -> None:
    game.seats[seat] = replace(game.seats[seat], claims=())
    game.events.append(e.Exchanged(seat))
    game.steps.append(ops.Return(seat, game.seats[seat].held - question.count))
    game.steps.append(ops.Arrange(seat, question.count))


def _pick(game: WorkingState, question: q.DraftPick, seat: int, move: Move) -> None:
    game.events.append(e.Picked(seat))
    game.steps += (answered_by(question, seat), ops.Pick(seat, game.rules.characters))


def _show(game: WorkingState, question: q.ChooseShow, seat: int, move: Move) -> None:
    game.events.append(e.Showed(seat, question.to))
    game.steps.append(q.Judge(game.next_number(), (question.to,), seat))
    game.steps.append(ops.Show(seat, question.to))


def _judge(game: WorkingState, question: q.Judge, seat: int, move: Move) -> None:
    discarded = move.verb is Verb.DISCARD
    game.events.append(e.Judged(seat, question.holder, discarded))
    if discarded:
        game.steps += (ops.Draw(((question.holder, 1),)), ops.Return(question.holder, 1))


_ANSWERS: dict[type[Step], Callable[[WorkingState, Any, int, Move], None]] = {
    q.ChooseAction: _act,
    q.ChallengeWindow: _challenge_or_pass,
    q.BlockWindow: _block_or_pass,
    q.AnswerChallenge: _prove_or_concede,
    q.LoseCard: _reveal,
    q.ChooseKeep: _keep,
    q.DraftPick: _pick,
    q.ChooseShow: _show,
    q.Judge: _judge,
}


def _make_claim(game: WorkingState, claim: q.Claim) -> None:
    seat = claim.seat
    player = game.seats[seat]
    if claim.denies:
        _forget_claim(game, seat, claim.character)
    elif claim.character not in player.claims:
        game.seats[seat] = replace(player, claims=(*player.claims, claim.character))
    game.steps.append(q.ChallengeWindow(game.next_number(), playing_but(game.seats, seat), claim))


def _forget_claim(game: WorkingState, seat: int, character: Character) -> None:
    player = game.seats[seat]
    if character in player.claims:
        game.seats[seat] = replace(player, claims=without(player.claims, (character,)))


def _prove(game: WorkingState, question: q.AnswerChallenge, cards: Cards) -> None:
    claim, seat, challenger = question.claim, question.claim.seat, question.challenger
    game.events.append(e.Proved(seat, claim, cards, challenger))
    if len(cards) == game.seats[seat].influence:
        game.seats[seat] = replace(game.seats[seat], claims=())
    else:
        _forget_claim(game, seat, cards[0])
    uphold(game, claim)
    game.steps.append(q.LoseCard(game.next_number(), (challenger,), q.Cause.WRONG_CHALLENGE))
    game.steps += (ops.Draw(((seat, len(cards)),)), ops.TurnOver(seat, cards, to_court=True))


def _concede(game: WorkingState, question: q.AnswerChallenge, card: Character) -> None:
    claim, seat, action = question.claim, question.claim.seat, game.turn.action
    assert action
    game.events.append(e.Conceded(seat, claim, question.challenger))
    _forget_claim(game, seat, claim.character)
    if claim.blocks:
        game.turn = replace(game.turn, block=None)
    else:
        game.steps = [END_TURN]
        if action.cost:
            game.add_coins(seat, action.cost)
            game.events.append(e.Refunded(seat, action.cost))
    _lose(game, seat, card, q.Cause.FAILED_CLAIM)


def _lose(game: WorkingState, seat: int, card: Character, cause: q.Cause) -> None:
    loser = game.seats[seat]
    dead = (*loser.dead, card)
    game.events.append(e.Lost(seat, card, cause))
    if loser.influence > 1:
        game.seats[seat] = replace(loser, influence=loser.influence - 1, dead=dead)
        _forget_claim(game, seat, card)
    else:
        game.seats[seat] = replace(loser, influence=0, dead=dead, claims=())
        game.events.append(e.WentOut(seat))
        game.steps += (ops.Retire(seat), COUNT_SURVIVORS)
    game.steps.append(ops.TurnOver(seat, (card,), to_court=False))

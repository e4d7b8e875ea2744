"""The engine's four inputs, and what each does. Each gives the next state, with what happened."""

from msgspec.structs import replace

from coup_engine import events as e
from coup_engine import operations as ops
from coup_engine import questions as q
from coup_engine.cards import Cards, Character, Side, without
from coup_engine.legality import check
from coup_engine.moves import IllegalMove, Move, Verb, actions_for
from coup_engine.rules import HAND_SIZE, MAX_SEATS, MIN_SEATS, STARTING_COINS, Rules
from coup_engine.state import AutoStep, Seat, State, Step, Turn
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
    return settle(game)


def play(state: State, seat: int, move: Move, hand: Cards | None = None) -> StateAndEvents:
    """Make a move, or raise IllegalMove. With no `hand` to check it against, it must be public."""
    move = check(state, seat, move, hand)
    game = WorkingState(state)
    answer(game, seat, move)
    return settle(game)


def finish(state: State, first: int | None = None) -> StateAndEvents:
    """The dealer has done the awaited operation. `first` is the result of `Begin`."""
    game = WorkingState(state)
    match operation := game.steps.pop():
        case ops.Draw():
            for seat, count in operation.counts:
                game.add_cards(seat, count)
                game.court -= count
        case ops.TurnOver():
            game.add_cards(operation.seat, -len(operation.cards))
            game.court += len(operation.cards) if operation.to_court else 0
        case ops.Return():
            game.add_cards(operation.seat, -operation.count)
            game.court += operation.count
        case ops.Pick():
            game.add_cards(operation.seat, 1)
        case ops.Begin():
            assert first is not None
            _deal(game, game.playing_from(first))
    return settle(game)


def leave(state: State, seat: int) -> StateAndEvents:
    """A seat leaves or is dropped, at any moment."""
    if not is_needed(state, seat):
        raise IllegalMove("they are already out" if state.steps else "the game is over")
    game = WorkingState(state)
    _remove_seat(game, seat)
    return settle(game)


def is_needed(state: State, seat: int) -> bool:
    """Whether the game still waits, or will wait, for anything from this seat."""
    return bool(state.steps) and (seat in state.playing or ops.Retire(seat) in state.steps)


def _deal(game: WorkingState, first: int) -> None:
    size = len(game.seats)
    game.turn = Turn(0, first)
    if game.rules.short_start and size == 2:
        game.add_coins(first, -1)
    if game.rules.reformation:
        for place in range(size):
            game.change((first + place) % size, side=tuple(Side)[place % 2])
    _after_the_deal(game)
    each = 1 if game.rules.drafts(size) else HAND_SIZE
    game.steps.append(ops.Draw(tuple((seat, each) for seat in game.playing_but(None))))


def _after_the_deal(game: WorkingState) -> None:
    game.steps.append(AutoStep.FIRST_TURN)
    if game.rules.drafts(len(game.seats)):
        game.ask(q.DraftPick, (0, 1))


def _remove_seat(game: WorkingState, seat: int) -> None:
    """Take out a seat that is still in, or that is out but has not yet retired."""
    leaver = game.seats[seat]
    if leaver.influence:
        game.court += leaver.held
        game.change(seat, coins=0, influence=0, held=0, claims=(), left=True)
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
    return step is AutoStep.END_TURN or isinstance(step, q.LoseCard | ops.Operation)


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

"""The engine's four inputs. Each takes a state and returns the next, with what happened."""

from msgspec.structs import replace

from coup_engine import events as e
from coup_engine import operations as ops
from coup_engine import questions as q
from coup_engine.cards import Cards, Side, without
from coup_engine.legality import check
from coup_engine.move_effects import answer, answered_by
from coup_engine.moves import IllegalMove, Move
from coup_engine.rules import HAND_SIZE, MAX_SEATS, MIN_SEATS, STARTING_COINS, Rules
from coup_engine.state import AutoStep, Seat, State, Step, Turn
from coup_engine.turns import count_survivors, settle
from coup_engine.working_state import StateAndEvents, WorkingState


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

"""What must hold at every moment of seeded random games, for every table size and rule set."""

from collections import Counter
from itertools import combinations_with_replacement, product
from random import Random

import pytest

from coup_engine import Character, IllegalMove, Move, OpenDealer, OpenGame, Rules, Verb, inputs
from coup_engine import events as e
from coup_engine import questions as q
from coup_engine.legality import legal_moves
from coup_engine.rules import FORCED_COUP_COINS, MAX_SEATS, MIN_SEATS, STARTING_COINS
from coup_engine.view import secret_events

BOTH = (False, True)
TABLES = [
    *((Rules(*options), 2) for options in product(BOTH, repeat=4)),
    *(
        (Rules(*options), seats)
        for seats in range(MIN_SEATS + 1, MAX_SEATS + 1)
        for options in product(BOTH, repeat=2)
    ),
]
MOST_MOVES = 5_000

every_table = pytest.mark.parametrize(
    ("ruleset", "seats"),
    TABLES,
    ids=[
        "-".join([str(seats), *(name for name in Rules.__struct_fields__ if getattr(each, name))])
        for each, seats in TABLES
    ],
)


def moments(ruleset, seats, seed):
    """A random game at each moment, the last included. Players leave in games with odd seeds.

    How gladly players pass varies: if they never did, a large table would challenge every claim.
    """
    random = Random(f"{ruleset} {seats} {seed}")
    most_blocks = (0, 0.7, 0.95)[seed % 3]
    game = OpenGame.deal(ruleset, seats, random)
    for _ in range(MOST_MOVES):
        yield game
        if game.state.winner is not None:
            return
        seat = random.choice(game.state.question.seats)
        moves = game.view(seat).moves
        if seed % 2 and random.random() < 0.02:
            game.leave(random.choice(game.state.playing))
        elif moves[0].verb is Verb.PASS and random.random() < most_blocks:
            game.play(seat, moves[0])
        else:
            game.play(seat, random.choice(moves))
    pytest.fail("the game does not end")


@every_table
def test_cards_and_coins_add_up_and_the_game_ends(ruleset, seats):
    for seed in range(12):
        for game in moments(ruleset, seats, seed):
            check_cards(game)
            check_coins(game)
        state = game.state
        assert state.playing == (state.winner,)
        assert state.question is None
        assert [event for event in game.events if isinstance(event, e.Won)] == [e.Won(state.winner)]
        check_the_ledger(game)


def check_cards(game):
    state, sights = game.state, game.dealer.sights
    held = [card for sight in sights for card in sight.hand]
    deck = state.rules.deck(len(state.seats))
    if state.rules.drafts(len(state.seats)):
        draws = [event.cards for event in game.events if isinstance(event, e.Drew)]
        picks = sum(isinstance(event, e.Picked) for event in game.events)
        deck += tuple(card for (card,) in draws[2 : 2 + picks])  # They follow the two dealt.
    assert sorted([*game.dealer.court, *held, *state.dead]) == sorted(deck)
    assert state.court == len(game.dealer.court)
    for index, (seat, sight) in enumerate(zip(state.seats, sights, strict=True)):
        assert seat.held == len(sight.hand)
        assert seat.left or seat.influence + len(seat.dead) == 2
        choosing = isinstance(state.question, q.ChooseKeep | q.DraftPick)
        if state.winner is None and not (choosing and index in state.question.seats):
            assert seat.held == seat.influence


def check_coins(game):
    state = game.state
    assert state.reserve >= 0
    assert all(seat.coins >= 0 for seat in state.seats)
    if isinstance(state.question, q.ChooseAction):
        assert all(seat.influence or not seat.coins for seat in state.seats)


def check_the_ledger(game):
    """The events alone account for the winner's coins and for the Reserve."""
    state = game.state
    purses, reserve = Counter(dict.fromkeys(range(len(state.seats)), STARTING_COINS)), 0
    for event in game.events:
        match event:
            case e.Acted():
                purses[event.seat] -= event.paid
                reserve += event.paid if event.verb is Verb.CONVERT else 0
            case e.Took() | e.Refunded():
                purses[event.seat] += event.coins
                if isinstance(event, e.Took):
                    purses[event.victim] -= event.coins
                    reserve -= event.coins if event.verb is Verb.EMBEZZLE else 0
    if state.rules.short_start:
        turns = [event.seat for event in game.events if isinstance(event, e.TurnBegan)]
        purses[turns[0] if turns else state.turn.actor] -= 1
    assert (state.seats[state.winner].coins, state.reserve) == (purses[state.winner], reserve)


@every_table
def test_each_listed_move_is_accepted_and_so_is_the_default(ruleset, seats):
    for seed in range(4):
        for game in moments(ruleset, seats, seed):
            state = game.state
            for seat in state.question.seats[:2] if state.question else ():
                view = game.view(seat)
                moves = view.moves
                assert len(set(moves)) == len(moves)
                assert view.default_move() in moves
                # A referee, who sees no hand, must let the public part of each through.
                assert {move.public() for move in moves} <= set(legal_moves(state, seat, None))
                for move in moves:
                    assert inputs.play(state, seat, move, view.hand)[0] != state
                if isinstance(state.question, q.ChooseAction):
                    check_actions(state, seat, moves)


def check_actions(state, seat, moves):
    me = state.seats[seat]
    assert ({move.verb for move in moves} == {Verb.COUP}) == (me.coins >= FORCED_COUP_COINS)
    sides = {state.seats[other].side for other in state.playing}
    for move in moves:
        if move.target is not None:
            assert move.target in state.playing
        if move.target is not None and move.verb is not Verb.CONVERT:
            assert move.target != seat
            assert len(sides) == 1 or state.seats[move.target].side != me.side


@every_table
def test_an_open_game_is_the_engines_inputs_one_by_one(ruleset, seats):
    """A table takes each input alone, and works out the secret events from the seats' sights."""

    def deal(state, events, choice=()):
        while operation := state.operation:
            before = list(dealer.sights)
            dealer.perform(operation, choice)
            for seat, sight in enumerate(dealer.sights):
                events += secret_events(operation, seat, before[seat], sight)
            state, more = inputs.finish(state)
            events += more
        return state, events

    for first in range(seats):
        random, game = Random(first), OpenGame.deal(ruleset, seats, Random(first), first)
        dealer = OpenDealer(ruleset.deck(seats), [()] * seats, Random(first).choice)
        start = inputs.finish(inputs.new_game(ruleset, seats), first)
        assert deal(*start) == (game.state, game.events)
        while question := game.state.question:
            view = game.view(random.choice(question.seats))
            move = random.choice(view.moves)
            expected = deal(*inputs.play(view.state, view.seat, move, view.hand), move.cards)
            events = game.play(view.seat, move)
            assert (game.state, events) == expected


def conceivable_moves(seats):
    piles = [pile for n in (1, 2) for pile in combinations_with_replacement(sorted(Character), n)]
    return [
        *(Move(verb, target) for verb in Verb for target in (None, *range(-1, seats + 1))),
        *(Move(verb, None, pile) for verb in Verb for pile in piles),
        *(Move(verb, 0, (Character.DUKE,)) for verb in Verb),
    ]


@every_table
def test_each_other_move_is_refused_and_changes_nothing(ruleset, seats):
    """All moves are tried at the first question of each kind, and some at every other moment."""
    candidates, random, met = conceivable_moves(seats), Random(seats), set()
    for seed in (1, 2):
        for game in moments(ruleset, seats, seed):
            before = game.state, list(game.dealer.sights), len(game.events)
            question = game.state.question
            tries = [(random.randrange(seats), random.choice(candidates)) for _ in range(3)]
            if question:  # A move that is right for one seat is the likeliest to slip through.
                tries.append((random.randrange(seats), game.view(question.seats[0]).moves[-1]))
            if type(question) not in met:
                met.add(type(question))
                tries += [(question.seats[0] if question else 0, move) for move in candidates]
            listed = [game.view(seat).moves for seat in range(seats)]
            accepted = [
                (seat, move)
                for seat, move in tries
                if move not in listed[seat] and not is_refused(game, seat, move)
            ]
            assert not accepted
            assert (game.state, game.dealer.sights, len(game.events)) == before


def is_refused(game, seat, move):
    try:
        game.play(seat, move)
    except IllegalMove as reason:
        return bool(str(reason))
    return False


@every_table
def test_a_game_of_default_moves_ends(ruleset, seats):
    """Everybody takes income up to the forced coup, whose target must be legal with sides too."""
    game = OpenGame.deal(ruleset, seats, Random(seats))
    for _ in range(MOST_MOVES):
        if question := game.state.question:
            game.play(question.seats[0], game.view(question.seats[0]).default_move())
    assert game.state.winner is not None


def test_the_random_games_reach_every_question_event_and_move():
    seen = set()
    for seats, seed in product((2, 4), range(30)):
        for game in moments(Rules(inquisitor=True, reformation=True), seats, seed):
            if question := game.state.question:
                seen |= {type(question), *(m.verb for m in game.view(question.seats[0]).moves)}
        seen |= set(map(type, game.events))
    events = {*e.Event.__subclasses__(), *e.Secret.__subclasses__()} - {e.Secret}
    assert seen == {*q.Question.__subclasses__(), *events, *Verb}

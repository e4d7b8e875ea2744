"""The same random games give the same results under the encrypted dealer and the open one."""

from collections import Counter
from copy import deepcopy
from random import Random

import pytest

from coup_engine import Verb, inputs
from coup_engine import operations as ops
from coup_engine.cards import without
from coup_engine.open_game import OpenDealer
from coup_engine.rules import MAX_SEATS, MIN_SEATS, Rules
from coup_engine.view import View
from coup_protocol.dealer.faces import CHARACTERS
from tests.support.dealer_seats import Party
from tests.support.patching import patch


class TwinGame:
    """One engine, whose every operation both dealers do. After each they must agree."""

    def __init__(self, ruleset, seats, seed):
        self.random = Random(seed)
        self.state = inputs.new_game(ruleset, seats)
        self.party = Party(seats, seed)
        self.open = OpenDealer(ruleset.deck(seats), [()] * seats, None)
        self.choice = ()
        self.in_operation = False
        self.unsealed = set()
        self.favourites = []  # verbs that are played whenever they can be
        self.played = set()

    def fork(self):
        """A copy to go another way with. What is immutable is shared."""
        shared = [self.state, self.party.dealer, *self.party.secrets]
        return deepcopy(self, {id(each): each for each in shared})

    def step(self):
        """One move, or one message of the dealer's."""
        if (operation := self.state.operation) is None:
            seat = self.random.choice(self.state.question.seats)
            view = View(self.state, seat, self.party.sight(seat))
            liked = [move for move in view.moves if move.verb in self.favourites]
            move = self.random.choice(liked or view.moves)
            self.played.add(move.verb)
            self.state, _ = inputs.play(self.state, seat, move, view.hand)
            self.choice = move.cards
            return
        if not self.in_operation:
            self.party.begin(operation)
        if self.party.dealer.waiting:
            self.party.step(self.choice)
        self.in_operation = bool(self.party.dealer.waiting)
        if not self.in_operation:
            self._compare(operation)
            self.state, _ = inputs.finish(self.state, self.party.dealer.first)

    def leave(self, seat, sealed):
        self.state, _ = inputs.leave(self.state, seat)
        if not sealed:
            self.unsealed.add(seat)
        self.party.drop(seat, sealed=sealed)
        self.open.drop(seat)
        self.in_operation = False

    def can_leave(self):
        """The seats that may leave. A mover's operation is part of its move, and is never cut."""
        if isinstance(self.state.operation, ops.MoversOperation):
            return []
        return [
            seat
            for seat in self.party.dealer.state.keyholders
            if inputs.is_needed(self.state, seat)
        ]

    def check_the_audit(self):
        result = self.party.audit()
        assert result.foul is None
        assert result.seeds == self.party.seeds(*result.seeds)
        gone = self.unsealed & self.party.dealer.commitments.keys()
        assert set(result.missing) >= gone
        assert gone or not result.missing

    def _compare(self, operation):
        if isinstance(operation, ops.Draw):
            # The open dealer is told what came up, and fails if its own Court lacks that card.
            due = iter([card for to, _ in operation.counts for card in self.party.sight(to).drawn])
            patch(self.open, "_next_card", lambda _: next(due))
        self.open.perform(operation, self.choice)
        assert [self.party.sight(seat) for seat in range(len(self.state.seats))] == self.open.sights
        assert Counter(self._court()) == Counter(self.open.court)
        if isinstance(operation, ops.Rebuild):
            held = [card for sight in self.open.sights for card in sight.hand]
            assert sorted(self._court()) == sorted(without(operation.pile, held))

    def _court(self):
        state = self.party.dealer.state
        seeds = self.party.seeds(*state.keyholders)
        secret = sum(state.hashes(seat).card_secret(seed) for seat, seed in seeds.items())
        return [CHARACTERS[card.decrypt(secret)] for card in state.court]


RULE_SETS = [Rules(inquisitor=i, reformation=r) for i in (False, True) for r in (False, True)]
TABLES = [
    *((ruleset, seats) for ruleset in RULE_SETS for seats in (2, 3, 4)),
    (Rules(draft=False), 2),
    (Rules(draft=False, short_start=True, inquisitor=True), 2),
    *((RULE_SETS[seats % 4], seats) for seats in range(5, MAX_SEATS + 1)),
]
LEADS_TO = {
    Verb.PROVE: (Verb.EMBEZZLE, Verb.CHALLENGE),
    Verb.DISCARD: (Verb.EXAMINE, Verb.PASS),
    Verb.RETURN: (Verb.EXAMINE, Verb.PASS),
    Verb.KEEP: (Verb.EXCHANGE, Verb.PASS),
}


def test_every_table_size_is_played():
    assert {seats for _, seats in TABLES} == set(range(MIN_SEATS, MAX_SEATS + 1))


@pytest.mark.parametrize(("seed", "table"), list(enumerate(TABLES)))
def test_a_whole_game(seed, table):
    game = TwinGame(*table, seed)
    while game.state.steps:
        game.step()
    game.check_the_audit()


@pytest.mark.parametrize("verb", LEADS_TO)
def test_a_whole_game_with_a_move_that_chance_may_miss(verb):
    game = TwinGame(Rules(inquisitor=True, reformation=True), 3, seed=1)
    game.favourites = [verb, *LEADS_TO[verb]]
    while verb not in game.played:
        game.step()
    game.favourites = []
    while game.state.steps:
        game.step()
    game.check_the_audit()


@pytest.mark.parametrize("seed", range(6))
def test_a_whole_game_that_seats_leave(seed):
    game = TwinGame(RULE_SETS[seed % 4], 3 + seed % 3, seed)
    while game.state.steps:
        if game.can_leave() and game.random.random() < 0.03:
            game.leave(game.random.choice(game.can_leave()), sealed=seed % 2 == 0)
        else:
            game.step()
    game.check_the_audit()


def messages_of(kind, seats):
    """A game before each message of the first operation of this kind that has them all."""
    for seed in range(100):
        game = TwinGame(Rules(), seats, seed)
        while game.state.steps and not is_at(game, kind):
            if kind is ops.Rebuild and game.state.question:
                game.leave(1, sealed=True)
            else:
                game.step()
        if game.state.steps:
            break
    forks = [game.fork()]
    game.step()
    while game.in_operation:
        forks.append(game.fork())
        game.step()
    return forks


def is_at(game, kind):
    state = game.party.dealer.state
    has_all_rounds = kind is not ops.Retire or not state.shuffled
    is_redraw = kind is not ops.Draw or (state.fingerprints and not state.shuffled)
    return isinstance(game.state.operation, kind) and has_all_rounds and is_redraw


@pytest.mark.parametrize(
    ("kind", "seats", "messages"),
    [
        (ops.Begin, 3, 6),
        (ops.Draw, 3, 5),
        (ops.Return, 3, 2),
        (ops.Retire, 4, 2),
        (ops.Rebuild, 4, 12),
    ],
)
def test_any_seat_may_leave_before_any_message(kind, seats, messages):
    forks = messages_of(kind, seats)
    assert len(forks) == messages
    for number, before in enumerate(forks):
        for seat in before.can_leave():
            game = before.fork()
            game.leave(seat, sealed=(number + seat) % 2 == 0)
            while game.state.operation:
                game.step()
            game.check_the_audit()

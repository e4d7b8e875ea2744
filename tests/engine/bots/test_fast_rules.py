"""The play-outs' model against the engine: from every move of random games to the turn's end."""

from collections import deque
from random import Random

from coup_engine import OpenGame, Verb
from coup_engine import inputs as engine
from coup_engine import questions as q
from coup_engine.bots import load_policy
from coup_engine.bots.fast_rules import FastRules
from coup_engine.open_game import OpenDealer
from tests.engine.bots.games import TABLES


class Moment:
    """The engine's game just before a move, then that move and the cards that it drew."""

    def __init__(self, game):
        self.state, self.question = game.state, game.state.question
        self.hands = [sight.hand for sight in game.dealer.sights]
        self.shown = [sight.shown for sight in game.dealer.sights]
        self.court = sorted(game.dealer.court)
        self.draws = []


class Echo(FastRules):
    """Makes the choices that were made in the engine, and checks that it asks the same seats."""

    def __init__(self, first, later):
        super().__init__(first.state)
        self.reset(first.hands, first.court)
        self.first, self.later = first, deque(later)
        self.draws = deque(card for moment in (first, *later) for card in moment.draws)

    def next_move(self, kinds, player):
        moment = self.later.popleft()
        assert isinstance(moment.question, kinds)
        assert moment.seat == player.seat
        return moment.move

    def draw(self):
        self.court.remove(self.draws[0])
        return self.draws.popleft()

    def choose_challenger(self, claimant, card, among):
        waiting = {player.seat for player in among} - {claimant.seat}
        while waiting:
            moment = self.later.popleft()
            assert set(moment.question.seats) == waiting
            assert (moment.question.claim.seat, moment.question.claim.character) == (
                claimant.seat,
                card,
            )
            if moment.move.verb is Verb.CHALLENGE:
                return self.players[moment.seat]
            waiting.remove(moment.seat)
        return None

    def choose_block(self, player):
        return next(iter(self.next_move(q.BlockWindow, player).cards), None)

    def will_prove(self, player):
        claim, move = self.later[0].question.claim, self.later[0].move
        proves = move.verb is Verb.PROVE if claim.denies else move.cards == (claim.character,)
        return proves and bool(self.next_move(q.AnswerChallenge, player))

    def choose_loss(self, player):
        return self.next_move(q.LoseCard | q.AnswerChallenge, player).cards[0]

    def choose_keep(self, player, count):
        assert self.later[0].question.count == count
        return self.next_move(q.ChooseKeep, player).cards

    def choose_shown(self, player):
        if isinstance(self.first.question, q.Judge):
            return self.first.shown[player.seat]
        return self.next_move(q.ChooseShow, player).cards[0]

    def will_discard(self, card):
        return self.next_move(q.Judge, self.actor).verb is Verb.DISCARD


def random_game(rules, size, random):
    moments, policy = [], load_policy("random")()

    def next_card(court):
        card = random.choice(court)
        if moments:
            moments[-1].draws.append(card)
        return card

    start = engine.finish(engine.new_game(rules, size), random.randrange(size))
    game = OpenGame(start, OpenDealer(rules.deck(size), [()] * size, next_card))
    while question := game.state.question:
        moments.append(moment := Moment(game))
        in_order = isinstance(question, q.BlockWindow)  # as the model asks them
        moment.seat = question.seats[0] if in_order else random.choice(question.seats)
        moment.move = policy.choose(game.view(moment.seat), [], random)
        if isinstance(question, q.ChallengeWindow) and random.random() < 0.7:
            moment.move = game.view(moment.seat).default_move()  # or few turns would get far
        game.play(moment.seat, moment.move)
    return [*moments, Moment(game)]


def check(first, later, end):
    model = Echo(first, later)
    model.answer(first.seat, first.move)
    assert not model.later
    assert not model.draws
    assert [tuple(sorted(player.hand)) for player in model.players] == end.hands
    assert sorted(model.court) == end.court
    assert model.reserve == end.state.reserve
    assert model.dead == {card: end.state.dead.count(card) for card in end.state.rules.characters}
    seats = end.state.seats
    assert [(player.seat, player.coins, player.side) for player in model.alive] == [
        (seat, seats[seat].coins, seats[seat].side) for seat in end.state.playing
    ]
    if isinstance(end.question, q.ChooseAction):
        model.next_turn()
        assert model.actor.seat == end.state.turn.actor
        rivals = tuple(player.seat for player in model.rivals(model.actor))
        assert rivals == end.state.opponents(model.actor.seat)


def test_the_model_follows_the_engine_move_for_move():
    verbs = set()
    for seed in range(280):
        moments = random_game(*TABLES[seed % len(TABLES)], Random(seed))
        for start, first in enumerate(moments[:-1]):
            end = start + 1
            while not isinstance(moments[end].question, q.ChooseAction | q.DraftPick | None):
                end += 1
            check(first, moments[start + 1 : end], moments[end])
            verbs.add(first.move.verb)
    assert verbs == set(Verb)

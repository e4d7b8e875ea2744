from collections import Counter
from random import Random

from coup_engine import OpenGame, Rules, Verb
from coup_engine.bots import load_policy
from coup_engine.bots.reputation import DOUBTS, LIES, Reputation
from coup_engine.bots.self_play import play_out
from tests.engine.bots.games import position, seen_by
from tests.support.patching import patch


def game_of(bot, seed):
    game = OpenGame.deal(Rules(draft=False), 2, random := Random(seed))
    play_out(game, [load_policy(bot)(), load_policy("normal")()], random)
    return game


def reputation_of(bot, games, known=Reputation()):  # noqa: B008 (it is frozen)
    for seed in range(games):
        known = known.after(Rules(draft=False), 2, 0, game_of(bot, seed).events)
    return known


def test_a_hand_that_was_never_opened_tells_of_no_lie():
    game = game_of("duke", 1)
    opened = Reputation().after(game.state.rules, 2, 0, game.events)
    closed = Reputation().after(game.state.rules, 2, 0, seen_by(game, None))
    assert opened.yes[LIES] > closed.cases[LIES] == 0
    assert opened.cases[DOUBTS] == closed.cases[DOUBTS] > 0


def test_old_games_fade():
    reformed = reputation_of("honest", 25, reputation_of("duke", 25))
    assert reformed.yes[LIES] < 0.15 * reformed.cases[LIES]


def verbs(known, script):
    view, events, names = position(script)
    bot = load_policy("hard")()
    patch(bot, "reputations", {names.index("Bo"): known})
    return Counter(bot.choose(view, events, Random(seed)).verb for seed in range(40))


def test_hard_challenges_a_known_liar_and_believes_an_honest_player():
    script = "seat Bo 2 captain captain; seat Me 2 assassin contessa; Bo tax"
    assert verbs(reputation_of("duke", 10), script)[Verb.CHALLENGE] > 20
    assert verbs(reputation_of("honest", 10), script)[Verb.CHALLENGE] < 4


def test_hard_bluffs_the_trusting_and_not_the_suspicious():
    script = "seat Me 2 assassin contessa; seat Bo 2 captain captain"
    assert verbs(reputation_of("honest", 10), script)[Verb.TAX] > 20
    assert verbs(reputation_of("challenger", 10), script)[Verb.TAX] < 4

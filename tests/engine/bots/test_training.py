"""The tables that `hard` is trained at, against the engine, and the network against numpy's."""

import shutil
from collections import deque
from random import Random

import numpy as np
import pytest

from coup_engine import Move, OpenGame, Rules, Verb
from coup_engine import inputs as engine
from coup_engine.bots import network
from coup_engine.bots.beliefs import BeliefTracker
from coup_engine.bots.features import FEATURES, ON, features_of, output_of, slots_of
from coup_engine.bots.reputation import Reputation
from coup_engine.open_game import OpenDealer
from tests.engine.bots.games import seen_by
from tests.training.arena import Arena, call
from tests.training.learner import WIDTHS, forward, layers

needs_compiler = pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")

DEALT, DREW, MOVED, OBSERVED = range(4)


def traced(seed, size, has_habits, steps):
    """What happened at one table, and all that the network was shown there."""
    lines, shown, random = np.zeros(500 * steps, np.int32), deque(), Random(seed)
    call("set_trace", lines)
    try:
        arena = Arena(seed, [size], [has_habits])
        for _ in range(steps):
            shown.append(arena.features[0].tolist())
            arena.step([random.choice(np.flatnonzero(arena.open[0]))])
    finally:
        call("set_trace", None)
    return lines[1 : 1 + 6 * lines[0]].reshape(-1, 6).tolist(), shown


def replay(lines, shown):
    """Play the same in the engine, and yield each move."""
    draws = deque(line[4] for line in lines if line[0] == DREW)
    game, known, output = None, [], None
    for kind, seat, verb, target, *places in lines:
        if kind == DEALT:
            size, games_known = seat, target
            if games_known:
                assert game.state.winner is not None
                after = [
                    r.after(game.state.rules, size, s, game.events) for s, r in enumerate(known)
                ]
            known = after[1:] + after[:1] if games_known else [Reputation()] * size
            rules = Rules(*[bool(verb >> bit & 1) for bit in range(4)])
            dealer = OpenDealer(
                rules.deck(size), [()] * size, lambda _, r=rules: r.characters[draws.popleft()]
            )
            game = OpenGame(engine.finish(engine.new_game(rules, size), 0), dealer)
            trackers = [BeliefTracker() for _ in range(size)]
        elif kind == OBSERVED:
            output = verb
        elif kind == MOVED:
            cards = tuple(sorted(rules.characters[place] for place in places if place >= 0))
            move = Move(list(Verb)[verb], None if target < 0 else target, cards)
            if output is not None:
                beliefs = trackers[seat].beliefs(game.view(seat), seen_by(game, seat))
                slots = slots_of(beliefs)
                assert features_of(beliefs, slots, dict(enumerate(known))) == shown.popleft()
                assert output_of(game.view(seat), slots, move) == output
                output = None
            game.play(seat, move)
            yield move, known[0].games


@needs_compiler
def test_training_follows_the_engine_and_shows_the_network_what_a_game_does(monkeypatch):
    monkeypatch.setattr("tests.training.arena.FLAGS", ())  # quicker to compile
    verbs, longest = set(), 0
    for seed, size in enumerate([2, 2, 2, 2, 3, 3, 4, 4, 7, 10]):
        lines, shown = traced(seed, size, seed % 2, steps=200)
        for move, games_known in replay(lines, shown):
            verbs.add(move.verb)
            longest = max(longest, games_known)
        assert not shown
    assert verbs == set(Verb)
    assert longest > 10


def test_whole_numbers_give_what_training_computes(monkeypatch, tmp_path):
    random = np.random.default_rng(0)
    weights = [each + random.normal(0, 0.05, each.shape) for each in layers(WIDTHS, random)]
    (path := tmp_path / "weights").write_bytes(network.encode([each.tolist() for each in weights]))
    monkeypatch.setattr(network, "WEIGHTS_FILE", path)
    monkeypatch.setattr(network, "_layers", network._layers.__wrapped__)
    features = random.integers(-ON, ON + 1, FEATURES)
    expected = forward(weights, features / ON)[-1]
    assert network.evaluate(features.tolist()) == pytest.approx(expected.tolist(), abs=0.05)

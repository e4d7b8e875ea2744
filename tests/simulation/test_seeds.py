"""The fixed seeds. To run more, or one that failed: python -m tests.simulation --help"""

import pytest

from tests.simulation.adversary.scenario import run as with_adversary
from tests.simulation.scenario import run


@pytest.mark.parametrize("seed", range(200))
def test_seed(seed):
    run(seed)


@pytest.mark.parametrize("seed", range(200, 215))
def test_seed_with_invited_guests(seed):
    run(seed, internet=True)


def test_seeds_with_pauses():
    worlds = [story(seed, pauses=True) for seed in range(6) for story in (run, with_adversary)]
    clocks = [each.game.referee.play.clock for w in worlds for each in w.processes if each.game]
    assert any(clock.pauses for clock in clocks)
    assert any(clock.more_times for clock in clocks)


def test_a_seed_repeats_byte_for_byte():
    first, second = ([process.records for process in run(3).processes] for _ in range(2))
    assert first == second
    assert all(first)

"""The fixed seeds. To run more, or one that failed: python -m tests.simulation --help"""

import pytest

from tests.simulation.scenario import run


@pytest.mark.parametrize("seed", range(200))
def test_seed(seed):
    run(seed)


@pytest.mark.parametrize("seed", range(200, 215))
def test_seed_with_invited_guests(seed):
    run(seed, internet=True)


def test_a_seed_repeats_byte_for_byte():
    first, second = ([process.records for process in run(3).processes] for _ in range(2))
    assert first == second
    assert all(first)

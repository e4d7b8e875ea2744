"""A short, seeded run of every target. `make fuzz` is the long one."""

from random import Random

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from tests.fuzz.tape import Tape
from tests.fuzz.targets import PARSERS, TABLES

# Hypothesis's own bytes are mostly zeros, and on a tape a zero is the tamest choice.
SEEDS = st.integers(0, 2**32).map(Random)


def seeded(examples):
    return settings(
        max_examples=examples,
        derandomize=True,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )


@pytest.mark.parametrize("parse", PARSERS)
@seeded(40)
@given(anything=st.binary() | st.text().map(str.encode), random=SEEDS)
def test_a_parser_raises_only_our_own_errors(parse, anything, random):
    parse(anything)
    for good in random.choices(PARSERS[parse], k=10):
        parse(Tape(random.randbytes(120)).mangle(good))


@pytest.mark.parametrize("play", TABLES)
@seeded(40)
@given(random=SEEDS)
def test_a_live_table_outlasts_wild_messages(play, random):
    play(random.randbytes(1000))

"""Makes the real dealer deal the same cards again."""

import os
from contextlib import ExitStack
from pathlib import Path
from random import Random
from unittest import mock

from coup_protocol.core.local.seats import OwnSeats
from coup_protocol.net import new_session
from tests.support.evening import ROOT

# For `coup` in another process. The SSH server hands down little else to its guests' processes.
SEEDED = {
    "PYTHONPATH": os.pathsep.join(
        str(ROOT / folder)
        for folder in (Path(__file__).with_name("seeded_site"), ".", "engine", "protocol")
    )
}


def seeded_sessions(seed):
    """Until it is closed, a session's random bytes follow from the seed and its player's name."""
    config, compose = new_session._config, OwnSeats.compose

    def seeded_config(profile, _entropy, *others):
        return config(profile, _entropy_of(f"{seed} {profile.name}"), *others)

    def compose_in_turn(seats, seat):
        """A shuffle depends on the order of the log before it, so the seats must not race."""
        state = seats._play.state
        is_dealing = state.question is None and state.winner is None
        return None if is_dealing and seat > min(seats._play.waiting) else compose(seats, seat)

    patches = ExitStack()
    patches.enter_context(mock.patch.object(new_session, "_config", seeded_config))
    patches.enter_context(mock.patch.object(OwnSeats, "compose", compose_in_turn))
    return patches


def _entropy_of(label):
    """A stream for each size: handshakes come at any time, and must not shift a game's secrets."""
    streams = {}
    return lambda size: streams.setdefault(size, Random(f"{label} {size}")).randbytes(size)

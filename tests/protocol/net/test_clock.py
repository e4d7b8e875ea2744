"""The core's clock counts sleep, and scenes stay on `time.monotonic`."""

import sys
import time

import pytest

from coup_protocol import Timers
from coup_protocol.net.clock import clock
from tests.support.sessions import sees


@pytest.mark.skipif(sys.platform == "win32", reason="there `time.monotonic` counts sleep itself")
async def test_after_a_sleep_a_players_timer_is_whole_and_on_the_usual_clock(club, monkeypatch):
    session = await club.solo(bots=("random",), timers=Timers(500, 500))
    before = await sees(session, lambda scene: scene.game and scene.game.asked)
    monkeypatch.setattr(clock, "_lead_at_start", clock._lead_at_start - 3600)
    monkeypatch.setattr(clock, "_slept", clock._slept)  # so that it is put back
    assert clock.now() - time.monotonic() == pytest.approx(3600, abs=60)
    after = await sees(session, lambda scene: scene.game.countdown != before.game.countdown)
    assert after.game.asked
    assert after.game.countdown.ends - time.monotonic() == pytest.approx(500, abs=60)

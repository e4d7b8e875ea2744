import pytest

from coup_tui.fullscreen.screens.game import key_guard


@pytest.fixture
def unguarded(monkeypatch):
    """For tests that press keys faster than a person could read."""
    for delay in ("SETTLE", "QUIET", "REPEAT"):
        monkeypatch.setattr(key_guard, delay, 0)

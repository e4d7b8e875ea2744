import pytest

from coup_tui.screens.game import guard


@pytest.fixture
def unguarded(monkeypatch):
    """For tests that press keys faster than a person could read."""
    for delay in ("SETTLE", "QUIET", "REPEAT"):
        monkeypatch.setattr(guard, delay, 0)

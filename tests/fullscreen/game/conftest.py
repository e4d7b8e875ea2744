import pytest

from coup_tui.fullscreen.screens.game import keys


@pytest.fixture
def unguarded(monkeypatch):
    """For tests that press keys faster than a person could read."""
    for delay in ("SETTLE", "QUIET", "REPEAT", "TYPING"):
        monkeypatch.setattr(keys, delay, 0)

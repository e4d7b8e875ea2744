import pytest

from coup_tui.client import highlights


@pytest.fixture(autouse=True)
def _brief_moments(monkeypatch):
    """A moment covers the story and delays the results. Its own tests give it time again."""
    monkeypatch.setattr(highlights, "_SECONDS", {})

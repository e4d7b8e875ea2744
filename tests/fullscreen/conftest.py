import pytest

from coup_tui.client import highlights, prompt_controller


@pytest.fixture(autouse=True)
def _brief_moments(monkeypatch):
    """A moment covers the story and delays the results. Its own tests give it time again."""
    monkeypatch.setattr(highlights, "_SECONDS", {})


@pytest.fixture(autouse=True)
def _news_at_once(monkeypatch):
    """So that after a change and a pause, a test reads the new screen and never the old one."""
    monkeypatch.setattr(prompt_controller, "_NEWS_SECONDS", 0)

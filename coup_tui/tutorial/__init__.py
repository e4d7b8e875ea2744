"""A first game with fixed cards: its lessons, and a table that follows them."""

from coup_tui.tutorial.lessons import LESSONS, Lesson, worded
from coup_tui.tutorial.session import TutorialSession

__all__ = ["LESSONS", "Lesson", "TutorialSession", "worded"]

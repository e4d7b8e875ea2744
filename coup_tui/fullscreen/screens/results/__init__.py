"""After the game: who won, whether it was fair, and who lied about what."""

from coup_tui.fullscreen.screens.results.screen import ResultsScreen

__all__ = ["ResultsScreen"]

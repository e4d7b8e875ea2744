"""The first screen."""

from coup_tui.screens.home.screen import HomeScreen

__all__ = ["HomeScreen"]

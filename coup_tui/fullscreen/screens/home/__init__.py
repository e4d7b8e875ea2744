"""The first screen."""

from coup_tui.fullscreen.screens.home.screen import HomeScreen

__all__ = ["HomeScreen"]

"""The screen on which a game is played or watched."""

from coup_tui.fullscreen.screens.game.screen import GameScreen

__all__ = ["GameScreen"]

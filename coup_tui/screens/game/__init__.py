"""The screen on which a game is played or watched."""

from coup_tui.screens.game.screen import GameScreen

__all__ = ["GameScreen"]

"""The table between games."""

from coup_tui.fullscreen.screens.lobby.screen import LobbyScreen

__all__ = ["LobbyScreen"]

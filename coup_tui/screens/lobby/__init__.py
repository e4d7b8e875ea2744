"""The table between games."""

from coup_tui.screens.lobby.screen import LobbyScreen

__all__ = ["LobbyScreen"]

"""Lists of choices for the screens around the table. Keys, arrows and the mouse all work."""

from coup_tui.fullscreen.menus.menu import Menu, Page
from coup_tui.fullscreen.menus.screen import Hint, MenuScreen

__all__ = ["Hint", "Menu", "MenuScreen", "Page"]

"""One design for every screen: colours, symbols, lettering and the cards' faces."""

from coup_tui.fullscreen.look.theme import STYLESHEET, apply, content, current, line_filters
from coup_tui.text import glyphs
from coup_tui.text.cells import key_hint

__all__ = ["STYLESHEET", "apply", "content", "current", "glyphs", "key_hint", "line_filters"]

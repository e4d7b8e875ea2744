"""One design for every screen: colours, symbols, lettering and the cards' faces."""

from coup_tui.look import glyphs
from coup_tui.look.cells import key_hint
from coup_tui.look.theme import STYLESHEET, apply, content, current, line_filters

__all__ = ["STYLESHEET", "apply", "content", "current", "glyphs", "key_hint", "line_filters"]

"""The look in force. It holds for the whole process, which has one terminal."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from rich.segment import Segment
from textual.app import App
from textual.color import Color
from textual.filter import LineFilter, NoColor

from coup_tui.config.settings import Settings
from coup_tui.fullscreen.look.palettes import DARK, LIGHT, NO_COLOUR, TERMINAL, Palette
from coup_tui.text.glyphs import to_ascii
from coup_tui.text.i18n import viewer

STYLESHEET = Path(__file__).with_name("coup.tcss")


class _AsciiFilter(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(to_ascii(text), style) for text, style, _ in segments]


_NO_COLOUR_FILTER, _ASCII_FILTER = NoColor(), _AsciiFilter()


class Look(NamedTuple):
    """All the settings that change a drawing, so that drawings can be cached by it."""

    palette: Palette = DARK
    ascii: bool = False
    card_names: str = "duke"
    language: str = "en"


_look = Look()


def current() -> Look:
    return _look._replace(language=viewer().language, card_names=viewer().card_names)


def apply(app: App[Any], settings: Settings) -> None:
    """Dress the app. Call it before the first screen, and whenever the settings change."""
    global _look
    if app.no_color:
        palette = NO_COLOUR
    elif settings.theme == "terminal" or app.console.color_system in ("standard", "windows"):
        palette = TERMINAL
    else:
        palette = LIGHT if settings.theme == "light" else DARK
    _look = Look(palette, settings.ascii)
    app.register_theme(palette.theme())
    app.theme = palette.name
    for screen in app.screen_stack:
        screen.refresh()


def line_filters(textuals: Sequence[LineFilter]) -> Sequence[LineFilter]:
    """What the app's `get_line_filters` returns, given what Textual's would."""
    # Textual's answer to NO_COLOR is shades of grey, which are colours all the same.
    filters = [_NO_COLOUR_FILTER] if _look.palette is NO_COLOUR else textuals
    return [*filters, _ASCII_FILTER] if _look.ascii else filters

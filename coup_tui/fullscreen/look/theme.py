"""The look in force. Like the language, it holds for the whole process."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from textual.app import App
from textual.content import Content
from textual.filter import LineFilter, NoColor

from coup_tui.fullscreen.look.ascii import AsciiFilter
from coup_tui.fullscreen.look.palettes import DARK, LIGHT, NO_COLOUR, TERMINAL, Palette
from coup_tui.text.i18n import language
from coup_tui.text.narration import Line, set_card_names

STYLESHEET = Path(__file__).with_name("coup.tcss")

_NO_COLOUR_FILTER = NoColor()
_ASCII_FILTER = AsciiFilter()


class Taste(Protocol):
    """The player's settings, as far as the look goes."""

    @property
    def theme(self) -> str: ...

    @property
    def ascii(self) -> bool: ...

    @property
    def card_names(self) -> str: ...


class Look(NamedTuple):
    """All the settings that change a drawing, so that drawings can be cached by it."""

    palette: Palette = DARK
    ascii: bool = False
    card_names: str = "duke"
    language: str = "en"


_look = Look()


def current() -> Look:
    return _look._replace(language=language())


def apply(app: App[Any], settings: Taste) -> None:
    """Dress the app. Call it before the first screen, and whenever the settings change."""
    global _look
    if app.no_color:
        palette = NO_COLOUR
    elif settings.theme == "terminal" or app.console.color_system in ("standard", "windows"):
        palette = TERMINAL
    else:
        palette = LIGHT if settings.theme == "light" else DARK
    _look = Look(palette, settings.ascii, settings.card_names)
    set_card_names(settings.card_names)
    app.register_theme(palette.theme())
    app.theme = palette.name
    for screen in app.screen_stack:
        screen.refresh()


def line_filters(textuals: Sequence[LineFilter]) -> Sequence[LineFilter]:
    """What the app's `get_line_filters` returns, given what Textual's would."""
    # Textual's answer to NO_COLOR is shades of grey, which are colours all the same.
    filters = [_NO_COLOUR_FILTER] if _look.palette is NO_COLOUR else textuals
    return [*filters, _ASCII_FILTER] if _look.ascii else filters


def content(line: Line) -> Content:
    """A line for Textual's own widgets. It follows the theme."""
    return Content.assemble(*[(text, _as_markup_style(tone)) for text, tone in line])


def _as_markup_style(tone: str) -> str:
    return " ".join(f"${word}" if word in DARK.colours else word for word in tone.split())

"""The colours of each theme, and the look in force in this process, which has one terminal."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from rich.segment import Segment
from rich.style import Style
from textual.app import App
from textual.color import Color
from textual.filter import LineFilter, NoColor
from textual.theme import Theme

from coup_tui.art.colours import WASHED, ansi_colours, nearest_of_256, rgb_colours
from coup_tui.config.settings import Settings
from coup_tui.text.glyphs import to_ascii
from coup_tui.text.i18n import viewer

_ATTRIBUTES = frozenset({"bold", "dim", "italic", "reverse", "strike", "underline"})

STYLESHEET = Path(__file__).with_name("coup.tcss")


@dataclass(frozen=True, eq=False)
class Palette:
    """`true_colour` palettes paint their own background; the others keep the terminal's."""

    name: str
    colours: dict[str, str]  # Stylesheets know them as `$gold` and so on.
    true_colour: bool
    dark: bool = True

    def theme(self) -> Theme:
        css = {
            name: colour if self.true_colour else f"ansi_{colour}"
            for name, colour in self.colours.items()
        }
        return Theme(
            self.name,
            primary=css["gold"],
            secondary=css["back"],
            accent=css["gold"],
            warning=css["inquisitor"],
            error=css["danger"],
            success=css["good"],
            foreground=css["ink"],
            background=css["table"],
            surface=css["raised"],
            panel=css["raised"],
            dark=self.dark,
            ansi=not self.true_colour,
            variables=css | self._widget_variables(css),
        )

    def _widget_variables(self, css: dict[str, str]) -> dict[str, str]:
        """Colours for Textual's own widgets."""
        return {
            "ansi-background": css["table"],
            "ansi-foreground": css["ink"],
            "border": css["gold"],
            "border-blurred": css["line"],
            "input-cursor-background": css["table"],
            "input-cursor-foreground": css["ink"],
            "input-cursor-text-style": "reverse",
            "input-selection-background": css["chosen"],
            "input-selection-foreground": css["ink"],
            "screen-selection-background": css["chosen"],
            "screen-selection-foreground": css["ink"],
            "scrollbar": css["line"],
            "scrollbar-hover": css["back"],
            "scrollbar-active": css["gold"],
            "scrollbar-background": css["table"],
            "scrollbar-background-hover": css["table"],
            "scrollbar-background-active": css["table"],
        }


@cache
def style_of(palette: Palette, tone: str) -> Style:
    """A tone's words are attributes, colours by name or as #rrggbb, and "on" a background."""
    colours = {"front": "ink", "on": "table"}
    attributes: set[str] = set()
    layer = "front"
    for word in tone.split():
        if word in _ATTRIBUTES:
            attributes.add(word)
        elif word == "on":
            layer = word
        else:
            colours[layer], layer = word, "front"
    if not palette.true_colour:
        attributes |= {"dim"} if colours["front"] == "muted" else set()
        if colours["on"] == "chosen":
            colours["front"], attributes = "ink", attributes - {"dim"} | {"reverse"}
    front, back = (palette.colours.get(name, name) for name in colours.values())
    return Style.parse(f"{' '.join(attributes)} {front} on {back}")


def _ansi_palette(name: str, colours: dict[str, str]) -> Palette:
    washes = {f"{card}-wash": "default" for card in WASHED}
    return Palette(name, colours | washes, False)


DARK = Palette("coup-dark", rgb_colours(dark=True), True)
# Rich picks a grey only for what has almost no tint, and so would turn DARK's greys navy.
DARK_256 = Palette("coup-dark-256", {k: nearest_of_256(v) for k, v in DARK.colours.items()}, True)
LIGHT = Palette("coup-light", rgb_colours(dark=False), True, dark=False)
TERMINAL = _ansi_palette("coup-terminal", ansi_colours())
NO_COLOUR = _ansi_palette("coup-plain", dict.fromkeys(ansi_colours(), "default"))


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
    """Give the app its look. Call it before the first screen, and whenever the settings change."""
    global _look
    if app.no_color:
        palette = NO_COLOUR
    elif settings.theme == "terminal" or app.console.color_system in ("standard", "windows"):
        palette = TERMINAL
    elif settings.theme == "light":
        palette = LIGHT
    else:
        palette = DARK_256 if app.console.color_system == "256" else DARK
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

"""The player's settings as rows. Each change holds at once, and is saved at once."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from coup_protocol.wire.limits import MAX_NAME
from coup_tui.client.front_end import FrontEnd, TextQuestion
from coup_tui.client.rows import Row, on_and_off
from coup_tui.text import Line, _, say


def setting_rows(front: FrontEnd, on_change: Callable[[], object] = lambda: None) -> list[Row]:
    """Each row's id is its setting's key."""

    def change(key: str, value: str | bool) -> None:
        front.change_setting(key, value)
        on_change()

    def row(key: str, label: str, text: str, names: Mapping[str, str] | None = None) -> Row:
        values: Mapping[Any, Line] = on_and_off()
        if names:
            values = {value: say(name, "bold") for value, name in names.items()}
        current = getattr(front.settings, key)
        return Row(say(label), help=text, id=key).offering(values, current, partial(change, key))

    async def ask_name() -> None:
        if typed := await front.ask_text(TextQuestion(_("Name"), about_name, MAX_NAME, name)):
            change("name", typed)

    name = front.settings.name
    themes = {"dark": _("dark"), "light": _("light"), "terminal": _("the terminal's")}
    namings = {"duke": _("Duke and Contessa"), "duchess": _("Duchess and Countess")}
    languages = {"auto": _("as the system"), "en": "English", "fr": "Français"}
    about_name = _("What the others call you, in up to {limit} characters.").format(limit=MAX_NAME)
    return [
        Row(say(_("Name")), say(name, "bold"), choose=ask_name, help=about_name, id="name"),
        row("language", _("Language"), _("For you alone, at any table."), languages),
        row("theme", _("Theme"), _("The terminal's keeps its own colours."), themes),
        row("card_names", _("Card names"), _("The cards are the same."), namings),
        row("bell", _("Bell"), _("Rings when the game starts to wait for you.")),
        row("motion", _("Motion"), _("Brief animation of coins and turned cards.")),
        row("ascii", _("ASCII only"), _("For a font that lacks the symbols.")),
        row(
            "plain", _("Plain mode"), _("Lines of text, for a screen reader. From the next start.")
        ),
    ]

"""The player's settings as rows. Each change holds at once, and is saved at once."""

from collections.abc import Callable, Mapping

from coup_protocol.wire.limits import MAX_NAME
from coup_tui.client.front_end import FrontEnd, TextQuestion
from coup_tui.client.rows import Row, cycled, switch_text
from coup_tui.text.i18n import _
from coup_tui.text.narration import say


def setting_rows(front: FrontEnd, on_change: Callable[[], object] = lambda: None) -> list[Row]:
    """Each row's id is its setting's key."""

    def change(key: str, value: str | bool) -> None:
        front.change_setting(key, value)
        on_change()

    def choice(key: str, label: str, names: Mapping[str, str], text: str) -> Row:
        value = getattr(front.settings, key)
        row = Row(say(label), say(names[value], "bold"), help=text, id=key)
        return row._replace(step=lambda by: change(key, cycled(list(names), value, by)))

    def switch(key: str, label: str, text: str) -> Row:
        on = getattr(front.settings, key)
        row = Row(say(label), switch_text(on), help=text, id=key)
        return row._replace(step=lambda _by: change(key, not on))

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
        choice("language", _("Language"), languages, _("For you alone, at any table.")),
        choice("theme", _("Theme"), themes, _("The terminal's keeps its own colours.")),
        choice("card_names", _("Card names"), namings, _("The cards are the same.")),
        switch("bell", _("Bell"), _("Rings when the game starts to wait for you.")),
        switch("motion", _("Motion"), _("Brief animation of coins and turned cards.")),
        switch("ascii", _("ASCII only"), _("For a font that lacks the symbols.")),
    ]

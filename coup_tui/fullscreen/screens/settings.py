"""The settings screen. Each change shows at once, and is saved at once."""

from collections.abc import Mapping, Sequence
from typing import Any

from textual.app import ComposeResult

from coup_protocol.wire.limits import MAX_NAME
from coup_tui.fullscreen.menus import Hint, Menu, MenuScreen, Page, Row, cycled, switch_text
from coup_tui.fullscreen.screens.dialogs import Ask
from coup_tui.fullscreen.widgets.bars import KeyBar
from coup_tui.text.i18n import _
from coup_tui.text.narration import Line, say


class SettingsScreen(MenuScreen[None]):
    DEFAULT_CSS = """
    SettingsScreen { align: center middle; }
    SettingsScreen > Menu { width: 66; max-width: 100%; height: auto; max-height: 100%; }
    """

    def compose(self) -> ComposeResult:
        yield Menu("settings", foot=1)
        yield KeyBar()

    def fill(self) -> None:
        themes = {"dark": _("dark"), "light": _("light"), "terminal": _("the terminal's")}
        namings = {"duke": _("Duke and Contessa"), "duchess": _("Duchess and Countess")}
        languages = {"auto": _("as the system"), "en": "English", "fr": "Français"}
        name = _("What the others call you, in up to {limit} characters.").format(limit=MAX_NAME)
        rows = [
            Row(say(_("Name")), say(self.settings.name, "bold"), choose=self._ask_name, help=name),
            self._choice("language", _("Language"), languages, _("For you alone, at any table.")),
            self._choice("theme", _("Theme"), themes, _("The terminal's keeps its own colours.")),
            self._choice("card_names", _("Card names"), namings, _("The cards are the same.")),
            self._switch("bell", _("Bell"), _("Rings when the game starts to wait for you.")),
            self._switch("motion", _("Motion"), _("Brief animation of coins and turned cards.")),
            self._switch("ascii", _("ASCII only"), _("For a font that lacks the symbols.")),
        ]
        lead: list[Line] = [()]
        if self.app.backend.allows_files:
            where = _("Kept in {path}").format(path=self.app.file.path)
            lead = [say(where, "muted"), ()]
        self.menu("settings").show(Page(_("Settings"), rows, lead))

    def hints(self) -> Sequence[Hint]:
        return [
            Hint("↑↓", _("Move")),
            Hint("←→", _("Change")),
            Hint(_("Enter"), _("Choose"), self.menu("settings").action_pick),
            Hint("q", _("Back"), self.dismiss),
        ]

    def _choice(self, key: str, label: str, names: Mapping[str, str], text: str) -> Row:
        value = getattr(self.settings, key)
        return Row(
            say(label),
            say(names[value], "bold"),
            step=lambda by: self._change(key, cycled(list(names), value, by)),
            help=text,
        )

    def _switch(self, key: str, label: str, text: str) -> Row:
        on = getattr(self.settings, key)
        return Row(
            say(label), switch_text(on), step=lambda _by: self._change(key, not on), help=text
        )

    def _change(self, key: str, value: Any) -> None:
        self.app.change_setting(key, value)
        self.show_all()

    def _ask_name(self) -> None:
        text = _("What the others call you, in up to {limit} characters.").format(limit=MAX_NAME)
        question = Ask(_("Name"), text, limit=MAX_NAME, value=self.settings.name)
        self.app.push_screen(question, lambda name: self._change("name", name) if name else None)

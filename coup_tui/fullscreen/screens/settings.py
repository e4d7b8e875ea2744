"""The settings screen."""

from collections.abc import Sequence

from textual.app import ComposeResult

from coup_tui.client.rows import setting_rows
from coup_tui.fullscreen.screens.menus import Hint, Menu, MenuScreen, Page
from coup_tui.fullscreen.widgets.bars import KeyBar
from coup_tui.text import Line, _, say


class SettingsScreen(MenuScreen[None]):
    DEFAULT_CSS = """
    SettingsScreen { align: center middle; }
    SettingsScreen > Menu { width: 66; max-width: 100%; height: auto; max-height: 100%; }
    """

    def compose(self) -> ComposeResult:
        yield Menu("settings", foot=1)
        yield KeyBar()

    def fill(self) -> None:
        rows = setting_rows(self.app, self.show_all)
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

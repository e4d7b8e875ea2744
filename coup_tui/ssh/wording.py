"""The lines that the server itself writes for guests."""

from collections.abc import Mapping
from contextvars import Context
from pathlib import Path

from coup_tui.config.settings_file import SettingsFile
from coup_tui.text import _
from coup_tui.text.i18n import locale_language, new_viewer, set_language


def say(sentence: str, variables: Mapping[str, str], folder: Path | None) -> str:
    """In the guest's language. This process may have a player of its own, who keeps theirs."""

    def translate() -> str:
        new_viewer()
        chosen = SettingsFile(folder / "settings.toml").load()[0].language if folder else "auto"
        set_language(locale_language({"LANG": "C", **variables}) if chosen == "auto" else chosen)
        return _(sentence)

    return Context().run(translate)

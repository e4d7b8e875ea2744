"""The one question of a first start: the player's name."""

import os
from contextlib import suppress

from coup_protocol.net import Folder
from coup_protocol.wire.limits import MAX_NAME
from coup_tui.client.front_end import FrontEnd, TextQuestion
from coup_tui.config.settings_file import SettingsFile
from coup_tui.text import _

_MARK = "name-not-asked"  # a file in the player's folder


def note_first_start(file: SettingsFile, folder: Folder) -> None:
    """Not every command asks, and after one that does not, its files would hide a newcomer."""
    with suppress(OSError):
        if not any(path.exists() for path in (file.path, folder.records, folder.seats)):
            folder.path.mkdir(parents=True, exist_ok=True)
            (folder.path / _MARK).touch()


def is_name_due(front: FrontEnd) -> bool:
    return os.path.exists(front.backend.folder.path / _MARK) and not front.file.has("name")


async def ask_name(front: FrontEnd) -> None:
    """To back out is to accept the suggestion."""
    name = front.settings.name
    text = _("Other players will see it. Press Enter to be “{name}”, or type another.")
    question = TextQuestion(_("What is your name?"), text.format(name=name), MAX_NAME, name)
    front.change_setting("name", await front.ask_text(question) or name)
    with suppress(OSError):
        (front.backend.folder.path / _MARK).unlink()

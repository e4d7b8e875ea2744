"""A player's own choices. None of them changes the game for anybody else."""

import getpass
import os
from dataclasses import dataclass, field
from typing import Literal

from coup_protocol.wire.limits import MAX_NAME
from coup_protocol.wire.text import clean
from coup_tui.text.encoding import terminal_lacks_unicode
from coup_tui.text.i18n import set_language, viewer


def login_name() -> str:
    try:
        name = clean(getpass.getuser(), MAX_NAME)
    except (OSError, KeyError, ImportError):  # A container's user may have no name.
        name = ""
    return name[:1].upper() + name[1:] or "Player"


@dataclass(frozen=True)
class Settings:
    name: str = field(default_factory=login_name)
    theme: Literal["dark", "light", "terminal"] = "dark"
    bell: bool = True
    motion: bool = True
    card_names: Literal["duke", "duchess"] = "duke"
    language: Literal["auto", "en", "fr"] = "auto"
    ascii: bool = field(default_factory=terminal_lacks_unicode)
    plain: bool = False
    relays: tuple[str, ...] | None = None  # None stands for the default ones.
    lan_only: bool = False

    @property
    def wants_plain_mode(self) -> bool:
        """A dumb terminal cannot show the full screen."""
        return self.plain or os.environ.get("TERM") == "dumb"

    def set_for_viewer(self) -> None:
        """Choose words by these settings from now on."""
        set_language(self.language)
        viewer().card_names = self.card_names

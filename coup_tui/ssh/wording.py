"""The lines that the server itself writes for guests."""

import re
import shlex
from collections.abc import Mapping
from contextvars import Context
from pathlib import Path

from coup_protocol.net.interfaces import own_addresses
from coup_tui.config.settings_file import SettingsFile
from coup_tui.text import _
from coup_tui.text.i18n import locale_language, new_viewer, set_language


def reachable_at(bind: str) -> str:
    """The best address of a server that is bound to this one."""
    return own_addresses()[0] if bind in ("", "0.0.0.0", "::") else bind


def ssh_command(host: str, port: int, name: str = "NAME", code: str = "") -> str:
    # Recent clients refuse a user name that has a shell's characters in it.
    user = name if re.fullmatch(r"\w[\w.-]*", name, re.ASCII) else "guest"
    target = shlex.quote(f"{user}+{code}@{host}" if code else f"{user}@{host}")
    return f"ssh {target}" if port == 22 else f"ssh -p {port} {target}"


def say(sentence: str, variables: Mapping[str, str], folder: Path | None) -> str:
    """In the guest's language. This process may have a player of its own, who keeps theirs."""

    def translate() -> str:
        new_viewer()
        chosen = SettingsFile(folder / "settings.toml").load()[0].language if folder else "auto"
        set_language(locale_language({"LANG": "C", **variables}) if chosen == "auto" else chosen)
        return _(sentence)

    return Context().run(translate)

"""Where the app keeps its files. `COUP_HOME` moves them all to one folder."""

import os
from pathlib import Path

from coup_protocol.net import Folder

_APP = "coup"


def settings_file() -> Path:
    return (_chosen_home() or _usual_place("config")) / "settings.toml"


def data_path() -> Path:
    return _chosen_home() or _usual_place("data")


def data_folder() -> Folder:
    """The records of games, and the seats that can be resumed."""
    return Folder(data_path())


def _chosen_home() -> Path | None:
    chosen = os.environ.get("COUP_HOME", "").strip()
    return Path(os.path.expanduser(chosen)).absolute() if chosen else None


def _usual_place(kind: str) -> Path:
    from platformdirs import user_config_path, user_data_path

    find = user_config_path if kind == "config" else user_data_path
    return find(_APP, appauthor=False)

"""The settings as a TOML file that people edit: read generously, and changed one key at a time."""

import os
import re
import tomllib
import unicodedata
from dataclasses import fields
from pathlib import Path
from typing import Any

from coup_engine.script.notation import ScriptError, decode
from coup_protocol import ProtocolError, clean
from coup_protocol.net import DEFAULT_RELAYS, parse_relay
from coup_protocol.net.storage.atomic import replacing
from coup_protocol.net.storage.held_files import patiently
from coup_protocol.wire.limits import MAX_NAME, MAX_RELAYS
from coup_tui.config.settings import Settings
from coup_tui.text.i18n import _, set_language

MAX_BYTES = 64 * 1024

_SWITCH = {"true": True, "false": False, "on": True, "off": False, "yes": True, "no": False}
_CHOICES: dict[str, dict[str, str] | dict[str, bool]] = {
    "theme": {"dark": "dark", "light": "light", "terminal": "terminal"},
    "card_names": {"duke": "duke", "duchess": "duchess"},
    "language": {"auto": "auto", "en": "en", "fr": "fr"},
    "bell": _SWITCH,
    "motion": _SWITCH,
    "ascii": _SWITCH,
    "plain": _SWITCH,
    "lan_only": _SWITCH,
}
_SYNONYMS = {"english": "en", "french": "fr", "français": "fr", "1": "true", "0": "false"}
_KEYS = tuple(field.name for field in fields(Settings))

_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u2060\x1a"))
_ASSIGNMENT = re.compile(r"\s*(\w[\w -]{0,20})[=:]([^#]*)(#.*)?")
_STATEMENT = re.compile(r"^\w+ *= *\[[^\]=]*\].*|^.*", re.MULTILINE)  # A list may take lines.
_LIST_ITEM = re.compile(r"[^\s,;\"'“”‘’«»]+")

_NEW_FILE = """\
# Coup's settings. Edit them here or on the settings screen.
#   name        up to 16 characters
#   theme       "dark", "light" or "terminal"
#   card_names  "duke" or "duchess"
#   language    "auto", "en" or "fr"
#   relays      a list, such as ["https://relay.example.org"]
#   bell, motion, ascii, plain, lan_only   true or false
"""


class SettingsError(Exception):
    """The file cannot be read or written. The message is a sentence for the player."""


class SettingsFile:
    def __init__(self, path: Path) -> None:
        self.path = path

    def load(self) -> tuple[Settings, list[str]]:
        """The settings, and a sentence for each fault in the file, in the language that it sets."""
        set_language("auto")
        try:
            written, bad_line = _parse(_mended(self._read()))
        except SettingsError as error:
            return Settings(), [str(error)]
        values = {_key(key): _value(_key(key), value) for key, value in written.items()}
        good: dict[str, Any] = {key: value for key, value in values.items() if value is not None}
        # Whoever tried to name their own relays must not be sent to the public ones.
        settings = Settings(**({"relays": (), **good} if "relays" in values else good))
        settings.set_for_viewer()
        faults = [_fault(key, value) for key, value in written.items() if _key(key) not in good]
        return settings, ([_bad_line(bad_line)] if bad_line else []) + faults

    def has(self, key: str) -> bool:
        """Whether the file sets it, well or badly."""
        try:
            return key in map(_key, _parse(_mended(self._read()))[0])
        except SettingsError:
            return False

    def save(self, key: str, value: str | bool) -> None:
        """Change one key. Comments, unknown keys and wrong values stay as they were written."""
        import tomlkit
        from tomlkit.exceptions import TOMLKitError

        before = self._read()
        text = _mended(before) or _NEW_FILE
        if bad_line := _parse(text)[1]:
            raise SettingsError(_bad_line(bad_line))
        try:
            document = tomlkit.parse(text)
        except TOMLKitError as error:
            raise SettingsError(_bad_line(getattr(error, "line", 1))) from None
        for spelling in [written for written in document if _key(written) == key] or [key]:
            document[spelling] = value
        self._write(document.as_string(), newline="\r\n" if "\r\n" in before else "\n")

    def _read(self) -> str:
        try:
            with patiently(lambda: self.path.open("rb")) as file:
                data = file.read(MAX_BYTES + 1)
            if len(data) <= MAX_BYTES and "\0" not in (text := decode(data)):
                return text
        except (FileNotFoundError, NotADirectoryError):
            return ""
        except (OSError, ScriptError):
            pass
        sentence = _("settings.toml is not a readable text file under 64 kB: fix or delete it.")
        raise SettingsError(sentence)

    def _write(self, text: str, newline: str) -> None:
        """All or nothing, so that a full disk cannot cost the file."""
        path = Path(os.path.realpath(self.path))  # People link it into their dotfiles.
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and not os.access(path, os.W_OK):
            raise PermissionError(path)
        with replacing(path) as draft:
            draft.write_text(text, encoding="utf-8", newline=newline)


def relays_of(settings: Settings) -> tuple[str, ...]:
    """For a table that this machine opens."""
    return DEFAULT_RELAYS if settings.relays is None else settings.relays


def _key(written: str) -> str:
    return re.sub(r"[\s-]+", "_", written.strip().lower())


def _value(key: str, written: object) -> str | bool | tuple[str, ...] | None:
    """What the setting holds, or None if it cannot hold that."""
    if key == "relays":
        return _relays(written)
    if key not in _KEYS or not isinstance(written, str | int):
        return None
    if key == "name":
        name = clean(str(written), MAX_NAME + 2)
        return name if 0 < len(name) <= MAX_NAME and not isinstance(written, bool) else None
    word = unicodedata.normalize("NFKC", str(written)[:40]).strip(" .").lower()
    if key == "language":
        word = re.sub(r"[_-].*", "", word)  # fr_FR.UTF-8
    return _CHOICES[key].get(_SYNONYMS.get(word, word))


def _relays(written: object) -> tuple[str, ...] | None:
    if isinstance(written, str):  # One URL, or a list that is not quite TOML.
        written = _LIST_ITEM.findall(re.sub(r"^\s*\[(.*)\]", r"\1", written))
    if not isinstance(written, list) or not all(isinstance(url, str) for url in written):
        return None
    try:
        relays = tuple(dict.fromkeys(map(parse_relay, written)))
    except ProtocolError:
        return None
    return relays if len(relays) <= MAX_RELAYS else None


def _fault(key: str, value: object) -> str:
    if _key(key) not in _KEYS:
        sentence = _("settings.toml: “{key}” is not a setting, so it is ignored.")
        return sentence.format(key=clean(key, 30))
    if _key(key) == "relays":
        sentence = _(
            "settings.toml: relays cannot be “{value}”, so no relay is used. Write up to {limit} "
            'short URLs, like ["https://relay.example.org"].'
        )
        return sentence.format(value=clean(str(value), 60), limit=MAX_RELAYS)
    if _key(key) == "name":
        choices = _("from 1 to {limit} characters").format(limit=MAX_NAME)
    else:
        words = _CHOICES[_key(key)]
        choices = " / ".join(("true", "false") if words is _SWITCH else words)
    sentence = _(
        "settings.toml: {key} cannot be “{value}”, so the default is used. Write {choices}."
    )
    return sentence.format(key=_key(key), value=clean(str(value), 30), choices=choices)


def _bad_line(number: int) -> str:
    sentence = _("settings.toml: line {number} cannot be read. Until you fix it, nothing is saved.")
    return sentence.format(number=number)


def _toml(text: str) -> dict[str, Any] | None:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError):
        return None


def _mended(text: str) -> str:
    """The text with the slips of a hand or an editor put right, such as `Bell = FALSE`."""
    whole = re.sub(r"\r*\n|\r", "\n", text.translate(_INVISIBLE))
    if _toml(whole) is not None:
        return whole
    return _STATEMENT.sub(lambda found: _mended_line(found[0]), whole)


def _mended_line(line: str) -> str:
    if not line.strip() or line.lstrip().startswith("#"):
        return line.strip()  # TOML does not take a no-break space for a space.
    found = _ASSIGNMENT.fullmatch(line.replace("\xa0", " "))
    if not found or _key(found[1]) not in _KEYS or _toml(line) is not None:
        return line
    key, word = _key(found[1]), found[2].strip().rstrip(",;").strip("\"'“”‘’«» ")
    if isinstance(switch := _value(key, word), bool):
        value = str(switch).lower()
    else:
        value = '"{}"'.format(clean(word, 1000).replace("\\", "\\\\").replace('"', '\\"'))
    return f"{key} = {value}  {found[3] or ''}".rstrip()


def _parse(text: str) -> tuple[dict[str, Any], int | None]:
    """What the text sets and, if it is not TOML, the first line at fault. The others count."""
    try:
        return tomllib.loads(text), None
    except (ValueError, RecursionError) as error:
        at = re.search(r"at line (\d+)", str(error))
        readable = (_toml(statement) or {} for statement in _STATEMENT.findall(text))
        written = {key: value for pairs in readable for key, value in pairs.items()}
        return written, int(at[1]) if at else len(text.splitlines())

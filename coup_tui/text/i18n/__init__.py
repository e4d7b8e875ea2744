"""The app's two languages. English text is the key; `fr/*.po` holds the French."""

import json
import os
import re
from collections.abc import Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from coup_protocol.wire.problems import Problem

LANGUAGES = ("en", "fr")

CONTEXT_END = "\x04"  # gettext's own separator between a context and its text

_STRING = r'"(?:[^"\\\n]|\\.)*"'
_FIELD = re.compile(rf"^(msg\w+)(?:\[\d\])?((?:\s+{_STRING})+)", re.MULTILINE)


@dataclass
class Viewer:
    """Whom words are chosen for. It is changed in place, so that all the viewer's tasks see it."""

    language: str = "en"
    card_names: str = "duke"  # or "duchess"


# The default is for a command that only prints.
_viewer = ContextVar("viewer", default=Viewer())  # noqa: B039
viewer = _viewer.get


def new_viewer() -> None:
    """Give this task, and those that it starts from now on, a language of their own."""
    _viewer.set(Viewer())


def set_language(choice: str) -> None:
    """Speak `en` or `fr` to this viewer. Anything else, such as `auto`, follows the locale."""
    viewer().language = choice if choice in LANGUAGES else locale_language(os.environ)


def locale_language(environment: Mapping[str, str]) -> str:
    """The first of our languages that the locale asks for, in gettext's order of variables."""
    names = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
    wanted = next(filter(None, map(environment.get, names)), None) or _system_locale()
    codes = (entry[:2].lower() for entry in wanted.split(":"))
    return next((code for code in codes if code in LANGUAGES), "en")


def _system_locale() -> str:
    """Windows sets no variable, and calls its locales "French_France" and the like."""
    import locale

    try:
        return locale.getlocale()[0] or ""
    except ValueError:
        return ""


def _(text: str) -> str:
    return _catalogue(viewer().language).get(text, (text,))[0]


def pgettext(context: str, text: str) -> str:
    """For one English word that needs two French ones."""
    return _catalogue(viewer().language).get(context + CONTEXT_END + text, (text,))[0]


def ngettext(singular: str, plural: str, count: float) -> str:
    if forms := _catalogue(viewer().language).get(singular):
        return forms[-1] if count >= 2 else forms[0]  # French counts zero as singular.
    return singular if count == 1 else plural


def N_(text: str) -> str:
    """Marks a constant for translation; `_` translates it where it is shown."""
    return text


def problem_text(problem: Problem) -> str:
    sentence = _(problem.template)
    return sentence.format(name=problem.name, detail=_(problem.detail)).strip()


@cache
def _catalogue(code: str) -> dict[str, tuple[str, ...]]:
    entries: dict[str, tuple[str, ...]] = {}
    for path in sorted((Path(__file__).parent / code).glob("*.po")):
        entries |= read_catalogue(path.read_text(encoding="utf-8"))
    return entries


def read_catalogue(source: str) -> dict[str, tuple[str, ...]]:
    """Each English text with its translation, or with its singular and plural translations.

    The .po files are read as they are, so that there is no compiled copy to go stale.
    """
    entries: dict[str, tuple[str, ...]] = {}
    context = key = ""
    for keyword, strings in _FIELD.findall(source):
        text = "".join(json.loads(string) for string in re.findall(_STRING, strings))
        if keyword == "msgctxt":
            context = text + CONTEXT_END
        elif keyword == "msgid":
            key, context = context + text, ""
            entries.pop(key, None)
        elif keyword == "msgstr" and key and text:
            entries[key] = (*entries.get(key, ()), text)
    return entries

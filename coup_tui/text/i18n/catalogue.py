"""Reads gettext's .po files as they are, so that there is no compiled copy to go stale."""

import json
import re

CONTEXT_END = "\x04"  # gettext's own separator between a context and its text

_STRING = r'"(?:[^"\\\n]|\\.)*"'
_FIELD = re.compile(rf"^(msg\w+)(?:\[\d\])?((?:\s+{_STRING})+)", re.MULTILINE)


def read_catalogue(source: str) -> dict[str, tuple[str, ...]]:
    """Each English text with its translation, or with its singular and plural translations."""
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

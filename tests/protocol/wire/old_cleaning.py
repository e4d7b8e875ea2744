"""How release 0.1.0 cleans text and numbers names, with the Unicode of the Python that runs it."""

from unicodedata import category, normalize


def old_clean(text, limit):
    visible = "".join(c for c in text[: 8 * limit] if c.isspace() or _is_showable(c))
    kept, marks = [], 0
    for character in normalize("NFC", " ".join(visible.split())):
        marks = marks + 1 if category(character)[0] == "M" else 0
        if marks <= 2:
            kept.append(character)
    return "".join(kept[:limit]).rstrip()


def old_numbered(name, number):
    return f"{name[: 16 - len(f' {number}')].rstrip()} {number}"


def _is_showable(character):
    if "\ufe00" <= character <= "\ufe0f":
        return False
    return "\U0001f300" <= character <= "\U0001faff" or category(character)[0] != "C"

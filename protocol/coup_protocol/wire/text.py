"""Other people's text, made safe to show. All of it passes through `clean` on receipt."""

import unicodedata

# Controls, formatting (bidi and zero-width marks), surrogates, private use and unassigned.
_UNSHOWABLE = frozenset({"Cc", "Cf", "Cs", "Co", "Cn"})
_MAX_MARKS = 2  # A taller stack of accents would spill into other lines.


def clean(text: str, limit: int) -> str:
    """One line of at most `limit` visible characters. Accents and wide scripts are kept."""
    kept: list[str] = []
    marks = 0
    for character in unicodedata.normalize("NFC", text[: 8 * limit]):
        category = unicodedata.category(character)
        marks = marks + 1 if category[0] == "M" else 0
        if character.isspace():
            kept.append(" ")
        elif category not in _UNSHOWABLE and marks <= _MAX_MARKS and not _is_selector(character):
            kept.append(character)
    return " ".join("".join(kept).split())[:limit].rstrip()


def _is_selector(character: str) -> bool:
    """Terminals disagree about how wide a variation selector makes the character before it."""
    return "\ufe00" <= character <= "\ufe0f"

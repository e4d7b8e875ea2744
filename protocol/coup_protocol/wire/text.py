"""Other people's text, made safe to show. All of it passes through `clean` on receipt."""

from unicodedata import category, normalize

# Controls, formatting (bidi and zero-width marks), surrogates, private use and unassigned.
_UNSHOWABLE = frozenset({"Cc", "Cf", "Cs", "Co", "Cn"})
_MAX_MARKS = 2  # A taller stack of accents would spill into other lines.


def clean(text: str, limit: int) -> str:
    """One line of at most `limit` visible characters. Accents and wide scripts are kept."""
    visible = "".join(c for c in text[: 8 * limit] if c.isspace() or _is_showable(c))
    kept: list[str] = []
    marks = 0
    for character in normalize("NFC", " ".join(visible.split())):
        marks = marks + 1 if category(character)[0] == "M" else 0
        if marks <= _MAX_MARKS:
            kept.append(character)
    return "".join(kept[:limit]).rstrip()


def _is_showable(character: str) -> bool:
    if "\ufe00" <= character <= "\ufe0f":
        return False  # Terminals disagree about how wide a variation selector makes a character.
    # An emoji may be newer than this Python, and every machine must read a name alike.
    return "\U0001f300" <= character <= "\U0001faff" or category(character) not in _UNSHOWABLE

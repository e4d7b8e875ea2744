"""Other people's text, made safe to show. All of it passes through `clean` on receipt.
A player's name also shows as something, and looks like no other at its table.

Every machine must read a text alike, so characters are classed by fixed tables of Unicode 14.0,
not by this Python's. Only normal forms and case folding are left to Python: Unicode promises not
to change those for a character that it has assigned.
"""

from bisect import bisect
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from itertools import count
from typing import Protocol, TypeVar, cast
from unicodedata import normalize

from msgspec import Struct
from msgspec.structs import replace

from coup_protocol.wire import unicode_classes, unicode_confusables
from coup_protocol.wire.limits import MAX_NAME

_MAX_MARKS = 2  # A taller stack of accents would spill into other lines.


class Characters:
    """A set of characters, written as hexadecimal ranges and parsed when it is first needed."""

    def __init__(self, ranges: str) -> None:
        self._ranges = ranges

    def __contains__(self, character: str) -> bool:
        return bisect(self._edges, ord(character)) % 2 == 1

    @cached_property
    def _edges(self) -> list[int]:
        ranges = (written.split("-") for written in self._ranges.split())
        return [edge for ends in ranges for edge in (int(ends[0], 16), int(ends[-1], 16) + 1)]


MARKS = Characters(unicode_classes.MARKS)
_SPACES = Characters(unicode_classes.SPACES)
_SHOWABLE = Characters(unicode_classes.SHOWABLE)
_BLANK = Characters(unicode_classes.BLANK)
_INVISIBLE = Characters(unicode_classes.INVISIBLE)
_SYLLABLE_ENDS = Characters(unicode_classes.SYLLABLE_ENDS)


def clean(text: str, limit: int) -> str:
    """One line of at most `limit` visible characters. Accents and wide scripts are kept."""
    text = text[: 8 * limit]
    if text.isascii() and text.isprintable():
        return " ".join(text.split())[:limit].rstrip(" ")
    visible = "".join(c if c in _SHOWABLE else " " if c in _SPACES else "" for c in text)
    kept: list[str] = []
    marks = 0
    for character in normalize("NFC", " ".join(filter(None, visible.split(" ")))):
        marks = marks + 1 if character in MARKS else 0
        if marks <= _MAX_MARKS:
            kept.append(character)
    return "".join(kept[:limit]).rstrip(" ")


# No table is full enough to need more, and a longer number could push out the name itself.
_MAX_DIGITS = 3
_NEVER_CUT = MAX_NAME - len(" ") - _MAX_DIGITS

# A name in three plain forms. Two names look alike if they agree in any one.
_Looks = tuple[str, str, str]


class _Named(Protocol):
    @property
    def name(self) -> str: ...


P = TypeVar("P", bound=_Named)


def clean_name(text: str) -> str:
    """Clean text with nothing hidden in it, or `?` if it would show as nothing."""
    return _shown(text, MAX_NAME)


def looks_like(one: str, other: str) -> bool:
    """Whether a reader could take one name for the other. Case is ignored."""
    return _Taken([other]).has(_looks(one))


def numbered(name: str, taken: Iterable[str]) -> str:
    """The name, or the first of "name 2", "name 3"... that looks like none of `taken`."""
    return _Taken(taken).first_free(clean_name(name))


def told_apart(players: tuple[P, ...]) -> tuple[P, ...]:
    """The same structs, with a number for each whose name looks like an earlier one's."""
    taken = _Taken()
    clashing = []
    for index, player in enumerate(players):
        if taken.has(_looks(player.name)):
            clashing.append(index)
        else:
            taken.add(player.name)
    if not clashing:
        return players
    # Numbers are given last, so that none takes the name of a later player.
    renamed = list(players)
    for index in clashing:
        name = taken.first_free(clean_name(players[index].name))
        taken.add(name)
        renamed[index] = cast(P, replace(cast(Struct, players[index]), name=name))
    return tuple(renamed)


def is_form_of(shown: str, wished: str) -> bool:
    """Whether `shown` is what the name `wished` becomes when it is numbered zero or more times."""
    if len(shown) > MAX_NAME:
        return False
    # A later numbering may cut digits off an earlier number, or all of it. So the numbers worth
    # trying are those that begin with a word of `shown`, and any one of each length.
    starts = {"2", *(word for word in shown.split(" ") if word.isascii() and word.isdigit())}
    padded = {int(start.ljust(n, "0")) for start in starts for n in range(1, _MAX_DIGITS + 1)}
    numbers = [number for number in padded if 2 <= number < 10**_MAX_DIGITS]
    forms: set[str] = set()
    latest = {clean_name(wished)}
    while latest:
        forms |= latest
        hopeful = (form for form in latest if shown.startswith(form[:_NEVER_CUT]))
        latest = {f"{_stem(form, len(str(n)))} {n}" for form in hopeful for n in numbers} - forms
    return shown in forms


class _Taken:
    """The looks of the names at a table."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self._forms: tuple[set[str], ...] = (set(), set(), set())
        for name in names:
            self.add(name)

    def add(self, name: str) -> None:
        for forms, form in zip(self._forms, _looks(name), strict=True):
            forms.add(form)

    def has(self, looks: _Looks) -> bool:
        forms = self._forms
        return looks[0] in forms[0] or looks[1] in forms[1] or looks[2] in forms[2]

    def first_free(self, name: str) -> str:
        if not self.has(_looks(name)):
            return name
        for digits in count(1):
            # A lobby of equal names needs thousands of tries, so the stem is read only once.
            stem = _stem(name, digits)
            a, b, c = _looks(stem)
            for number in range(max(2, 10 ** (digits - 1)), 10**digits):
                x, y, z = _looks(str(number))
                if not self.has((f"{a} {x}", f"{b} {y}", f"{c} {z}")):
                    return f"{stem} {number}"
        raise AssertionError("the numbers never end")


def _stem(name: str, digits: int) -> str:
    """As much of the name as leaves room for a number."""
    return name[: MAX_NAME - len(" ") - digits].rstrip(" ")


def _shown(text: str, limit: int) -> str:
    if text.isascii():
        return clean(text, limit) or "?"
    unhidden = (" " if c in _BLANK else c for c in text[: 8 * limit] if c not in _INVISIBLE)
    name = clean("".join(unhidden), limit)
    # What joins the character before it has no cell of its own at the start of a name.
    while name and (name[0] == " " or name[0] in MARKS or name[0] in _SYLLABLE_ENDS):
        name = name[1:]
    return name or "?"


@lru_cache(maxsize=1024)
def _looks(name: str) -> _Looks:
    """One form is not enough: I is like l and like i, but Kal is not Kai, nor Lan Ian."""
    name = _shown(name, 3 * len(name))  # Nothing is cut: NFC triples a text at most.
    return (
        _skeleton(name),
        _skeleton(name.casefold()),
        _skeleton(name.replace("I", "i")).casefold(),
    )


def _skeleton(text: str) -> str:
    """The skeleton of UTS #39, taken again once width and style are removed."""
    table = _prototypes(everything=not text.isascii())
    for form in ("NFD", "NFKD"):
        text = normalize(form, text).translate(table)
    return normalize("NFD", text)


@cache
def _prototypes(everything: bool) -> dict[int, str]:
    """What each confusable character looks like."""
    lines = unicode_confusables.ASCII + (unicode_confusables.OTHERS if everything else "")
    table: dict[int, str] = {}
    for line in filter(None, lines.split("\n")):
        prototype, characters = ([int(c, 16) for c in half.split()] for half in line.split(":"))
        table.update(dict.fromkeys(characters, "".join(map(chr, prototype))))
    return table

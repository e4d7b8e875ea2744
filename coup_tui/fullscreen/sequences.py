"""Cuts what a terminal sends into typed characters, pastes and whole escape sequences.

No part of a sequence or of a paste may pass for a key: a stray `q` would quit.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from coup_tui.text.layouts import KeyPlaces

ESCAPE = "\x1b"
# Of the kitty keyboard protocol, only Esc and chords, with their keys' places. With more, Shift is
# a key of its own, and text from dead keys and input methods depends on the terminal's care.
KITTY_FLAGS = 0b101

_PASTE_START, _PASTE_END = "\x1b[200~", "\x1b[201~"
_LONGEST = 16_384  # characters kept of a paste or a sequence
_SEQUENCE_WAIT, _PASTE_WAIT = 0.5, 2.0  # seconds of silence, after which no end is coming

_WHOLE = re.compile(
    r"""\x1b(?:
        \[M[^\x1b]{3}                               # a mouse report of the oldest kind
      | \[\[[A-E] | \[[0-9]+\$                      # keys of the Linux console, and of rxvt
      | \[(?!M|\[)[ -?]*[@-~]                       # CSI
      | O[0-9;]*[@-~]                               # SS3
      | [\]PX^_][^\x00-\x1f]*(?:\x07|\x1b\\)        # a string, such as an answer to a query
      | [^\x1b\[O\]PX^_]                            # Alt and a key
    )""",
    re.VERBOSE,
)
_BEGUN = re.compile(
    r"\x1b(?:\[M[^\x1b]*|\[\[|\[[ -?]*|O[0-9;]*|[\]PX^_][^\x00-\x1f]*(?:\x1b\Z)?)?",
)

_KITTY_KEY = re.compile(
    r"\x1b\[(?P<code>\d{1,7})(?::(?P<shifted>\d{0,7}))?(?::(?P<place>\d{0,7}))?"
    r"(?:;(?P<held>\d{0,3})(?::(?P<event>\d))?)?(?:;(?P<text>\d{1,7}(?::\d{1,7})*)?)?u"
)
_SHIFT, _ALT, _CTRL, _CAPS_LOCK, _NUM_LOCK = 1, 2, 4, 64, 128
_RELEASE = "3"
_KEYPAD = dict(zip(range(57399, 57417), "0123456789./*-+\r=,", strict=True))
_MODIFIER_KEYS = {*range(57358, 57361), *range(57441, 57455)}
_FUNCTION_KEYS = range(57344, 63744)


class Pasted(NamedTuple):
    text: str


Piece = str | Pasted
"""A string is one character, or one escape sequence."""


class Splitter:
    def __init__(self, escape_wait: float) -> None:
        """`escape_wait` is how many seconds of silence make a lone Esc the key."""
        self._escape_wait = escape_wait
        self._begun = ""

    @property
    def patience(self) -> float:
        """How many seconds of silence call for `flush`."""
        if self._begun.startswith(_PASTE_START):
            return _PASTE_WAIT
        return self._escape_wait if self._begun == ESCAPE else _SEQUENCE_WAIT

    def feed(self, text: str) -> Iterator[Piece]:
        text, at = self._begun + text, 0
        while at < len(text):
            if text[at] != ESCAPE:
                yield text[at]
                at += 1
            elif text.startswith(_PASTE_START, at):
                if (end := text.find(_PASTE_END, at)) < 0:
                    break
                yield _paste(text[at:end])
                at = end + len(_PASTE_END)
            elif whole := _WHOLE.match(text, at):
                yield from _without_kitty(whole[0])
                at = whole.end()
            else:
                begun = _BEGUN.match(text, at)
                assert begun
                if begun.end() == len(text):
                    break
                if begun[0] == ESCAPE:
                    yield ESCAPE
                at = begun.end()  # It was cut short.
        rest = text[at:]
        self._begun = rest[:_LONGEST] + rest[_LONGEST:][-len(_PASTE_END) :]

    def flush(self) -> Iterator[Piece]:
        """Stop waiting for the end of what has begun."""
        begun, self._begun = self._begun, ""
        if begun == ESCAPE:
            yield ESCAPE
        elif begun.startswith(_PASTE_START):
            yield _paste(begun)


def _paste(begun: str) -> Pasted:
    """As one line, since a text field would keep only the first."""
    return Pasted(" ".join(begun[len(_PASTE_START) : _LONGEST].splitlines()))


def _without_kitty(sequence: str) -> list[str]:
    """A key of that protocol as other terminals send it or, if they cannot, in its shortest form.

    It reads all of the protocol, whatever was asked for.
    """
    key = _KITTY_KEY.fullmatch(sequence)
    if not key:
        return [sequence]
    code, held = int(key["code"]), max(int(key["held"] or 1) - 1, 0)
    chord = held & ~(_SHIFT | _CAPS_LOCK | _NUM_LOCK)
    if key["event"] == _RELEASE or code in _MODIFIER_KEYS:
        return []
    if key["text"] and chord in (0, _ALT, _ALT | _CTRL):  # Option and AltGr make text.
        return [each for each in map(_character, key["text"].split(":")) if each >= " "]
    if code in _KEYPAD and not chord:
        return [_KEYPAD[code]]
    if not (character := _character(key["code"])):
        return []
    if chord or code in _FUNCTION_KEYS or (character == "\t" and held & _SHIFT):
        if not character.isascii():  # Ctrl+С is Ctrl+C.
            code = int(key["place"] or ord(KeyPlaces().key_for(character)))
        return [f"\x1b[{code};{held + 1}u"]
    if held & _SHIFT and key["shifted"]:
        return list(_character(key["shifted"]))
    return list(character.upper() if held & (_SHIFT | _CAPS_LOCK) else character)


def _character(code: str) -> str:
    """Empty if the number is no character's."""
    number = int(code)
    return chr(number) if 0 < number < 0xD800 or 0xDFFF < number < 0x110000 else ""

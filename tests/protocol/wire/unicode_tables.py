"""Writes the tables of characters in `coup_protocol/wire/`.

Run `python -m tests.protocol.wire.unicode_tables` on Python 3.11, which has Unicode 14.0, with
ICU 72 installed (Debian 12's libicu72), which has the confusables of UTS #39 version 15.0.
The tables are part of the protocol: other data would make machines read names differently.
"""

import ctypes
import sys
import textwrap
import unicodedata
from collections import defaultdict
from itertools import groupby
from pathlib import Path
from unicodedata import category, normalize

FOLDER = Path(__file__).parents[3] / "protocol" / "coup_protocol" / "wire"
LICENCE = Path(__file__).with_name("unicode-licence.txt")
EVERY_CHARACTER = range(sys.maxunicode + 1)

# Unicode's Default_Ignorable_Code_Point, less what cleaning drops anyway, is these two lists.
FILLERS = "\u115f\u1160\u3164\uffa0"
IGNORABLE_MARKS = "\u034f\u17b4\u17b5\u180b\u180c\u180d\u180f" + "".join(
    map(chr, range(0xE0100, 0xE01F0))
)
# Fonts draw nothing for these either, though no property says so.
EMPTY_SYMBOLS = "\u2800\ufffc\U0001d159"  # blank Braille, object replacement, null notehead
EMPTY_MARKS = "\U00016fe4"  # Khitan filler


class MissingSourceError(Exception):
    """This machine lacks the data that a table is made from."""


def is_showable(character):
    if "\ufe00" <= character <= "\ufe0f":
        return False  # Terminals disagree about how wide a variation selector makes a character.
    if "\U0001f300" <= character <= "\U0001faff":
        return True  # Emoji, with the room for later ones.
    return not character.isspace() and category(character)[0] != "C"


def is_syllable_end(character):
    return unicodedata.name(character, "").startswith(("HANGUL JUNGSEONG", "HANGUL JONGSEONG"))


CLASSES = {
    "SPACES": ("White space.", str.isspace),
    "SHOWABLE": (
        "All but white space, category C and U+FE00 to U+FE0F; and all of U+1F300 to U+1FAFF.",
        is_showable,
    ),
    "MARKS": ("Combining marks: category M.", lambda c: category(c)[0] == "M"),
    "BLANK": ("Letters and symbols that draw nothing.", lambda c: c in FILLERS + EMPTY_SYMBOLS),
    "INVISIBLE": ("Marks that draw nothing.", lambda c: c in IGNORABLE_MARKS + EMPTY_MARKS),
    "SYLLABLE_ENDS": ("Hangul vowels and finals, which join the letter before.", is_syllable_end),
}


def classes():
    source = header("Classes of characters in Unicode 14.0, as hexadecimal ranges.")
    for name, (comment, belongs) in CLASSES.items():
        runs = groupby(EVERY_CHARACTER, lambda code, belongs=belongs: belongs(chr(code)))
        ranges = [list(run) for inside, run in runs if inside]
        written = " ".join(f"{r[0]:X}-{r[-1]:X}" if r[1:] else f"{r[0]:X}" for r in ranges)
        lines = textwrap.wrap(written, 100, break_on_hyphens=False)
        source += constant(name, comment, lines)
    return source


def confusables():
    source = header("The confusables of UTS #39 version 15.0, as `prototype: characters` in hex.")
    skeleton = icu_skeleton()
    ascii_only, others = defaultdict(list), defaultdict(list)
    for character in filter(is_showable, map(chr, EVERY_CHARACTER)):
        # In a terminal every letter has a cell of its own, so Erna does not look like Ema.
        prototype = skeleton(character).replace("rn", "m")
        if normalize("NFD", character) == character != prototype:
            assert all(category(c) != "Cn" for c in prototype), "newer than Unicode 14.0"
            (ascii_only if character.isascii() else others)[prototype].append(character)
    source += constant("ASCII", "The characters of ASCII.", rows(ascii_only))
    return source + constant("OTHERS", "All the others.", rows(others))


def rows(groups):
    for prototype, characters in sorted(groups.items()):
        start = f"{in_hex(prototype)}: "
        yield from (start + part for part in textwrap.wrap(in_hex(characters), 100 - len(start)))


def in_hex(characters):
    return " ".join(f"{ord(character):X}" for character in characters)


def icu_skeleton():
    try:
        icu = ctypes.CDLL("libicui18n.so.72")
    except OSError as error:
        raise MissingSourceError("needs ICU 72") from error
    status = ctypes.c_int()
    icu.uspoof_open_72.restype = ctypes.c_void_p
    checker = ctypes.c_void_p(icu.uspoof_open_72(ctypes.byref(status)))
    result = ctypes.create_string_buffer(256)

    def skeleton(text):
        data = text.encode()
        size = icu.uspoof_getSkeletonUTF8_72(
            checker, 0, data, len(data), result, len(result), ctypes.byref(status)
        )
        assert status.value <= 0, f"ICU's error {status.value}"
        return result.raw[:size].decode()

    return skeleton


def header(summary):
    if unicodedata.unidata_version != "14.0.0":
        raise MissingSourceError("needs Python 3.11")
    licence = "".join(
        f"# {line}".rstrip() + "\n" for line in LICENCE.read_text("utf-8").splitlines()
    )
    return (
        f'"""{summary}\n\nWritten by tests/protocol/wire/unicode_tables.py. Do not edit.\n"""\n\n'
        f"# Made from data of the Unicode Consortium, under this notice:\n#\n{licence}"
    )


def constant(name, comment, lines):
    return f'\n# {comment}\n{name} = """\n' + "".join(f"{line}\n" for line in lines) + '"""\n'


TABLES = {"unicode_classes.py": classes, "unicode_confusables.py": confusables}

if __name__ == "__main__":
    for file, make in TABLES.items():
        (FOLDER / file).write_text(make(), "utf-8")

"""Text is read alike on every Python, and as release 0.1.0 reads it on Python 3.11."""

import hashlib
import random
import sys
import unicodedata

import pytest

from coup_protocol import clean
from coup_protocol.wire.text import _looks, clean_name
from tests.protocol.wire import unicode_tables
from tests.protocol.wire.old_cleaning import old_clean

# Past the first two planes there is little but ideographs, so a sample of the rest will do.
CHARACTERS = [*map(chr, range(0x20000)), *map(chr, range(0x20000, sys.maxunicode + 1, 97))]
AWKWARD = (
    "aeI <\t\x1c\x7f\x85\xa0\u2003\u200b\ufe0f\ud800"  # letters, spaces and what is dropped
    "\u0301\u0323\u0338\u0344\u0345\u0b47\u0b3e\u0f73\ufb2c\u1100\u1161\u11a8"  # these compose
    "\u3164\u2800\u034f\U000e0100"  # these draw nothing
    "\U00011f04\U00011f41\U0001e08f\U000105d2\u0307\U0001f6dc"  # newer than 14.0, but for the dot
)


def texts():
    """Each character among others, and then mixtures of the awkward ones."""
    for start in range(0, len(CHARACTERS), 4):
        yield "".join(f"a{c}\u0316\u0317" for c in CHARACTERS[start : start + 4])
    chance = random.Random(1)
    for _ in range(5000):
        pool = chance.sample(AWKWARD, chance.randint(1, 8))
        yield "".join(chance.choices(pool, k=chance.choice([1, 3, 8, 20, 140])))


@pytest.mark.parametrize("file", unicode_tables.TABLES)
def test_a_table_is_what_its_generator_writes(file):
    try:
        generated = unicode_tables.TABLES[file]()
    except unicode_tables.MissingSourceError as error:
        pytest.skip(str(error))
    assert (unicode_tables.FOLDER / file).read_text("utf-8") == generated


@pytest.mark.skipif(unicodedata.unidata_version != "14.0.0", reason="needs Python 3.11")
def test_cleaning_is_that_of_the_first_release_on_python_3_11():
    assert [text for text in texts() if clean(text, 16) != old_clean(text, 16)] == []


def test_what_is_clean_stays_so_here_and_in_the_first_release():
    for text in texts():
        line, name = clean(text, 16), clean_name(text)
        assert clean(line, 16) == old_clean(line, 16) == line
        assert clean_name(name) == old_clean(name, 16) == name


def test_every_python_cleans_and_compares_alike():
    digest = hashlib.sha256()
    for text in texts():
        digest.update("\n".join([clean(text, 16), clean_name(text), *_looks(text)]).encode())
    assert digest.hexdigest() == "8169d8fdadc6b179cb912295149829bd278a52c2a64bd19cdbcaf3088de8d04a"


def test_a_letter_newer_than_unicode_14_is_dropped_but_an_emoji_is_kept():
    assert clean("A\U00011f04\U0001f6dc", 16) == "A\U0001f6dc"

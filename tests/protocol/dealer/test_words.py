"""The manual gives another client the very words that this one shows."""

from pathlib import Path

from coup_protocol.dealer.words import WORDS, fingerprint_words

MANUAL = (Path(__file__).parents[3] / "docs" / "proofs.md").read_text(encoding="utf-8")


def test_the_manual_lists_every_word_under_its_number():
    rows = MANUAL.partition("```words\n")[2].partition("```")[0].splitlines()
    listed = [
        pair for first, *words in map(str.split, rows) for pair in enumerate(words, int(first))
    ]
    assert listed == list(enumerate(WORDS))


def test_the_manuals_example():
    numbers = [WORDS.index(word) for word in ("lime", "otter", "harp")]
    assert f"{', '.join(map(str, numbers))} are `{fingerprint_words(bytes(numbers))}`" in MANUAL

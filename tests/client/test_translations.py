"""Every text of the app has its French, and the catalogue holds nothing else."""

import ast
import re
from collections import defaultdict
from functools import cache
from pathlib import Path
from string import Formatter

import pytest

import coup_engine
import coup_protocol
import coup_tui
from coup_protocol import Problem, Reason
from coup_protocol.wire.problems import SENTENCES
from coup_tui.text.i18n import (
    CONTEXT_END,
    _,
    locale_language,
    ngettext,
    problem_text,
    read_catalogue,
    set_language,
)

PACKAGE = Path(coup_tui.__file__).parent
CATALOGUES = {
    path.name: read_catalogue(path.read_text(encoding="utf-8"))
    for path in sorted(PACKAGE.glob("text/i18n/fr/*.po"))
}
FRENCH = {key: forms for entries in CATALOGUES.values() for key, forms in entries.items()}


@cache
def calls():
    """Each call that translates, with its file."""
    return [
        (path.relative_to(PACKAGE), node)
        for path in sorted(PACKAGE.rglob("*.py"))
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call)
        and getattr(node.func, "id", None) in ("_", "N_", "ngettext", "pgettext")
    ]


def english():
    """Each key, with its English forms."""
    texts = {sentence: (sentence,) for sentence in SENTENCES.values()}
    for _path, call in calls():
        words = [argument.value for argument in call.args if isinstance(argument, ast.Constant)]
        if call.func.id == "pgettext" and len(words) == 2:
            texts[CONTEXT_END.join(words)] = (words[1],)
        elif call.func.id == "ngettext" and len(words) >= 2:
            texts[words[0]] = tuple(words[:2])
        elif words and call.func.id != "pgettext":
            texts.setdefault(words[0], (words[0],))
    return texts


def fields(text):
    return {field for _text, field, _spec, _how in Formatter().parse(text) if field is not None}


def test_no_translation_is_missing():
    assert sorted(english().keys() - FRENCH.keys()) == []


def test_no_translation_is_unused():
    """A problem's detail is written in the protocol, and translated when it is shown."""
    unused = FRENCH.keys() - english().keys()
    roots = [Path(coup_protocol.__file__).parent, Path(coup_engine.__file__).parent]
    details = {
        node.value
        for root in roots * bool(unused)
        for path in root.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Constant)
    }
    assert sorted(unused - (details & CATALOGUES["problems.po"].keys())) == []


def test_translations_have_the_same_forms_and_fields():
    wrong = [
        key
        for key, forms in english().items()
        if key in FRENCH
        and (
            len(forms) != len(FRENCH[key])
            or fields(" ".join(forms)) != fields(" ".join(FRENCH[key]))
        )
    ]
    assert wrong == []


def test_no_text_is_translated_in_two_ways():
    ways = defaultdict(dict)
    for name, entries in CATALOGUES.items():
        for key, forms in entries.items():
            ways[key][forms] = name
    assert {key: found for key, found in ways.items() if len(found) > 1} == {}


def test_no_key_is_made_at_run_time():
    formatted = [
        f"{path}:{call.lineno}"
        for path, call in calls()
        if any(isinstance(argument, ast.JoinedStr) for argument in call.args)
    ]
    assert formatted == []


def test_the_catalogue_reads_gettext_syntax():
    source = r"""
# A comment with msgid "in it"
msgid ""
msgstr "Language: fr\n"

msgctxt "verb"
msgid "Block"
msgstr "Bloquer"

msgid "Say "
      "\"hi\""
msgstr ""
"Dis \"salut\"\n"

msgid "coin"
msgid_plural "coins"
msgstr[0] "pièce"
msgstr[1] "pièces"

msgid "Not done"
msgstr ""
"""
    assert read_catalogue(source) == {
        "verb\x04Block": ("Bloquer",),
        'Say "hi"': ('Dis "salut"\n',),
        "coin": ("pièce", "pièces"),
    }


@pytest.mark.parametrize(
    ("environment", "language"),
    [
        ({"LANG": "fr_CA.UTF-8"}, "fr"),
        ({"LANG": "fr_FR.UTF-8", "LC_ALL": "C"}, "en"),
        ({"LANG": "en_GB.UTF-8", "LANGUAGE": "de:fr:en"}, "fr"),
        ({"LANG": "de_DE.UTF-8", "LC_ALL": ""}, "en"),
    ],
)
def test_the_language_follows_the_locale(environment, language):
    assert locale_language(environment) == language


def test_zero_is_plural_in_english_only():
    def played(count):
        return ngettext("{count} game played", "{count} games played", count).format(count=count)

    assert [played(0), played(1)] == ["0 games played", "1 game played"]
    set_language("fr")
    assert [played(0), played(2)] == ["0 partie jouée", "2 parties jouées"]


def test_a_problem_is_told_in_french_and_its_fields_stay_text():
    set_language("fr")
    assert problem_text(Problem(Reason.BLOCKED_FIRST, "{detail}")) == "{detail} a contré avant toi."
    assert _("No such text") == "No such text"


def test_no_price_is_typed_into_a_sentence():
    typed = re.compile(r"\b\d+ (coins?|pièces?)|\b(Pay|Paie) \d")
    texts = [*english(), *(form for forms in FRENCH.values() for form in forms)]
    # The one sentence left explains the coins' symbols.
    assert [text for text in texts if typed.search(text) and "{gold}" not in text] == []

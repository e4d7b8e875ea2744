"""The drawing and wording beneath the widgets."""

import subprocess
import sys
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len
from textual.color import Color

from coup_engine import Character, OpenGame, Rules, Verb
from coup_engine import events as e
from coup_tui.fullscreen.look import cards, theme
from coup_tui.text import Narrator, cells, glyphs, text_of
from coup_tui.text.glyphs import to_ascii
from coup_tui.text.i18n import set_language, viewer
from tests.support.patching import patch

LINES = st.lists(st.tuples(st.text("ab é小 ", max_size=30), st.sampled_from(["", "gold"]))).map(
    tuple
)
PALETTES = [theme.DARK, theme.LIGHT, theme.DARK_256, theme.TERMINAL, theme.NO_COLOUR]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(LINES, st.integers(4, 40))
def test_lines_are_measured_in_cells_and_wrapping_loses_nothing(line, width):
    assert cells.width_of(cells.fit(line, width)) == width
    rows = cells.wrap(line, width, indent=2)
    assert max(map(cells.width_of, rows)) <= width
    assert "".join(map(text_of, rows)).replace(" ", "") == text_of(line).replace(" ", "")


@pytest.mark.parametrize("ascii_only", [False, True])
@pytest.mark.parametrize("palette", PALETTES, ids=lambda palette: palette.name)
def test_every_card_is_exactly_the_size_that_was_asked_for(palette, ascii_only, monkeypatch):
    monkeypatch.setattr(theme, "_look", theme.Look(palette, ascii_only))
    for size in [(3, 1), (6, 1), (10, 3), (8, 8), (10, 5), (16, 6), (15, 7), (16, 8), (22, 14)]:
        faces = [cards.face(card, *size, dead) for card in Character for dead in (False, True)]
        for block in [*faces, cards.back(*size), cards.turning(*size, 0.1)]:
            assert [cells.width_of(row) for row in block] == [size[0]] * size[1]
            assert all(theme.style_of(palette, tone) for row in block for _, tone in row)
        if size[0] >= 6:
            assert len({tuple(map(text_of, face)) for face in faces}) == len(faces)


def test_every_symbol_takes_one_cell_and_has_a_stand_in():
    symbols = [value for name, value in vars(glyphs).items() if name.isupper() and len(value) == 1]
    for symbol in [*symbols, *glyphs.CHARACTERS.values(), *glyphs.SIDES.values()]:
        assert cell_len(symbol) == 1
        assert to_ascii(symbol).isascii()
    assert to_ascii("Zoë 小明") == "Zoe 小明"


def luminance(colour):
    linear = [
        c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4
        for c in Color.parse(colour).normalized
    ]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("palette", PALETTES[:3], ids=lambda palette: palette.name)
def test_text_has_the_contrast_that_wcag_asks_for(palette):
    for name in ("ink", "muted", "gold", "danger", "good", "chat", "loyalist", *Character):
        low, high = sorted(luminance(palette.colours[each]) + 0.05 for each in (name, "table"))
        assert high / low >= 4.5, name


@pytest.mark.parametrize("language", ["en", "fr"])
def test_every_event_is_told_to_every_reader(language):
    set_language(language)
    names, told = ["Ana", "Bo", "Cy", "Dee"], set()
    for seed in range(60):
        random = Random(seed)
        game = OpenGame.deal(Rules(inquisitor=True, reformation=True), 4 - seed % 3, random)
        while question := game.state.question:
            seat = question.seats[0]
            if random.random() < 0.01:
                game.leave(seat)
            else:
                game.play(seat, random.choice(game.view(seat).moves))
        for event in game.events:
            silent = isinstance(event, e.Passed) or (
                isinstance(event, e.Acted) and event.verb is Verb.INCOME
            )
            for me in (None, 0, 1):
                sentence = text_of(Narrator(names, me).tell(event))
                assert bool(sentence) != silent
                assert me is None or names[me] not in sentence
            told.add(type(event))
    kinds = {*e.Event.__subclasses__(), *e.Secret.__subclasses__()} - {e.Secret}
    assert told == kinds


def test_french_articles_follow_the_cards_naming():
    set_language("fr")
    narrator = Narrator(["Ana", "Bo"], me=0)
    drew = e.Drew(0, (Character.ASSASSIN, Character.DUKE))
    assert text_of(narrator.tell(drew)) == "Tu reçois l'Assassin et le Duc."
    patch(viewer(), "card_names", "duchess")
    assert text_of(narrator.tell(drew)) == "Tu reçois l'Assassin et la Duchesse."


def test_narration_needs_no_screen():
    code = "import sys, coup_tui.text.narration; sys.exit('textual' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_pair_is_named_once():
    drew = e.Drew(0, (Character.CAPTAIN, Character.CAPTAIN))
    assert text_of(Narrator(["Ana", "Bo"], me=0).tell(drew)) == "You get the Captain twice."

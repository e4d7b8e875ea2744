"""From what a terminal sends to the app's events."""

from random import Random

import pytest
from textual import events

from coup_tui.fullscreen import driver, sequences
from coup_tui.fullscreen.driver import InputParser
from coup_tui.fullscreen.sequences import Pasted, Splitter
from coup_tui.text.encoding import keyboard_decoder
from tests.support.noise import NO_KEYS, noise

SHIFT = "\x1b[57441;2u"


def heard(*chunks):
    parser = InputParser()
    return [message for chunk in chunks for message in parser.feed(chunk)]


def keys(*chunks):
    return [message.key for message in heard(*chunks) if isinstance(message, events.Key)]


@pytest.mark.parametrize(
    ("sent", "text"),
    [
        (SHIFT + "\x1b[47;2;63u", "?"),
        (SHIFT + "\x1b[47:63;2u\x1b[47:63;2:3u", "?"),
        ("\x1b[57358u\x1b[97;65;65u\x1b[98;65u", "AB"),
        ("\x1b[57453u\x1b[101;;8364u\x1b[113;7;64u\x1b[97;3;229u", "€@å"),
        ("\x1b[101;;101:769u", "e\u0301"),
        (f"\x1b[0;;{':'.join(str(ord(c)) for c in '日本語を入力します')}u", "日本語を入力します"),
        ("\x1b[57400;129u\x1b[57409;129u\x1b[57413u\x1b[57401;129;50u\x1bOs", "1.+23"),
        ("\x1b[1092::97;;1092u", "ф"),
        ("a\u3000b\u00a0c\u202f!\x1b[32;2u", "a b c ! "),
    ],
    ids=["Shift", "no text", "Caps", "AltGr", "dead key", "IME", "keypad", "Russian", "spaces"],
)
def test_text_arrives_whole_however_it_is_cut(sent, text):
    for chunks in ([sent], sent):
        pressed = heard(*chunks)
        assert "".join(key.character for key in pressed) == text
        assert all(key.is_printable for key in pressed)


@pytest.mark.parametrize(
    ("sent", "key"),
    [
        *(("\x1b[27u", "escape"), ("\x1b[27;65u", "escape"), ("\x1b[9;2u", "shift+tab")),
        *(("\x1b[13;2u", "enter"), ("\x1b[57414;129u", "enter"), ("\x1b[127;2u", "backspace")),
        *(("\x1b[A", "up"), ("\x1bOA", "up"), ("\x1b[1;129A", "up"), ("\x1b[57419u", "up")),
        *(("\x1b[5~", "pageup"), ("\x1b[[A", "f1"), ("\x1b[3$", "shift+delete")),
        *(("\x03", "ctrl+c"), ("\x1b[99;69u", "ctrl+c"), ("\x1bb", "ctrl+left")),
        *(("\x1b[1089::99;5u", "ctrl+c"), ("\x1b[1103;5u", "ctrl+z")),
    ],
)
def test_keys_that_are_no_text(sent, key):
    assert keys(sent) == keys(*sent) == [key]


@pytest.mark.parametrize("sent", NO_KEYS, ids=lambda sent: ascii(sent[:24]))
def test_no_part_of_a_sequence_passes_for_a_key(sent):
    messages = heard(sent, "\x1b[A", "x")
    assert [m.key for m in messages if not isinstance(m, events.MouseEvent)] == ["up", "x"]


def test_no_stray_byte_is_a_key():
    decoder = keyboard_decoder()
    text = "".join(decoder.decode(bytes([byte]), final=True) for byte in range(128, 256))
    assert [key.character for key in heard(text)] == list(text)
    assert text.isprintable()
    assert text[0xE9 - 128] == "é"


def test_a_paste_is_one_line_whatever_it_holds():
    sent = "\x1b[200~one\r\ntwo\x1b[Aq\x1b[201~x"
    for chunks in ([sent], sent):
        paste, key = heard(*chunks)
        assert (paste.text, key.key) == ("one two\x1b[Aq", "x")


@pytest.mark.parametrize(
    ("begun", "pieces"),
    [("\x1b", ["\x1b"]), ("\x1b[1;", []), ("\x1b]q", []), ("\x1b[200~q", [Pasted("q")])],
)
def test_what_never_ends_is_given_up(begun, pieces):
    splitter = Splitter(0.1)
    assert list(splitter.feed(begun)) == []
    assert list(splitter.flush()) == pieces
    assert list(splitter.feed("x")) == ["x"]


def test_a_huge_paste_is_cut_and_its_end_is_found():
    paste, key = heard("\x1b[200~", *["q" * 4096] * 300, "\x1b[20", "1~x")
    assert 1000 < len(paste.text) <= sequences._LONGEST
    assert key.key == "x"


@pytest.mark.parametrize("seed", range(20))
def test_noise_raises_nothing_and_leaves_the_keyboard_working(seed):
    random, parser, decoder = Random(seed), InputParser(), keyboard_decoder()
    for _ in range(300):
        for message in parser.feed(decoder.decode(noise(random))):
            assert not isinstance(message, events.Resize)
    *_, last = parser.feed("\x1b[201~\x1b[Ax")
    assert last.key == "x"


def test_a_textual_that_has_changed_inside_is_refused():
    with pytest.raises(ImportError, match="lacks"):
        driver._require(object, "run_input_thread")

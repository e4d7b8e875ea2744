"""What a typed line means."""

import pytest

from coup_tui.plain.commands import command_in
from coup_tui.plain.questions import NumberedQuestion, Option
from coup_tui.text.i18n import set_language

QUESTION = NumberedQuestion(
    "topic",
    [],
    [
        Option("Challenge", "challenge"),
        Option("Block as Captain", "captain"),
        Option("Block as Ambassador", "ambassador"),
        Option("Let it happen", "pass", words="pass"),
        Option("Zoë", "zoë"),
        Option("Bo", "bo"),
        Option("Bo 2", "bo 2"),
        Option("Hand it back", "return"),
    ],
)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("1", ["challenge"]),
        (" 2. ", ["captain"]),
        ("２", ["captain"]),
        ("CHALLENGE!", ["challenge"]),
        ("cha", ["challenge"]),
        ("block", ["captain", "ambassador"]),
        ("block amb", ["ambassador"]),
        ("pass", ["pass"]),
        ("the captain", ["captain"]),
        ("zoe", ["zoë"]),
        ("bo", ["bo"]),
        ("bo 2", ["bo 2"]),
        ("hand it back", ["return"]),
        *(
            (slip, [])
            for slip in ("0", "9", "-1", "1 2", "1.5", "c", "it", "come on", "", "9" * 999)
        ),
    ],
)
def test_a_line_picks_only_what_it_names(typed, meant):
    assert [option.value for option in QUESTION.meant_by(typed)] == meant


@pytest.mark.parametrize(
    ("typed", "command"),
    [
        ("Hand", ("hand", "")),
        ("main", ("hand", "")),
        ("regles", ("rules", "")),
        ("say  1 more, Bo! ", ("say", "1 more, Bo!")),
        ("last 20", ("last", "20")),
        ("", ("again", "")),
        ("?", ("help", "")),
        ("hand it back", (None, "it back")),
        ("1", (None, "")),
    ],
)
def test_commands_are_known_in_english_and_in_the_viewers_language(typed, command):
    set_language("fr")
    assert command_in(typed) == command

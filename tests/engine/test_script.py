"""Reading game scripts, as people really write and save them."""

import codecs
import re
import unicodedata
from random import Random

import pytest

from coup_engine import Character, Move, OpenGame, Rules, Verb
from coup_engine.events import Drew
from coup_engine.script import (
    MAX_SCRIPT_BYTES,
    IllegalScript,
    ScriptError,
    UnreadableScript,
    run_script,
    write_move,
)

SCRIPT = """\
with inquisitor reformation  # a comment
reserve 3
seat Zoé 2 duke -duke reformist
seat Bo 2 assassin captain
seat Cy 2 contessa contessa

draws captain
Zoé tax
Bo challenge
Zoé reveal duke
Bo reveal assassin
draws inquisitor
Bo exchange
all pass
Bo keep inquisitor
Cy convert Zoé
"""
TWO = "seat Ana 2 duke assassin; seat Bo 2 captain contessa"


def outcome(source):
    table = run_script(source)
    return table.game.state, table.game.events, table.game.dealer.sights


SAVED = {
    "utf-8": SCRIPT.encode(),
    "utf-8 with a mark": SCRIPT.encode("utf-8-sig"),
    "utf-16 le": codecs.BOM_UTF16_LE + SCRIPT.encode("utf-16-le"),
    "utf-16 be": codecs.BOM_UTF16_BE + SCRIPT.encode("utf-16-be"),
    "utf-16 le with no mark": SCRIPT.encode("utf-16-le"),
    "utf-16 be with no mark": SCRIPT.encode("utf-16-be"),
    "utf-32": SCRIPT.encode("utf-32"),
    "windows-1252": SCRIPT.encode("cp1252"),
    "crlf": SCRIPT.replace("\n", "\r\n"),
    "crlf converted twice": SCRIPT.replace("\n", "\r\r\n"),
    "cr": SCRIPT.replace("\n", "\r"),
    "no last newline": SCRIPT.rstrip(),
    "upper case": SCRIPT.upper(),
    "one name in another case": SCRIPT.replace("Zoé tax", "zOÉ tax"),
    "one accent typed apart": SCRIPT.replace("Zoé tax", unicodedata.normalize("NFD", "Zoé tax")),
    "stray spaces": SCRIPT.replace(" ", " \t\u00a0").replace("\n", "  \n "),
    "a space after the minus": SCRIPT.replace("-duke", "- duke"),
    "a dash for the minus": SCRIPT.replace("-duke", "\u2013duke"),
    "files joined with their marks": SCRIPT.replace("draws", "\ufeffdraws"),
    "french names of cards": SCRIPT.replace("duke", "duchess").replace("contessa", "countess"),
    "options last": "\n".join([*SCRIPT.split("\n")[2:5], *SCRIPT.split("\n")[:2]])
    + SCRIPT[SCRIPT.index("\n\n") :],
}


@pytest.mark.parametrize("form", SAVED)
def test_how_a_script_was_saved_makes_no_difference(form):
    assert outcome(SAVED[form]) == outcome(SCRIPT)
    assert run_script(SAVED[form]).names[0].title() == "Zoé"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_lines_are_counted_as_an_editor_counts_them(newline):
    with pytest.raises(ScriptError) as caught:
        run_script(f"{SCRIPT}# \f \u2028\nBo fly".replace("\n", newline))
    assert caught.value.line == 18


@pytest.mark.parametrize(
    ("script", "kind", "line", "words"),
    [
        ("", IllegalScript, 1, "2 seats or more"),
        ("seat Ana 2 duke duke; Ana tax", IllegalScript, 2, "2 seats or more"),
        ("seat Ana 2 duke duke; sat Bo 2 duke duke", UnreadableScript, 2, "'sat' has no seat"),
        ("seat Ana", UnreadableScript, 1, "name, coins and cards"),
        ("seat Ana -1 duke duke", UnreadableScript, 1, "not a number of coins"),
        ("seat Ana ² duke duke", UnreadableScript, 1, "not a number of coins"),
        (f"seat Ana {'9' * 5000} duke duke", UnreadableScript, 1, "not a number of coins"),
        ("seat Ana 2 duke king", UnreadableScript, 1, "'king' is not a card"),
        ("seat Ana 2 loyalist duke duke", UnreadableScript, 1, "last word"),
        ("seat All 2 duke duke", UnreadableScript, 1, "another name"),
        (f"seat {'A' * 41} 2 duke duke", UnreadableScript, 1, "40 characters"),
        (f"{TWO}; seat ANA 2 duke duke", IllegalScript, 3, "has a seat already"),
        (f"{TWO}; seat Cy 2 duke; Ana tax", IllegalScript, 3, "has 2 cards"),
        (f"{TWO}; seat Cy 2 duke duke duke", IllegalScript, 3, "has 2 cards"),
        (f"{TWO}; seat Cy 2 duke inquisitor", IllegalScript, 3, "with inquisitor"),
        (f"{TWO}; seat Cy 2 duke duke; seat Di 2 duke captain", IllegalScript, 4, "Duke too many"),
        (f"{TWO} loyalist", IllegalScript, 2, "with reformation"),
        (f"reserve 2; {TWO}", IllegalScript, 1, "with reformation"),
        ("reserve 2; reserve 3", UnreadableScript, 2, "once"),
        ("seat A 2 -duke -duke; seat B 2 -duke -captain", IllegalScript, 2, "a hidden card"),
        (";".join(f"seat P{n} 2 duke duke" for n in range(11)), IllegalScript, 11, "10 seats"),
        ("with jester", UnreadableScript, 1, "not an option"),
        ("with", UnreadableScript, 1, "any of"),
        ("with inquisitor; with ambassador", IllegalScript, 2, "choose one"),
        (f"with draft; {TWO}", IllegalScript, 2, "only the card that was dealt"),
        (f"with draft; {TWO}; seat Cy 2 duke", IllegalScript, 1, "two players only"),
        ("with draft; seat A 2 duke; seat B 2 duke", IllegalScript, 3, "the deck has 1"),
        (f"{TWO}; Ana income; with draft", UnreadableScript, 4, "before the first move"),
        (f"{TWO}; Ana income; Di income", UnreadableScript, 4, "the players are Ana, Bo"),
        (f"{TWO}; Ana", UnreadableScript, 3, "move is missing"),
        (f"{TWO}; Ana fly", UnreadableScript, 3, "'fly' is not a move"),
        (f"{TWO}; Ana steal", UnreadableScript, 3, "one player's name"),
        (f"{TWO}; Ana tax Bo", UnreadableScript, 3, "nothing after"),
        (f"{TWO}; Ana leave now", UnreadableScript, 3, "nothing after"),
        (f"{TWO}; Ana aid; Bo block", UnreadableScript, 4, "one card"),
        (f"{TWO}; Ana keep", UnreadableScript, 3, "cards that are kept"),
        (f"{TWO}; all pass", IllegalScript, 3, "nothing to challenge or block"),
        (f"{TWO}; Ana tax; all challenge", UnreadableScript, 4, "'all pass'"),
        (f"{TWO}; draws", UnreadableScript, 3, "write the cards"),
        (f"{TWO}; draws duke; Ana exchange; Bo pass; draws duke", IllegalScript, 5, "'draws' line"),
        (f"{TWO}; draws inquisitor duke; Ana exchange; Bo pass", IllegalScript, 5, "holds none"),
        (f"{TWO}; Bo tax; nonsense", IllegalScript, 3, "Bo cannot 'tax'"),
    ],
    ids=lambda value: value[-30:] if isinstance(value, str) else "",
)
def test_a_faulty_line_is_named_with_what_to_do(script, kind, line, words):
    with pytest.raises(kind, match=re.escape(words)) as caught:
        run_script(script.replace(";", "\n"))
    assert caught.value.line == line
    assert len(str(caught.value)) < 300


def test_the_size_limit():
    padded = SCRIPT.encode().ljust(MAX_SCRIPT_BYTES, b"#")
    assert outcome(padded) == outcome(SCRIPT)
    with pytest.raises(UnreadableScript, match="1,000,000 bytes"):
        run_script(padded + b"#")


@pytest.mark.parametrize(
    "data",
    [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", SCRIPT.encode("utf-16")[:-1], b"seat Ana\0 2 duke duke\n"],
)
def test_a_file_that_is_not_text(data):
    with pytest.raises(UnreadableScript, match="plain text"):
        run_script(data)


def test_mangled_scripts_raise_our_own_error_or_play():
    random, words, played = Random(0), re.split(r"( |\n)", SCRIPT), 0
    spare = [*words, *Verb, "leave", "draft", "-", "", "\n", "\ud800", "٣", "\x1b"]
    for _ in range(2000):
        mangled = list(words)
        for _ in range(random.randint(1, 3)):
            mangled[random.randrange(len(mangled))] = random.choice(spare)
        text = "".join(mangled)
        data = text.encode(random.choice(["utf-8", "utf-16"]), "surrogatepass")
        try:
            run_script(random.choice([text, data, data[: random.randrange(len(data))]]))
            played += 1
        except ScriptError:
            pass
    assert 0 < played < 2000


def test_play_goes_on_with_the_listed_draws_and_then_with_others():
    script = f"{TWO}; draws captain; Ana exchange".replace(";", "\n")
    game = run_script(script, unlisted=min).game
    game.play(1, Move(Verb.PASS))
    assert game.view(0).sight.drawn == (Character.AMBASSADOR, Character.CAPTAIN)


@pytest.mark.parametrize("seed", range(20))
def test_a_random_game_written_down_plays_the_same(seed):
    random, names = Random(seed), ("Ana", "Bo", "Cy", "Di")
    ruleset = Rules(inquisitor=seed % 2 == 0, reformation=True, draft=False)
    game = OpenGame.deal(ruleset, len(names), random, first=0)
    lines = [f"with reformation {ruleset.fifth}"]
    lines += [f"seat {name} 2 {' '.join(game.view(n).hand)}" for n, name in enumerate(names)]
    while question := game.state.question:
        seat = random.choice(question.seats)
        move = random.choice(game.view(seat).moves)
        drawn = [event.cards for event in game.play(seat, move) if isinstance(event, Drew)]
        lines += [f"draws {' '.join(cards)}" for cards in drawn]
        lines.append(f"{names[seat]} {write_move(move, names)}")
    assert run_script("\n".join(lines)).game.state == game.state

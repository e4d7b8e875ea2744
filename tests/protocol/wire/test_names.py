import random
from itertools import combinations, product

import pytest
from msgspec import Struct, msgpack

from coup_engine.bots.names import NAMES
from coup_protocol.wire.limits import MAX_ITEMS, MAX_NAME
from coup_protocol.wire.lobby import Lobby, Member, Player, Wish
from coup_protocol.wire.text import clean_name, is_form_of, looks_like, numbered, told_apart
from tests.protocol.wire.old_cleaning import old_clean, old_numbered

KEY = bytes(32)
CYRILLIC_ANA = "\u0410na"


class Guest(Struct, frozen=True):
    name: str
    seat: int


def guests(names):
    return tuple(Guest(name, seat) for seat, name in enumerate(names))


@pytest.mark.parametrize(
    "text",
    ["", " \t", "\u0301 \u0302", "\u3164\u0301", *"\u3164\u2800\u115f\u1160\uffa0\u0301\u1161"],
    ids=ascii,
)
def test_a_name_that_shows_as_nothing_is_replaced(text):
    assert clean_name(text) == "?"
    assert Wish(text).name == Player(text, KEY).name == Member(text, KEY, id=0).name == "?"


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Ana\u3164", "Ana"),
        ("Ana\u2800\u2800Maria", "Ana Maria"),
        ("\u0301 Ana", "Ana"),
        ("Zoe\u034f\u0301", "Zoé"),
        ("葛\U000e0100城", "葛城"),
        ("\u1112\u1161\u11ab", "한"),
        ("अनीता", "अनीता"),
        ("( ͡° ͜ʖ ͡°)", "( ͡° ͜ʖ ͡°)"),
        ("x" * 15 + " y", "x" * 15),
    ],
    ids=ascii,
)
def test_a_name_keeps_all_that_shows(text, name):
    assert clean_name(text) == name


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Ana", "aNA"),
        ("Ana", CYRILLIC_ANA),
        ("ana", CYRILLIC_ANA),
        ("Ana", "\u0391na"),
        ("Ana", "Ａｎａ"),
        ("ana", "𝐀𝐧𝐚"),
        ("Emma", "E𝗆𝗆a"),
        ("Ana", "An\u034fa\u3164"),
        ("Bill", "BiII"),
        ("Ian", "lan"),
        ("Ian", "ian"),
        ("Ian", "\u0399an"),
        ("bo", "\u0412o"),
        ("BO", "B0"),
        ("Nico", "Ni\u03f2o"),
        ("Zoë", "Zo\u0451"),
        ("Вова", "ВОВА"),
        ("Strauß", "STRAUSS"),
        ("O'Neil", "O’Neil"),
    ],
    ids=ascii,
)
def test_look_alikes(one, other):
    assert looks_like(one, other)
    assert looks_like(other, one)


def test_ordinary_names_are_different():
    people = "Ana Anna Ian Lan Kai Kal Ali All Ema Erna Zoe Zoé Bo Во́ва Анна Άννα 李 季 민수 민주"
    names = [*people.split(), *NAMES, "Jo Ann", "Joann", "🙂", "🙃"]
    names += [f"Player {number}" for number in range(130)]
    assert [pair for pair in combinations(names, 2) if looks_like(*pair)] == []


def test_long_texts_are_compared_whole():
    assert not looks_like("x" * MAX_NAME, "x" * MAX_NAME + " (host)")


@pytest.mark.parametrize(
    ("name", "taken", "given"),
    [
        ("Ana", ["Bo"], "Ana"),
        (CYRILLIC_ANA, ["Ana", "ANA ２"], f"{CYRILLIC_ANA} 3"),
        ("\u3164", ["?"], "? 2"),
        ("Abcdefghijklm no", ["Abcdefghijklm no"], "Abcdefghijklm 2"),
        ("A", ["A", *(f"A {n}" for n in range(2, 10)), "A lO"], "A 11"),
        ("x" * 16, ["x" * 16, *(f"{'x' * 14} {n}" for n in range(2, 10))], "x" * 13 + " 10"),
    ],
    ids=ascii,
)
def test_a_name_gets_the_first_free_number(name, taken, given):
    assert numbered(name, iter(taken)) == given


def test_different_names_are_left_alone():
    table = guests(["Ana", "Bo"])
    assert told_apart(table) is table


def test_a_number_never_takes_the_name_of_a_later_player():
    table = guests(["Ana", "ana", "Ana 2", "Ana"])
    assert told_apart(table) == guests(["Ana", "ana 3", "Ana 2", "Ana 4"])


@pytest.mark.parametrize("seed", range(20))
def test_any_table_is_told_apart(seed):
    chance = random.Random(seed)
    pieces = ["a", "\u0410", "I", "l", "i", " 2", " 3", "é", "¨", "\u3164", "x" * 13]
    wished = [
        clean_name("".join(chance.choices(pieces, k=chance.randint(1, 3)))) for _ in range(40)
    ]
    table = told_apart(guests(wished))
    shown = [guest.name for guest in table]
    assert shown != wished
    assert told_apart(table) is table
    assert not any(looks_like(*pair) for pair in combinations(shown, 2))
    assert len({old_clean(name, MAX_NAME).casefold() for name in shown}) == len(shown)
    for seat, (name, wish) in enumerate(zip(shown, wished, strict=True)):
        assert is_form_of(name, wish)
        assert name == wish or any(looks_like(wish, earlier) for earlier in wished[:seat])


def test_a_lobby_of_look_alikes_is_read_and_numbered():
    names = ["Ana", *[CYRILLIC_ANA] * (MAX_ITEMS - 1)]
    members = [{"name": name, "machine": KEY, "id": n} for n, name in enumerate(names)]
    sent = msgpack.encode({"table": bytes(16), "title": "T", "host": KEY, "members": members})
    read = msgpack.decode(sent, type=Lobby).members
    assert [(member.id, member.name) for member in read] == [
        (0, "Ana"),
        *((n, f"{CYRILLIC_ANA} {n + 1}") for n in range(1, MAX_ITEMS)),
    ]


def test_names_that_differ_only_in_newer_unicode_are_numbered():
    players = (Player("A", KEY), Player("A\U0001f6dc", KEY), Player("A\U00011f04", KEY))
    assert [player.name for player in told_apart(players)] == ["A", "A\U0001f6dc", "A 2"]


@pytest.mark.parametrize("length", range(1, MAX_NAME + 1))
def test_every_numbering_gives_a_form_of_the_name(length):
    for text, times in product(["Abcdefghijklmnop", "Player 1 23 4 56"], range(4)):
        for numbers in product([2, 10, 37, 128], repeat=times):
            shown = wished = clean_name(text[:length])
            for number in numbers:
                shown = old_numbered(shown, number)
            assert is_form_of(shown, wished), (shown, wished)


@pytest.mark.parametrize(
    ("shown", "wished"),
    [
        ("Bo", "Ana"),
        ("ana", "Ana"),
        (CYRILLIC_ANA, "Ana"),
        ("Player 2", "Player 1"),
        ("Ana", "Ana 2"),
        ("Ana 2", "Anabel"),
        ("Anabel 2", "Ana"),
        ("Ana 1", "Ana"),
        ("Ana 02", "Ana"),
        ("Ana ２", "Ana"),
        ("Ana 2 Bo", "Ana"),
        ("Ana 123456789012", "Anabel"),
        ("Abcdefghijklmn", "Abcdefghijklmnop"),
        ("Abcdefghijk 2", "Abcdefghijklmnop"),
    ],
    ids=ascii,
)
def test_another_name_is_no_form_of_the_wished_one(shown, wished):
    assert not is_form_of(shown, wished)

"""On a keyboard with no Latin letters, keys go by their place and text stays as it is typed."""

import pytest
from textual import events

from coup_engine import Move, Verb
from coup_tui.fullscreen.screens.game import keys
from coup_tui.fullscreen.screens.lobby import LobbyScreen
from coup_tui.text.layouts import BY_LOCALE, USUAL, KeyPlaces
from tests.fullscreen.game.seated import SEATS, seated
from tests.support.friends import sees
from tests.support.open_table import OpenTable
from tests.support.pilot import running, see, text, until


@pytest.fixture(autouse=True)
def _unguarded(monkeypatch):
    for delay in ("SETTLE", "QUIET", "REPEAT", "TYPING"):
        monkeypatch.setattr(keys, delay, 0)


def in_one_read(pilot, typed):
    for character in typed:
        pilot.app.post_message(events.Key(character, character))


def test_each_layout_has_every_key_and_the_usual_ones_agree():
    assert {len(set(layout)) for layout in (USUAL | BY_LOCALE).values()} == {0, 26}
    places = {pair for layout in USUAL.values() for pair in enumerate(layout)}
    assert len(places) == len({letter for _place, letter in places})


@pytest.mark.parametrize(
    ("locale", "typed", "meant"),
    [
        ("en_US.UTF-8", "сЧіψΣבؤ", "cxscscc"),
        ("en_US.UTF-8", ";π;p;/פ/", ";pqp;/pq"),
        ("en_US.UTF-8", "٣۴５ｐ？؟ıİ", "345p??ii"),
        ("fr_FR.UTF-8", "azé&²", "azé&²"),
        ("sr_RS.UTF-8", "си", "si"),
        ("fa_IR.UTF-8", "زی", "cd"),
        ("bg_BG.UTF-8", "си", "си"),
    ],
)
def test_keys_by_their_place(monkeypatch, locale, typed, meant):
    monkeypatch.setenv("LC_ALL", locale)
    assert "".join(map(KeyPlaces().key_for, typed)) == meant


@pytest.mark.parametrize("tax", "чЧχסء")
async def test_a_move(tax):
    table = OpenTable.of(SEATS)
    async with seated(table) as pilot:
        await pilot.press(tax)
        assert table.played == [Move(Verb.TAX)]


async def test_the_games_chat_gets_the_letters_even_those_typed_before_it_opens():
    table = OpenTable.of(SEATS)
    async with seated(table) as pilot:
        in_one_read(pilot, "епри")
        await see(pilot, "при")
        await pilot.press(*"вет", "enter")
        await until(pilot, lambda: table.calls)
        assert (table.calls, table.played) == ([("say", "привет")], [])


async def test_so_does_the_lobbys(friends):
    session = await friends.host()
    async with running(lambda: LobbyScreen(session)) as pilot:
        in_one_read(pilot, "епри")
        await see(pilot, "при")
        await pilot.press(*"вет", "enter")
        scene = await sees(session, lambda scene: scene.chat)
        assert scene.chat[-1].text == "привет"


async def test_an_unknown_layout_is_explained_once():
    async with running() as pilot:
        await pilot.press("é", "ย", "น")
        await see(pilot, "“ย” is not a key here")
        assert text(pilot).count("is not a key here") == 1

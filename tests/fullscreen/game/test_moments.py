"""A challenge, its card, an elimination and the win each have their moment, and no key waits."""

import pytest

from coup_engine import Character, Move, Verb
from coup_engine import events as e
from coup_engine.moves import CHALLENGE
from coup_tui.client import highlights
from coup_tui.client.highlights import Moments
from coup_tui.client.table_flow import Exit
from coup_tui.fullscreen.look.lettering import large
from coup_tui.text import Narrator, say, text_of
from tests.fullscreen.game.seated import BO_TO_PLAY, playing, seated, text_in
from tests.support.open_table import OpenTable
from tests.support.pilot import see, text, until

pytestmark = pytest.mark.usefixtures("unguarded")

SECONDS = highlights._SECONDS
LAST_BLUFF = "seat Ana 2 duke captain\nseat Bo 2 assassin -contessa\nAna income\nBo tax\n"
GIVE_UP = Move(Verb.REVEAL, cards=(Character.ASSASSIN,))


@pytest.fixture
def lasting(monkeypatch):
    """Moments that outlast any slow machine."""
    monkeypatch.setattr(highlights, "_SECONDS", dict.fromkeys(SECONDS, 9000.0))


def timeline(script, me=0):
    """Each moment of a game whose events all come at once: its word, sentence and seconds."""
    table = OpenTable.of(script, me)
    moments, now, told = Moments(Narrator(["Ana", "Bo", "Cy"], me)), 0.0, []
    moments.add(table.scene.game.events)
    while shown := moments.shown(now):
        assert moments.shown(moments.ends - 0.01) is shown
        told.append((text_of(shown.word), text_of(shown.sentence), round(moments.ends - now, 2)))
        now = moments.ends
    return told


def in_large(word):
    return text_of(large(say(word), 99)[1]).strip()


def test_moments_come_in_order_and_a_long_queue_is_hurried(monkeypatch):
    monkeypatch.setattr(highlights, "_SECONDS", SECONDS)
    assert timeline(LAST_BLUFF + "Ana challenge\nBo reveal assassin") == [
        ("Challenge!", "You challenge Bo to show the Duke!", SECONDS[e.Challenged] / 2),
        ("Caught!", "You catch Bo out! Bo loses the Assassin.", SECONDS[e.Lost]),
        ("Out!", "Bo is out.", SECONDS[e.WentOut]),
        ("Victory!", "You win!", SECONDS[e.Won]),
    ]


def test_moments_tell_nothing_of_a_hand(monkeypatch):
    monkeypatch.setattr(highlights, "_SECONDS", SECONDS)
    script = BO_TO_PLAY + "Bo income\nCy tax\nBo challenge\nCy reveal duke\nBo reveal contessa"
    seen = [[(word, time) for word, _, time in timeline(script, me)] for me in (None, 0, 1, 2)]
    assert [word for word, _ in seen[0]] == ["Challenge!", "True!", "Wrong!"]
    assert all(each == seen[0] for each in seen)


@pytest.mark.parametrize(
    ("size", "motion"), [((40, 24), False), ((44, 28), True), ((80, 24), False), ((140, 45), True)]
)
async def test_a_moment_is_large_and_hides_nothing_to_decide_by(lasting, size, motion):
    table = OpenTable.of(BO_TO_PLAY + "Bo income\nCy steal Bo")
    async with seated(table, size=size, motion=motion) as pilot:
        table.move(1, CHALLENGE)
        await see(pilot, in_large("Challenge!"), "Bo ► Cy")
        table.move(2, Move(Verb.REVEAL, cards=(Character.CONTESSA,)))
        await see(pilot, "Your turn", "[x] Tax", "Unseen")
        assert in_large("Challenge!") in text(pilot)
        assert "Captain" in text_in(pilot, pilot.app.screen._hand.region)
        await pilot.press("x")
        assert table.played == [Move(Verb.TAX)]
        await pilot.press("escape")
        await see(pilot, "Cy loses the Contessa")
        assert in_large("Challenge!") not in text(pilot)


async def test_the_results_wait_for_the_last_moments_but_not_against_the_player(lasting):
    table, results = OpenTable.of(LAST_BLUFF + "Ana challenge"), []
    async with playing(table, results) as pilot:
        assert in_large("Challenge!") not in text(pilot)  # It was over before the player came.
        table.move(1, GIVE_UP)
        table.report()
        await see(pilot, in_large("Caught!"), "You catch Bo out!", "Enter Go on")
        assert results == []
        await pilot.press("enter")
        await until(pilot, lambda: results)
    assert results == [Exit.CONTINUE]


async def test_moments_end_by_themselves(monkeypatch):
    monkeypatch.setattr(highlights, "_SECONDS", dict.fromkeys(SECONDS, 0.02))
    table, results = OpenTable.of(LAST_BLUFF + "Ana challenge"), []
    async with playing(table, results) as pilot:
        table.move(1, GIVE_UP)
        table.report()
        await until(pilot, lambda: results)

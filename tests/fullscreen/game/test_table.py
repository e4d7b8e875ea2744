"""All that the table shows and does around the prompts."""

import re
import time

import pytest
from msgspec.structs import replace

from coup_engine import Move, Verb
from coup_engine.bots.advice import Advice, Why
from coup_engine.moves import CHALLENGE, PASS
from coup_protocol import Absence, Contact, Countdown, Kind
from coup_tui.client.coach import coach_line
from coup_tui.client.table_flow import Exit
from coup_tui.fullscreen.screens.game import animation, keys
from coup_tui.text import Narrator, text_of
from tests.fullscreen.game.seated import BO_TO_PLAY, SEATS, playing, seated
from tests.support.open_table import OpenTable
from tests.support.pilot import click_on, see, text, until

pytestmark = pytest.mark.usefixtures("unguarded")

LAST_BLOW = "seat Ana 7 duke captain\nseat Bo 2 assassin -contessa\nAna coup Bo"


def seconds_shown(pilot):
    return int(re.search(r"[■□]{10} +(\d+) s", text(pilot))[1])


async def test_an_answer_never_inherits_a_spent_timer():
    table = OpenTable.of(BO_TO_PLAY + "Bo tax", seconds=900)
    async with seated(table) as pilot:
        table.change_game(countdown=Countdown(time.monotonic() + 1.1, 900))
        await see(pilot, "□□□□□□□□□□  0 s")  # It counted down with no word from the session.
        table.move(0, PASS)
        table.move(2, PASS)
        table.move(2, Move(Verb.TAX))
        await see(pilot, "Do you believe Cy?")
        assert seconds_shown(pilot) > 800


@pytest.mark.parametrize(
    "moves",
    [
        "",
        "Ana income\nBo assassinate Ana",
        "Ana income\nBo steal Ana",
        "Ana tax\nBo challenge",
        "Ana exchange\nall pass",
    ],
)
async def test_hidden_cards_leave_nothing_that_betrays_them(moves):
    screens = []
    for hand, draws in (
        ("captain captain", "duke captain"),
        ("duke contessa", "assassin assassin"),
    ):
        table = OpenTable.of(f"{SEATS.replace('duke captain', hand)}draws {draws}\n{moves}")
        async with seated(table, size=(140, 45)) as pilot:
            showing = text(pilot)
            await pilot.press("h")
            await see(pilot, "Show cards")
            screens.append((showing, re.sub(r"terminal-\d+", "", pilot.app.export_screenshot())))
    assert screens[0][0] != screens[1][0]
    assert screens[0][1] == screens[1][1]


@pytest.mark.parametrize("bell", [True, False])
async def test_the_bell_rings_once_when_the_game_starts_to_wait_for_me(bell, monkeypatch):
    table = OpenTable.of(BO_TO_PLAY)
    async with seated(table, bell=bell) as pilot:
        rings = []
        monkeypatch.setattr(pilot.app, "bell", lambda: rings.append(1))
        table.chat("Cy", "hurry up")
        await see(pilot, "hurry up")
        assert rings == []
        table.move(1, Move(Verb.TAX))
        await see(pilot, "Do you believe Bo?")
        table.move(2, PASS)
        await see(pilot, "Waiting for you.", "passed", "said Duke")
        assert len(rings) == bell


async def test_the_story_is_paced_but_input_does_not_wait_for_it(monkeypatch):
    monkeypatch.setattr(animation, "_PACE", 900)
    monkeypatch.setattr(animation, "_HURRIED_PACE", 900)
    table = OpenTable.of(BO_TO_PLAY)
    async with seated(table, motion=True) as pilot:
        table.move(1, Move(Verb.INCOME))
        table.move(2, Move(Verb.INCOME))
        await see(pilot, "Bo takes income", "[x] Tax")
        assert "Cy takes income" not in text(pilot)
        await pilot.press("x")
        assert table.played == [Move(Verb.TAX)]


async def test_animation_ends_on_the_same_table_as_no_animation():
    endings = []
    for motion in (False, True):
        table = OpenTable.of(BO_TO_PLAY + "Bo assassinate Cy\nCy challenge")
        async with seated(table, motion=motion) as pilot:
            table.move(1, Move(Verb.REVEAL, cards=("assassin",)))
            table.move(2, Move(Verb.REVEAL, cards=("duke",)))
            await see(pilot, "Cy loses the Duke")
            endings.append(text(pilot))
            await until(pilot, lambda: text(pilot) == endings[0], endings[0])


async def test_the_story_keeps_everything_and_scrolls():
    table = OpenTable.of(BO_TO_PLAY)
    async with seated(table) as pilot:
        for number in range(30):
            table.chat("Bo", f"line {number}.")
        await see(pilot, "line 29.")
        await pilot.press(*["pageup"] * 7)
        table.chat("Bo", "the latest")
        await see(pilot, "You take income", "PgDn")
        await pilot.press(*["pagedown"] * 7)
        await see(pilot, "the latest", "PgUp")


async def test_a_shorter_log_redraws_the_story():
    table = OpenTable.of(BO_TO_PLAY + "Bo income")
    async with seated(table) as pilot:
        await see(pilot, "Bo takes income")
        earlier = OpenTable.of(BO_TO_PLAY).scene.game
        table.change_game(view=earlier.view, events=earlier.events)
        await see(pilot, "Bo is choosing")
        await until(pilot, lambda: "Bo takes income" not in text(pilot))
        assert text(pilot).count("You take income") == 1


async def test_the_aid_and_the_fairness_panel():
    table = OpenTable.of("with inquisitor reformation\n" + BO_TO_PLAY, kinds={2: Kind.BOT})
    async with seated(table, size=(100, 50)) as pilot:
        await pilot.press("?")
        await see(pilot, "Examine", "Embezzle", "Sides.", "60 s for a turn")
        table.move(1, Move(Verb.TAX))
        await see(pilot, "The game is waiting for you")
        await pilot.press("c", "escape")
        await click_on(pilot, "More")
        await click_on(pilot, "Fairness")
        commitment = table.scene.game.fairness.commitments[1][:4].hex()
        await see(pilot, "42 proofs", "lime-otter-harp   fern-owl-barn", commitment, "Cy. The host")
        assert table.played == []


async def test_who_is_away_and_going_on_without_them():
    table = OpenTable.of(BO_TO_PLAY, kinds={1: Kind.SSH, 2: Kind.BOT})
    async with seated(table) as pilot:
        grace = Countdown(time.monotonic() + 900, 900)
        table.change_game(absences={1: Absence(grace), 2: Absence(grace, stalling=True)})
        await see(pilot, "away 8", "silent 8", "dropped unless back in time", "ssh", "bot")
        table.change(contact=Contact.SEARCHING)
        await see(pilot, "searching for the table")
        table.change(contact=Contact.OUTNUMBERED)
        await see(pilot, "Half the table or more", "Out of reach: Bo and Cy.")
        await pilot.press("g", "enter")
        assert table.calls == []
        table.change(may_go_on=True)
        await see(pilot, "[g] Go on without them", "counts for nobody")
        await pilot.press("enter", "g")
        assert table.calls == [("go_on",)]


@pytest.mark.parametrize(("key", "consent"), [("y", True), ("n", False), ("enter", False)])
async def test_the_seed_question_says_why_it_is_asked(key, consent):
    table = OpenTable.of(SEATS + "Cy leave\nBo leave")
    table.change_game(dropped=(1,), asked_to_open=True)
    async with seated(table) as pilot:
        await see(pilot, "Dropped from the game: Bo.", "fake an absence", "others play on.")
        await pilot.press(key)
        assert table.calls == [("open_seed", consent)]


async def test_a_late_challenge_is_explained(monkeypatch):
    monkeypatch.setattr(keys, "LATE", 900)
    table = OpenTable.of(BO_TO_PLAY + "Bo tax")
    async with seated(table) as pilot:
        table.move(2, CHALLENGE)
        await see(pilot, "Bo is challenged")
        await pilot.press("c")
        await see(pilot, "Cy challenged first.")


async def test_stepping_away_and_back():
    table = OpenTable.of(SEATS)
    async with seated(table) as pilot:
        await pilot.press("z")
        await see(pilot, "A bot is playing your seat")
        await pilot.press("i", "z")
        await see(pilot, "[i] Income")
        assert table.played == []
        ana, bo, cy = table.scene.lobby.members
        table.change(
            lobby=replace(table.scene.lobby, members=(ana, replace(bo, autopilot=True), cy))
        )
        await see(pilot, "stepped away")


@pytest.mark.parametrize("solo", [True, False])
async def test_only_a_solo_game_has_a_coach(solo):
    table = OpenTable.of(BO_TO_PLAY + "Bo tax", solo=solo)
    async with seated(table) as pilot:
        await pilot.press("w")
        if solo:
            await see(pilot, "Coach: ")
        assert ("Coach" in text(pilot)) == solo
        assert table.played == []


def test_the_coach_can_say_every_reason():
    narrator = Narrator(["Ana", "Bo"], 0)
    said = {
        text_of(coach_line(Advice(CHALLENGE, why, 1, "duke", 3, 0.61), narrator)) for why in Why
    }
    assert len(said) == len(Why)
    assert "Coach: Challenge. Bo has claimed 3 characters: about 60% that this is a bluff." in said


async def test_leaving_asks_first_and_says_what_will_happen():
    table, results = OpenTable.of(SEATS), []
    table.change(hosting=True)
    async with playing(table, results) as pilot:
        await pilot.press("q")
        await see(pilot, "out of this game for good", "host")
        await pilot.press("escape")
        await see(pilot, "[i] Income")
        assert results == []
        await pilot.press("q", "y")
        await until(pilot, lambda: results)
    assert results == [Exit.LEAVE]


@pytest.mark.parametrize("motion", [False, True])
async def test_the_screen_ends_with_the_report_even_under_a_dialog(motion):
    table, results = OpenTable.of(LAST_BLOW), []
    async with playing(table, results, motion=motion) as pilot:
        table.move(1, Move(Verb.REVEAL, cards=("assassin",)))
        await see(pilot, "You win!", "being audited")
        await pilot.press("?")
        assert results == []
        table.report()
        await until(pilot, lambda: results)
    assert results == [Exit.CONTINUE]


async def test_news_is_gathered_into_one_paint_but_a_question_never_waits(monkeypatch):
    table = OpenTable.of(BO_TO_PLAY)
    async with seated(table) as pilot:
        monkeypatch.setattr("coup_tui.client.prompt_controller._NEWS_SECONDS", 3600)
        table.move(1, Move(Verb.INCOME))
        await pilot.pause()
        assert "Bo is playing" in text(pilot)
        table.move(2, Move(Verb.INCOME))
        await see(pilot, "Your turn", "Bo takes", "Cy takes")


async def test_a_rush_of_dealing_is_painted_now_and_then_and_its_end_at_once(monkeypatch):
    table = OpenTable.of(BO_TO_PLAY)

    async def is_painted(*dealing):
        table.change_game(dealing=dealing)
        await pilot.pause()
        return pilot.app.screen.game.dealing == dealing

    async with seated(table) as pilot:
        monkeypatch.setattr("coup_tui.client.prompt_controller._DEALING_SECONDS", 3600)
        assert [await is_painted(1), await is_painted(2), await is_painted()] == [True, False, True]
        monkeypatch.setattr("coup_tui.client.prompt_controller._DEALING_SECONDS", 0.01)
        await is_painted(1)
        await is_painted(2)
        await until(pilot, lambda: pilot.app.screen.game.dealing == (2,))

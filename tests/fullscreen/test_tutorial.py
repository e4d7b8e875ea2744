"""The tutorial, played on the real game screen."""

import re
from itertools import dropwhile, takewhile

import pytest

from coup_engine import events as e
from coup_engine.moves import CHALLENGE
from coup_tui.fullscreen.screens import tutorial
from coup_tui.fullscreen.screens.game import GameScreen, display, keys
from coup_tui.fullscreen.screens.tutorial import LessonScreen, TutorialScreen
from coup_tui.tutorial import LESSONS, TutorialSession
from tests.support.pilot import click_on, lines, on_screen, running, see, text, until


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    for delay in ("SETTLE", "QUIET", "REPEAT", "BURST", "TYPING"):
        monkeypatch.setattr(keys, delay, 0)
    for pause in ("SECONDS_TO_READ", "SECONDS_TO_THINK"):
        monkeypatch.setattr(tutorial, pause, 0.01)
    monkeypatch.setattr(display, "_NOTICE_SECONDS", 600)  # A nudge must outlast a slow machine.


async def lesson(pilot, number):
    """Wait for the lesson, and return all that the coach says."""
    heading = f"{number}/{len(LESSONS)} "
    await see(pilot, heading)
    rows = dropwhile(lambda row: heading not in row, lines(pilot))
    return " ".join(row[1:].strip() for row in takewhile(lambda row: row[0] == "┃", rows)).strip()


async def do_as_told(pilot, number):
    words = await lesson(pilot, number)
    key, rest = re.search(r"\[(.)\] (.*\.)$", words).groups()  # So the order is not cut off.
    await pilot.press(key)
    if pilot.app.screen.controller.aiming:
        await pilot.press("1" if "Mara" in rest else "2")


@pytest.mark.parametrize(
    ("settings", "offer"),
    [({}, "Play a real game"), ({"language": "fr", "card_names": "duchess"}, "Jouer une vraie")],
)
async def test_doing_as_told_covers_the_game_and_leads_to_a_real_one(settings, offer):
    async with running(TutorialScreen, **settings) as pilot:
        screen = await on_screen(pilot, LessonScreen)
        for number in range(1, len(LESSONS) + 1):
            await do_as_told(pilot, number)
        await click_on(pilot, offer)
        await until(pilot, lambda: type(pilot.app.screen) is GameScreen)
        assert len(pilot.app.screen.game.players) == 3
    events = screen.game.events
    mine = [event.verb for event in events if isinstance(event, e.Acted) and event.seat == 0]
    assert mine == ["steal", "tax", "assassinate", "exchange", "tax", "coup"]
    assert {e.Blocked, e.Challenged} <= {type(event) for event in events if event.seat == 0}
    assert [(event.seat, event.cause) for event in events if isinstance(event, e.Lost)] == [
        (2, "failed claim"),
        (1, "wrong challenge"),
        (1, "assassination"),
        (0, "assassination"),
        (2, "coup"),
    ]


@pytest.mark.parametrize("language", ["en", "fr"])
async def test_every_lesson_and_its_choice_show_in_forty_columns(language):
    async with running(TutorialScreen, size=(40, 24), language=language) as pilot:
        await on_screen(pilot, LessonScreen)
        for number in range(1, len(LESSONS) + 1):
            key = re.search(r"\[(.)\]", await lesson(pilot, number))[1]
            assert re.search(rf"► ?\[?{key}\b", text(pilot))
            await do_as_told(pilot, number)


async def test_wrong_keys_get_a_nudge_and_enter_alone_finishes_it():
    wrong = ["ixwz9s2", "sk", "cpn", "p", "cx", "2", "cb", "1", "x", "1", "a", "i"]
    async with running(TutorialScreen, name="Otto") as pilot:
        screen = await on_screen(pilot, LessonScreen)
        for number, presses in enumerate(wrong, 1):
            await lesson(pilot, number)
            before = len(screen.game.events)
            await pilot.press(*presses)
            await see(pilot, "Not just yet!")
            assert len(screen.session.scene.game.events) == before
            await pilot.press("enter")
            if screen.controller.aiming:
                await pilot.press("enter")
        await click_on(pilot, "Not now")
        await until(pilot, lambda: not pilot.app.is_running)


async def test_the_mouse_plays_it_chat_is_no_move_and_leaving_goes_home():
    async with running() as pilot:
        await pilot.press("t")
        await lesson(pilot, 1)
        assert "Step away" not in text(pilot)
        assert "Fairness" not in text(pilot)  # It would call a fixed deal fair.
        await pilot.press("t", "s", "o", "enter")
        await see(pilot, "Ana › so")
        assert "Not just yet!" not in text(pilot)
        await click_on(pilot, "Steal  ")
        await click_on(pilot, "[1] Mara")
        await lesson(pilot, 2)
        await pilot.press("q")
        await see(pilot, "Leave the tutorial?")
        await pilot.press("y")
        await see(pilot, "Welcome")


async def test_a_nudge_ends_with_the_right_key():
    async with running(TutorialScreen) as pilot:
        await lesson(pilot, 1)
        await pilot.press("x")
        await see(pilot, "Not just yet!")
        await pilot.press("s")
        await see(pilot, "Steal from whom?")
        assert "Not just yet!" not in text(pilot)


def test_the_table_ignores_a_move_that_is_not_in_the_plot():
    session = TutorialSession("Ana")
    scene, number = session.scene, session.scene.game.view.question.number
    session.play(number, CHALLENGE)
    session.play(number + 1, session.wanted)
    assert session.scene is scene

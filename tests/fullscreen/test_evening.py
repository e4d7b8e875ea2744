"""The evening on the results: places, the rematch, the calls, and the podium."""

import asyncio

import pytest
from msgspec.structs import replace

from coup_engine import Rules
from coup_protocol import ChatLine, Evening, Score, Timers
from coup_tui.client.evening import match_point, placings
from coup_tui.client.reactions import REACTIONS
from coup_tui.fullscreen.screens.game import GameScreen
from coup_tui.fullscreen.screens.results import ResultsScreen
from coup_tui.text import text_of
from tests.fullscreen.test_lobby import in_lobby, joining_at
from tests.fullscreen.test_results import after, row_of
from tests.support.friends import sees
from tests.support.histories import play_out, written
from tests.support.patching import patch
from tests.support.pilot import on_screen, running, see, text, until

SCORES = (
    Score("Ana", 1, 4),
    Score("Bo", 3, 7),
    Score("Cy", 1, 4),
    Score("Marie-Antoinette", 1, 5),  # who has left
    Score("Dee", 0, 9),
)


def scored(**evening):
    """After a game that Bo won, in which Cy went out first."""
    session = after(written())
    session.scene = replace(session.scene, evening=Evening(scores=SCORES, **evening))
    return session


def cells_of(pilot, name):
    return " ".join(row_of(pilot, name).split())


def test_places_go_by_wins_then_by_opponents_outlasted_and_equals_share_one():
    places = [(placing.place, placing.name) for placing in placings(scored().scene)]
    assert places == [(1, "Bo"), (2, "Marie-Antoinette"), (3, "Ana"), (3, "Cy"), (5, "Dee")]


def test_only_those_who_play_the_next_game_have_a_match_point():
    assert text_of(match_point(scored(first_to=2).scene)) == "Match point for Ana and Cy."


async def test_a_spectator_can_sit_down_from_the_results():
    session, asked = after(written(), seated=False), []
    patch(session, "sit", asked.append)
    async with running(lambda: ResultsScreen(session)) as pilot:
        await see(pilot, "Sit down and play")
        await pilot.press("s")
        await until(pilot, lambda: asked == [True])


async def test_the_results_show_places_the_match_the_calls_and_reactions():
    session = scored(first_to=4)
    async with running(lambda: ResultsScreen(session), size=(100, 30)) as pilot:
        await see(pilot, "first to 4 wins", "Match point for Bo.")
        assert cells_of(pilot, "Bo") == "1 Bo 1st ×1 ★ 3 …"
        assert cells_of(pilot, "Marie-Antoinette") == "2 Marie-Antoinette ★ 1 gone"
        assert cells_of(pilot, "Ana").startswith("3 Ana 2nd")
        assert cells_of(pilot, "Cy").startswith("3 Cy 3rd")
        assert "True or bluff?" not in text(pilot)
        patch(session.scene.game, "calls", {"Zoe": {0: False, 1: True, 2: True}})
        session.scene = replace(
            session.scene, chat=[ChatLine("Zoe", REACTIONS[0].text)], chat_count=1
        )
        pilot.app.screen.show_all()
        await see(pilot, "True or bluff?", "Zoe 2 of 3", "Zoe applauds")


@pytest.mark.parametrize("size", [(40, 24), (80, 24)])
async def test_the_podium_comes_when_the_match_is_decided_and_names_everybody(size):
    session = scored(first_to=3)
    everybody = [score.name for score in SCORES]
    async with running(lambda: ResultsScreen(session), size=size, ascii=True) as pilot:
        await see(pilot, "Bo wins!", *everybody)
        session.scene = scored(first_to=3, is_decided=True).scene
        pilot.app.screen.show_all()
        await see(pilot, "Bo wins the match!", "3 wins", "5th Dee", "r New match", *everybody)
        await pilot.press("g")
        await see(pilot, "Bo wins!", "g Podium")
        await pilot.press("g")
        await see(pilot, "Bo wins the match!")


async def test_at_40_columns_one_key_goes_through_the_bluffs_the_story_and_the_score():
    async with running(lambda: ResultsScreen(scored()), size=(40, 24)) as pilot:
        await see(pilot, "The evening", "Awards", "q Leave")
        for phrases in ("Turn 1: Ana", "BLUFF"), ("Turn 1: Ana", "Turn 2: Bo"), ("Awards",):
            await pilot.press("b")
            await see(pilot, *phrases)


async def test_a_rematch_waits_on_the_results_unless_the_rules_are_new(friends):
    bo = await friends.host(timers=Timers(0, 0), first_to=1)
    async with running(opening=joining_at(bo)) as pilot:
        ana = await in_lobby(pilot)
        bo.set_ready(True)
        await pilot.press("r")
        await asyncio.gather(play_out(ana), play_out(bo))
        results = await on_screen(pilot, ResultsScreen)
        await see(pilot, "r New match", "1 win")
        await pilot.press("r")
        await see(pilot, "Waiting for Bo.", "r Not ready")
        await pilot.press("r", "g")
        await until(pilot, lambda: not ana.scene.me.ready)
        assert pilot.app.screen is results

        bo.configure(Rules(inquisitor=True), Timers(0, 0), "")
        await see(pilot, "New rules: see the lobby.")
        await pilot.press("r")
        await in_lobby(pilot)
        await see(pilot, "Inquisitor", "l Last results")
        assert not ana.scene.me.ready
        await pilot.press("r")
        await sees(ana, lambda scene: scene.me.ready)
        await pilot.press("l")
        await on_screen(pilot, ResultsScreen)
        await see(pilot, "Waiting for Bo.")
        bo.set_ready(True)
        await on_screen(pilot, GameScreen)

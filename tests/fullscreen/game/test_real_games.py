"""The screen over real sessions, with the encrypted dealer."""

import asyncio
from random import Random

import pytest

from coup_engine import Rules
from coup_protocol import Timers, Verdict
from coup_protocol.net import Folder, Profile, TableOptions, solo
from coup_tui.client.table_flow import Exit
from tests.fullscreen.game.seated import playing
from tests.support.pilot import PATIENCE, until


@pytest.fixture
async def against_bots(tmp_path):
    sessions = []

    async def start(bots, timers, rules):
        options = TableOptions(rules=rules, timers=timers, bots=("easy",) * bots)
        profile = Profile("Ana", Folder(tmp_path), think=0)
        sessions.append(session := await solo(profile, options, entropy=Random(bots).randbytes))
        await asyncio.wait_for(session.until(lambda scene: scene.game), PATIENCE)
        return session

    yield start
    for session in sessions:
        await session.leave()


@pytest.mark.parametrize(
    ("bots", "rules"), [(1, Rules()), (3, Rules(inquisitor=True, reformation=True))]
)
async def test_a_whole_solo_game_by_keys(against_bots, unguarded, bots, rules):
    session, results = await against_bots(bots, Timers(0, 0), rules), []
    random, presses = Random(1), 0
    async with playing(session, results) as pilot:
        controller = pilot.app.screen.controller
        while await until(pilot, lambda: results or controller.prompt.choices) is not results:
            keyed = zip(controller.keys, controller.prompt.choices, strict=True)
            keys = [key for key, choice in keyed if not choice.is_barred]
            await pilot.press("p" if "p" in keys and random.random() < 0.7 else random.choice(keys))
            presses += 1
    assert results == [Exit.CONTINUE]
    assert presses > 2
    assert session.scene.game.report.verdict is Verdict.FAIR


async def test_a_table_where_nobody_presses_a_key_plays_itself_to_the_end(against_bots):
    session, results = await against_bots(2, Timers(0.02, 0.02), Rules(reformation=True)), []
    async with playing(session, results) as pilot:
        await until(pilot, lambda: results)
    assert results == [Exit.CONTINUE]
    assert session.scene.game.report.verdict is Verdict.FAIR

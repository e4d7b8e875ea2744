"""The screens and the stats say no more about a saved game than `coup verify` does."""

import json
import os
import zlib
from pathlib import Path

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from coup_protocol import Problem, Reason, Verdict
from coup_protocol.core.records import read_history
from coup_tui.cli import main
from coup_tui.fullscreen.screens.replay import ReplayScreen
from coup_tui.fullscreen.screens.results import ResultsScreen
from coup_tui.fullscreen.screens.saved_games import ReplaysScreen
from coup_tui.stats.summary import Summary
from tests.fullscreen.test_results import after
from tests.support import forged_records
from tests.support.histories import written
from tests.support.pilot import running, see, text

CLAIMS_OF_VICTORY = ("wins!", "You win", "Won", "winner", "VICTORY")


def saved(data):
    path = Path(os.environ["COUP_HOME"], "records", "game.coup")
    path.parent.mkdir(parents=True)
    path.write_bytes(data)
    return path


def printed(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False).stdout


def claims_a_victory(shown):
    shown = shown.replace("No winner", "").replace("no winner", "")
    return any(phrase in shown for phrase in CLAIMS_OF_VICTORY)


async def test_no_screen_has_a_winner_without_a_majority():
    name, data = forged_records.record_of_a_lone_loser()
    path, history = saved(data), read_history(data)
    async with running(ascii=True, size=(140, 45)) as pilot:
        for screen, phrases in [
            (ResultsScreen(after(history)), ["No winner", "You were the last one left, but"]),
            (ResultsScreen(after(replace(history, seat=None))), [f"{name} was the last one left"]),
            (ReplaysScreen(), ["No majority"]),
            (ReplayScreen(path), [f"{name} is the last one left.", "No majority - Half of the"]),
        ]:
            await pilot.app.push_screen(screen)
            await see(pilot, "No majority")
            await pilot.press("end")
            await see(pilot, *phrases)
            assert not claims_a_victory(text(pilot))


def test_nor_do_the_commands_that_print():
    path = saved(forged_records.record_of_a_lone_loser()[1])
    for shown in printed("replay", path), printed("replay"):
        assert "No majority" in shown
        assert not claims_a_victory(shown)
    figures = json.loads(printed("stats", "--json"))
    assert (figures["games"], figures["wins"], figures["unfinished"]) == (0, 0, 1)


def test_a_verdict_that_the_first_release_cached_is_not_believed():
    path = saved(forged_records.record_of_a_lone_loser()[1])
    Summary(path.parent).remember(path, written())
    cache = path.parent.with_name("records.summary")
    body = cache.read_bytes().partition(b"\n")[2][4:]
    cache.write_bytes(b"coup summary 1\n" + zlib.crc32(body).to_bytes(4) + body)
    summary = Summary(path.parent)
    list(summary.catch_up())
    assert [entry.digest.verdict for entry in summary.games] == [Verdict.NO_MAJORITY]


def test_a_label_that_claims_the_winners_seat_earns_no_win():
    processes = forged_records.finished_table().processes
    winner = next(each for each in processes if each.name == each.game.report.winner)
    log, seat = forged_records.log_of(winner), winner.game.seats.own_seat
    saved(forged_records.record_of(forged_records.STRANGER, log, seat))
    figures = json.loads(printed("stats", "--json"))
    assert (figures["games"], figures["wins"], figures["watched"]) == (0, 0, 1)


@pytest.mark.parametrize(
    ("language", "sentence"),
    [
        ("en", "This is only the word of Cy, and proves nothing: “The host, Ana, forged a"),
        ("fr", "Cy l'affirme, mais cela ne prouve rien : « L'hôte, Ana, a falsifié un"),
    ],
)
async def test_every_screen_says_whose_word_an_objection_is(language, sentence):
    data = forged_records.objecting(Problem(Reason.HOST_FORGED, "Ana", "slander"))
    path, history = saved(data), read_history(data)
    async with running(language=language, size=(200, 45)) as pilot:
        for screen in ResultsScreen(after(history)), ReplaysScreen(), ReplayScreen(path):
            await pilot.app.push_screen(screen)
            await see(pilot, "Unfinished" if language == "en" else "Inachevée")
            await pilot.press("end")
            await see(pilot, sentence)
            assert "slander" not in text(pilot)

"""Replays, their list, and the stats screen."""

import os
import threading
from pathlib import Path

from msgspec.structs import replace
from rich.cells import cell_len
from textual import events

from coup_tui.fullscreen.screens import replay
from coup_tui.fullscreen.screens.replay import ReplayScreen
from coup_tui.fullscreen.screens.saved_games import ReplaysScreen, StatsScreen
from coup_tui.stats import summary
from coup_tui.stats.summary import read_digest
from tests.support.histories import crowded, recorded, shelve, written
from tests.support.pilot import click_on, lines, on_screen, running, see, text, until

DAY = 24 * 3600


def home():
    return Path(os.environ["COUP_HOME"])


async def test_a_replay_steps_and_jumps_by_key_and_by_mouse():
    async with running(lambda: ReplayScreen(written())) as pilot:
        await see(pilot, "turn 1 of 6", "Captain, Contessa")
        assert "collect tax" not in text(pilot)
        await pilot.press("left", "right")
        await see(pilot, "Ana claims the Duke to collect tax.", "BLUFF, got away")
        await pilot.press("down", "down", "down", "up")
        await see(pilot, "turn 3 of 6")
        await click_on(pilot, "Next bluff")
        await see(pilot, "Cy claims the Captain to steal", "had Assassin")
        await pilot.click(offset=(78, 22))
        await see(pilot, "Bo wins!", "All 12 proofs hold")
        await pilot.press("home")
        await see(pilot, "turn 1 of 6")


async def test_hidden_hands_give_nothing_away():
    async with running(lambda: ReplayScreen(written())) as pilot:
        await see(pilot, "Hide hands")
        await pilot.press("h", "right")
        await see(pilot, "Show hands", "Ana claims the Duke", "?")
        for secret in ("Capt", "Cont", "Ass", "Amba", "BLUFF", "bluff", "★"):
            assert secret not in text(pilot)


async def test_a_replay_plays_to_its_end_and_then_from_its_start(monkeypatch):
    monkeypatch.setattr(replay, "SECONDS_A_STEP", 0.01)
    async with running(lambda: ReplayScreen(written())) as pilot:
        await see(pilot, "Play")
        await pilot.press("space")
        await see(pilot, "Bo wins!", "Space Play")
        pilot.app.screen.action_play()
        pilot.app.screen.action_play()
        await see(pilot, "turn 1 of 6", "Space Play")


async def test_a_replay_of_ten_fits_in_french():
    async with running(lambda: ReplayScreen(crowded()), language="fr") as pilot:
        await see(pilot, "x[/nope]", "[@click=q]hi", "小明小明", " J ", "Réserve 0", "q Retour")
        await pilot.press("b")
        await see(pilot, "BLUFF réussi")
        await pilot.press("end")
        await see(pilot, "Réserve 2", "Inachevée")
        assert {cell_len(row) for row in lines(pilot)} == {80}
        await pilot.resize_terminal(20, 6)
        await pilot.resize_terminal(140, 45)
        await see(pilot, "W" * 16)


async def test_the_list_opens_a_real_record_and_explains_a_damaged_one():
    path, history = await recorded(home())
    (cut := path.with_name("[b]cut.coup")).write_bytes(path.read_bytes()[:-9])
    os.utime(cut, (DAY, DAY))
    async with running(ReplaysScreen) as pilot:
        await see(pilot, f"Won by {history.report.winner}", "Damaged", "[b]cut.coup")
        await pilot.press("enter")
        await see(pilot, f"turn 1 of {history.report.turns}", "Fair deal")
        await pilot.press("escape")
        await click_on(pilot, "Damaged")
        await see(pilot, "cannot be replayed", "cut short")
        await pilot.press("enter")
        await on_screen(pilot, ReplaysScreen)


async def test_the_list_turns_its_pages():
    game = written()
    shelve(home(), [replace(game, played_at=day * DAY) for day in range(1, 41)])
    async with running(ReplaysScreen) as pilot:
        await see(pilot, "1–17 / 40")
        await pilot.press("right", "up")
        await see(pilot, "1–17 / 40")
        await pilot.press("down")
        await see(pilot, "18–34 / 40")
        await click_on(pilot, "Older")
        await see(pilot, "35–40 / 40")
        await pilot.press("home")
        await see(pilot, "1–17 / 40")

        games = pilot.app.screen.menu("games")
        await pilot.press("right")
        for wheel, page in ((events.MouseScrollUp, "1–17"), (events.MouseScrollDown, "18–34")):
            games.post_message(wheel(games, 1, 1, 0, 0, 0, False, False, False))
            await see(pilot, page)
        assert games.cursor == 0


async def test_stats_show_what_is_known_and_take_keys_while_records_are_read(monkeypatch):
    shelve(home(), [written(seat=1, game=b"a"), *(written(game=game) for game in (b"b", b"c"))])
    await recorded(home(), name="Cy")
    may_read = threading.Event()
    monkeypatch.setattr(
        summary, "read_digest", lambda path: may_read.wait(60) and read_digest(path)
    )
    async with running(StatsScreen) as pilot:
        await see(pilot, "Reading games", "3/4", "Bluffs made")
        await pilot.press("end")
        await see(pilot, "Wins by table size")
        may_read.set()
        await see(pilot, "in 4 games")
        await click_on(pilot, "Another name")
        await see(pilot, "in 1 game")


async def test_stats_fit_in_french_with_awkward_names():
    game = crowded()
    shelve(home(), [replace(game, report=written().report), written(moves="", game=b"other")])
    async with running(StatsScreen, language="fr") as pilot:
        await see(pilot, "0 victoire en 1 partie", "Rivaux", "Exploits")
        assert "…" not in "".join(lines(pilot)[:14])
        await pilot.press("end")
        await see(pilot, "1 partie inachevée")
        await pilot.resize_terminal(20, 6)
        await pilot.press("q")
        await until(pilot, lambda: not pilot.app.is_running)


async def test_with_no_games_both_screens_say_so():
    async with running() as pilot:
        await pilot.press("s")
        await see(pilot, "No finished game yet")
        await pilot.press("left", "down", "escape", "r")
        await see(pilot, "No saved game yet")
        await pilot.press("down", "end", "enter", "right", "q")
        await see(pilot, "Welcome")

"""The results screen, after real games and with each verdict."""

import asyncio
import re
from types import SimpleNamespace

import pytest
from msgspec.structs import replace
from rich.cells import cell_len

from coup_engine import Rules
from coup_protocol import Lobby, Member, Problem, Reason, Scene, Timers, Verdict
from coup_tui.client.table_flow import Exit
from coup_tui.fullscreen.screens.replay import ReplayScreen
from coup_tui.fullscreen.screens.results import ResultsScreen
from coup_tui.stats.summary import Summary
from tests.support.friends import sees
from tests.support.histories import crowded, play_out, written
from tests.support.pilot import click_on, lines, on_screen, running, see, text, until


def after(history, *, seated=True, ended=False):
    """As much of a session as the screen reads."""
    members = tuple(
        Member(player.name, player.machine, id=seat, seated=seated, wins=seat)
        for seat, player in enumerate(history.players)
    )
    lobby = Lobby(b"", "[b]Friday", b"", members=members)
    view = SimpleNamespace(state=SimpleNamespace(rules=lobby.rules))
    game = SimpleNamespace(report=history.report, view=view, timers=lobby.timers, calls={})
    return SimpleNamespace(
        scene=Scene(lobby, members[0], game, ended=ended),
        set_ready=lambda ready: None,
        sit=lambda seated: None,
        history=lambda: history,
        record_path=None,
        address=None,
        is_solo=False,
        subscribe=lambda on_change: lambda: None,
    )


def row_of(pilot, name):
    """The player's row of the evening's score."""
    return next(row for row in lines(pilot) if re.match(rf"│ [\d\s]+{name}  ", row)).split("│")[1]


def is_summarised(record):
    """Whether a new process would know the record without reading it."""
    summary = Summary(record.parent)
    next(summary.catch_up())
    return [summary.path_of(entry) for entry in summary.games] == [record]


async def test_a_real_game_shows_the_score_and_who_is_ready_and_joins_the_summary(friends):
    bo = await friends.host(rules=Rules(reformation=True), timers=Timers(0, 0))
    cy = await friends.join(bo.address)
    bo.set_ready(True)
    cy.set_ready(True)
    await asyncio.gather(play_out(bo), play_out(cy))
    winner = bo.scene.game.report.winner
    async with running(lambda: ResultsScreen(bo), ascii=True) as pilot:
        await see(pilot, "You win!" if winner == "Bo" else "Cy wins!", "Fair deal")
    async with running(lambda: ResultsScreen(bo)) as pilot:
        await until(pilot, lambda: "★ 1" in row_of(pilot, winner))
        assert "✓" not in row_of(pilot, "Cy")
        cy.set_ready(True)
        await until(pilot, lambda: "✓" in row_of(pilot, "Cy"))
        cy.say("[/liar]")
        await see(pilot, "Cy › [/liar]")
        await pilot.press("t", "q", "r", "enter")
        await sees(cy, lambda scene: scene.chat[-1].text == "qr")
        await cy.leave()
        await until(pilot, lambda: "gone" in row_of(pilot, "Cy"))
        await until(pilot, lambda: is_summarised(bo.record_path))


async def test_it_opens_on_the_bluffs_and_each_key_does_what_it_says():
    async with running(lambda: ResultsScreen(after(written())), size=(100, 30)) as pilot:
        await see(pilot, "BLUFF, got away", "had Captain, Contessa", "6 bluffs, 2 caught")
        await see(pilot, "Rubber dagger", "[b]Friday")
        assert "Turn 2" not in text(pilot)
        await click_on(pilot, "Whole story")
        await see(pilot, "Turn 2: Bo · Ambassador, Duke")
        await pilot.press("end")
        await see(pilot, "BLUFF, caught", "Ana is out.")
        await pilot.press("v")
        await on_screen(pilot, ReplayScreen)
        await pilot.press("q")
        await on_screen(pilot, ResultsScreen)

        exits = {"l": None, "escape": None, "q y": Exit.LEAVE}
        for keys, expected in exits.items():
            choices = []
            await pilot.app.push_screen(ResultsScreen(after(written())), choices.append)
            await pilot.press(*keys.split())
            assert await until(pilot, choices.copy) == [expected]


async def test_one_q_too_many_after_the_replay_does_not_cost_the_seat():
    async with running(lambda: ResultsScreen(after(written()))) as pilot:
        await pilot.press("v")
        await on_screen(pilot, ReplayScreen)
        await pilot.press("q", "q")
        await see(pilot, "Leave the table?")
        await pilot.press("enter")
        await on_screen(pilot, ResultsScreen)


async def test_ten_seats_leave_room_for_the_headline_and_all_awards_are_a_key_away():
    session = after(written())
    lobby = session.scene.lobby
    late = (Member(f"Guest {n}", b"", id=n) for n in range(len(lobby.members), 10))
    session.scene = replace(session.scene, lobby=replace(lobby, members=(*lobby.members, *late)))
    async with running(lambda: ResultsScreen(session)) as pilot:
        titles = [award.title for award in pilot.app.screen._results.awards]
        await see(pilot, "█", "The evening")
        assert not all(title in text(pilot) for title in titles)
        await click_on(pilot, f"See all {len(titles)}")
        await see(pilot, *titles, "a Back")
        await pilot.press("escape")
        await see(pilot, "The evening", "What really happened")
        await pilot.press("a")
        await see(pilot, *titles)


@pytest.mark.parametrize("session", [{"seated": False}, {"ended": True}])
async def test_there_is_no_rematch_without_a_seat(session):
    async with running(lambda: ResultsScreen(after(written(), **session))) as pilot:
        await see(pilot, "Leave")
        await pilot.press("r")
        assert isinstance(pilot.app.screen, ResultsScreen)
        assert "Rematch" not in text(pilot)


def judged(verdict, problem):
    history = written()
    return replace(history, report=replace(history.report, verdict=verdict, problem=problem))


async def test_each_verdict_is_told_in_plain_words():
    cases = [
        (written(), ["Bo wins!", "Fair deal", "All 12 proofs hold"]),
        (written(unopened=("Ana",)), ["Bo wins!", "The cards of Ana stay secret", "Ana - ?, ?"]),
        (replace(written(moves=""), moments=()), ["No winner", "Unfinished", "counts for nobody"]),
        (
            judged(Verdict.FOUL, Problem(Reason.HOST_FORGED, "Bo")),
            ["Cheating!", "The host, Bo, forged a message."],
        ),
        (
            judged(Verdict.DAMAGED, Problem(Reason.RECORD_ALTERED, detail="7")),
            ["No winner", "damaged at entry 7"],
        ),
    ]
    async with running(ascii=True) as pilot:  # In ASCII the headline is not in large letters.
        for history, phrases in cases:
            await pilot.app.push_screen(ResultsScreen(after(history)))
            await see(pilot, *phrases)


async def test_ten_awkward_names_fit_in_french_and_stay_text():
    async with running(lambda: ResultsScreen(after(crowded())), language="fr") as pilot:
        await see(pilot, "x[/nope]", "[@click=q]hi", "Zoë", "小明小明", "Ana  ", "BLUFF réussi")
        await see(pilot, "Palmarès", "Visage de marbre", "Revanche", "Partir")
        assert sum("…" in row[40:46] for row in lines(pilot)) >= 9
        assert {cell_len(row) for row in lines(pilot)} == {80}
        await pilot.resize_terminal(20, 6)
        await pilot.resize_terminal(140, 45)
        await see(pilot, "W" * 16 + "  ")

"""What the table says about the protections that its game has, and about a win that may be none."""

import pytest
from msgspec.structs import replace

from coup_protocol import Problem, Reason, Report, Verdict
from coup_tui.fullscreen.screens.game import GameScreen
from tests.fullscreen.game.seated import BO_TO_PLAY, seated
from tests.support.open_table import OpenTable
from tests.support.pilot import running, see, text

RISKS = ["whom the others still reach", "compare their logs", "force a change of host"]
RISKS += ["friend of the host challenges you", "sign the ending"]


def table_with(**fields):
    table = OpenTable.of(BO_TO_PLAY)
    table.change_game(fairness=replace(table.scene.game.fairness, **fields))
    return table


@pytest.mark.parametrize(
    ("names", "heading"), [((), "at this table."), (("Bo", "Cy"), "at this table: Bo and Cy.")]
)
async def test_an_older_copy_and_what_it_switches_off(names, heading):
    async with seated(table_with(version=1, old_copies=names)) as pilot:
        await pilot.press("f")
        await see(pilot, f"An older copy of Coup is {heading}", "as safe as ever", *RISKS, "More")
        await pilot.press("pagedown", "pagedown")
        await see(pilot, "Limits.", "outside review.")
        assert "half of the machines" not in text(pilot)


async def test_the_majority_rule_and_who_is_out_of_direct_reach():
    table = table_with(version=2)
    async with seated(table) as pilot:
        await pilot.press("f")
        await see(pilot, "It takes more than half of the machines to drop a player.")
        assert not any(words in text(pilot) for words in ["direct line", "older copy", *RISKS])
        table.change_game(fairness=replace(table.scene.game.fairness, unreached=("Cy",)))
        await see(pilot, "no direct line to Cy, so it cannot speak up")


async def test_the_notice_of_an_older_copy_outlasts_the_lobby_and_names_the_key():
    async with running() as pilot:
        pilot.app.tell(Problem(Reason.OLD_COPY))
        await pilot.app.push_screen(GameScreen(table_with(version=1)))
        await see(pilot, "Bo is choosing", "An older copy of Coup", "Press f")


@pytest.mark.parametrize(
    ("report", "title"),
    [
        (Report(Verdict.NO_MAJORITY), "You are the last one left."),
        (Report(Verdict.FAIR_UNOPENED, "Ana"), "You win!"),
    ],
)
async def test_the_last_one_left_wins_only_with_a_majority(report, title):
    table = OpenTable.of("seat Ana 2 duke captain\nseat Bo 2 duke contessa")
    table.change_game(dropped=(1,), went_on_alone=not report.is_fair)
    async with seated(table, motion=True) as pilot:
        table.game.leave(1)
        table.publish()
        await see(pilot, title, "being audited")
        assert any(words in text(pilot) for words in ("You win", "winner")) == report.is_fair
        table.change_game(report=report)
        await see(pilot, title, "Next: every hand")
        assert ("★ winner" in text(pilot)) == report.is_fair

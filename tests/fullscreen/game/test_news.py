"""What the table says about itself, apart from the game's own events."""

import pytest
from msgspec.structs import replace
from textual.widgets._toast import Toast

from coup_engine import Rules
from coup_protocol import Kind, Problem, Reason
from tests.fullscreen.game.seated import BO_TO_PLAY, seated
from tests.support.open_table import OpenTable
from tests.support.pilot import lines, see, text, until

TEN = ["Ana", "Alembic", "Saffron", "Thimble", "Juniper", "Umber", "Kestrel", "Orrery", "Bo", "Cy"]


@pytest.mark.parametrize("language", ["en", "fr"])
async def test_warnings_last_and_never_cover_the_prompt(language):
    table = OpenTable.dealt(TEN)
    async with seated(table, language=language) as pilot:
        prompt = pilot.app.screen.box.region
        before = lines(pilot)[prompt.y :]
        for reason in [Reason.ANSWER_HELD_BACK, Reason.CARD_MAY_BE_SEEN] * 5:
            pilot.app.tell(Problem(reason))
        await until(pilot, lambda: len(pilot.app.screen.query(Toast)) == 10)
        await see(pilot, "The card that you turned" if language == "en" else "La carte que tu")
        assert lines(pilot)[prompt.y :] == before
        assert min(notice.timeout for notice in pilot.app._notifications) >= 10


async def test_warnings_about_the_host_stay_in_the_story():
    table = OpenTable.of(BO_TO_PLAY)
    async with seated(table, size=(140, 45)) as pilot:
        table.notice(Problem(Reason.ANSWER_HELD_BACK))
        table.notice(Problem(Reason.CARD_MAY_BE_SEEN))
        await see(pilot, "The host has had your answer", "The card that you turned")


async def test_a_new_host_is_named():
    table = OpenTable.of(BO_TO_PLAY)
    async with seated(table) as pilot:
        assert "hosts" not in text(pilot)
        lobby = table.scene.lobby
        ana, bo, cy = lobby.members
        members = (ana, replace(bo, machine=b"b"), cy)
        table.change(lobby=replace(lobby, host=b"b", members=members))
        await see(pilot, "Bo hosts the table now.")
        table.change(lobby=lobby, hosting=True)
        await see(pilot, "Your machine hosts the table now.")


async def test_a_spectator_is_not_promised_a_seat():
    async with seated(OpenTable.of(BO_TO_PLAY, seat=None)) as pilot:
        await see(pilot, "Bo is choosing an action.")
        assert "next game" not in text(pilot)


async def test_all_tiles_name_their_side_or_none_does():
    bots = dict.fromkeys(range(1, 10), Kind.BOT)
    table = OpenTable.dealt(TEN, Rules(reformation=True), kinds=bots)

    def named():
        return text(pilot).count("ist · bot")

    async with seated(table, size=(140, 45)) as pilot:
        await see(pilot, "Orrery")
        assert named() == 0
        await pilot.resize_terminal(220, 60)
        await until(pilot, lambda: named() == 9)

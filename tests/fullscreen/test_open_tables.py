"""Coming with a passphrase to a table that has none."""

import pytest

from coup_protocol import ProtocolError, Reason
from coup_tui.client import joining
from coup_tui.client.backend import Backend
from coup_tui.fullscreen.screens.home import TablesScreen
from coup_tui.fullscreen.screens.lobby import LobbyScreen
from tests.fullscreen.test_home import listed, type_in
from tests.support.friends import names
from tests.support.pilot import on_screen, running, see, until


@pytest.fixture
def given(monkeypatch):
    """The passphrases that the app joins with. "stray" is refused, as an open table would."""
    join, given = Backend.join, []

    async def refusing(backend, name, address, watch, passphrase, on_progress):
        given.append(passphrase)
        if passphrase == "stray":
            raise ProtocolError(Reason.PASSPHRASE_UNKNOWN)
        return await join(backend, name, address, watch, passphrase, on_progress)

    monkeypatch.setattr(Backend, "join", refusing)
    return given


async def test_the_list_asks_before_joining_without_it(friends, given):
    bo = await friends.host()
    async with running(lambda: TablesScreen(passphrase="stray")) as pilot:
        for answer in ("enter", "y"):
            await see(pilot, "No table yet.")
            assert names(bo.scene) == ["Bo"]
            await listed(pilot, bo)
            await pilot.press("1")
            await see(pilot, "That table has no passphrase", "Join without one")
            await pilot.press(answer)
        await on_screen(pilot, LobbyScreen)
    assert given == ["stray", "stray", ""]


async def test_an_address_on_the_command_line_fails(friends, given):
    bo = await friends.host()

    def opening(app):
        return joining.join(app, bo.address, passphrase="stray", offers_other_ways=False)

    async with running(opening=opening) as pilot:
        await until(pilot, lambda: pilot.app.failure)
        assert pilot.app.failure.reason is Reason.PASSPHRASE_UNKNOWN


async def test_a_passphrase_that_was_typed_for_one_table_goes_to_no_other(friends, given):
    locked, unlocked = await friends.host(passphrase="red herring"), await friends.host("Cy")
    async with running() as pilot:
        await listed(pilot, locked)
        await pilot.press("1")
        await type_in(pilot, "red herring")
        await on_screen(pilot, LobbyScreen)
        await pilot.press("q", "y")
        await see(pilot, "No table yet.")
        await listed(pilot, unlocked)
        await pilot.press("1")
        await on_screen(pilot, LobbyScreen)
    assert given == ["", "red herring", ""]

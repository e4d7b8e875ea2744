"""The home screen, and each way from it to a table."""

import socket
import tomllib

import pytest
from rich.cells import cell_len

from coup_engine import Rules
from coup_protocol import Problem, Reason, net
from coup_protocol.net.discovery.tables import FoundTable
from coup_tui.client.backend import Backend
from coup_tui.config.paths import data_folder, settings_file
from coup_tui.fullscreen.screens.dialogs import Ask
from coup_tui.fullscreen.screens.game import GameScreen
from coup_tui.fullscreen.screens.home import HomeScreen
from coup_tui.fullscreen.screens.lobby import LobbyScreen
from tests.support.friends import names, sees
from tests.support.pilot import click_on, lines, on_screen, running, see, text, until


async def listed(pilot, *sessions):
    """Show these tables as the browser would. Discovery itself is tested on a LAN of its own."""
    found = [FoundTable(await net.ask_table(each.address), each.address) for each in sessions]
    pilot.app.screen.show_tables(found)
    await pilot.pause()


async def type_in(pilot, words):
    await on_screen(pilot, Ask)
    pilot.app.focused.value = words
    await pilot.press("enter")


async def test_one_key_starts_a_game_with_no_socket(monkeypatch):
    async with running() as pilot:
        monkeypatch.setattr(socket, "socket", None)
        await pilot.press("enter")
        await on_screen(pilot, GameScreen)
        monkeypatch.undo()
        game = pilot.app.table_flow.session.scene.game
        assert (len(game.players), game.timers.turn, game.timers.answer) == (4, 0, 0)


async def test_bots_and_rules_are_chosen_by_arrows_and_mouse():
    async with running() as pilot:
        await click_on(pilot, "Set up a game")
        await see(pilot, "Fifth card")
        await pilot.press("left")
        await click_on(pilot, "◄ normal")
        await pilot.press("down", "right")
        await see(pilot, "◄ 2 ►", "easy", "Inquisitor")
        await pilot.press("enter")
        await on_screen(pilot, GameScreen)
        lobby = pilot.app.table_flow.session.scene.lobby
        assert [member.level for member in lobby.seated if member.added] == ["easy"] * 2
        assert lobby.rules == Rules(inquisitor=True)


async def test_a_listed_table_is_joined_with_enter(friends):
    bo = await friends.host(title="x[/nope]")
    async with running() as pilot:
        await listed(pilot, bo)
        await see(pilot, "x[/nope]", "1/10")
        await pilot.press("enter", "enter")
        await on_screen(pilot, LobbyScreen)
        assert names(bo.scene) == ["Bo", "Ana"]


async def test_a_table_does_not_take_the_cursor_from_a_player_who_is_choosing(friends):
    bo = await friends.host()
    async with running() as pilot:
        await pilot.press("down")
        await listed(pilot, bo)
        await see(pilot, "► [b]")
        await pilot.press("w")
        await see(pilot, "Sit down and play")
        assert names(bo.scene) == ["Bo"]
        await pilot.press("s")
        await sees(bo, lambda scene: names(scene) == ["Bo", "Ana"])


async def test_a_wrong_address_is_explained_and_can_be_put_right(friends):
    bo = await friends.host()
    with socket.socket() as nobody:
        nobody.bind(("127.0.0.1", 0))
        async with running() as pilot:
            await pilot.press("j")
            await type_in(pilot, "[b]:::x")
            await see(pilot, "“[b]:::x” is not an address")
            await type_in(pilot, f"127.0.0.1:{nobody.getsockname()[1]}")
            await see(pilot, "No table answers")
            await pilot.press("enter")
            await on_screen(pilot, HomeScreen)
            await pilot.press("j")
            await type_in(pilot, f" {bo.address} ")
            await on_screen(pilot, LobbyScreen)


async def test_the_wait_for_a_silent_address_can_be_cancelled():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        async with running() as pilot:
            await pilot.press("j")
            await type_in(pilot, f"127.0.0.1:{silent.getsockname()[1]}")
            await see(pilot, "Knocking")
            await pilot.press("escape")
            await on_screen(pilot, HomeScreen)
            await pilot.press("h")
            await on_screen(pilot, LobbyScreen)


async def test_the_passphrase_is_asked_until_it_is_right(friends):
    bo = await friends.host(passphrase="red herring")
    async with running() as pilot:
        await listed(pilot, bo)
        await click_on(pilot, "locked")
        await see(pilot, "The table has a passphrase")
        await type_in(pilot, "blue herring")
        await see(pilot, "That is not the table's passphrase")
        assert names(bo.scene) == ["Bo"]
        await type_in(pilot, " red herring")
        await on_screen(pilot, LobbyScreen)


async def test_a_full_table_keeps_nobody_out(friends):
    bo = await friends.host(bots=("easy",) * 9)
    async with running() as pilot:
        await listed(pilot, bo)
        await pilot.press("1")
        await on_screen(pilot, LobbyScreen)
        await sees(bo, lambda scene: "Ana" in names(scene))


async def test_hosting_from_home_takes_another_port_if_the_usual_one_is_taken(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        monkeypatch.setattr("coup_tui.client.backend.USUAL_PORTS", [taken.getsockname()[1]])
        async with running(backend=Backend(bind="127.0.0.1")) as pilot:
            await pilot.press("h")
            await on_screen(pilot, LobbyScreen)
            await see(pilot, f"coup join 127.0.0.1:{pilot.app.table_flow.session.address.port}")


async def test_a_solo_game_that_was_quit_is_offered_first_and_can_be_forgotten():
    async with running() as pilot:
        await pilot.press("p")
        await on_screen(pilot, GameScreen)
        first = (await sees(pilot.app.table_flow.session, lambda scene: scene.game.asked)).game
        await pilot.press("ctrl+c", "ctrl+q")
        await see(pilot, "This game is kept")
        await pilot.press("y")
        await until(pilot, lambda: not pilot.app.is_running)
    async with running(seed=1) as pilot:
        await see(pilot, "► [c] Resume")
        await pilot.press("enter")
        await on_screen(pilot, GameScreen)
        again = (await sees(pilot.app.table_flow.session, lambda scene: scene.game.asked)).game
        assert (again.id, again.view.hand) == (first.id, first.view.hand)
    async with running(seed=2) as pilot:
        await pilot.press("x", "y")
        await until(pilot, lambda: "Resume" not in text(pilot))
        assert data_folder().saved_seats() == []


@pytest.mark.parametrize("language", ["en", "fr"])
async def test_no_label_or_help_is_cut_off(language):
    async with running(language=language) as pilot:
        for way in ([], ["b"], ["escape", "o"]):
            await pilot.press(*way)
            await every_row_fits(pilot, pilot.app.focused)


async def every_row_fits(pilot, menu):
    menu.focus()
    await pilot.pause()
    for index, row in enumerate(menu.model.rows):
        menu.point_at(index)
        drawn = ["".join(words for words, _tone in line) for line in menu.draw(*menu.outer_size)]
        assert "…" not in "".join(drawn)
        assert row.help in " ".join(line.strip("┃│ ") for line in drawn)


async def test_a_guest_has_no_addresses_or_paths():
    class Narrow(Backend):
        allows_addresses = allows_files = allows_hosting = False

    async with running(backend=Narrow()) as pilot:
        await pilot.press("j", "h")
        assert isinstance(pilot.app.screen, HomeScreen)
        assert "address" not in text(pilot)
        await pilot.press("o")
        await see(pilot, "Card names")
        assert "settings.toml" not in text(pilot)


async def test_a_setting_shows_at_once_and_is_saved_alone():
    async with running(ascii=True) as pilot:
        await pilot.press("o", "enter")
        await type_in(pilot, "[b]小明")
        await see(pilot, "[b]小明")
        await pilot.press("down", "left", "escape")
        await see(pilot, "Ouvrir une table")
        assert all(cell_len(line) == 80 for line in lines(pilot))
    saved = settings_file().read_text(encoding="utf-8")
    assert tomllib.loads(saved) == {"name": "[b]小明", "language": "fr"}


async def test_a_wrong_setting_is_named_on_the_screen():
    settings_file().parent.mkdir()
    settings_file().write_text('theme = "[/x]"\n')
    async with running() as pilot:
        await see(pilot, "theme cannot be", "[/x]")


async def test_a_home_that_cannot_be_written_gives_one_warning(monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("COUP_HOME", str(tmp_path / "file" / "home"))
    async with running() as pilot:
        await pilot.press("p")
        await on_screen(pilot, GameScreen)
        await see(pilot, "Nothing can be saved")
        await sees(pilot.app.table_flow.session, lambda scene: scene.game.asked)
        pilot.app.change_setting("bell", False)
        pilot.app.tell(Problem(Reason.CANNOT_SAVE))
        await pilot.pause()
        assert len(pilot.app._notifications) == 1
        assert not pilot.app.settings.bell


@pytest.mark.parametrize(("key", "title"), [("t", "Tutorial"), ("r", "Replays"), ("s", "Stats")])
async def test_the_other_screens_open(key, title):
    async with running() as pilot:
        await pilot.press(key)
        await until(pilot, lambda: not isinstance(pilot.app.screen, HomeScreen))
        await see(pilot, title)


@pytest.mark.parametrize("language", ["en", "fr"])
async def test_home_and_its_dialogs_are_whole_at_40_columns(friends, language):
    bo = await friends.host(title="Friday night")
    async with running(size=(40, 24), language=language) as pilot:
        await see(pilot, "[p]", "[j]", "[o]", "coup doctor")
        assert "…" not in text(pilot)
        await listed(pilot, bo)
        await see(pilot, "[o]", "[1] Friday night")
        for key in "bjors":
            await pilot.press(key)
            await until(pilot, lambda: not isinstance(pilot.app.screen, HomeScreen))
            await pilot.pause()
            assert "…" not in text(pilot)
            await pilot.press("escape")
            await on_screen(pilot, HomeScreen)

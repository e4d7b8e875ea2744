"""The owner's controls, new names and the line for seats, with real sessions on loopback."""

import pytest

from coup_protocol import Timers
from coup_tui.fullscreen.screens.game import GameScreen
from coup_tui.fullscreen.screens.lobby_menu import LobbyMenu
from tests.fullscreen.test_home import every_row_fits, type_in
from tests.fullscreen.test_lobby import hosting, in_lobby, joining_at, row_of
from tests.support.friends import names, sees
from tests.support.made_up_invite import SeemsOnline
from tests.support.pilot import click_on, lines, on_screen, running, see, text

LONG_NAME = "Marie-Antoinette"


async def test_the_owner_moves_benches_and_shuffles_and_starts_without_a_dawdler(friends):
    async with running(opening=hosting(timers=Timers(0, 0))) as pilot:
        ana = await in_lobby(pilot)
        bo, *_others = [await friends.join(ana.address, name) for name in ("Bo", "Cy", "Dee")]
        await see(pilot, "Dee joins the table.")
        await pilot.press("x", "enter", "left")
        await sees(bo, lambda scene: names(scene) == ["Ana", "Bo", "Dee", "Cy"])
        await pilot.press("s")
        await see(pilot, "Dee now watches.", "3/10 · 1 watching")

        await pilot.press("d", "m")  # Outside the menu, a slip shuffles nothing.
        assert names(ana.scene) == ["Ana", "Bo", "Cy"]
        await pilot.press("d")
        scene = await sees(ana, lambda scene: names(scene) != ["Ana", "Bo", "Cy"])
        assert sorted(names(scene)) == ["Ana", "Bo", "Cy"]

        await pilot.press("r")
        await see(pilot, "Wait, I am not ready")
        assert "Start without" not in text(pilot)  # Nobody would be left to play against.
        bo.set_ready(True)
        await click_on(pilot, "[w] Start without Cy")
        await on_screen(pilot, GameScreen)
        assert {player.name for player in ana.scene.game.players} == {"Ana", "Bo"}


async def test_a_guest_is_told_of_the_bench_and_of_the_match_and_takes_another_name(friends):
    bo = await friends.host()
    async with running(opening=joining_at(bo)) as pilot:
        ana = await in_lobby(pilot)
        bo.set_evening(3, True)
        await see(pilot, "hints allowed · first to 3 wins")
        await pilot.press("m", "right")
        assert not any(word in text(pilot) for word in ("◄", "Shuffle", "Change a seat"))
        await pilot.press("n")
        await type_in(pilot, "bO")
        await see(pilot, "Bo is at this table already")
        await type_in(pilot, "bOb")
        await sees(bo, lambda scene: names(scene) == ["Bo", "bOb"])
        assert pilot.app.file.load()[0].name == "bOb"
        bo.bench(ana.scene.me.id)
        await see(pilot, "Sit down and play", "moved you to the spectators")


async def test_the_owner_sets_a_match_allows_hints_and_reads_the_rules():
    async with running(opening=hosting()) as pilot:
        ana = await in_lobby(pilot)
        await pilot.press("m", "right")
        await see(pilot, "◄ first to 2 wins ►")
        await pilot.press("down", "enter", "escape")
        await sees(ana, lambda scene: (scene.evening.first_to, scene.evening.hints) == (2, True))
        await pilot.press("?")
        await see(pilot, "Foreign aid", "Challenges.")


async def test_a_solo_game_may_be_a_match():
    async with running() as pilot:
        await click_on(pilot, "Set up")
        await see(pilot, "Match")
        await pilot.press("up", "up", "right", "enter")
        await on_screen(pilot, GameScreen)
        assert pilot.app.table_flow.session.scene.evening.first_to == 2


async def test_a_bot_gives_up_its_seat_and_then_newcomers_wait_in_line(friends):
    bo = await friends.host(bots=("easy",))
    bot = names(bo.scene)[1]
    guests = [await friends.join(bo.address, f"Guest {number}") for number in range(7)]
    async with running(opening=joining_at(bo)) as pilot:
        await in_lobby(pilot)
        await friends.join(bo.address, "Cy")
        await see(pilot, f"{bot} gives up its seat to Cy.")
        await friends.join(bo.address, "Dee")
        await see(pilot, "Dee is 1st in line", "10/10 · 1 in line")
        await pilot.press("s")
        await see(pilot, "Dee sits down.", "[s] Get in line for a seat")
        await pilot.press("s")
        await see(pilot, "[s] Leave the line", "The table is full. You watch")
        assert "1st in line" in row_of(pilot, "  Ana  ")
        await guests[0].leave()
        await see(pilot, "Guest 0 has left", "[r] I am ready")


async def test_what_an_old_host_cannot_do_is_off_and_says_why(friends):
    ana = SeemsOnline(await friends.host("Ana", bots=("easy",)), has_old_host=True)
    await friends.join(ana.address, "Bo")
    async with running(opening=ana.attended) as pilot:
        await in_lobby(pilot)
        await pilot.press("r")
        await see(pilot, "Start without Bo")
        off = [row for row in pilot.app.screen.menu("actions").model.rows if row.is_off]
        for keys in ("m",), ("x", "enter"):
            await pilot.press(*keys)
            menu = (await on_screen(pilot, LobbyMenu)).menu("dialog")
            await see(pilot, "the host runs Coup 0.1.0")
            off += [row for row in menu.model.rows if row.is_off]
            await pilot.press("escape")
        ids = ["start", "first_to", "hints", "rename", "shuffle", "seat", "bench"]
        assert [row.id for row in off if not (row.choose or row.step)] == ids
        await pilot.press("w")
        await see(pilot, "the host runs Coup 0.1.0")
        assert names(ana.scene)[-1] == "Bo"


@pytest.mark.parametrize("language", ["en", "fr"])
async def test_the_lobby_and_its_menus_are_whole_at_40_columns(friends, language):
    table = hosting(bots=("normal",) * 3, first_to=10)
    async with running(opening=table, size=(40, 24), language=language) as pilot:
        ana = await in_lobby(pilot)
        await friends.join(ana.address, LONG_NAME)
        await see(pilot, f"○ {LONG_NAME}", *names(ana.scene), f"coup join {ana.address}", "[r]")
        assert not any(sign in text(pilot) for sign in "…×")
        assert all(f" {key} " in "".join(lines(pilot)[-2:]) for key in "omtq")
        for keys in ("o",), ("m",), ("x", "enter"):
            await pilot.press(*keys)
            await every_row_fits(pilot, (await on_screen(pilot, LobbyMenu)).menu("dialog"))
            await pilot.press("escape")


async def test_an_open_menu_lists_the_rules_when_a_resize_takes_their_panel_away():
    async with running(opening=hosting()) as pilot:
        await in_lobby(pilot)
        await pilot.press("m")
        await on_screen(pilot, LobbyMenu)
        await pilot.resize_terminal(44, 28)
        await see(pilot, "[o] Rules in force")


async def test_the_invite_and_the_code_for_phones_can_be_read_to_the_end_at_40_columns(friends):
    ana = SeemsOnline(await friends.host("Ana"))
    (await friends.join(ana.address, "Bo")).offer_ways_in(["http://192.168.100.200:7780/"])
    async with running(opening=ana.attended, size=(40, 24), language="fr") as pilot:
        await see(pilot, "192.168.100.200")
        for key, first, last in ("i", "coup join", "UPnP"), ("p", "192.168.100.200", "Ana, Bo"):
            await pilot.press(key)
            await see(pilot, first, "↓ Suite")
            await pilot.press("end")
            await see(pilot, last)
            await pilot.press("q")

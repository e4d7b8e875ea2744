"""The lobby and the flow of screens, with real sessions on loopback."""

import shlex
import socket
import sys
from types import SimpleNamespace

import pytest
from rich.cells import cell_len
from textual import events

from coup_engine import Rules
from coup_protocol import ProtocolError, Reason, Timers, net
from coup_protocol.net import interfaces
from coup_protocol.wire.limits import MAX_CHAT
from coup_tui.client import joining
from coup_tui.client.backend import Backend
from coup_tui.client.ways_in import join_command
from coup_tui.fullscreen.screens.game import GameScreen
from coup_tui.fullscreen.screens.lobby import LobbyScreen
from coup_tui.fullscreen.screens.results import ResultsScreen
from tests.fullscreen.test_home import every_row_fits, type_in
from tests.support.friends import names, sees
from tests.support.pilot import click_on, lines, on_screen, running, see, text, until

HOSTILE = ["x[/nope]", "[@click=app.quit]hi", "\x1b[31m\u202eevil", "Zoë", "小明" * 8, "W" * 5000]


def hosting(**options):
    return lambda app: joining.host(app, net.TableOptions(**options))


def joining_at(session, **how):
    return lambda app: joining.join(app, session.address, **how)


async def in_lobby(pilot):
    return (await on_screen(pilot, LobbyScreen)).session


def row_of(pilot, phrase):
    return " ".join(next(line for line in lines(pilot) if phrase in line).split())


async def test_a_joiner_sees_the_rules_in_force_and_cannot_change_them(friends):
    rules, timers = Rules(inquisitor=True, reformation=True), Timers(45, 0, 90)
    bo = await friends.host(rules=rules, timers=timers, bots=("hard",))
    async with running(opening=joining_at(bo)) as pilot:
        await see(pilot, "Inquisitor", "bot hard", f"coup join {bo.address}", "all hands")
        assert "Reformation on" in row_of(pilot, "Reformation")
        assert "45 s" in row_of(pilot, "Time for a turn")
        assert "no limit" in row_of(pilot, "Time to answer")
        await click_on(pilot, "Reformation")
        await pilot.press("right", "b", "r")
        await sees(bo, lambda scene: any(m.ready and m.name == "Ana" for m in scene.lobby.seated))
        assert (bo.scene.lobby.rules, len(names(bo.scene))) == (rules, 3)
        bo.configure(Rules(), timers, "")
        await see(pilot, "Ambassador")


@pytest.mark.parametrize("address", ["10.0.0.2:7717", "10.0.0.2:7718", "[::1]:7717", "[::1]:9"])
def test_the_command_for_a_friend_survives_a_shell(address):
    command = join_command(net.Address.parse(address))
    assert str(net.Address.parse(shlex.split(command)[2])) == address
    assert ("[" in command) == ('"[' in command)


@pytest.mark.skipif(sys.platform != "linux", reason="127.0.0.2 stands for the network's address")
@pytest.mark.parametrize("listens_there", [True, False])
def test_a_guest_on_the_host_s_machine_invites_to_where_the_table_listens(
    listens_there, monkeypatch
):
    monkeypatch.setattr(interfaces, "own_addresses", lambda: ["127.0.0.2"])
    where = "127.0.0.2" if listens_there else "127.0.0.1"
    with socket.create_server((where, 0)) as table:
        port = table.getsockname()[1]
        guest = SimpleNamespace(
            address=net.Address("127.0.0.1", port), scene=SimpleNamespace(hosting=False)
        )
        assert Backend().invitations(guest) == [f"coup join {where}:{port}"]


async def test_an_invitation_to_loopback_says_that_it_reaches_no_further(monkeypatch):
    commands = {
        "coup join 127.0.0.1:9": True,
        "coup join 10.127.0.1": False,
        'coup join "[::1]:9"': True,
        'coup join "[fd00::1]:9"': False,
        "coup join ::1": True,
        "coup join fd00::1": False,
        "ssh -p 2222 NAME@localhost": True,
    }
    async with running(opening=hosting()) as pilot:
        lobby = await on_screen(pilot, LobbyScreen)
        for command, is_local in commands.items():
            monkeypatch.setattr(pilot.app.backend, "invitations", lambda session, c=command: [c])
            lobby.show_all()
            await see(pilot, command)
            assert ("this machine only" in text(pilot)) == is_local, command


async def test_a_changed_rule_clears_the_ready_marks(friends):
    async with running(opening=hosting()) as pilot:
        ana = await in_lobby(pilot)
        bo = await friends.join(ana.address, "Bo")
        bo.set_ready(True)
        await see(pilot, "✓ Bo", "Start the game")
        await pilot.press("o", "enter")
        await see(pilot, "○ Bo", "I am ready", "Inquisitor")
        await sees(bo, lambda scene: scene.lobby.rules.inquisitor and not scene.me.ready)
        await click_on(pilot, "◄ 20 s")
        await sees(bo, lambda scene: scene.lobby.timers.answer == 15)


async def test_the_owner_adds_bots_and_removes_seats(friends):
    async with running(opening=hosting()) as pilot:
        ana = await in_lobby(pilot)
        await pilot.press("r", "b", "down", "right", "enter")
        await see(pilot, "bot normal", "bot hard")
        cy = await friends.join(ana.address, "Cy")
        await click_on(pilot, "○ Cy")
        await click_on(pilot, "[x] Remove")
        await see(pilot, "Cy will have to leave")
        await pilot.press("y")
        assert (await sees(cy, lambda scene: scene.ended)).problem.reason is Reason.REMOVED
        await pilot.press("escape", "x", "x")
        await until(pilot, lambda: "bot hard" not in text(pilot))
        assert len(names(ana.scene)) == 2


async def test_the_owner_changes_a_bot_s_level_in_its_seat():
    async with running(opening=hosting(bots=("easy", "normal"))) as pilot:
        ana = await in_lobby(pilot)
        before = names(ana.scene)
        await pilot.press("x", "right")
        await see(pilot, "bot easy", "bot hard")
        await click_on(pilot, "◄ bot hard")
        await see(pilot, "bot easy", "bot normal")
        await click_on(pilot, "normal ►")
        await see(pilot, "bot easy", "bot hard")
        assert names(ana.scene) == before


async def test_the_owner_sets_a_passphrase(friends):
    async with running(opening=hosting()) as pilot:
        ana = await in_lobby(pilot)
        await click_on(pilot, "Passphrase")
        await type_in(pilot, "red herring")
        await see(pilot, "red herring", "They will be asked")
        with pytest.raises(ProtocolError, match="has a passphrase"):
            await friends.join(ana.address)
        await friends.join(ana.address, passphrase="red herring")


async def test_a_spectator_s_screen_does_not_show_the_passphrase(friends):
    bo = await friends.host(passphrase="red herring")
    async with running(opening=joining_at(bo, watch=True, passphrase="red herring")) as pilot:
        await see(pilot, "Passphrase")
        assert "herring" not in text(pilot)


async def test_typing_in_the_chat_does_nothing_else(friends):
    bo = await friends.host()
    async with running(opening=joining_at(bo)) as pilot:
        await in_lobby(pilot)
        await click_on(pilot, "t Chat")
        await pilot.press("r", "s", "q", "enter")
        await see(pilot, "Ana › rsq")
        await pilot.press("t")
        pilot.app.post_message(events.Paste("\x1b[2J" + "é" * 5000))
        await pilot.pause()
        await pilot.press("enter")
        scene = await sees(bo, lambda scene: scene.chat_count == 2)
        assert scene.chat[-1].text == ("[2J" + "é" * 5000)[:MAX_CHAT]
        assert [(member.seated, member.ready) for member in scene.lobby.members] == [
            (True, False)
        ] * 2


@pytest.mark.parametrize("language", ["en", "fr"])
async def test_ten_seats_with_hostile_names_fit(friends, language):
    table = hosting(title=HOSTILE[1] + HOSTILE[0] + HOSTILE[-1], bots=("hard",) * 2)
    async with running(opening=table, language=language) as pilot:
        ana = await in_lobby(pilot)
        for name in [*HOSTILE, "Ana"]:
            (await friends.join(ana.address, name)).say(name)
        await sees(ana, lambda scene: scene.chat_count == 7)
        shown = [name for name in names(ana.scene) if "小" not in name]
        await see(pilot, "10/10", "[@click=app.quit]hix[/nope]W", "小明小明", *shown)
        assert len(set(shown)) == 9
        for line in lines(pilot)[3:-1]:
            assert cell_len(line) == 80
            assert line[0] in "╭│╰┏┃┗"
            assert line[-1] in "╮│╯┓┃┛"
        assert "\x1b" not in text(pilot)
        for menu in ("rules", "actions"):
            await every_row_fits(pilot, pilot.app.screen.menu(menu))
        await pilot.resize_terminal(60, 16)
        await see(pilot, "40×24", "[r]")
        for size in ((10, 3), (140, 45), (80, 24)):
            await pilot.resize_terminal(*size)
        await see(pilot, *shown)


async def test_a_game_its_results_a_rematch_and_the_score(friends):
    bo = await friends.host()
    async with running(opening=joining_at(bo)) as pilot:
        ana = await in_lobby(pilot)
        bo.step_away(True)
        bo.set_ready(True)
        await pilot.press("enter")
        await on_screen(pilot, GameScreen)
        bo.step_away(True)
        ana.step_away(True)
        await on_screen(pilot, ResultsScreen)
        first = ana.scene.game.id
        await sees(ana, lambda scene: not scene.lobby.playing)
        await pilot.press("r", "l")
        await see(pilot, "Waiting for Bo.", "1 game played", "★1")
        await pilot.press("q")
        await see(pilot, "Leave the table?")
        bo.set_ready(True)
        await on_screen(pilot, GameScreen)
        assert ana.scene.game.id != first


async def test_quitting_a_game_asks_first_and_then_gives_up_the_seat(friends):
    bo = await friends.host()
    async with running(opening=joining_at(bo)) as pilot:
        await in_lobby(pilot)
        bo.set_ready(True)
        await pilot.press("r")
        await on_screen(pilot, GameScreen)
        await pilot.press("ctrl+c")
        await see(pilot, "Quit Coup?")
        await pilot.press("enter")
        await on_screen(pilot, GameScreen)
        await pilot.press("ctrl+q", "y")
        await until(pilot, lambda: not pilot.app.is_running)
    await sees(bo, lambda scene: names(scene) == ["Bo"])
    assert pilot.app.backend.folder.saved_seats() == []


async def test_a_latecomer_watches_the_game(friends):
    bo = await friends.host(bots=("easy",))
    bo.set_ready(True)
    await sees(bo, lambda scene: scene.game)
    async with running(opening=joining_at(bo)) as pilot:
        await on_screen(pilot, GameScreen)
        assert pilot.app.table_flow.session.scene.game.view.seat is None
        await see(pilot, "You play in the next game.")


async def test_news_for_a_screen_that_has_gone_is_dropped():
    async with running() as pilot:
        await pilot.press("h")
        lobby = await on_screen(pilot, LobbyScreen)
        await pilot.press("q")
        await until(pilot, lambda: not lobby.children)
        lobby.show_all()
        await see(pilot, "Welcome")


async def test_an_ending_says_why(friends):
    bo = await friends.host()
    async with running(opening=joining_at(bo)) as pilot:
        ana = await in_lobby(pilot)
        await pilot.press("t")
        bo.remove(ana.scene.me.id)
        await see(pilot, "removed you from the table")
        await pilot.press("enter")
        await until(pilot, lambda: not pilot.app.is_running)
    assert pilot.app.failure.reason is Reason.REMOVED

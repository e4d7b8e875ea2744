"""Tables on the internet in the full-screen app: with real invites, and with made-up ones."""

import asyncio
import shlex

import pytest
from rich.cells import cell_len
from textual import events

from coup_protocol import Contact, Problem, Reason, RouteKind, net
from coup_protocol.wire.invite import Invite
from coup_tui.client import joining
from coup_tui.client.backend import Backend
from coup_tui.fullscreen.screens.dialogs import Ask
from coup_tui.fullscreen.screens.game import GameScreen
from coup_tui.fullscreen.screens.home import HomeScreen
from coup_tui.fullscreen.screens.invite import InviteScreen
from coup_tui.fullscreen.screens.lobby import LobbyScreen
from tests.fullscreen.test_lobby import hosting, in_lobby, row_of
from tests.support.friends import names, sees
from tests.support.made_up_invite import LONGEST_INVITE, RELAY, SeemsOnline
from tests.support.pilot import lines, on_screen, running, see, text, until


def selection(pilot):
    """What a drag of the mouse over the invite gives."""
    rows = lines(pilot)
    first = next(y for y, row in enumerate(rows) if "coup join" in row)
    last = next(y for y in range(first, len(rows)) if not rows[y].strip())
    return "\n".join(rows[first:last]).strip()


def paste(pilot, words):
    pilot.app.post_message(events.Paste(words))


async def test_a_host_opens_the_table_and_a_friend_comes_by_what_the_mouse_selects(relay, friends):
    async with running(opening=hosting(), relays=(relay,)) as pilot:
        ana = await in_lobby(pilot)
        await pilot.press("i")
        await see(pilot, "Open the table to the internet?", "never cards or chat", "UPnP")
        assert ana.scene.relays is None
        await pilot.press("y")
        await on_screen(pilot, InviteScreen)
        first = net.Address.parse(selection(pilot))
        assert str(first) == ana.scene.invite
        bo = await friends.join(first, "Bo")
        await pilot.press("n", "y")
        await see(pilot, "new invite")
        assert str(net.Address.parse(selection(pilot))) == ana.scene.invite != str(first)
        await pilot.press("escape")
        await see(pilot, "○ Bo", " ms")
        assert not bo.scene.ended


async def test_an_invite_that_is_pasted_at_home_is_joined_and_a_cut_one_is_named(relay, friends):
    bo = await friends.host()
    invite = await bo.open_to_internet([relay])
    async with running() as pilot:
        paste(pilot, "hello")
        await pilot.pause()
        assert isinstance(pilot.app.screen, HomeScreen)
        paste(pilot, invite[:50])
        await on_screen(pilot, Ask)
        await see(pilot, str(Problem(Reason.INVITE_CUT))[:25])
        await pilot.press("escape")
        await on_screen(pilot, HomeScreen)
        paste(pilot, f"Bo: come and play! “coup join {invite[:50]} {invite[50:]}”.")
        await in_lobby(pilot)
        assert names(bo.scene) == ["Bo", "Ana"]
        await see(pilot, "open to the internet", "Friends anywhere")
        assert "coup join" not in text(pilot)


async def test_the_home_screen_hosts_on_the_internet(relay):
    async with running(relays=(relay,)) as pilot:
        await pilot.press("i")
        await see(pilot, "never cards or chat")
        await pilot.press("y")
        assert (await in_lobby(pilot)).scene.relays == (net.parse_relay(relay),)
        await see(pilot, "[c] Copy it", "Nearby  coup join 127.0.0.1")


async def test_a_table_that_cannot_be_opened_stays_on_its_network(friends):
    async with running(opening=hosting()) as pilot:
        ana = await in_lobby(pilot)
        await pilot.press("i", "y")
        await see(pilot, "The table stays on this network", "COUP_NO_INTERNET")
        await pilot.press("enter")
        await on_screen(pilot, LobbyScreen)
        await friends.join(ana.address, "Bo")
        await see(pilot, "○ Bo", "Friends type")


@pytest.mark.parametrize("is_cancelled", [True, False])
async def test_a_table_that_was_to_start_online_is_closed_if_it_cannot(is_cancelled, monkeypatch):
    opened, real = [], net.Session.open_to_internet

    async def open_to_internet(session, relays):
        opened.append(session)
        await (asyncio.Event().wait() if is_cancelled else real(session, relays))

    monkeypatch.setattr(net.Session, "open_to_internet", open_to_internet)
    async with running(opening=lambda app: joining.host(app, net.TableOptions(), ())) as pilot:
        if is_cancelled:
            await see(pilot, "Looking for a public address")
            await pilot.press("escape")
        await until(pilot, lambda: not pilot.app.is_running)
    assert opened[0].scene.ended
    assert pilot.app.failure == (None if is_cancelled else Problem(Reason.INTERNET_OFF))


async def test_a_join_says_what_is_being_tried():
    stages = asyncio.Queue()

    class Slow(Backend):
        async def join(self, name, address, watch, passphrase, on_progress):
            while True:
                on_progress(await stages.get())

    async with running(
        opening=lambda app: joining.join(app, net.Address("x")), backend=Slow()
    ) as pilot:
        for stage, words in zip(net.Stage, ("the relay", "Knocking", "let in"), strict=True):
            stages.put_nowait(stage)
            await see(pilot, words)


async def test_only_the_hosts_player_is_offered_the_internet_and_not_if_it_is_off(friends):
    bo = await friends.host()
    async with running(opening=lambda app: joining.join(app, bo.address)) as pilot:
        await in_lobby(pilot)
        await pilot.press("i")
        assert "nternet" not in text(pilot)
    async with running(lan_only=True) as pilot:
        assert "internet" not in text(pilot)
        await pilot.press("h")
        await in_lobby(pilot)
        assert "nternet" not in text(pilot)
        assert pilot.app.backend.profile("Ana").lan_only


@pytest.mark.parametrize("size", [(80, 24), (61, 20), (140, 45)])
async def test_the_longest_invite_is_one_word_for_a_shell_and_is_copied_whole(friends, size):
    ana = SeemsOnline(await friends.host("Ana"), relays=("https://[b]x.example",))
    async with running(opening=ana.attended, size=size) as pilot:
        await in_lobby(pilot)
        assert "coup1" not in text(pilot)
        await pilot.press("i")
        await see(pilot, "[b]x.example", "UPnP")
        *command, invite = shlex.split(selection(pilot))
        assert (command, invite.replace("\n", "")) == (["coup", "join"], LONGEST_INVITE)
        await pilot.press("c")
        await see(pilot, "was asked to copy")
        assert pilot.app.clipboard == f"coup join {LONGEST_INVITE}"
        assert shlex.split(selection(pilot))[2] == invite, "The notice covers it."


async def test_a_guest_may_copy_the_invite_but_not_replace_it(friends):
    host = await friends.host()
    cy = SeemsOnline(await friends.join(host.address))
    async with running(opening=cy.attended) as pilot:
        await in_lobby(pilot)
        await pilot.press("c", "i", "n", "y")
        await on_screen(pilot, InviteScreen)
        assert (pilot.app.clipboard, cy.replacements) == (f"coup join {LONGEST_INVITE}", 0)
        pilot.app.clear_notifications()
        cy.change(invite="")
        await see(pilot, "No invite works")
        assert "Copy" not in text(pilot)
        await pilot.press("escape")
        await see(pilot, "No invite works", "Seats")


async def test_a_dead_relay_is_named_in_the_lobby_and_in_a_game(friends):
    ana = SeemsOnline(await friends.host("Ana", bots=("easy",)))
    async with running(opening=ana.attended) as pilot:
        await in_lobby(pilot)
        ana.change(lacks_relay=True)
        await see(pilot, "No relay answers", "Seats")
        await pilot.press("i")
        await see(pilot, "No relay answers", "coup join")
        ana.set_ready(True)
        await on_screen(pilot, GameScreen)
        ana.change(contact=Contact.OUTNUMBERED, may_go_on=True)
        await see(pilot, "The game is on hold")
        assert text(pilot).count("No relay answers") == 2, "in the top bar, and in the prompt"


async def test_whoever_removes_a_player_is_told_that_the_invite_still_works(friends):
    ana = SeemsOnline(await friends.host("Ana"))
    await friends.join(ana.address, "Bo")
    async with running(opening=ana.attended) as pilot:
        await in_lobby(pilot)
        await see(pilot, "Bo")
        await pilot.press("x", "x")
        await see(pilot, "Bo will have to leave", "The invite lets")


async def test_a_fault_goes_once_the_invite_is_whole():
    invite = str(Invite(bytes(range(32)), bytes(range(16)), (f"{RELAY}/",)))
    async with running() as pilot:
        await on_screen(pilot, HomeScreen)
        paste(pilot, invite[:70])
        await see(pilot, "Part of that invite is missing")
        paste(pilot, invite)
        await until(pilot, lambda: "hat invite" not in text(pilot))
        assert isinstance(pilot.app.screen, Ask)


async def test_a_game_that_starts_takes_the_invite_off_the_screen(friends):
    ana = SeemsOnline(await friends.host("Ana", bots=("easy",)))
    async with running(opening=ana.attended) as pilot:
        await in_lobby(pilot)
        await pilot.press("i")
        await on_screen(pilot, InviteScreen)
        ana.set_ready(True)
        await on_screen(pilot, GameScreen)
        ana.change(invite="coup1another")
        await pilot.pause()
        assert not pilot.app._notifications


@pytest.mark.parametrize(
    ("language", "words"),
    [("en", ("host", "LAN", "relayed")), ("fr", ("hôte", "local", "relayé"))],
)
async def test_each_seat_shows_its_route_and_no_name_is_cut(friends, language, words):
    host, lan, relayed = words
    ana = SeemsOnline(await friends.host("Ana", bots=("hard",)))
    for name in ("Bo", "Cy", "W" * 16, "Dee"):
        await friends.join(ana.address, name)
    await sees(ana, lambda scene: len(names(scene)) == 6)
    slow = (RouteKind.RELAYED, 1.234)
    routes = {"Bo": (RouteKind.LAN, 0.0002), "Cy": (RouteKind.DIRECT, None)}
    ana.set_routes(**routes, **{"W" * 16: slow, "Dee": slow})
    async with running(opening=ana.attended, language=language) as pilot:
        await in_lobby(pilot)
        assert f"· {host} │" in row_of(pilot, "○ Ana")
        assert f"Bo {lan} 1 ms │" in row_of(pilot, "○ Bo")
        assert "Cy direct │" in row_of(pilot, "○ Cy")
        assert f"Dee {relayed} 1234 ms │" in row_of(pilot, "○ Dee")
        assert f"{'W' * 16} {relayed}" in row_of(pilot, "○ W")
        assert host not in row_of(pilot, "bot ")
        assert "…" not in text(pilot)
        assert {cell_len(row) for row in lines(pilot)} == {80}
        await pilot.press("i")
        await see(pilot, "UPnP")
        assert "…" not in text(pilot)


@pytest.mark.parametrize(("language", "yes"), [("en", "Go online"), ("fr", "Ouvrir")])
async def test_the_question_before_going_online_fits_with_the_most_relays(language, yes):
    relays = tuple(f"https://{letter * 26}.org/" for letter in "abcd")
    async with running(language=language, relays=relays) as pilot:
        await pilot.press("i")
        await see(pilot, f"] {yes}  ", "d" * 26, "UPnP")
        assert "┗━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━" in text(pilot)

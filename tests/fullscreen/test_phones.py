"""The code for phones, and the other ways in, on the real screens."""

import shutil
import subprocess
from itertools import count

import pytest

from coup_protocol import net
from coup_tui.art.qr_code import qr_dots
from coup_tui.client.ways_in import ssh_command
from coup_tui.fullscreen.look import theme
from coup_tui.fullscreen.screens.game import GameScreen
from coup_tui.fullscreen.screens.lobby import LobbyScreen
from coup_tui.fullscreen.screens.phones import PhonesScreen
from coup_tui.fullscreen.screens.results import ResultsScreen
from tests.fullscreen.test_lobby import hosting, in_lobby, joining_at, row_of
from tests.support.friends import sees
from tests.support.made_up_invite import SeemsOnline
from tests.support.pilot import lines, on_screen, running, see, text, until
from tests.support.stand_in_phones import (
    OTHER_URL,
    URL,
    StandInPhones,
    backend_with,
    join_by_phone,
)

SSH_URL, SSH = "ssh://192.168.100.200:2222/", ssh_command("192.168.100.200", 2222)
SCAN = "Scan to play on a phone"


@pytest.fixture
def decoded(tmp_path, monkeypatch):
    """What a real decoder reads in a screenshot."""
    if not (shutil.which("zbarimg") and shutil.which("rsvg-convert")):
        pytest.skip("needs zbarimg and rsvg-convert: apt install zbar-tools librsvg2-bin")
    monkeypatch.setenv("COLORTERM", "truecolor")  # Or every theme would be the terminal's own.

    def decoded(pilot):
        # Without the two edits, spaces collapse and columns drift.
        svg = pilot.app.export_screenshot().replace("<svg ", '<svg xml:space="preserve" ', 1)
        svg = svg.replace("font-size: 20px", "font-size: 19.825px")
        png = tmp_path / "screen.png"
        subprocess.run(["rsvg-convert", "-o", png], input=svg.encode(), check=True)
        zbar = ["zbarimg", "--quiet", "--raw", "-Sdisable", "-Sqrcode.enable", png]
        return subprocess.run(zbar, capture_output=True, text=True).stdout.split()

    return decoded


async def serving(friends, *urls, **options):
    bo = await friends.host(**options)
    bo.offer_ways_in(urls)
    return bo


def dots_on(pilot):
    """Each cell's upper and lower half as a dark terminal lights them: "#" is dark."""
    with pilot.app._context():
        update = pilot.app.screen._compositor.render_full_update()
    rows = []
    for strips in update.strips:
        cells = [(c, s.style) for strip in strips for s in strip for c in s.text]
        for inked in "▀█", "▄█":
            rows.append("".join(_dot(c in inked, style) for c, style in cells))
    return rows


def _dot(is_ink, style):
    is_ink = is_ink != bool(style.reverse)
    colour = style.color if is_ink else style.bgcolor
    if colour is None or colour.is_default:
        return "." if is_ink else "#"
    return {"#000000": "#", "#ffffff": "."}.get(colour.get_truecolor().hex, "?")


def shows_code(pilot, url, scale=1):
    """Dot for dot, quiet zone and all."""
    code = ["".join(".#"[dot] * scale for dot in row) for row in qr_dots(url) for _ in range(scale)]
    screen = dots_on(pilot)
    return any(
        [row[left : left + len(code)] for row in screen[top : top + len(code)]] == code
        for top in range(len(screen))
        for left in range(len(screen[0]))
        if screen[top].startswith(code[0], left)
    )


@pytest.mark.parametrize("name", ["dark", "light", "terminal"])
async def test_a_decoder_reads_the_code_from_the_lobby_and_from_the_room_s(decoded, name):
    backend = backend_with(StandInPhones(URL))
    async with running(opening=hosting(), backend=backend, theme=name) as pilot:
        ana = await in_lobby(pilot)
        assert theme.current().palette.name == f"coup-{name}"
        await pilot.press("p")
        await see(pilot, SCAN)
        assert (decoded(pilot), shows_code(pilot, URL)) == ([URL], True)
        async with running(opening=joining_at(ana, watch=True), theme=name, seed=1) as room:
            await see(room, SCAN, "○ Ana")
            assert (decoded(room), shows_code(room, URL)) == ([URL], True)


@pytest.mark.parametrize("no_colour", ["", "1"], ids=["colours", "NO_COLOR"])
@pytest.mark.parametrize("ascii", [False, True], ids=["blocks", "ascii"])
async def test_the_code_is_whole_or_else_is_said_not_to_fit(friends, monkeypatch, no_colour, ascii):
    if no_colour:
        monkeypatch.setenv("NO_COLOR", no_colour)
    bo, size = await serving(friends, URL), (80, 36) if ascii else (80, 24)
    async with running(opening=joining_at(bo), size=size, ascii=ascii) as pilot:
        await see(pilot, URL)
        await pilot.press("p")
        await on_screen(pilot, PhonesScreen)
        assert shows_code(pilot, URL, scale=2 if ascii else 1)
        assert text(pilot).isascii() == ascii
        await pilot.resize_terminal(80, 24 if ascii else 18)
        await see(pilot, "does not fit", URL, f"{URL}screen")


async def test_addresses_that_change_as_the_app_closes_do_not_crash_it(monkeypatch):
    backend, ports = backend_with(StandInPhones(URL)), count(1024)
    monkeypatch.setattr("coup_tui.client.lobby.ADDRESS_CHECK", 0.001)
    monkeypatch.setattr(backend, "invitations", lambda session: [f"coup join a:{next(ports)}"])
    async with running(opening=hosting(), backend=backend) as pilot:
        await see(pilot, "coup join a:")
    assert not pilot.app.return_code


async def test_the_key_serves_phones_and_tells_all_that_a_guest_should_know(friends, tmp_path):
    phones = StandInPhones(URL, OTHER_URL, "http://127.0.0.1:7780/")
    async with running(opening=hosting(), backend=backend_with(phones)) as pilot:
        ana = await in_lobby(pilot)
        bo = await friends.join(ana.address, "Bo")
        assert phones.url == ""
        await pilot.press("p")
        await see(pilot, URL, f"{URL}screen", "Ana's machine knows", f"coup join {ana.address}")
        assert [way.url for way in (await sees(bo, lambda s: s.ways_in)).ways_in] == [URL]
        cy = await join_by_phone(ana.address, "Cy", tmp_path)
        ana.configure(ana.scene.lobby.rules, ana.scene.lobby.timers, "red herring")
        await see(pilot, "Ana, Bo, Cy\N{NO-BREAK SPACE}(phone)", "asked for the passphrase")
        await pilot.press("a")
        await see(pilot, OTHER_URL)
        assert shows_code(pilot, OTHER_URL)
        assert "No phone can reach" not in text(pilot)
        await pilot.press("a")
        await see(pilot, "No phone can reach")
        phones.names = ["Cy"]
        await pilot.press("q")
        await on_screen(pilot, LobbyScreen)
        assert "phone" in row_of(pilot, "○ Cy")
        for key in "q", "ctrl+c":
            await pilot.press(key)
            await see(pilot, "Cy plays on a phone")
            await pilot.press("n")
            await on_screen(pilot, LobbyScreen)
        await cy.leave()


async def test_a_guest_sees_the_host_s_code_and_may_serve_too(friends):
    bo, phones = await serving(friends, SSH_URL, URL), StandInPhones(OTHER_URL)
    async with running(opening=joining_at(bo), backend=backend_with(phones)) as pilot:
        await see(pilot, URL, SSH, f"coup join {bo.address}", "Passphrase", "Stand up")
        assert SCAN not in text(pilot)
        await pilot.resize_terminal(140, 45)
        await until(pilot, lambda: shows_code(pilot, URL))
        await pilot.resize_terminal(80, 24)
        await pilot.press("p")
        await see(pilot, "Bo's machine knows", SSH, "s Serve phones from here too")
        assert phones.url == ""
        await pilot.press("s")
        await see(pilot, "Ana's machine knows", f"{URL} (Bo)")
        assert shows_code(pilot, OTHER_URL)


async def test_whoever_cannot_serve_gets_the_key_only_with_a_code(friends):
    bo = await friends.host()
    async with running(opening=joining_at(bo)) as pilot:
        await in_lobby(pilot)
        assert "Phones" not in text(pilot)
        bo.offer_ways_in([URL])
        await see(pilot, "p Phones")
        await pilot.press("p")
        await see(pilot, SCAN)
        assert lines(pilot)[-1].strip() == "q Back"
        bo.offer_ways_in([])
        await see(pilot, "No machine at this table serves phones")


async def test_a_solo_game_serves_no_phones():
    backend = backend_with(StandInPhones(URL))

    async def in_solo_lobby(app):
        session = await backend.solo("Ana", net.TableOptions())
        await app.push_screen_wait(LobbyScreen(session))

    async with running(opening=in_solo_lobby, backend=backend) as pilot:
        ana = await in_lobby(pilot)
        await pilot.press("p")
        assert ("Phones" in text(pilot), backend.phones.url) == (False, "")
        await ana.leave()


async def test_a_server_that_cannot_start_says_why():
    async with running(opening=hosting(), backend=backend_with(StandInPhones())) as pilot:
        await in_lobby(pilot)
        await pilot.press("p")
        await see(pilot, "Phones cannot be served", "7780")
        await pilot.press("enter")
        await on_screen(pilot, LobbyScreen)


@pytest.mark.parametrize(("language", "leave"), [("en", "q Leave"), ("fr", "q Partir")])
async def test_all_fits_for_the_owner_of_a_full_table_on_the_internet(friends, language, leave):
    ana = SeemsOnline(await friends.host("Ana", bots=("easy",) * 8), can_hand_over=False)
    (await friends.join(ana.address, "Bo")).offer_ways_in([SSH_URL, URL])
    async with running(opening=ana.attended, language=language) as pilot:
        await see(pilot, "[c]", f"coup join {ana.address}", SSH, URL, "coup doctor", "[r]", "○ Bo")
        keys = lines(pilot)[-1]
        assert all(f" {key} " in keys for key in "omicpt")
        assert keys.strip().endswith(leave)


async def test_a_spectator_shows_latecomers_the_ways_in(friends):
    bo = await serving(friends, SSH_URL, URL, bots=("easy",))
    bo.set_ready(True)
    await sees(bo, lambda scene: scene.game)
    async with running(opening=joining_at(bo, watch=True)) as pilot:
        for screen in GameScreen, ResultsScreen:
            await on_screen(pilot, screen)
            await see(pilot, URL, SSH, f"coup join {bo.address}", "p Phones", "q Leave")
            await pilot.press("p")
            await on_screen(pilot, PhonesScreen)
            assert shows_code(pilot, URL)
            await pilot.press("q")
            await on_screen(pilot, screen)
            bo.step_away(screen is GameScreen)
        bo.offer_ways_in([])
        await until(pilot, lambda: URL not in text(pilot))

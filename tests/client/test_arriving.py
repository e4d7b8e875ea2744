"""A newcomer's name, the addresses that worked before, and a table that is full."""

import asyncio

import pytest

from coup_protocol.net import Address
from coup_tui.client import joining
from coup_tui.client.naming import ask_name, is_name_due, note_first_start
from coup_tui.config.known_addresses import MOST_KEPT, KnownAddresses
from coup_tui.config.paths import data_folder, data_path, settings_file
from coup_tui.config.settings import login_name
from coup_tui.config.settings_file import SettingsFile
from coup_tui.fullscreen.screens.dialogs import Ask
from coup_tui.fullscreen.screens.lobby import LobbyScreen
from tests.support.pilot import click_on, on_screen, running, see
from tests.support.plain_player import playing, process_playing
from tests.support.terminal import ENTER, Terminal, program

QUESTION = "What is your name?"
ON_LOOPBACK = ("--bind", "127.0.0.1", "--port", "0")


def saved_name():
    return SettingsFile(settings_file()).load()[0].name


def test_a_newcomer_is_asked_their_name_once_and_a_table_that_starts_itself_never_waits():
    unattended = ["coup", "host", *ON_LOOPBACK, "--start-at", "2", "--plain"]
    with Terminal(unattended, is_first_start=True) as terminal:
        assert QUESTION not in terminal.wait_for("coup join")
    data_folder().records.mkdir(exist_ok=True)  # as a game there would have
    with Terminal(["coup", "host", *ON_LOOPBACK], is_first_start=True) as terminal:
        terminal.wait_for(QUESTION, login_name())
        terminal.send("Zoe", ENTER)
        terminal.wait_for("Zoe's table")
    assert saved_name() == "Zoe"
    with Terminal(["coup", "--plain"], is_first_start=True) as terminal:
        assert QUESTION not in terminal.wait_for("Play now")


async def test_a_script_is_asked_no_name():
    async with process_playing(*program(["coup", "--plain"])) as script:
        assert QUESTION not in await script.hears("Play now")


@pytest.mark.parametrize("used", [None, "settings.toml", "records"])
async def test_enter_accepts_the_suggestion_and_an_earlier_player_is_not_asked(used):
    home = data_path() / "Ana"
    home.mkdir(parents=True)
    if used:
        (home / used).touch()

    async def start(app):
        note_first_start(app.file, app.backend.folder)
        if is_name_due(app):
            await ask_name(app)

    async with playing(start) as ana:
        ana.type("")
        assert (QUESTION in await ana.rest()) == ana.app.file.has("name") == (used is None)
    assert ana.app.settings.name == "Ana"


async def test_an_address_that_worked_is_offered_the_next_time(friends):
    bo = await friends.host(title="Friday night")
    KnownAddresses(data_path()).remember(Address("127.0.0.1", 9), "Last year")
    async with running(opening=lambda app: joining.join(app, bo.address)) as pilot:
        await on_screen(pilot, LobbyScreen)
    async with running(size=(40, 24)) as pilot:
        await pilot.press("j")
        await on_screen(pilot, Ask)
        await see(pilot, f"{bo.address}  Friday night", "Last year")
        await pilot.press("down")
        assert pilot.app.focused.value == str(bo.address)
        await pilot.press("down")
        assert pilot.app.focused.value == "127.0.0.1:9"
        await click_on(pilot, "Friday night")
        await on_screen(pilot, LobbyScreen)


def test_a_few_addresses_are_kept_and_no_invite(tmp_path):
    known = KnownAddresses(tmp_path)
    for number in (*range(MOST_KEPT + 2), 4):
        known.remember(Address(f"10.0.0.{number}"), f"Table {number}")
    known.remember(Address("coup1" + "a" * 80, 0), "Secret")
    assert [each.title[-1] for each in known.load()] == list("46532")
    assert "coup1" not in (tmp_path / "addresses.txt").read_text()


def test_a_damaged_line_costs_only_itself(tmp_path):
    text = "\ufeff10.0.0.1\tCafé\x1b\r\n192.168.1 cut\r\n[::1]:7000\r\n"
    (tmp_path / "addresses.txt").write_bytes(text.encode())
    loaded = KnownAddresses(tmp_path).load()
    assert loaded == [(Address("10.0.0.1"), "Café"), (Address("::1", 7000), "")]


async def test_the_full_table_of_an_old_host_is_watched(old):
    options = ("--headless", "--bots", "10", *ON_LOOPBACK)
    host = await asyncio.create_subprocess_exec(
        *old.coup, "host", *options, stdout=asyncio.subprocess.PIPE
    )
    try:
        address = Address.parse((await host.stdout.readline()).decode().split()[-1])
        async with playing(lambda app: joining.join(app, address, offers_other_ways=False)) as ana:
            await ana.hears("The table is full, so you watch")
            assert not ana.app.table_flow.session.scene.me.seated
    finally:
        host.kill()
        await host.wait()

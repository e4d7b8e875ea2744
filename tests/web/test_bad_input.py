"""Whoever sends too much, or the wrong thing, is cut off alone."""

import asyncio
import sys
from contextlib import suppress
from random import Random
from urllib.parse import urlsplit

import aiohttp
import pytest
from aiohttp import WSCloseCode

from coup_protocol.wire.limits import GUESS_RATE, MAX_STRANGERS_FROM_ONE_ADDRESS
from coup_tui.web import limits
from coup_tui.web.page_link import REPLACED
from tests.support.bare_page import PATIENCE, Served, words
from tests.support.friends import names, sees

from_other_addresses = pytest.mark.skipif(
    sys.platform == "darwin", reason="macOS has no address 127.0.0.2"
)


@pytest.fixture
async def host(friends):
    return await friends.host("Host")


@pytest.fixture
async def served(host, caplog):
    """Afterwards, a phone that was there all along still chats, on its first connection."""
    async with Served(host) as served:
        ana = await served.seat("Ana")
        yield served
        await ana.tap("Send", "still here")
        await ana.sees("still here")
    assert caplog.get_records("call") == []


async def connect(served):
    where = urlsplit(served.url)
    return await asyncio.open_connection(where.hostname, where.port)


async def is_cut_off(reader):
    with suppress(ConnectionError):
        await asyncio.wait_for(reader.read(), PATIENCE)
    return True


@pytest.mark.parametrize(
    ("message", "code"),
    [
        ("{", WSCloseCode.UNSUPPORTED_DATA),
        ("[" * 2000, WSCloseCode.UNSUPPORTED_DATA),
        ('{"id": 7}', WSCloseCode.UNSUPPORTED_DATA),
        ('{"id": "say", "seat": 2}', WSCloseCode.UNSUPPORTED_DATA),
        ('{"id": "say", "text": "\\ud83d"}', WSCloseCode.UNSUPPORTED_DATA),
        (b'{"id": "say"}', WSCloseCode.UNSUPPORTED_DATA),
        (" " * (limits.MAX_MESSAGE + 1), WSCloseCode.MESSAGE_TOO_BIG),
    ],
    ids=["cut", "deep", "type", "field", "surrogate", "binary", "long"],
)
async def test_a_malformed_message_costs_the_connection_and_not_the_seat(served, message, code):
    bo = await served.seat("Bo")
    await (bo.socket.send_bytes if isinstance(message, bytes) else bo.socket.send_str)(message)
    assert await bo.closing_code() == code
    assert (await bo.open()).button("Ready")


async def test_the_longest_line_of_chat_fits_a_message(served, host):
    await (await served.seat("Bo")).socket.send_str('{"id":"say","text":"%s"}' % ("😀" * 200))
    assert (await sees(host, lambda scene: scene.chat)).chat[0].text == "😀" * 200


async def test_a_flood_of_taps_is_cut_off(served):
    bo = await served.seat("Bo")
    with suppress(ConnectionError, aiohttp.ClientError):
        for _tap in range(2 * limits.MESSAGE_RATE[1]):
            await bo.send("menu")
    assert await bo.closing_code() == WSCloseCode.POLICY_VIOLATION


async def test_a_flood_of_connections_is_turned_away(served):
    bo = await served.page()
    with pytest.raises(aiohttp.WSServerHandshakeError) as error:
        await asyncio.wait_for(_reconnect_for_ever(bo), PATIENCE)
    assert error.value.status == 429


async def _reconnect_for_ever(page):
    while True:
        await (await page.new_socket()).close()


@pytest.mark.parametrize(
    "junk",
    [
        Random(1).randbytes(5000),
        b"GET /" + b"a" * 10**6,
        b"GET / HTTP/1.1\r\n" + b"A: b\r\n" * 9999,
    ],
    ids=["noise", "path", "headers"],
)
async def test_what_is_no_request_is_cut_off_and_never_logged(served, junk):
    reader, writer = await connect(served)
    writer.write(junk)
    assert await is_cut_off(reader)
    writer.close()


async def test_a_request_that_never_ends_is_cut_off(served, monkeypatch):
    monkeypatch.setattr(limits, "REQUEST_TIME", 0.2)
    reader, writer = await connect(served)
    writer.write(b"GET / HTTP/1.1\r\n")
    assert await is_cut_off(reader)
    writer.close()


@from_other_addresses
async def test_idle_connections_keep_nobody_else_out(served):
    idle = [await connect(served) for _call in range(MAX_STRANGERS_FROM_ONE_ADDRESS + 5)]
    await served.seat("Bo", source="127.0.0.2")
    for _reader, writer in idle:
        writer.close()


async def test_a_page_that_never_reads_is_cut_off_though_it_talks(served, monkeypatch):
    bo = await served.seat("Bo")
    monkeypatch.setattr(limits, "READING_TIME", 0.5)
    deaf = await bo.new_socket(autoping=False)

    async def talk():
        while True:
            await deaf.pong(b"a guess")
            await asyncio.sleep(0.25)

    with pytest.raises((ConnectionError, aiohttp.ClientError)):
        await asyncio.wait_for(talk(), PATIENCE)
    assert not bo.socket.closed


async def test_the_oldest_of_too_many_tabs_is_closed(served):
    bo = await served.seat("Bo")
    tabs = [await bo.new_socket() for _tab in range(limits.MAX_TABS)]
    assert await bo.closing_code() == REPLACED
    assert "Ready" in await tabs[0].receive_str()


@from_other_addresses
async def test_one_address_cannot_take_every_place(served):
    crowd = [await served.page() for _guest in range(limits.MAX_GUESTS_FROM_ONE_ADDRESS)]
    await crowd[-1].sees("as many browsers as it can")
    await served.seat("Bo", source="127.0.0.2")
    await crowd[0].sleep()
    await crowd[1].tap("Menu")  # By its answer, the server has seen the first one go.
    await crowd[1].sees("Language")
    await (await crowd[-1].open()).sees(lambda parts: crowd[-1].button("Join"))


async def test_an_absent_spectator_makes_room_and_an_absent_player_does_not(host, monkeypatch):
    async with Served(host) as served:
        monkeypatch.setattr(served.service._tables, "most_guests", 2)
        ana, watcher = await served.seat("Ana"), await served.page()
        await (await watcher.tap("Only watch", "Cy")).sees("watching")
        await asyncio.gather(ana.sleep(), watcher.sleep())
        await served.seat("Bo")
        await sees(host, lambda scene: [m.name for m in scene.lobby.members][1:] == ["Ana", "Bo"])
        await (await served.page()).sees("as many browsers as it can")


async def test_settings_change_no_faster_than_their_rate(served, monkeypatch):
    monkeypatch.setattr(limits, "SETTING_RATE", (0, 2))
    bo = await (await served.seat("Bo")).tap("Menu")
    await bo.sees("Language")
    french, english = bo.button("Français"), bo.button("English")
    for button in (english, french, english):
        await bo.send(button)
    await bo.send("say", "after")
    assert (await bo.sees("after")).parts["language"] == "fr"


async def test_a_bug_in_a_view_is_reported_and_frees_the_seat(host, monkeypatch, caplog):
    monkeypatch.setattr("coup_tui.web.views.lobby.LobbyModel", None)
    async with Served(host) as served:
        await (await served.page()).tap("Join", "Ana")
        await sees(host, lambda scene: scene.lobby.admitted == 2 and names(scene) == ["Host"])
    assert "TypeError" in caplog.text


async def test_a_name_is_cleaned_and_an_empty_one_is_asked_again(served, host):
    page = await served.page()
    await (await page.tap("Join", " \u200b\t")).sees("Type a name first.")
    await page.tap("Join", "\x1b[2J../<b>\u202eBo</b> and more")
    scene = await sees(host, lambda scene: len(names(scene)) == 3)
    assert names(scene)[2] == "[2J../<b>Bo</b>"


async def test_only_the_owner_has_the_owners_buttons(served, host):
    bo = await served.seat("Bo")
    for button in ("action:bot", "option:inquisitor=1:2", "member:0", "member:1"):
        await bo.send(button)
    await bo.tap("Ready")
    scene = await sees(host, lambda scene: scene.lobby.members[-1].ready)
    assert (names(scene), scene.lobby.rules.inquisitor) == (["Host", "Ana", "Bo"], False)


@from_other_addresses
async def test_the_passphrase_holds_and_a_guesser_locks_out_nobody_else(friends):
    host = await friends.host("Host", passphrase="red herring")
    async with Served(host) as served:
        guesser, screen = await served.page(), await served.page(is_screen=True)
        await guesser.tap("Join", "Eve")
        asked = None
        for guess in range(GUESS_RATE[1] + 1):
            await guesser.sees(lambda parts, old=asked: guesser.button("OK") not in (None, old))
            asked = guesser.button("OK")
            await guesser.send(asked, f"guess {guess}")
        await guesser.sees("Too many")
        await screen.sees(lambda parts: screen.button("OK"))
        assert "herring" not in "".join(guesser.frames + screen.frames)
        assert not any(page.parts.get("lobby") for page in (guesser, screen))

        bo = await served.page(source="127.0.0.2")
        await (await bo.tap("Join", "Bo")).tap("OK", " red  herring ")
        await bo.sees(lambda parts: parts.get("lobby"))
        assert [words(each["name"]) for each in bo.parts["lobby"]["members"]] == ["Host", "Bo"]

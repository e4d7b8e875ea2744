"""`coup serve --web`: phones pick a table, or open one."""

import asyncio
import re
import sys

import pytest

from coup_protocol import net
from tests.support.bare_page import QUICKLY, Pages, Served, asked_among, start
from tests.support.evening import coup, refusal
from tests.support.friends import names, sees
from tests.support.terminal import program
from tests.web.test_seats import hand

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="`coup serve` needs POSIX")

SERVE = ("serve", "--bind", "127.0.0.1", "--port", 0, "--table-port", 0, "--think", 0)


@pytest.fixture
async def serve():
    started = []

    async def start_server(port=0):
        command = program(["coup", *SERVE, "--web-port", port])
        started.append(await asyncio.create_subprocess_exec(*command, stdout=-1))
        said = await asyncio.wait_for(started[-1].stdout.readuntil(b"/screen\n"), 60)
        return started[-1], re.search(r"^phones: (\S+)$", said.decode(), re.MULTILINE)[1]

    yield start_server
    for process in started:
        if process.returncode is None:
            process.kill()
        await process.wait()


async def arrive(pages, name):
    page = await (await pages.page()).tap("Join", name)
    await page.tap("OK", "swordfish")
    return await page.sees(lambda parts: page.button("Open a table"))


async def test_phones_open_and_pick_a_table_and_outlast_a_restart(serve, friends, monkeypatch):
    monkeypatch.setenv("COUP_PASSWORD", "swordfish")
    server, url = await serve()
    async with Pages(url) as pages:
        ana = await (await arrive(pages, "Ana")).tap("Open a table")
        await ana.sees(lambda parts: parts.get("ways") and len(parts["ways"]["best"]) == 3)

        stranger = await (await pages.page()).tap("Join", "Eve")
        await (await stranger.tap("OK", "trout")).sees("That is not the password.")
        await stranger.send("open")
        screen = await pages.page(is_screen=True)
        await (await screen.tap("Watch")).sees(lambda parts: screen.button("OK"))
        assert "Ana" not in "".join(stranger.frames + screen.frames)

        bo = await (await arrive(pages, "Bo")).tap("Join")
        address = net.Address.parse(dict(ana.parts["ways"]["best"])["App"])
        native = await friends.join(address, watch=True, passphrase="swordfish")
        scene = await sees(native, lambda scene: names(scene) == ["Ana", "Bo"] and scene.ways_in)
        assert [way.url.partition(":")[0] for way in scene.ways_in] == ["ssh", "http"]
        await native.leave()

        await start(ana, bo)
        await asked_among(ana, bo)
        held = hand(ana)
        server.terminate()
        assert await server.wait() == 0
        await ana.sees("The server has stopped.")
        await serve(url.rstrip("/").rpartition(":")[2])
        await (await ana.open()).sees(lambda parts: parts.get("hand"))
        assert hand(ana) == held
        await asyncio.gather(ana.play(QUICKLY), (await bo.open()).play(QUICKLY))
        assert "Fair deal" in bo.text


def test_a_list_of_keys_alone_cannot_let_phones_in(tmp_path):
    import asyncssh

    asyncssh.generate_private_key("ssh-ed25519").write_public_key(tmp_path / "keys")
    result = coup(*SERVE, "--web-port", 0, "--authorized-keys", tmp_path / "keys")
    assert "--password" in refusal(result)


async def test_phones_play_at_an_internet_table_through_an_invited_guest(relay, friends):
    host = await friends.host("Host", seated=False)
    guest = await friends.join(net.Address.parse(await host.open_to_internet([relay])), watch=True)
    async with Served(guest) as served:
        ana, bo = await served.seat("Ana"), await served.seat("Bo")
        await start(ana, bo)
        assert host.scene.invite not in "".join(ana.frames)
        await host.leave()
        await asyncio.gather(ana.play(QUICKLY), bo.play(QUICKLY))
        assert "Fair deal" in ana.text

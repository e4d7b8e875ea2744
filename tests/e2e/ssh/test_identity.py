import asyncio
import re

import asyncssh
import pytest

from coup_tui.ssh.folders import split_user_name
from tests.support.ssh_server import HOME_SCREEN, WELCOME, is_restored, last_words
from tests.support.terminal import PATIENCE

CODE = r"\w{4}-\w{4}-\w{4}"


async def first_screen(connection):
    """All that is written until the home screen has been drawn."""
    guest = await connection.create_process(term_type="xterm", term_size=(80, 24))
    seen = ""
    async with asyncio.timeout(PATIENCE):
        while WELCOME not in seen:
            seen += await guest.stdout.read(65536)
    return seen


def test_the_key_is_who_a_guest_is_and_the_user_name_is_not(server):
    first = server.at_home("zoe", key="zoe")
    first.wait_for("Zoe")
    first.send("q")
    assert first.wait_for_exit() == 0
    assert is_restored(first)
    (settings,) = [f for f in server.home.rglob("settings.toml") if "Zoe" in f.read_text()]
    settings.write_text('name = "Duchess Zoë"')

    again = server.ssh("anything", key="zoe")
    again.wait_for(HOME_SCREEN, "Duchess Zoë")
    impostor = server.at_home("zoe", key="impostor")
    assert b"Duchess" not in impostor.output
    assert WELCOME.encode() not in again.output


def test_connecting_again_replaces_the_earlier_connection(server):
    earlier = server.at_home("bo", key="bo")
    server.ssh("bo", key="bo").wait_for(HOME_SCREEN, "Bo")
    assert "You have connected again" in last_words(earlier)
    assert is_restored(earlier)


def test_a_guest_with_no_key_comes_back_with_a_code_that_is_kept_nowhere(server):
    guest = server.ssh("cy")
    code = re.search(rf"cy\+({CODE})@127.0.0.1", guest.wait_for(WELCOME))[1]
    guest.send("\r")
    guest.wait_until(lambda text: WELCOME not in text)
    guest.send("q")
    left_on_terminal = last_words(guest) + guest.output.partition(b"\x1b[?1049h")[0].decode()
    assert left_on_terminal.count(f"ssh -p {server.port} cy+{code}@127.0.0.1") == 1

    server.ssh(f"other+{code.upper().replace('-', '')}").wait_for(HOME_SCREEN, "Cy")
    assert code not in server.ssh("cy").wait_for(WELCOME)
    assert "No guest has that code" in last_words(server.ssh(f"cy+{code[:-1]}"))
    files = [path.read_bytes() for path in server.home.rglob("*") if path.is_file()]
    kept = f"{server.log} {files} {list(server.home.rglob('*'))}"
    assert code[:-1] not in kept
    assert code.replace("-", "") not in kept


async def test_offering_anothers_public_key_gives_nothing_of_theirs(server):
    owner = server.at_home("dee", key="dee")
    stolen = asyncssh.load_keypairs(asyncssh.generate_private_key("ssh-ed25519"))[0]
    stolen.public_data = asyncssh.read_public_key(f"{server.key('dee')}.pub").public_data
    async with server.connect("eli", client_keys=[stolen]) as connection:
        seen = await first_screen(connection)
    assert re.search(rf"eli\+{CODE}", seen)
    assert "Dee" not in seen
    assert owner.process.poll() is None


async def test_a_user_name_stays_text(server):
    async with server.connect("../x[/nope]") as connection:
        assert "guest+" in await first_screen(connection)
    assert "'../x[/nope]' has come" in server.log


@pytest.mark.parametrize(
    ("user", "name", "code"),
    [
        ("ana", "ana", ""),
        ("ana+k3m9-x2p7-qr4t", "ana", "k3m9-x2p7-qr4t"),
        ("ana+k3m9x2p7qr4", "ana", "k3m9x2p7qr4"),
        ("k3m9-x2p7-qr4t", "", "k3m9-x2p7-qr4t"),
        ("c++", "c++", ""),
        ("c+++k3m9-x2p7-qr4t", "c++", "k3m9-x2p7-qr4t"),
        ("\x1b[31m\u202e" + "x" * 500, "[31m" + "x" * 12, ""),
    ],
)
def test_reading_a_user_name(user, name, code):
    assert split_user_name(user) == (name, code)

"""What a guest can never do. Every address and file that they aim at is the test's own."""

import select
import socket
import subprocess

import asyncssh
import pytest

from tests.support.ssh_server import HOME_SCREEN, WELCOME
from tests.support.terminal import wait_until

ONLY_COUP = "This server only plays Coup"
GUEST = "ana@127.0.0.1"


@pytest.fixture
def bait():
    """A port that nothing may connect to."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield f"127.0.0.1:{listener.getsockname()[1]}"
        assert not select.select([listener], [], [], 0)[0]


@pytest.mark.parametrize("terminal", ["-T", "-tt"])
@pytest.mark.parametrize("command", ["touch {}", "sh -c 'touch {}'", "coup play; touch {}"])
def test_a_command_is_not_run(server, tmp_path, terminal, command):
    done = server.run("ssh", terminal, GUEST, command.format(tmp_path / "made"))
    assert done.returncode == 1
    assert ONLY_COUP in done.stdout + done.stderr
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize("protocol", [[], ["-O"]], ids=["sftp", "scp"])
def test_no_file_is_copied_either_way(server, tmp_path, protocol):
    (tmp_path / "mine").write_text("hello")
    for source, target in [
        (tmp_path / "mine", f"{GUEST}:{tmp_path / 'copy'}"),
        (f"{GUEST}:{server.home / 'ssh/host_key'}", tmp_path / "copy"),
    ]:
        done = server.run("scp", *protocol, source, target)
        assert done.returncode != 0
        assert ONLY_COUP in done.stderr
        assert not (tmp_path / "copy").exists()


def test_there_is_no_sftp(server):
    done = server.run("sftp", GUEST)
    assert done.returncode != 0
    assert ONLY_COUP in done.stderr


def test_no_connection_is_forwarded(server, bait):
    done = server.run("ssh", "-W", bait, GUEST)
    assert done.returncode != 0
    assert "it forwards nothing" in done.stderr


async def test_no_unix_socket_is_forwarded(server, tmp_path_factory):
    path = str(tmp_path_factory.mktemp("s") / "bait")
    with socket.create_server(path, family=socket.AF_UNIX) as listener:
        async with server.connect("ana") as connection:
            with pytest.raises(asyncssh.ChannelOpenError, match="it forwards nothing"):
                await connection.open_unix_connection(path)
        assert not select.select([listener], [], [], 0)[0]


def test_the_server_listens_for_nobody(server, bait, tmp_path_factory):
    path = tmp_path_factory.mktemp("s") / "made"
    for where in ("127.0.0.1:0", path):
        done = server.run("ssh", "-NR", f"{where}:{bait}", "-oExitOnForwardFailure=yes", GUEST)
        assert done.returncode != 0
        assert "forwarding failed" in done.stderr
    assert not path.exists()


def test_neither_an_agent_nor_x11_is_forwarded(server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("s")
    command = ["ssh-agent", "-D", "-a", folder / "agent"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as agent:
        try:
            wait_until((folder / "agent").exists)
            env = {"SSH_AUTH_SOCK": str(folder / "agent"), "DISPLAY": f"{folder}/display:0"}
            guest = server.ssh("ana", "-AY", "-oXAuthLocation=/nonexistent", env=env)
            guest.wait_for(WELCOME)
        finally:
            agent.kill()
    assert b"Your agent was not forwarded" in guest.output
    assert b"X11 forwarding request failed" in guest.output


def test_only_the_terminal_and_the_locale_can_be_set(server, tmp_path):
    variables = (
        f"LANG=fr_FR.UTF-8 COUP_HOME={tmp_path} TEXTUAL_LOG={tmp_path}/log TEXTUAL_PRESS=q "
        f"TEXTUAL_SCREENSHOT=0 PYTHONPATH={tmp_path} LC_ALL={tmp_path}/locale"
    )
    guest = server.ssh("ana", f"-oSetEnv={variables}")
    guest.wait_for("Avant de jouer")
    guest.send("\x03")
    assert guest.wait_for_exit() == 0
    assert "ont été ignorées" in guest.output.decode()
    assert list(tmp_path.iterdir()) == []


def test_the_app_offers_no_address_no_palette_and_no_way_out_to_a_shell(server):
    guest = server.at_home("ana")
    assert not any(word in guest.text for word in ("address", "invite", "internet"))
    palette, suspend, quit_with_a_core = "\x10", "\x1a", "\x1c"
    guest.send("j", palette, suspend, quit_with_a_core, "r")
    replays = guest.wait_until(lambda text: "Replays" in text and HOME_SCREEN not in text)
    assert str(server.home) not in replays
    assert b"Screenshot" not in guest.output
    assert b"address" not in guest.output


async def test_one_connection_has_one_session(server):
    async with server.connect("ana") as connection:
        await connection.create_process(term_type="xterm")
        with pytest.raises(asyncssh.ChannelOpenError, match="one session"):
            await connection.create_process(term_type="xterm")


async def test_a_variable_that_is_not_text_is_ignored(server):
    variables = {b"LANGUAGE": b"\xe9", b"\xff": b"x", b"LANG": b"fr_FR.UTF-8"}
    async with server.connect("ana") as connection:
        done = await connection.run("true", env=variables)
    assert "Ce serveur ne sert qu'à jouer à Coup" in done.stderr

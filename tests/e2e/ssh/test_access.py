import re
import socket
import subprocess

import asyncssh
import pytest
from click.testing import CliRunner

from coup_protocol import ProtocolError, Reason, net
from coup_tui.cli import main
from coup_tui.ssh.access import Access, checked_password, read_text
from tests.support.ssh_server import HOME_SCREEN, WELCOME, ServerProcess, last_words
from tests.support.terminal import ENTER, Terminal

PASSWORD = "rouge héron"


def open_table(server, guest):
    guest.send("h")
    port = re.search(r"coup join 127.0.0.1:(\d+)", guest.wait_for("coup join 127"))[1]
    return net.Address("127.0.0.1", int(port))


async def refusal(folder, address, passphrase):
    with pytest.raises(ProtocolError) as error:
        await net.join(net.Profile("Nat", net.Folder(folder)), address, passphrase=passphrase)
    return error.value.problem.reason


def test_the_greeting_says_that_it_is_open_and_gives_the_true_fingerprint(server):
    assert "open to anybody" in server.log
    assert f"ssh -p {server.port} NAME@127.0.0.1" in server.log
    server.run("ssh", "ana@127.0.0.1")
    seen = subprocess.check_output(["ssh-keygen", "-lf", server.folder / "known_hosts"], text=True)
    assert f"Host key:     {seen.split()[1]}" in server.log
    assert (server.home / "ssh/host_key").stat().st_mode & 0o077 == 0


async def test_a_password_closes_the_server_to_guests_and_to_native_players(tmp_path):
    with ServerProcess(tmp_path, "--password", env={"COUP_PASSWORD": PASSWORD}) as server:
        assert "by password" in server.log
        with pytest.raises(asyncssh.PermissionDenied):
            await server.connect("ana", client_keys=[server.key("ana")], password=None)

        ana = server.ssh("ana", key="ana")
        ana.wait_for("Password:")
        ana.send("wrong\r")
        ana.wait_until(lambda text: text.count("Password:") == 2)
        ana.send(f"{PASSWORD}\r")
        ana.wait_for(WELCOME, "Your SSH key brings back")
        ana.send(ENTER)
        ana.wait_until(lambda text: HOME_SCREEN in text and WELCOME not in text)

        address = open_table(server, ana)
        assert await refusal(tmp_path, address, "") is Reason.PASSPHRASE_NEEDED
        assert await refusal(tmp_path, address, "wrong") is Reason.PASSPHRASE_WRONG
        profile = net.Profile("Nat", net.Folder(tmp_path))
        await (await net.join(profile, address, passphrase=PASSWORD)).leave()

        for process in (server.parent(), *server.guest_processes()):
            assert not _holds(process, PASSWORD.encode())
        assert _holds(server.process.pid, PASSWORD.encode())

        for _ in range(100):
            with pytest.raises(asyncssh.DisconnectError) as error:
                await server.connect("eve", password="guess")
            if "wait a minute" in error.value.reason:
                break
        else:
            pytest.fail("The guesses were never stopped.")
        assert "A wrong password came from 127.0.0.1" in server.log
        assert "rouge" not in server.log
        assert "guess\n" not in server.log


def _holds(process, secret):
    """Whether the secret is anywhere in the memory that the process can write."""
    with open(f"/proc/{process}/maps") as maps, open(f"/proc/{process}/mem", "rb") as memory:
        for start, end in re.findall(r"(?m)^(\w+)-(\w+) rw", maps.read()):
            memory.seek(int(start, 16))
            if secret in memory.read(int(end, 16) - int(start, 16)):
                return True
    return False


async def test_a_list_of_keys_lets_in_those_only(tmp_path):
    server = ServerProcess(tmp_path, "--authorized-keys", tmp_path / "keys")
    ana, bo = (server.key(name).with_suffix(".key.pub").read_text() for name in ("ana", "bo"))
    (tmp_path / "keys").write_text(f"# members\n{ana}\nnot a key\n")
    with server:
        assert "Line 4 of" in server.log
        address = open_table(server, server.at_home("ana", key="ana"))
        assert await refusal(tmp_path, address, "") is Reason.PASSPHRASE_NEEDED
        assert "Permission denied" in last_words(server.ssh("ana", key="bo"))
        assert "Permission denied" in last_words(server.ssh("ana"))

        (tmp_path / "keys").write_text(bo)
        server.ssh("bo", key="bo").wait_for(WELCOME)
        assert "Permission denied" in last_words(server.ssh("ana", key="ana"))


async def test_the_listed_key_may_be_the_last_of_many_in_an_agent(tmp_path):
    server = ServerProcess(tmp_path, "--authorized-keys", tmp_path / "key19.key.pub")
    keys = [server.key(f"key{number}") for number in range(20)]
    with server:
        async with server.connect("ana", client_keys=keys, password=None) as connection:
            assert "only plays Coup" in (await connection.run("true")).stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_are_read_however_they_were_saved(tmp_path, encoding):
    key, other = (asyncssh.generate_private_key("ssh-ed25519").convert_to_public() for _ in "ab")
    line = key.export_public_key().decode().strip()
    (tmp_path / "keys").write_text(f'from="10.0.0.*" {line} Zoë \r\n\r\n', encoding)
    (tmp_path / "password").write_text(f" {PASSWORD}\r\n", encoding)
    access = Access(checked_password(read_text(tmp_path / "password")), tmp_path / "keys")
    assert access.is_password(PASSWORD)
    assert not access.is_password("")
    assert access.lists(key, "10.0.0.7")
    assert not access.lists(key, "10.0.1.7")
    assert not access.lists(other, "10.0.0.7")
    (tmp_path / "keys").unlink()
    assert not access.lists(key, "10.0.0.7")


def test_the_password_can_be_typed():
    command = ["coup", "serve", "--bind", "127.0.0.1", "--port", "0", "--password"]
    with Terminal(command) as server:
        for prompt in ("Password for guests", "Repeat"):
            server.wait_for(prompt)
            server.send(f"{PASSWORD}\r")
        assert "rouge" not in server.wait_for("by password")
        server.send("\x03")
        assert server.wait_for_exit() == 0


@pytest.mark.parametrize(
    ("options", "sentence"),
    [
        ("--password-file missing", "missing cannot be read (no such file"),
        ("--password-file empty", "The password must have from 1 to 100"),
        ("--authorized-keys .", "cannot be read (is a directory)"),
        ("--authorized-keys empty", "empty is empty"),
        ("--authorized-keys prose", "prose holds no public key"),
        ("--port {taken}", "is in use"),
        ("", "is damaged: restore it"),
    ],
)
def test_what_keeps_it_from_starting_is_one_sentence(tmp_path, monkeypatch, options, sentence):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "home/ssh").mkdir(parents=True)
    for name, text in {"empty": "", "prose": "Dear all,", "home/ssh/host_key": "?"}.items():
        (tmp_path / name).write_text(text)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        options = options.format(taken=taken.getsockname()[1]).split()
        done = CliRunner().invoke(main, ["serve", "--bind", "127.0.0.1", "--port", "0", *options])
    assert (done.exit_code, done.stdout) == (1, "")
    assert sentence in done.stderr
    assert (tmp_path / "home/ssh/host_key").read_text() == "?"


def test_what_keeps_a_player_from_sharing_their_table():
    host = ["host", "--bind", "127.0.0.1", "--port", "0"]
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = CliRunner().invoke(main, [*host, "--ssh-port", str(taken.getsockname()[1])])
    assert done.exit_code == 1
    assert "choose another with --ssh-port" in done.stderr
    done = CliRunner().invoke(main, [*host, "--ssh", "--headless"])
    assert done.exit_code == 2
    assert "coup serve" in done.stderr


@pytest.mark.parametrize("command", [["serve"], ["host", "--ssh-port", "0"]])
def test_on_windows_it_says_what_it_needs(monkeypatch, command):
    monkeypatch.setattr(f"coup_tui.cli.{command[0]}.sys", type("sys", (), {"platform": "win32"}))
    done = CliRunner().invoke(main, [*command, "--bind", "127.0.0.1", "--port", "0"])
    assert done.exit_code == 1
    assert "needs Linux, macOS or WSL" in done.stderr

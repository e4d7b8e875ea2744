"""A real `coup serve` on loopback, and real OpenSSH clients for it."""

import os
import re
import shutil
import subprocess
from contextlib import ExitStack, suppress
from pathlib import Path

import asyncssh
import pytest

from tests.support.terminal import ENTER, PATIENCE, Terminal, program, wait_until

HOME_SCREEN = "Play now"
WELCOME = "this machine holds your cards"


class Guests:
    """Makes the clients of the server at `port`. They know nothing of the user's own ~/.ssh."""

    def __init__(self, folder, port=0):
        if not shutil.which("ssh") or not Path("/proc/self/stat").exists():
            pytest.skip("these tests need OpenSSH's client, and Linux to look at processes")
        self.folder = folder
        self.port = port
        self._cleanup = ExitStack()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self._cleanup.close()

    def key(self, name):
        """The file of somebody's private key, beside that of the public one."""
        path = self.folder / f"{name}.key"
        if not path.exists():
            key = asyncssh.generate_private_key("ssh-ed25519")
            path.touch(mode=0o600)
            key.write_private_key(path)
            key.write_public_key(f"{path}.pub")
        return path

    def options(self, key=None):
        settings = [
            f"Port={self.port}",
            f"UserKnownHostsFile={self.folder / 'known_hosts'}",
            "GlobalKnownHostsFile=/dev/null",
            "StrictHostKeyChecking=accept-new",
            "IdentitiesOnly=yes",
            f"IdentityFile={self.key(key)}" if key else "PubkeyAuthentication=no",
        ]
        return ["-F", "/dev/null", *(f"-o{setting}" for setting in settings)]

    def ssh(self, user, *options, key=None, env=None, **size):
        command = ["ssh", *options, *self.options(key), "-l", user, "127.0.0.1"]
        terminal = Terminal(command, env={"SSH_AUTH_SOCK": ""} | (env or {}), **size)
        return self._cleanup.enter_context(terminal)

    def at_home(self, user, *options, **others):
        """A guest who has come for the first time, and has read the welcome."""
        guest = self.ssh(user, *options, **others)
        guest.wait_for(WELCOME)
        guest.send(ENTER)
        guest.wait_until(lambda text: HOME_SCREEN in text and WELCOME not in text)
        return guest

    def run(self, tool, *arguments, key=None):
        """`ssh`, `scp` or `sftp` with no terminal."""
        return subprocess.run(
            [tool, *self.options(key), *map(str, arguments)],
            env=os.environ | {"SSH_AUTH_SOCK": ""},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
            start_new_session=True,
        )

    def connect(self, user, **options):
        """asyncssh's client, for what OpenSSH's cannot be made to do."""
        defaults = {"client_keys": None, "agent_path": None, "password": "", "gss_host": None}
        return asyncssh.connect(
            "127.0.0.1",
            self.port,
            username=user,
            known_hosts=None,
            config=None,
            **defaults | options,
        )


class ServerProcess(Guests):
    def __init__(self, folder, *options, env=None, think=0):
        super().__init__(folder)
        self.home = folder / "server"
        self._options = ["--bind", "127.0.0.1", "--table-port", "0", *options]
        self._options += [] if think is None else ["--think", think]
        self._env = {"COUP_HOME": str(self.home), "COUP_NO_DISCOVERY": "1"} | (env or {})

    def __enter__(self):
        with self._cleanup:
            self.start()
            self._cleanup = self._cleanup.pop_all()
        return self

    def start(self):
        """Again on the same port, if it has run before."""
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(
                program(["coup", "serve", "--port", self.port, *self._options]),
                env=os.environ | self._env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
            start = log.tell()
        self._cleanup.enter_context(self.process)
        self._cleanup.callback(self.process.kill)
        wait_until(lambda: "Access:" in self.log[start:] or self.process.poll() is not None)
        assert self.process.poll() is None, self.log
        self.port = int(re.search(r"listening on .*:(\d+)", self.log[start:])[1])

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def parent(self):
        """The id of the process that guests are forked from."""
        (parent,) = children_of(self.process.pid)
        return parent

    def guest_processes(self):
        return children_of(self.parent())

    def process_of(self, arrive):
        """The guest whom `arrive()` brings, and the id of their process."""
        before = self.guest_processes()
        guest = arrive()
        (process,) = self.guest_processes() - before
        return guest, process


def children_of(parent):
    everybody = (int(path.name) for path in Path("/proc").glob("[0-9]*"))
    return {process for process in everybody if _parent_of(process) == parent}


def is_alive(process):
    return _parent_of(process) is not None


def _parent_of(process):
    with suppress(OSError):
        state, parent = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[:2]
        return None if state in "ZX" else int(parent)
    return None


def private_memory(process):
    """In bytes: the pages that no other process shares."""
    status = Path(f"/proc/{process}/smaps_rollup").read_text()
    return 1024 * sum(map(int, re.findall(r"Private_(?:Clean|Dirty): +(\d+)", status)))


def is_restored(guest):
    """Off the alternate screen, with the cursor shown and the mouse and pastes back to normal."""
    last = guest.output.rfind
    modes = (b"1049", b"1000", b"1003", b"1004", b"1006", b"2004")
    undone = all(last(b"\x1b[?%bl" % mode) > last(b"\x1b[?%bh" % mode) >= 0 for mode in modes)
    return undone and last(b"\x1b[?25h") > last(b"\x1b[?25l")


def last_words(guest):
    """What is left on the terminal once ssh has ended."""
    guest.wait_for_exit()
    return guest.output.rpartition(b"\x1b[?1049l")[2].decode(errors="replace")

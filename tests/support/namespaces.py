"""What `Lan` and `Internet` are made of: Linux network namespaces, and processes in them.

The namespaces have no names. Each lasts as long as a process of ours holds it, so parallel tests
never meet, and a killed test run leaves nothing behind.
"""

import ctypes
import os
import shutil
import subprocess
from contextlib import ExitStack

import pytest

from tests.support.terminal import PATIENCE, program


def need(purpose, *programs):
    """Skip the test unless all of these programs are there."""
    if missing := [each for each in programs if not shutil.which(each)]:
        pytest.skip(f"{purpose} needs Linux, with {', '.join(missing)}")


class Namespaces:
    """A subclass makes its hosts in `_build`."""

    UNSET = ("COUP_NO_DISCOVERY",)  # what keeps a test off the real network, and is needless here

    def __init__(self):
        self._holders = {}
        self._cleanup = ExitStack()

    def __enter__(self):
        need("a private network", "ip", "unshare", "nsenter")
        with self._cleanup:
            self._build()
            self._cleanup = self._cleanup.pop_all()
        return self

    def __exit__(self, *error):
        self._cleanup.close()

    def on(self, host, *command):
        """The command line that runs `command` on a host, where discovery is safe and so is on."""
        unset = (f"--unset={name}" for name in self.UNSET)
        return [*self._enter(host), "env", *unset, *program(command)]

    def run(self, host, *command, env=None):
        return subprocess.run(
            self.on(host, *command),
            env=os.environ | (env or {}),
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )

    def start(self, host, *command, env=None, **options):
        """A process on a host, its output piped. It is killed when the network goes down."""
        options = {"stdout": subprocess.PIPE, "text": True} | options
        return self._own(self.on(host, *command), env=os.environ | (env or {}), **options)

    def move_this_process_to(self, host):
        """For good, so this is for a fork. The kernel refuses a process that has threads."""
        folder, libc = os.getcwd(), ctypes.CDLL(None, use_errno=True)
        for kind in ("mnt", "net"):
            with open(f"/proc/{self._pid(host)}/ns/{kind}") as namespace:
                if libc.setns(namespace.fileno(), 0):
                    raise OSError(ctypes.get_errno(), f"cannot enter the {kind} namespace")
        os.chdir(folder)

    def _build(self):
        raise NotImplementedError

    def _add_namespace(self, host, *setup):
        # Its own /sys too, so that a host sees its own adapters there. `cat` ends when we do.
        hold = " && ".join(["mount -t sysfs sysfs /sys", *setup, "echo ready", "exec cat"])
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        holder = self._own(["unshare", "--net", "--mount", "sh", "-c", hold], text=True, **pipes)
        if not holder.stdout.readline():
            pytest.skip(f"network namespaces cannot be made here: {holder.stderr.read().strip()}")
        self._holders[host] = holder

    def _own(self, command, **options):
        process = self._cleanup.enter_context(subprocess.Popen(command, **options))
        self._cleanup.callback(process.kill)
        return process

    def _pid(self, host):
        return self._holders[host].pid

    def _enter(self, host):
        return ["nsenter", f"--target={self._pid(host)}", "--net", "--mount", f"--wd={os.getcwd()}"]

    def _ip(self, host, *commands):
        self._feed(host, ["ip", "-batch", "-"], "\n".join(commands))

    def _nft(self, host, script):
        need("a firewall", "nft")
        self._feed(host, ["nft", "-f", "-"], f"{script}\n")

    def _feed(self, host, command, script):
        subprocess.run([*self._enter(host), *command], input=script, text=True, check=True)

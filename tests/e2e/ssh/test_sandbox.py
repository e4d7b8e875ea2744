"""Even an app that tried could not connect anywhere, start a program or touch another's files."""

import socket
import subprocess
import sys
from pathlib import Path

import pytest

from coup_protocol import ProtocolError, Reason, net
from coup_protocol.wire.invite import Invite
from coup_tui.ssh import ipc
from coup_tui.ssh.descriptors import DescriptorSender
from coup_tui.ssh.guest.backend import GuestBackend

_TRY = """
import os, socket, subprocess, sys
from coup_tui.ssh.guest import sandbox
sandbox.install("server/ana", "server")
for attempt in sys.argv[1:]:
    try:
        eval(attempt)
        print("done")
    except PermissionError:
        print("refused")
"""


def test_the_sandbox(tmp_path):
    for name in ("server/ana/own", "server/anais/hers", "server/host_key", "public"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("text")
    with socket.create_server(("127.0.0.1", 0)) as bait:
        expected = {
            "open('server/ana/own').read()": "done",
            "open('server/ana/new', 'w').close()": "done",
            "os.listdir('server/ana')": "done",
            "open('public').read()": "done",
            "socket.socketpair()": "done",
            "open('server/host_key')": "refused",
            "open(b'server/anais/hers')": "refused",
            "open('server/ana/../anais/hers')": "refused",
            "os.scandir('server')": "refused",
            "open('public', 'a')": "refused",
            "os.open('made', os.O_CREAT)": "refused",
            f"socket.socket().connect({bait.getsockname()})": "refused",
            "socket.create_server(('127.0.0.1', 0))": "refused",
            "subprocess.run(['true'])": "refused",
            "os.system('true')": "refused",
        }
        command = [sys.executable, "-c", _TRY, *expected]
        outcomes = subprocess.check_output(command, cwd=tmp_path, text=True).split()
    assert dict(zip(expected, outcomes, strict=True)) == expected


async def test_an_address_that_is_not_a_listed_tables_is_never_dialled(tmp_path: Path):
    no_tables = ipc.TableList(())
    config = ipc.GuestConfig(
        "Ana", {}, True, str(tmp_path), "", 0, "", 0, "", None, False, no_tables
    )
    ours, theirs = ipc.pair()
    with ours, theirs, socket.create_server(("127.0.0.1", 0)) as bait:
        backend, stages = GuestBackend(DescriptorSender(ours), config), []
        invite = net.Address.parse(str(Invite(bytes(32), bytes(16), ("http://127.0.0.1:9/",))))
        for address in (net.Address(*bait.getsockname()), invite):
            with pytest.raises(ProtocolError) as refusal:
                await backend.join("Ana", address, False, "", stages.append)
            assert refusal.value.problem.reason is Reason.TABLE_CLOSED
        assert (stages, backend.allows_internet) == ([], False)
        bait.setblocking(False)
        with pytest.raises(BlockingIOError):
            bait.accept()

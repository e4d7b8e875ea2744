"""A descriptor stays open in its sender until it has arrived, which macOS needs, and no longer."""

import asyncio
import os
import signal
from contextlib import suppress
from pathlib import Path

import pytest

from coup_tui.ssh import ipc
from coup_tui.ssh.descriptors import DescriptorSender, receive_descriptors
from tests.support.ssh_server import WELCOME, ServerProcess, last_words
from tests.support.terminal import PATIENCE, wait_until

pytestmark = pytest.mark.skipif(
    not Path("/proc/self/fd").exists(), reason="these tests need Linux to look at descriptors"
)


def open_in(process="self"):
    """What its descriptors are of. One socket has one name in every process."""
    names = []
    for link in Path(f"/proc/{process}/fd").iterdir():
        with suppress(OSError):
            names.append(os.readlink(link))
    return sorted(names)


def name_of(descriptor):
    return os.readlink(f"/proc/self/fd/{descriptor}")


async def until_closed(name):
    async with asyncio.timeout(PATIENCE):
        while name in open_in():  # noqa: ASYNC110
            await asyncio.sleep(0.001)


def send_one(sender):
    ours, theirs = ipc.pair()
    with ours, theirs:
        sender.send(theirs.fileno())
        return name_of(theirs.fileno())


@pytest.fixture
async def ends():
    ours, receiver = ipc.pair()
    sender = DescriptorSender(ours)
    with receiver:
        yield sender, receiver
        sender.close()


async def test_each_is_kept_until_its_own_acknowledgement(ends):
    sender, receiver = ends
    first, second = send_one(sender), send_one(sender)
    assert {first, second} <= set(open_in())
    (arrived,) = receive_descriptors(receiver, 1)
    assert name_of(arrived) == first
    os.close(arrived)
    await until_closed(first)
    assert second in open_in()


async def test_none_is_kept_for_a_receiver_that_has_gone(ends):
    sender, receiver = ends
    names = send_one(sender), send_one(sender)
    receiver.close()
    await until_closed(names[0])
    before = open_in()
    assert names[1] not in before
    with pytest.raises(BrokenPipeError):
        send_one(sender)
    assert open_in() == before


async def test_none_outlasts_its_sender(ends):
    name = send_one(ends[0])
    ends[0].close()
    assert name not in open_in()


async def test_a_call_that_is_given_up_still_arrives(ends):
    sender, receiver = ends
    calling = asyncio.create_task(ipc.call(sender, ipc.Exited()))
    await asyncio.sleep(0)
    calling.cancel()
    await asyncio.wait([calling])
    kept = open_in()
    with ipc.socket_of(*receive_descriptors(receiver, 1)) as call:
        name = name_of(call.fileno())
        assert await ipc.receive(call) == ipc.Exited()
    assert name in kept
    await until_closed(name)


def test_the_server_keeps_a_terminal_until_the_parent_has_it_and_leaks_nothing(tmp_path):
    with ServerProcess(tmp_path) as server:
        parent = server.parent()

        def terminals():
            return [name for name in open_in(server.process.pid) if name.startswith("/dev/pts/")]

        before = open_in(server.process.pid), open_in(parent)
        os.kill(parent, signal.SIGSTOP)
        try:
            ana = server.ssh("ana")
            wait_until(lambda: "'ana' has come" in server.log)
            server.run("ssh", "bo@127.0.0.1", "true")  # The server has moved on by now.
            wait_until(terminals, timeout=10)
        finally:
            os.kill(parent, signal.SIGCONT)
        ana.wait_for(WELCOME)
        wait_until(lambda: not terminals())
        ana.send("\x03")
        assert ana.wait_for_exit() == 0
        wait_until(lambda: (open_in(server.process.pid), open_in(parent)) == before)


def test_a_guest_is_told_if_the_parent_dies_with_their_terminal_on_its_way(tmp_path):
    with ServerProcess(tmp_path) as server:
        parent = server.parent()
        os.kill(parent, signal.SIGSTOP)
        try:
            ana = server.ssh("ana")
            wait_until(lambda: any("ptmx" in name for name in open_in(server.process.pid)))
        finally:
            os.kill(parent, signal.SIGKILL)
        assert "Connect again" in last_words(ana)

"""A few addresses cannot keep a friend from logging in."""

import asyncio
import socket
from collections import deque
from contextlib import AsyncExitStack, ExitStack, suppress

import asyncssh
import pytest

from coup_protocol.net.origins import origin_of
from coup_tui.ssh import limits, listener
from coup_tui.ssh.access import Access
from tests.support.ssh_server import WELCOME, ServerProcess
from tests.support.terminal import PATIENCE

PLACES = 2 + limits.SPARE_CONNECTIONS


def test_two_silent_addresses_keep_nobody_out_nor_drop_a_password_being_typed(tmp_path):
    server = ServerProcess(tmp_path, "--max-guests", 2, env={"COUP_PASSWORD": "sesame"})
    with server, ExitStack() as crowd:

        def take_every_place():
            for number in range(2 * PLACES):
                source = (f"127.0.1.{1 + number % 2}", 0)
                knock = socket.create_connection(("127.0.0.1", server.port), PATIENCE, source)
                crowd.enter_context(knock).recv(1)

        take_every_place()
        ana = server.ssh("ana")
        ana.wait_for("Password:")
        take_every_place()
        ana.send("sesame\r")
        ana.wait_for(WELCOME)


async def test_nor_do_two_that_log_in_and_ask_for_nothing(tmp_path):
    with ServerProcess(tmp_path, "--max-guests", 2) as server:
        async with AsyncExitStack() as crowd:
            for number in range(PLACES):
                idler = server.connect("eve", local_addr=(f"127.0.1.{1 + number % 2}", 0))
                await crowd.enter_async_context(idler)
            server.ssh("ana").wait_for(WELCOME)
            with pytest.raises(asyncssh.DisconnectError, match="server is full"):
                await server.connect("eve", local_addr=("127.0.1.2", 0))


class Street(socket.socket):
    """A listening socket on loopback, whose callers seem to come from any address."""

    def __init__(self):
        super().__init__()
        self.bind(("127.0.0.1", 0))
        self.listen()
        self.writers = []
        self._addresses = deque()

    def accept(self):
        return super().accept()[0], (self._addresses.popleft(), 0)

    async def call(self, address):
        """The connection, or None if it was refused."""
        self._addresses.append(address)
        reader, writer = await asyncio.open_connection(*self.getsockname())
        self.writers.append(writer)
        return (reader, writer) if await reader.read(1) == b"?" else None


async def is_connected(reader, writer):
    writer.write(b"!")
    with suppress(ConnectionError):
        return await reader.read(1) == b"!"
    return False


@pytest.fixture
async def street(monkeypatch):
    monkeypatch.setattr(limits, "SLOW_LOGIN", 2 * PATIENCE)

    async def echo(caller):
        data = b"?"
        with suppress(OSError):
            while caller.socket.send(data):
                data = await asyncio.get_running_loop().sock_recv(caller.socket, 1)

    street = Street()
    accepting = listener.SshListener(street, limits.Limits(guests=14), echo)  # 30 places
    yield street
    accepting.close()
    await accepting.wait_closed(0)
    for writer in street.writers:
        writer.close()


@pytest.mark.parametrize(
    ("crowd", "friend"),
    [
        ("2a00:1:0:1::{:x}", "192.0.2.1"),
        ("2a00:1:0:{:x}::1", "192.0.2.1"),
        ("2a00:1:0:{:x}::1", "2a00:2::1"),
        ("fe80::{:x}%2", "192.168.1.7"),
    ],
    ids=["a /64", "a /48", "a /48 and IPv6", "link-local"],
)
async def test_nor_does_one_machine_with_many_ipv6_addresses(street, crowd, friend):
    for number in range(1, 41):
        await street.call(crowd.format(number))
    connection = await street.call(friend)
    assert connection
    for number in range(41, 81):
        await street.call(crowd.format(number))
    assert await is_connected(*connection)


async def test_a_party_behind_one_router_gets_its_share_of_a_crowded_server(street):
    for number in range(40):
        await street.call(f"192.0.2.{number % 2}")
    party = [await street.call("198.51.100.1") for _ in range(10)]
    for number in range(40):
        await street.call(f"192.0.2.{number % 2}")
    assert [await is_connected(*each) for each in party] == [True] * 10


async def test_slow_logins_do_not_block_the_tunnel_that_they_came_through(street, monkeypatch):
    first, *others = [await street.call("127.0.0.1") for _ in range(20)]
    assert not await street.call("127.0.0.1")
    monkeypatch.setattr(limits, "SLOW_LOGIN", 0)
    assert await street.call("127.0.0.1")
    assert [await is_connected(*each) for each in (first, *others)] == [False] + [True] * 19


async def test_a_public_64_has_the_connections_of_one_address(street):
    answers = [await street.call(f"2a00:1::{number}") for number in range(21)]
    assert list(map(bool, answers)) == [True] * 20 + [False]


def test_a_public_64_has_the_guesses_of_one_address():
    access = Access("sesame")
    assert not all(access.may_guess(f"2a00:1::{number}") for number in range(10))
    assert access.may_guess("2a00:1:0:1::1")


@pytest.mark.parametrize("crowd", ["192.0.2.{}", "2a00:1:0:{}::1"])
def test_a_few_guessers_leave_a_friend_three_tries(crowd):
    access = Access("sesame")
    guesses = [access.may_guess(crowd.format(number % 5)) for number in range(100)]
    assert sum(guesses) < 30
    assert [access.may_guess("198.51.100.1") for _ in range(4)] == [True] * 3 + [False]


def test_guessers_with_any_number_of_addresses_are_still_limited():
    access = Access("sesame")
    assert sum(access.may_guess(f"192.0.2.{number}") for number in range(250)) < 50


@pytest.mark.parametrize("address", ["8.8.8.8", "10.0.0.7", "fe80::1%3", "fd7a::1", "::1"])
def test_any_other_address_counts_for_itself(address):
    assert origin_of(address) == address

"""A port is taken if anybody listens on it at an address that the new listener would cover."""

import errno
import logging
import socket
import sys
from contextlib import closing

import pytest

from coup_protocol import ProtocolError, Reason, net
from coup_protocol.net.table_pool import TablePool
from coup_protocol.net.transport.tcp import TcpTransport, listening_socket

OVERLAPS = [
    ("", ""),
    ("", "0.0.0.0"),
    ("", "127.0.0.1"),
    ("", "::1"),
    ("0.0.0.0", "127.0.0.1"),
    ("127.0.0.1", "127.0.0.1"),
    ("::", "::1"),
]


def foreign_listener(host, port=0):
    """As another program would open it."""
    if ":" in host and not socket.has_dualstack_ipv6():
        pytest.skip("this machine has no IPv6")
    both = not host and socket.has_dualstack_ipv6()
    family = socket.AF_INET6 if both or ":" in host else socket.AF_INET
    return socket.create_server((host, port), family=family, dualstack_ipv6=both)


@pytest.fixture
def lenient_system(monkeypatch):
    """As on Windows and macOS, a bind fails only beside a listener on the very same address."""
    listeners = {}

    class Socket(socket.socket):
        def bind(self, name):
            anywhere = "::" if self.family == socket.AF_INET6 else "0.0.0.0"
            self.name = name[0] or anywhere, name[1] or 7717
            if self.name in listeners and listeners[self.name].fileno() != -1:
                raise OSError(errno.EADDRINUSE, "in use")

        def listen(self, *backlog):
            listeners[self.name] = self

        def getsockname(self):
            return self.name

    monkeypatch.setattr(socket, "socket", Socket)
    monkeypatch.setattr(sys, "platform", "win32" if sys.platform == "win32" else "darwin")


@pytest.fixture(params=["this system", "a lenient system"])
def each_system(request):
    if request.param == "a lenient system":
        request.getfixturevalue("lenient_system")


def refusal_to_listen(host, port):
    with pytest.raises(ProtocolError) as raised:
        TcpTransport().listen(net.Address(host, port))
    return raised.value.problem.reason


@pytest.mark.parametrize(("first", "second"), sorted({*OVERLAPS, *(p[::-1] for p in OVERLAPS)}))
def test_a_port_is_taken_until_its_listener_closes(each_system, first, second):
    foreign_listener(second).close()  # It skips the test if there is no such address.
    with foreign_listener(first) as other:
        port = other.getsockname()[1]
        with pytest.raises(OSError) as raised:  # noqa: PT011 (its number is checked)
            listening_socket(second, port)
        assert raised.value.errno == errno.EADDRINUSE
        assert refusal_to_listen(second, port) is Reason.PORT_IN_USE
    with listening_socket(second, port) as ours:
        assert ours.getsockname()[1] == port


def test_a_listener_on_a_network_address_takes_the_port_of_a_wildcard(lenient_system, monkeypatch):
    import ifaddr

    adapter = ifaddr.Adapter("en0", "en0", [ifaddr.IP("192.168.1.20", 24, "en0")], 4)
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: [adapter])
    with foreign_listener("192.168.1.20", 7717):
        assert refusal_to_listen("", 7717) is Reason.PORT_IN_USE
        with listening_socket("127.0.0.1", 7717) as beside:
            assert beside.getsockname() == ("127.0.0.1", 7717)


@pytest.mark.parametrize("host", ["", "127.0.0.1"])
def test_a_restart_gets_back_a_port_whose_connections_linger(host):
    with listening_socket(host, 0) as listener:
        port = listener.getsockname()[1]
        with socket.create_connection(("127.0.0.1", port)) as caller:
            listener.accept()[0].close()  # The end that closes first is left in TIME_WAIT.
            assert caller.recv(1) == b""
    with listening_socket(host, port) as again:
        assert again.getsockname()[1] == port


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows has exclusive listeners")
@pytest.mark.parametrize("host", ["0.0.0.0", "127.0.0.1"])
def test_a_port_that_windows_keeps_for_another_program_is_in_use(host):
    with socket.socket() as other:
        other.setsockopt(socket.SOL_SOCKET, socket.SO_EXCLUSIVEADDRUSE, 1)
        other.bind(("0.0.0.0", 0))
        other.listen()
        assert refusal_to_listen(host, other.getsockname()[1]) is Reason.PORT_IN_USE


@pytest.mark.parametrize(
    ("system", "reason"), [("win32", Reason.PORT_IN_USE), ("linux", Reason.CANNOT_LISTEN)]
)
def test_a_denied_bind_means_a_taken_port_on_windows_only(monkeypatch, system, reason):
    def deny(sock, name):
        raise OSError(errno.EACCES, "denied", None, 10013)

    monkeypatch.setattr(socket.socket, "bind", deny)
    monkeypatch.setattr(sys, "platform", system)
    assert refusal_to_listen("127.0.0.1", 7717) is reason


async def test_a_server_opens_its_table_past_a_port_that_a_wildcard_has(club):
    with closing(foreign_listener("0.0.0.0")) as other:
        port = other.getsockname()[1]
        pool = TablePool(club.profile("Club"), "127.0.0.1", port, False, 20, logging.getLogger())
        club.push_async_callback(pool.suspend)
        assert (await pool.open(net.TableOptions(), "Ana")).port > port

"""macOS's Local Network permission. No Mac is here: each call is made to fail as it does on one."""

import asyncio
import errno
import platform
from itertools import count

import pytest

from coup_protocol import Reason, net
from coup_protocol.net.transport import tcp
from coup_protocol.wire.problems import MACOS, Problem
from coup_tui.text.i18n import problem_text, set_language
from tests.support.sessions import refusal

DENIED = {
    "system": "Darwin",
    "release": "24.1.0",
    "host": "192.168.1.20",
    "number": errno.EHOSTUNREACH,
    "seconds": 0.001,
}


@pytest.fixture(params=["joining", "asking"])
def call(request, club, monkeypatch):
    async def call(system, release, host, number, seconds):
        async def connect(sock, name):
            raise OSError(number, "failed")

        monkeypatch.setattr(platform, "system", lambda: system)
        monkeypatch.setattr(platform, "release", lambda: release)
        monkeypatch.setattr(tcp, "monotonic", count(0, seconds).__next__)
        monkeypatch.setattr(asyncio.get_running_loop(), "sock_connect", connect)
        way = club.join if request.param == "joining" else net.ask_table
        problem = await refusal(way(net.Address(host)))
        assert (problem.reason, problem.detail) == (Reason.UNREACHABLE, str(net.Address(host)))
        return problem

    return call


@pytest.mark.parametrize("host", ["192.168.1.20", "169.254.3.4", "fd77::2", "fe80::2%1"])
async def test_a_mac_that_is_denied_says_where_to_allow_it(call, host):
    problem = await call(**DENIED | {"host": host})
    assert "macOS seems to keep this terminal" in str(problem)
    assert "Privacy & Security, Local Network" in str(problem)


@pytest.mark.parametrize(
    "but",
    [
        {"system": "Linux"},
        {"release": "23.6.0"},
        {"host": "100.64.0.1"},
        {"number": errno.ECONNREFUSED},
        {"seconds": 3},
    ],
    ids=str,
)
async def test_any_other_failure_is_put_down_to_the_address(call, but):
    assert str(await call(**DENIED | but)).startswith("No table answers")


def test_the_advice_has_its_french():
    set_language("fr")
    assert "Réseau local" in problem_text(Problem(Reason.UNREACHABLE, MACOS))

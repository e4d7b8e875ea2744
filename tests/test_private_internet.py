"""The private internet is what the tests that use it take it for."""

import asyncio
import json
import os
import socket

import pytest

from tests.support.internet import Internet, Weather

ALPN = b"echo"
# Tells each caller the port that it was seen at.
MIRROR = """
import socket
with socket.socket(socket.AF_INET6, socket.SOCK_DGRAM) as mirror:
    mirror.bind(("::", 9000))
    print("ready", flush=True)
    while caller := mirror.recvfrom(99)[1]:
        mirror.sendto(str(caller[1]).encode(), caller)
"""
# From port 4000, to each address: the port that it was seen at and the round trip, or nothing.
ASK = """
import json, socket, sys, time
def ask(address):
    began = time.monotonic()
    caller.sendto(b"?", (address if ":" in address else f"::ffff:{address}", 9000))
    try:
        return int(caller.recv(99)), time.monotonic() - began
    except TimeoutError:
        return None
with socket.socket(socket.AF_INET6, socket.SOCK_DGRAM) as caller:
    caller.bind(("::", 4000))
    caller.settimeout(float(sys.argv[1]))
    print(json.dumps([ask(address) for address in sys.argv[2:]]))
"""


def mirrors_on(internet, *sites):
    for site in sites:
        assert internet.start(site, "python", "-Ic", MIRROR).stdout.readline()
    return [internet.address(site) for site in sites]


def ask(internet, machine, *addresses, patience=30):
    return json.loads(internet.run(machine, "python", "-Ic", ASK, patience, *addresses).stdout)


def gets_no_answer(internet, machine, address):
    return ask(internet, machine, address, patience=0.2) == [None]


def test_each_kind_of_home_treats_udp_in_its_own_way():
    with Internet("public", "public", "cone", "symmetric", "noudp") as internet:
        first, second, cone = mirrors_on(internet, 1, 2, 3)
        assert [port for port, _ in ask(internet, 3, first, second)] == [4000, 4000]
        assert [port for port, _ in ask(internet, 4, first, second)] != [4000, 4000]
        assert gets_no_answer(internet, 5, first)
        assert gets_no_answer(internet, 1, cone)
        assert all(ask(internet, "3b", internet.lan_address(3)))

        internet.move(5, 3)
        assert all(ask(internet, 5, first))
        internet.cut(1)
        assert gets_no_answer(internet, 5, first)
        internet.mend(1)
        assert all(ask(internet, 5, first))


def test_the_weather_delays_both_families_each_way():
    with Internet("public+6", "cone+6", weather=Weather(0.04)) as internet:
        answers = ask(internet, 2, *mirrors_on(internet, 1), "3000:1::2")
        assert min(round_trip for _, round_trip in answers) >= 0.08


def test_a_test_that_is_not_online_may_not_go_there():
    assert os.environ["COUP_NO_INTERNET"] == "1"


def test_an_online_test_has_only_its_own_adapters(online):
    assert [name for _, name in socket.if_nameindex() if name in ("lo", "eth0")] == ["lo", "eth0"]
    with socket.create_server((online.address(1), 0)):
        assert "COUP_NO_INTERNET" not in os.environ


@pytest.fixture(params=["", "1"], ids=["the real relay if there is one", "the stand-in"])
def either_relay(request, monkeypatch):
    monkeypatch.setenv("COUP_STAND_IN_RELAY", request.param)


async def test_two_endpoints_echo_through_a_relay(either_relay, online, relay):
    iroh = pytest.importorskip("iroh")
    online.deny_udp(1)
    mode = iroh.RelayMode.custom_from_urls([relay])
    options = iroh.EndpointOptions(preset=iroh.preset_minimal(), alpns=[ALPN], relay_mode=mode)

    async def echo(endpoint):
        connection = await (await (await endpoint.accept_next()).accept()).connect()
        stream = await connection.accept_bi()
        await stream.send().write_all(await stream.recv().read_to_end(99))
        await stream.send().finish()
        return connection

    async with asyncio.timeout(60):
        ana, bo = [await iroh.Endpoint.bind(options) for _ in range(2)]
        await asyncio.gather(ana.online(), bo.online())
        echoing = asyncio.create_task(echo(ana))
        connection = await bo.connect(iroh.EndpointAddr(ana.id(), relay, []), ALPN)
        stream = await connection.open_bi()
        await stream.send().write_all(b"Duke")
        await stream.send().finish()
        assert await stream.recv().read_to_end(99) == b"Duke"
        assert [path.is_relay for path in (await echoing).paths() if path.is_selected] == [True]

"""Finding tables, on a LAN of network namespaces. Nothing here is heard on a real network."""

import json

import pytest

from coup_protocol.net.discovery.tables import MAX_RECORDS
from tests.support.lan import Lan
from tests.support.terminal import ENTER, Terminal, program, wait_until

# Prints each list, and ends if it ever follows too many records.
_BROWSE = """
import asyncio, json
from coup_protocol.net.discovery.tables import Browser

async def main():
    def show(tables):
        rows = [[t.card.title, t.address.host, t.card.seats] for t in tables]
        print(json.dumps(rows), flush=True)
    browser = Browser(show)
    await browser.start()
    show([])
    while True:
        assert len(browser._services) <= %d
        await asyncio.sleep(0.05)

asyncio.run(main())
"""

# Many records of tables that are not there, and one that points at the listener's own loopback.
_LIE = """
import asyncio
from zeroconf import ServiceInfo
from zeroconf.asyncio import AsyncZeroconf

async def main():
    mdns, kind = AsyncZeroconf(["10.77.0.3"]), "_coup._tcp.local."
    for n in range(%d):
        record = ServiceInfo(
            kind, f"x[nope] {n}.{kind}", port=7717 if n %% 2 else n, server=f"liar{n}.local.",
            parsed_addresses=["127.0.0.1" if n %% 2 else "10.77.0.3"],
            properties={"title": b"\\x1b[2J\\xff", "seats": "many"},
        )
        sent = await mdns.async_register_service(record, cooperating_responders=True)
    await sent
    print(flush=True)
    await asyncio.Future()

asyncio.run(main())
"""


class Watcher:
    """A browser on one host."""

    def __init__(self, lan, host, folder):
        self._file = folder / f"lists-{host}"
        with self._file.open("w") as file:
            self.process = lan.start(host, "python", "-c", _BROWSE % MAX_RECORDS, stdout=file)
        self.sees([])

    @property
    def lists(self):
        return [json.loads(line) for line in self._file.read_text().split("\n")[:-1]]

    def sees(self, tables):
        wait_until(lambda: self.lists[-1:] == [tables], lambda: self.lists)


def host(lan, number, title, *options):
    table = lan.start(number, "coup", "host", "--headless", "--title", title, *options)
    assert "listening" in table.stdout.readline()
    return table


def test_a_table_is_listed_joined_with_enter_and_unlisted_when_its_host_is_killed(tmp_path):
    with (
        Lan(3) as lan,
        Terminal(lan.on(2, "coup")) as bo,
        Terminal(lan.on(3, "coup", "join")) as cy,
    ):
        bo.wait_for("No table yet")
        table = host(lan, 1, "x[/nope] 小明")
        bo.wait_for("x[/nope] 小明", "0/10")
        bo.send(ENTER)
        bo.wait_for("Rules in force", "1/10")
        cy.wait_for("x[/nope] 小明", "1/10")
        bo.kill()
        table.kill()
        cy.wait_for("No table yet")


@pytest.mark.parametrize("ipv6", [False, True], ids=["IPv4", "IPv6"])
def test_coup_tables_gives_an_address_that_can_be_joined(ipv6):
    with Lan(2, ipv4=not ipv6, ipv6=ipv6) as lan:
        host(lan, 1, "Attic", "--bots", "2", "--port", "7800")
        host(lan, 1, "Quiet", "--no-discovery", "--port", "7801")
        host(lan, 2, "Private", "--bind", "127.0.0.1")
        listed = wait_until(lambda: json.loads(lan.run(2, "coup", "tables", "--json").stdout))
        table = {"name": "Attic", "address": lan.address(1), "port": 7800, "seats": 2}
        assert listed == [table | {"playing": False, "locked": False}]
        lan.start(2, "coup", "bot", f"[{lan.address(1)}]:7800" if ipv6 else "10.77.0.1:7800")
        wait_until(lambda: "Attic  3      open" in lan.run(2, "coup", "tables").stdout)


def test_a_table_that_is_handed_over_is_listed_once_at_its_new_host(tmp_path):
    with Lan(4) as lan:
        watcher = Watcher(lan, 4, tmp_path)
        table = host(lan, 1, "Attic", "--start-at", "3")
        for seats, number in enumerate((2, 3, 3), start=1):
            options = ("--name", f"Bot {seats}", "--think", "30")
            env = {"COUP_HOME": str(tmp_path / str(seats))}
            lan.start(number, "coup", "bot", lan.address(1), *options, env=env)
            watcher.sees([["Attic", lan.address(1), seats]])
        wait_until(lambda: "playing" in lan.run(4, "coup", "tables").stdout)
        table.kill()
        watcher.sees([["Attic", lan.address(2), 3]])
        assert max(map(len, watcher.lists)) == 1


def test_the_list_follows_a_network_that_comes_late_and_a_cable_that_is_cut(tmp_path):
    with Lan(2, hosts_are_plugged=False) as lan:
        host(lan, 1, "Attic")
        watcher = Watcher(lan, 2, tmp_path)
        lan.plug(1)
        lan.plug(2)
        watcher.sees([["Attic", lan.address(1), 0]])
        lan.cut(1)
        watcher.sees([])
        lan.mend(1)
        watcher.sees([["Attic", lan.address(1), 0]])


def test_false_records_are_not_listed_and_crowd_out_no_table(tmp_path):
    with Lan(3) as lan:
        host(lan, 2, "Private", "--bind", "127.0.0.1")
        watcher = Watcher(lan, 2, tmp_path)
        host(lan, 1, "Before")
        watcher.sees([["Before", lan.address(1), 0]])
        lan.start(3, "python", "-c", _LIE % (3 * MAX_RECORDS)).stdout.readline()
        host(lan, 1, "Later", "--port", "7718")
        watcher.sees([["Before", lan.address(1), 0], ["Later", lan.address(1), 0]])
        assert {table[0] for tables in watcher.lists for table in tables} == {"Before", "Later"}
        assert watcher.process.poll() is None


def test_with_no_network_there_is_no_error_and_a_solo_game():
    with Lan(1, hosts_are_plugged=False) as lan:
        done = lan.run(1, "coup", "tables", "--json", "--wait", "0.5")
        assert (done.returncode, done.stdout, done.stderr) == (0, "[]\n", "")
        with Terminal(lan.on(1, "coup")) as ana:
            ana.wait_for("No table yet")
            ana.send("p")
            ana.wait_for("Court", "Story")


def test_discovery_can_be_turned_off_altogether():
    with Lan(1) as lan:
        quiet = ("env", "COUP_NO_DISCOVERY=1")
        lan.start(1, *quiet, *program(["coup", "host", "--headless"])).stdout.readline()
        assert "unset it" in lan.run(1, *quiet, *program(["coup", "tables"])).stderr
        assert lan.run(1, "cat", "/sys/class/net/eth0/statistics/tx_packets").stdout == "0\n"
        assert "No table was found" in lan.run(1, "coup", "tables").stdout

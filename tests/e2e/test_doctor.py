import json
import os
import sys

import pytest

from coup_protocol.net.internet_check import InternetReport, RelayReport
from coup_tui.cli import diagnostics
from coup_tui.cli.internet_diagnostics import explain
from coup_tui.config.paths import settings_file
from tests.support.evening import coup
from tests.support.lan import Lan
from tests.support.terminal import program

_SQUAT = """
import socket, time
tcp = socket.create_server(("", 7717))
udp = socket.socket(type=socket.SOCK_DGRAM)
udp.bind(("", 5353))
print(flush=True)
while True:
    tcp.accept()[0].close()
"""


@pytest.fixture
def lan():
    with Lan(1) as lan:
        yield lan


def findings(lan, *options, env=None):
    """The worst that is said on each topic."""
    done = lan.run(1, "env", *(env or ()), *program(["coup", "doctor", "--json", *options]))
    found = sorted(json.loads(done.stdout), key=lambda each: each["level"] == "problem")
    assert done.returncode == (found[-1]["level"] == "problem")
    return {each["topic"]: f"{each['level']}: {each['text']}" for each in found}


def host(lan, *options):
    table = lan.start(1, "coup", "host", "--headless", "--title", "Attic", *options)
    assert "listening" in table.stdout.readline()


def test_a_table_in_good_health_and_not_a_packet_sent(lan):
    host(lan, "--no-discovery")
    sent = ("cat", "/sys/class/net/eth0/statistics/tx_packets")
    before = lan.run(1, *sent).stdout
    done = lan.run(1, "coup", "doctor")
    assert lan.run(1, *sent).stdout == before
    assert done.returncode == 0
    assert "eth0 has 10.77.0.1, on 10.77.0.0/24" in done.stdout
    assert "“Attic” is open. Friends type: coup join 10.77.0.1\n" in done.stdout
    assert "announced on eth0" in done.stdout


def test_a_table_on_loopback_and_an_interface_with_no_multicast(lan):
    host(lan, "--bind", "127.0.0.1", "--port", "7800")
    lan.run(1, "ip", "link", "set", "eth0", "multicast", "off")
    found = findings(lan, "--port", "7800")
    assert found["table"].startswith("problem: “Attic” listens on 127.0.0.1:7800, which only")
    assert found["discovery"].startswith("problem: No interface carries multicast")


def test_other_programs_on_the_ports(lan):
    lan.start(1, "python", "-c", _SQUAT).stdout.readline()
    found = findings(lan)
    assert found["table"].startswith("problem: Another program has port 7717")
    assert found["discovery"].startswith("problem: Another program keeps UDP port 5353")


def test_no_network_no_table_and_discovery_turned_off(lan):
    lan.run(1, "ip", "link", "set", "eth0", "down")
    found = findings(lan, env=["COUP_NO_DISCOVERY=1"])
    assert found["network"].startswith("problem: This machine is on no network")
    assert found["table"].startswith("note: No table is open on port 7717")
    assert "COUP_NO_DISCOVERY" in found["discovery"]


@pytest.mark.skipif(sys.platform != "linux", reason="these are Linux's firewalls")
@pytest.mark.parametrize(
    ("tool", "output", "advice"),
    [
        ("cat", "# ufw\nENABLED=yes", "sudo ufw allow 7718/tcp"),
        ("cat", "ENABLED=no", "None was found"),
        ("systemctl", "active", "--add-port=7718/tcp"),
        ("systemctl", "inactive", "None was found"),
        ("nft", "type filter hook input priority filter; policy drop;", "nftables is on"),
        ("iptables", "-P INPUT DROP", "allow TCP port 7718"),
        ("iptables", "-P INPUT ACCEPT", "None was found"),
    ],
)
def test_a_likely_firewall(tmp_path, monkeypatch, tool, output, advice):
    (tmp_path / tool).write_text(f"#!/bin/sh\necho '{output}'\n")
    os.chmod(tmp_path / tool, 0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert advice in diagnostics.firewall(7718).text


def internet_findings(*options):
    done = coup("doctor", "--json", *options)
    found = json.loads(done.stdout)
    assert done.returncode == (found[-1]["level"] == "problem")
    return [f"{each['topic']} {each['level']}: {each['text']}" for each in found]


def test_one_relay_that_works_is_enough(online, relays):
    online.relays[1].kill()
    good, dead, direct, verdict = internet_findings("--relay", relays[0], "--relay", relays[1])
    assert good.startswith(f"relay ok: {relays[0]}/ answers, and a call through it took")
    assert dead.startswith(f"relay note: {relays[1]}/ does not answer")
    assert direct.startswith(f"direct ok: This machine has a public address ({online.address(1)}")
    assert verdict.startswith("internet ok")


def test_the_doctor_stays_off_the_internet_if_the_settings_say_so(relay):
    settings_file().parent.mkdir()
    settings_file().write_text("lan_only = true")
    (found,) = internet_findings("--relay", relay)
    assert found.startswith("internet problem: This copy is set to stay off the internet")


@pytest.mark.parametrize(
    ("relays", "addresses", "level", "advice"),
    [
        ([RelayReport("https://a", False)], (), "problem", "choose another with --relay."),
        ([RelayReport("https://a", True)], ("192.0.1.1:7",), "problem", "host with --no-relay"),
        ([RelayReport("https://a", True, 0.1)], (), "ok", "You can host"),
        ([], ("192.0.1.1:7",), "ok", "You can host with --no-relay"),
        ([], (), "problem", "turn on UPnP"),
    ],
)
def test_the_verdict_on_the_internet(relays, addresses, level, advice):
    *others, verdict = explain(InternetReport(tuple(relays), addresses))
    assert (verdict.level, advice in verdict.text) == (level, True)
    assert "problem" not in {finding.level for finding in others}


def test_ipv6_alone_is_no_promise_of_a_direct_route():
    for addresses, level in (("[3000::2]:7",), "note"), (("[3000::2]:7", "192.0.1.1:7"), "ok"):
        direct, _verdict = explain(InternetReport((), addresses))
        assert (direct.level, "(3000::2" in direct.text) == (level, True)

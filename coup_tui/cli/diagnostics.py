"""Why friends cannot see or reach a table here. Nothing in this module leaves the machine."""

import asyncio
import platform
import re
import socket
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from coup_protocol import ProtocolError
from coup_protocol.net import Address
from coup_protocol.net.discovery.multicast import is_turned_off
from coup_protocol.net.greeting import greet
from coup_protocol.net.interfaces import Interface, interfaces, worth_telling
from coup_protocol.net.ports import is_taken
from coup_protocol.wire.frames import Greeting
from coup_protocol.wire.limits import DEFAULT_PORT, USUAL_PORTS
from coup_tui.client.ways_in import join_command

_MDNS_PORT = 5353


@dataclass(frozen=True)
class Finding:
    topic: str
    level: Literal["ok", "note", "problem"]
    text: str


async def examine(port: int) -> list[Finding]:
    links = interfaces()
    return [
        *_network(links),
        await _table(links, port),
        *_discovery(links),
        firewall(port),
    ]


def _network(links: list[Interface]) -> Iterator[Finding]:
    if not links:
        advice = "This machine is on no network: join the Wi-Fi, or plug in a cable."
        yield Finding("network", "problem", advice)
    for link in worth_telling(links) or links:
        where = f"{link.name} has {link.ip}, on {link.network}."
        if link.is_virtual:
            advice = "That is a VPN or a virtual network: only those who are on it can use it."
            yield Finding("network", "note", f"{where} {advice}")
        elif link.ip.is_link_local:
            advice = "No router gave it that address. Friends on the same network can still use it."
            yield Finding("network", "note", f"{where} {advice}")
        else:
            yield Finding("network", "ok", where)
    if "microsoft" in platform.release().lower():
        advice = "WSL has a network of its own: turn on its mirrored mode, or host from Windows."
        yield Finding("network", "note", advice)
    elif Path("/.dockerenv").exists() or Path("/run/.containerenv").exists():
        advice = "This is a container: run it on the host's network, or publish the table's port."
        yield Finding("network", "note", advice)


async def _table(links: list[Interface], port: int) -> Finding:
    """Asks at each of this machine's own addresses, which shows what the table is bound to."""
    shared = [link.host for link in worth_telling(links)]
    hosts = [*shared, "127.0.0.1", "::1"]
    taken = [Address(host, port) for host in hosts if is_taken(host, port)]
    greetings = await asyncio.gather(*map(_greeting, taken))
    answers = [(a, g.card) for a, g in zip(taken, greetings, strict=True) if g and g.card]
    if not taken:
        advice = "open one with `coup host`, or give its port with --port"
        return Finding("table", "note", f"No table is open on port {port}: {advice}.")
    if not answers and any(greetings):
        text = f"This machine is a guest, and listens on port {port} in case it has to take over."
        return Finding("table", "ok", text)
    if not answers:
        advice = "close it, or host with another --port"
        return Finding("table", "problem", f"Another program has port {port}: {advice}.")
    best, card = answers[0]
    if best.host not in shared:
        text = f"“{card.title}” listens on {best}, which only this machine can reach"
        advice = "host it without --bind" if shared else "it needs a network address"
        return Finding("table", "problem", f"{text}: {advice}.")
    if best.host != shared[0]:
        text = f"“{card.title}” listens on {best}, but not on {shared[0]}"
        return Finding("table", "note", f"{text}: host it without --bind to listen on both.")
    return Finding("table", "ok", f"“{card.title}” is open. Friends type: {join_command(best)}")


async def _greeting(address: Address) -> Greeting | None:
    try:
        return await greet(address, 5.0)
    except ProtocolError:
        return None


def _discovery(links: list[Interface]) -> Iterator[Finding]:
    by_address = "friends can still join by address"
    if is_turned_off():
        text = "COUP_NO_DISCOVERY is set, so no table is announced or listed: unset it."
        yield Finding("discovery", "problem", text)
    elif not _can_share_mdns_port():
        text = f"Another program keeps UDP port {_MDNS_PORT} to itself, so nothing is announced"
        yield Finding("discovery", "problem", f"{text}: {by_address}.")
    elif able := dict.fromkeys(link.name for link in links if link.can_multicast):
        yield Finding("discovery", "ok", f"Tables can be announced on {', '.join(able)}.")
    elif links:
        text = f"No interface carries multicast, so nothing is announced: {by_address}."
        yield Finding("discovery", "problem", text)


def _can_share_mdns_port() -> bool:
    """Binds as discovery does, but joins no group: joining one would send a packet."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        try:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            if sys.platform != "win32":
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
            probe.bind(("", _MDNS_PORT))
        except OSError:
            return False
    return True


_ALLOW_BOTH = "allow TCP port {port} and UDP port 5353 in it"

# A command that only reads, what it prints if the firewall is on, its name, and what to do.
_FIREWALLS = {
    "linux": (
        (
            ("cat", "/etc/ufw/ufw.conf"),
            r"(?m)^ENABLED=yes",
            "ufw",
            "run `sudo ufw allow {port}/tcp` and `sudo ufw allow 5353/udp`",
        ),
        (
            ("systemctl", "is-active", "firewalld"),
            r"^active",
            "firewalld",
            "run `sudo firewall-cmd --add-port={port}/tcp --add-service=mdns`",
        ),
        (("nft", "list", "ruleset"), r"hook input .*policy drop", "nftables", _ALLOW_BOTH),
        (("iptables", "-S", "INPUT"), r"-[Pj] (INPUT )?(DROP|REJECT)", "iptables", _ALLOW_BOTH),
    ),
    "darwin": (
        (
            ("/usr/libexec/ApplicationFirewall/socketfilterfw", "--getglobalstate"),
            r"State = [12]",
            "The macOS firewall",
            "allow incoming connections to Python in System Settings, Network, Firewall",
        ),
    ),
    "win32": (
        (
            ("powershell", "-NoProfile", "-Command", "(Get-NetFirewallProfile).Enabled"),
            r"True",
            "Windows Firewall",
            "allow Python on private networks, and mark this network as private",
        ),
    ),
}


def firewall(port: int) -> Finding:
    """The advice is for guests too: one that nobody can call cannot take over from the host."""
    others = f"TCP ports {DEFAULT_PORT} to {USUAL_PORTS[-1]}"
    if port == DEFAULT_PORT:
        more = "That is for a guest too, or it cannot take over."
        more += f" Several copies on one machine need {others}."
    else:
        more = f"To take over from a host, a guest needs {others}."
    for command, sign, name, remedy in _FIREWALLS.get(sys.platform, ()):
        if re.search(sign, _output(command)):
            advice = f"Unless you have already, {remedy.format(port=port)}."
            text = f"{name} is on, and may be in the way. {advice} {more}"
            return Finding("firewall", "note", text)
    unseen = "Some show only to an administrator: if you have one"
    text = f"None was found. {unseen}, {_ALLOW_BOTH.format(port=port)}. {more}"
    return Finding("firewall", "ok", text)


def _output(command: tuple[str, ...]) -> str:
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=10)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return done.stdout.decode(errors="replace")

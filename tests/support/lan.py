"""A private LAN with no way out: Linux network namespaces, plugged into one bridge.

    with Lan(3) as lan:
        host = lan.start(1, "coup", "host", "--headless")   # at lan.address(1)
        lan.run(2, "coup", "tables").stdout
        Terminal(lan.on(3, "coup"))
        lan.cut(1)

The namespaces have no names. Each lasts as long as a process of ours holds it, so parallel tests
never meet, and a killed test run leaves nothing behind.
"""

import os
import shutil
import subprocess
from contextlib import ExitStack

import pytest

from tests.support.terminal import PATIENCE, program


class Lan:
    """Hosts 1 to `hosts`. With `hosts_are_plugged=False` they have loopback and nothing else."""

    def __init__(self, hosts, *, ipv4=True, ipv6=False, hosts_are_plugged=True):
        self._count = hosts
        self._ipv4 = ipv4
        self._ipv6 = ipv6
        self._plugged = hosts_are_plugged
        self._holders = []  # the switch's first
        self._cleanup = ExitStack()

    def __enter__(self):
        if not all(map(shutil.which, ("ip", "unshare", "nsenter"))):
            pytest.skip("a private LAN needs Linux, with ip, unshare and nsenter")
        with self._cleanup:
            self._add_namespace()
            self._ip(0, "link add switch type bridge mcast_snooping 0", "link set switch up")
            for host in range(1, self._count + 1):
                self._add_namespace()
                self._ip(host, "link set lo up")
                if self._plugged:
                    self.plug(host)
            self._cleanup = self._cleanup.pop_all()
        return self

    def __exit__(self, *error):
        self._cleanup.close()

    def address(self, host):
        return f"10.77.0.{host}" if self._ipv4 else f"fd77::{host}"

    def on(self, host, *command):
        """The command line that runs `command` on a host, where discovery is safe and so is on."""
        return [*self._enter(host), "env", "-u", "COUP_NO_DISCOVERY", *program(command)]

    def run(self, host, *command, env=None):
        return subprocess.run(
            self.on(host, *command),
            env=os.environ | (env or {}),
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )

    def start(self, host, *command, env=None, **options):
        """A process on a host, its output piped. It is killed when the LAN goes down."""
        options = {"stdout": subprocess.PIPE, "text": True} | options
        return self._own(self.on(host, *command), env=os.environ | (env or {}), **options)

    def plug(self, host):
        """Give a host its adapter and its addresses."""
        peer = f"peer name eth0 netns {self._holders[host].pid}"
        self._ip(0, f"link add port{host} type veth {peer}", f"link set port{host} up")
        self.mend(host)
        steps = ["link set eth0 addrgenmode none", "link set eth0 up"]
        if self._ipv4:
            steps += [f"address add 10.77.0.{host}/24 dev eth0"]
        for net in ("fe80",) if self._ipv6 == "link-local" else ("fe80", "fd77") * self._ipv6:
            steps += [f"address add {net}::{host}/64 dev eth0 nodad"]
        self._ip(host, *steps)

    def move(self, host, address):
        """Another IPv4 address in place of its own, as a router may give at any time."""
        self._ip(host, "address flush dev eth0", f"address add {address}/24 dev eth0")

    def deny_calls(self, host, tcp=(), udp=()):
        """A firewall in the host's namespace, which drops all that is not for these ports."""
        if not shutil.which("nft"):
            pytest.skip("a firewall needs nft")
        allowed = [f"tcp dport {port}" for port in tcp] + [f"udp dport {port}" for port in udp]
        rules = "".join(f"{x} accept; " for x in ("iif lo", "ct state established", *allowed))
        chain = f"chain input {{ type filter hook input priority 0; policy drop; {rules}}}"
        script = f"flush ruleset\ntable inet laptop {{\n{chain}\n}}\n"
        subprocess.run([*self._enter(host), "nft", "-f", "-"], input=script, text=True, check=True)

    def cut(self, host):
        """Packets vanish from now on, and neither end is told."""
        self._ip(0, f"link set port{host} nomaster")

    def mend(self, host):
        self._ip(0, f"link set port{host} master switch")

    def _add_namespace(self):
        # Its own /sys too, so that a host sees its own adapters there. `cat` ends when we do.
        hold = "mount -t sysfs sysfs /sys && echo ready && exec cat"
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        holder = self._own(["unshare", "--net", "--mount", "sh", "-c", hold], text=True, **pipes)
        if not holder.stdout.readline():
            pytest.skip(f"network namespaces cannot be made here: {holder.stderr.read().strip()}")
        self._holders.append(holder)

    def _own(self, command, **options):
        process = self._cleanup.enter_context(subprocess.Popen(command, **options))
        self._cleanup.callback(process.kill)
        return process

    def _enter(self, host):
        target = f"--target={self._holders[host].pid}"
        return ["nsenter", target, "--net", "--mount", f"--wd={os.getcwd()}"]

    def _ip(self, host, *commands):
        script = "\n".join(commands)
        subprocess.run(
            [*self._enter(host), "ip", "-batch", "-"], input=script, text=True, check=True
        )

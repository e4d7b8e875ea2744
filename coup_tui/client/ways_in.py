"""How a friend gets to a table with no invite: with the app, with `ssh`, or with a phone."""

import asyncio
import re
import shlex
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from coup_protocol import Scene
from coup_protocol.net import Address
from coup_protocol.wire.limits import DEFAULT_PORT
from coup_tui.text import _

if TYPE_CHECKING:
    from coup_protocol.net import Session

ALL_INTERFACES = ("", "0.0.0.0", "::")
ADDRESS_CHECK = 2.0  # seconds. Nothing tells a program that its machine has a new address.

_IMPLIED_PORTS = {"http": 80, "https": 443}


class PhoneServer(NamedTuple):
    url: str
    player: str  # whose machine it is; empty for a host with no seat

    @property
    def screen_url(self) -> str:
        """For a screen that the whole room sees."""
        return f"{self.url}screen"

    @property
    def trust(self) -> str:
        if not self.player:
            return _("The host's machine knows the cards of the phones that it serves.")
        text = _("{name}'s machine knows the cards of the phones that it serves.")
        return text.format(name=self.player)


class WaysIn(NamedTuple):
    """Each with the best first."""

    app: Sequence[str] = ()  # commands
    ssh: Sequence[str] = ()  # commands
    phones: Sequence[PhoneServer] = ()

    @property
    def best(self) -> list[tuple[str, str]]:
        """One of each kind that is open, after the kind's name."""
        urls = [server.url for server in self.phones]
        kinds = (_("Phone"), urls), (_("App"), self.app), ("SSH", self.ssh)
        return [(name, ways[0]) for name, ways in kinds if ways]


def ways_in(scene: Scene, own_commands: Sequence[str]) -> WaysIn:
    """This machine's commands, and the servers that the table's machines have told of."""
    app = [command for command in own_commands if not command.startswith("ssh ")]
    ssh, phones = [command for command in own_commands if command not in app], []
    for way in scene.ways_in:
        scheme, host, port = way.parts
        if scheme == "ssh":
            ssh.append(ssh_command(host.strip("[]"), port or 22))
        elif (member := scene.lobby.member_at(way.machine)) or way.machine == scene.lobby.host:
            phones.append(PhoneServer(way.url, member.name if member else ""))
    return WaysIn(app, list(dict.fromkeys(ssh)), phones)


async def keep_offering(session: "Session", own_ways_in: Callable[[], Sequence[str]]) -> None:
    """Until cancelled."""
    offered: Sequence[str] | None = None
    while True:
        if (ways := own_ways_in()) != offered:
            session.offer_ways_in(offered := ways)
        await asyncio.sleep(ADDRESS_CHECK)


def url_of(scheme: str, host: str, port: int) -> str:
    where = str(Address(host.partition("%")[0].lower(), port))
    return f"{scheme}://{where.removesuffix(f':{_IMPLIED_PORTS.get(scheme)}')}/"


def short_form(address: Address) -> str:
    return address.host if address.port == DEFAULT_PORT else str(address)


def join_command(address: Address) -> str:
    # A zone names an adapter of this machine. The friend's own are tried in its place.
    where = short_form(address._replace(host=address.host.partition("%")[0]))
    # A shell would take the brackets of an IPv6 address for a pattern.
    return f'coup join "{where}"' if "[" in where else f"coup join {where}"


def reachable_at(bind: str) -> str:
    """The best address of a server that is bound to this one."""
    from coup_protocol.net.interfaces import own_addresses

    return own_addresses()[0] if bind in ALL_INTERFACES else bind


def ssh_command(host: str, port: int, name: str = "NAME", code: str = "") -> str:
    # Recent clients refuse a user name that has a shell's characters in it.
    user = name if re.fullmatch(r"\w[\w.-]*", name, re.ASCII) else "guest"
    target = shlex.quote(f"{user}+{code}@{host}" if code else f"{user}@{host}")
    return f"ssh {target}" if port == 22 else f"ssh -p {port} {target}"

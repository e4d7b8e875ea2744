"""What a terminal tells of the ways to its table, and how its player opens more of them."""

import re
import sys
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from coup_protocol import Member, ProtocolError, Scene
from coup_protocol.core.link.addresses import is_loopback
from coup_tui.client.backend import Backend
from coup_tui.client.front_end import FrontEnd
from coup_tui.client.rows import Row
from coup_tui.client.seats import kind_tag
from coup_tui.client.ssh_guests import CannotServe
from coup_tui.client.ways_in import PhoneServer, WaysIn, ways_in
from coup_tui.text import Line, _, joined, problem_text, say

if TYPE_CHECKING:
    from coup_protocol.net import Session

_WORDS = re.compile(r"[\d.]{7,}|localhost(?=:)|[\w.:]+")  # with an address apart from its port


class Invitations(NamedTuple):
    ways: WaysIn = WaysIn()
    commands: Sequence[str] = ()  # the app's and SSH's together, the best first
    is_locked: bool = False
    host_key: str = ""  # the fingerprint of this machine's SSH server

    @property
    def phone_server(self) -> PhoneServer | None:
        """The one whose code is shown."""
        return next(iter(self.ways.phones), None)

    @property
    def passphrase_remark(self) -> str:
        return _("They will be asked for the passphrase.") if self.is_locked else ""

    @property
    def host_key_remark(self) -> str:
        """For wherever the SSH command is explained. It is too long for the lobby itself."""
        text = _("Guests' ssh will show this host key: {fingerprint}")
        return self.host_key and text.format(fingerprint=self.host_key)

    @property
    def remarks(self) -> list[str]:
        """What to know of the commands."""
        is_local = self.commands and _names_loopback(self.commands[0])
        local = _("That works on this machine only.") if is_local else ""
        return [remark for remark in (local, self.passphrase_remark) if remark]


def invitations(session: "Session", backend: Backend) -> Invitations:
    own = backend.invitations(session)
    ways = ways_in(session.scene, own)
    commands = dict.fromkeys([*own[:1], *ways.app[:1], *ways.ssh, *ways.app])
    is_locked = bool(session.scene.lobby.passphrase)
    return Invitations(ways, list(commands), is_locked, backend.ssh.host_key)


def loopback_warning(server: PhoneServer) -> str:
    text = _("No phone can reach that address: it works on this machine only.")
    return text if _names_loopback(server.url) else ""


def _names_loopback(text: str) -> bool:
    return any(map(is_loopback, _WORDS.findall(text)))


def players_so_far(scene: Scene) -> Line:
    def named(member: Member) -> Line:
        tag = kind_tag(member)
        return say(member.name, "bold") + (
            say(f"\N{NO-BREAK SPACE}({tag})", "muted") if tag else ()
        )

    return joined([named(member) for member in scene.lobby.seated], say(", "))


def offers_phones(session: "Session", backend: Backend) -> bool:
    """Whether there is a code to show, or could be."""
    is_open = not (session.is_solo or session.scene.ended)
    return is_open and (_is_served(session) or backend.phones.can_serve)


def phone_actions(session: "Session", front: FrontEnd) -> list[Row]:
    """What this player may do about their own server, with the ids `serve` and `address`."""
    phones = front.backend.phones
    serve = _("Serve phones from here too") if _is_served(session) else _("Serve phones")
    rows = (
        ("serve", serve, _serve, phones.can_serve and not phones.url),
        ("address", _("Another address for phones"), _next_address, phones.has_other_addresses),
    )
    return [
        Row(say(label), choose=partial(do, session, front), id=name)
        for name, label, do, is_offered in rows
        if is_offered and not session.is_solo
    ]


async def serve_unless_served(session: "Session", front: FrontEnd) -> bool:
    """Whether some machine at the table now serves phones."""
    if not _is_served(session) and front.backend.phones.can_serve:
        await _serve(session, front)
    return _is_served(session)


def _is_served(session: "Session") -> bool:
    return bool(ways_in(session.scene, ()).phones)


async def _serve(session: "Session", front: FrontEnd) -> None:
    try:
        await front.backend.phones.open()
    except ProtocolError as error:
        await front.inform(_("Phones cannot be served"), say(problem_text(error.problem)))
    else:
        session.offer_ways_in(front.backend.own_ways_in())


async def _next_address(session: "Session", front: FrontEnd) -> None:
    front.backend.phones.next_address()
    session.offer_ways_in(front.backend.own_ways_in())


def ssh_actions(session: "Session", front: FrontEnd) -> list[Row]:
    """One row with the id `ssh`, which opens SSH or explains it, or says why it cannot."""
    backend = front.backend
    if session.is_solo or not backend.allows_addresses:
        return []
    choose = partial(_serve_ssh, session, front)
    if invitations(session, backend).ways.ssh:
        text = _("The command for friends who have nothing but ssh.")
        return [Row(say(_("How to join over SSH")), choose=choose, help=text, id="ssh")]
    label = _("Open to SSH")
    if obstacle := _ssh_obstacle(session.scene):
        return [Row(say(label), id="ssh").off(obstacle)]
    text = _("Let in friends who have nothing but ssh, for as long as you stay.")
    return [Row(say(label), choose=choose, help=text, id="ssh")] * backend.ssh.can_serve


def _ssh_obstacle(scene: Scene) -> str:
    if not scene.hosting:
        return _("Only the machine that hosts the table can let in SSH guests.")
    return _("Hosting over SSH needs Linux, macOS or WSL.") if sys.platform == "win32" else ""


async def _serve_ssh(session: "Session", front: FrontEnd) -> None:
    """Unless some machine does already. Then tell how to come in."""
    backend = front.backend
    if not invitations(session, backend).ways.ssh:
        try:
            await backend.ssh.open()
        except CannotServe as error:
            await front.inform(_("SSH cannot be opened"), say(str(error)))
            return
        session.offer_ways_in(backend.own_ways_in())
    known = invitations(session, backend)
    lead = _("A friend types this, with their own name in place of NAME:")
    trust = _("The host's machine knows the cards of its SSH guests.")
    remarks = " ".join([*known.remarks, trust])
    commands = [say(command, "bold gold") for command in known.ways.ssh]
    host_key = [(), say(known.host_key_remark, "muted")] if known.host_key else []
    await front.inform(_("Join over SSH"), say(lead), (), *commands, (), say(remarks), *host_key)

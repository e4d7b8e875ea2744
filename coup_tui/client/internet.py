"""A table on the internet: opening it, what that reveals, its invite, and each player's route."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from coup_protocol import Member, ProtocolError, RouteKind, Scene
from coup_tui.client.front_end import FrontEnd, Progress
from coup_tui.client.notices import NO_RELAY
from coup_tui.client.rows import Row
from coup_tui.config.settings_file import relays_of
from coup_tui.text import N_, _, problem_text, say

if TYPE_CHECKING:
    from coup_protocol.net import Session

ROUTE_NAMES = {
    RouteKind.LAN: N_("LAN"),
    RouteKind.DIRECT: N_("direct"),
    RouteKind.RELAYED: N_("relayed"),
}


def privacy_facts(relays: Sequence[str]) -> list[str]:
    relay = _("No relay is used, so no third party takes part.")
    if relays:
        relay = _(
            "A relay introduces the players, and carries the game where no direct route works. "
            "It sees addresses, timing and volume, never cards or chat. Relays: {relays}"
        ).format(relays=", ".join(url.removeprefix("https://").rstrip("./") for url in relays))
    others = _("Players see each other's IP addresses. Coup asks the router for a port, by UPnP.")
    return [relay, others]


async def agrees_to_open(front: FrontEnd) -> bool:
    lead = _("You get an invite. Whoever has it can sit down, from anywhere.")
    text = "\n\n".join([lead, *privacy_facts(relays_of(front.settings))])
    title = _("Open the table to the internet?")
    return await front.confirm(title, text, _("Go online"), _("Back"))


async def open_table(front: FrontEnd, session: "Session", relays: Sequence[str]) -> bool:
    """False if the player cancels. Raises ProtocolError."""

    async def work(tell: Progress) -> str:
        tell(_("Reaching the relay…") if relays else _("Looking for a public address…"))
        return await session.open_to_internet(tuple(relays))

    return await front.wait_for(_("Opening the table"), work) is not None


def actions(session: "Session", front: FrontEnd) -> list[Row]:
    """What this player may do about the invite, with the ids `open`, `copy` and `replace`."""
    scene = session.scene
    may_open = scene.hosting and not session.is_solo and front.backend.allows_internet
    may_replace = scene.owns_lobby or scene.hosting
    rows = (
        ("open", _("Open to the internet"), offer_to_open, may_open and scene.relays is None),
        ("copy", _("Copy the invite"), _copy, scene.invite and front.can_copy),
        ("replace", _("Replace the invite"), _replace, scene.invite and may_replace),
    )
    return [
        Row(say(label), choose=partial(do, session, front), id=name)
        for name, label, do, is_offered in rows
        if is_offered
    ]


async def offer_to_open(session: "Session", front: FrontEnd) -> None:
    try:
        if await agrees_to_open(front):
            await open_table(front, session, relays_of(front.settings))
    except ProtocolError as error:
        await front.inform(_("The table stays on this network"), say(problem_text(error.problem)))


async def _copy(session: "Session", front: FrontEnd) -> None:
    front.copy(invite_command(session.scene))


async def _replace(session: "Session", front: FrontEnd) -> None:
    text = _("The old one stops working. Those who are at the table stay.")
    if await front.confirm(_("Replace the invite?"), text, _("Replace"), _("Keep")):
        session.replace_invite()


def invite_command(scene: Scene) -> str:
    """The line to send to a friend, who may paste it into a shell or into the app."""
    return scene.invite and f"coup join {scene.invite}"


def no_invite_warning(scene: Scene) -> str:
    """Empty unless the table is open to the internet, and yet nobody new can come that way."""
    if scene.lacks_relay:
        return _(NO_RELAY)
    if scene.relays is None or scene.invite:
        return ""
    return _("No invite works just now: the host cannot be reached from the internet.")


def route_of(member: Member, scene: Scene) -> tuple[str, str]:
    """How a member's machine reaches the host, and its round trip. Either may be empty."""
    if scene.relays is None or member.added or member.away:
        return "", ""
    if member.machine == scene.lobby.host:
        return _("host"), ""
    if (route := scene.routes.get(member.machine)) is None:
        return "", ""
    trip = "" if route.round_trip is None else f"{max(route.round_trip * 1000, 1):.0f} ms"
    return _(ROUTE_NAMES[route.kind]), trip

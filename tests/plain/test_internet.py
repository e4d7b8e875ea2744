"""Tables on the internet in the plain mode."""

import base64
import os
import re

from coup_protocol import RouteKind, net
from coup_tui.plain.console import Console
from tests.support.friends import names
from tests.support.made_up_invite import LONGEST_INVITE, SeemsOnline
from tests.support.plain_player import playing

INVITE = r"anywhere types: coup join (\w+)\n"


async def test_the_lobby_opens_the_table_and_replaces_its_invite(relay, friends):
    async with playing(relays=(relay,)) as ana:
        await ana.hears(r"Quit\.")
        await ana.asks("host", r"Leave\.")
        assert "never cards or chat" in await ana.asks("internet", r"^2\. Go online")
        told = await ana.asks("yes", r"Leave\.")
        assert "Reaching the relay" in told
        assert "Copy" not in told  # A pipe has no clipboard.
        (first,) = re.findall(INVITE, told)
        await friends.join(net.Address.parse(first), "Bo")
        await ana.hears("^Bo: (direct|relayed)")
        await ana.asks("replace", r"^2\. Replace")
        assert first not in await ana.asks("yes", INVITE)


async def test_an_invite_in_several_lines_is_read_wherever_it_is_pasted(relay, friends):
    bo = await friends.host()
    invite = await bo.open_to_internet([relay])
    async with playing() as ana:
        await ana.hears(r"Quit\.")
        ana.type(f"coup join {invite[:40]}", invite[40:70], invite[70:])
        told = await ana.hears(r"Leave\.")
        assert re.match("Reaching the relay…\n(Knocking.*\n)?Asking to be let in…", told)
        assert re.findall(INVITE, told) == [invite]
        assert names(bo.scene) == ["Bo", "Ana"]
    async with playing(name="Cy", seed=1) as cy:
        await cy.hears(r"Quit\.")
        await cy.asks("watch", r"Back\.")
        await cy.asks("invite", "^Join by invite")
        await cy.asks(invite[:40], "on the next line")
        await cy.asks(invite[40:], "^Cy: watching")
    async with playing(name="Dee", seed=2) as dee:
        await dee.hears(r"Quit\.")
        await dee.asks(invite[:40], "on the next line")
        await dee.asks(invite, "^Dee: you")


async def test_a_route_is_told_when_it_changes_and_its_round_trip_when_asked(friends):
    table = SeemsOnline(await friends.host("Ana"))
    await friends.join(table.address, "Bo")
    async with playing(table.attended) as ana:
        told = await ana.hears(r"Leave\.")
        assert re.findall(INVITE, told) == [LONGEST_INVITE]
        assert all(fact in told for fact in ("relay.example.org", "IP addresses", "UPnP"))
        table.set_routes(Bo=(RouteKind.RELAYED, 0.2))
        await ana.hears(r"^Bo: relayed, not ready\.")
        table.set_routes(Bo=(RouteKind.RELAYED, 0.15))
        assert "Bo" not in await ana.asks("say hi", "^You say")
        await ana.asks("table", r"^Bo: relayed, 150 ms, not ready\.")
        table.change(invite="")
        await ana.hears("^No invite works")


def test_a_terminal_is_asked_to_copy_unless_it_is_dumb(monkeypatch):
    screen, sink = os.openpty()
    with open(screen, "rb", 0) as shown, open(sink, "wb"):
        console = Console(sink, sink)
        assert console.can_copy
        console.copy("coup join x")
        assert shown.read(100) == b"\x1b]52;c;%b\a" % base64.b64encode(b"coup join x")
        assert not Console(sink, sink, has_bell=False).can_copy
        monkeypatch.setenv("TERM", "dumb")
        assert not console.can_copy

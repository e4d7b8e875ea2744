"""Serving phones from the plain mode."""

import re

from coup_protocol import Kind, net
from coup_tui.client import joining
from tests.support.friends import sees
from tests.support.plain_player import playing
from tests.support.stand_in_phones import OTHER_URL, URL, StandInPhones, backend_with


def rows_in(told):
    return re.findall(r"^\d+\. ([^:.\n]+)", told, re.MULTILINE)


def hosting(app):
    return joining.host(app, net.TableOptions())


async def test_the_menu_serves_phones_and_moves_no_other_row(tmp_path):
    async with playing(hosting) as ana:
        *usual, _leave = rows_in(await ana.hears(r"Leave\."))
    phones = StandInPhones(URL, OTHER_URL)
    async with playing(hosting, backend=backend_with(phones)) as ana:
        assert rows_in(await ana.hears(r"Leave\.")) == [*usual, "Serve phones", "Leave"]
        told = await ana.asks(len(usual) + 1, r"Leave\.")
        assert f"For phones: {URL}\nFor a shared screen: {URL}screen\nAna's machine knows" in told
        assert rows_in(told) == [*usual, "Another address for phones", "Leave"]
        await ana.asks("another", f"^For phones: {OTHER_URL}$")
        bo = net.Profile("Bo", net.Folder(tmp_path / "bo"), Kind.SSH, on_phone=True)
        on_phone = await net.join(bo, ana.app.table_flow.session.address, discovery=False)
        phones.names = ["Bo"]
        await ana.hears("^Bo joins")
        await ana.asks("leave", "Bo plays on a phone that this machine serves")
        await on_phone.leave()


async def test_a_guest_is_told_every_way_in(friends):
    bo = await friends.host()
    bo.offer_ways_in(["ssh://10.0.0.1:2222/", "http://127.0.0.1:7780/"])
    await sees(bo, lambda scene: scene.ways_in)
    async with playing(lambda app: joining.join(app, bo.address)) as ana:
        told = await ana.hears("Bo's machine knows")
        assert re.search(rf"A friend types: coup join \S+:{bo.address.port}\n", told)
        assert "A friend types: ssh -p 2222 NAME@10.0.0.1\n" in told
        assert "For phones: http://127.0.0.1:7780/\nNo phone can reach" in told

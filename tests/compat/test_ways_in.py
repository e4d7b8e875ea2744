"""Ways in and phones, at a table with release 0.1.0."""

import asyncio
from dataclasses import replace

import pytest

from coup_protocol import Kind, net
from tests.support.evening import Evening
from tests.support.sessions import Club, is_dealt, sees

URL = "http://192.0.2.7:7780/"


@pytest.fixture
def evening(tmp_path):
    with Evening(tmp_path) as evening:
        yield evening


async def test_an_old_host_keeps_a_phone_s_mark_and_is_told_of_no_way_in(evening, old, tmp_path):
    host = await asyncio.to_thread(evening.host, "--start-at", 2, command=old.coup)
    address, notices = net.Address.parse(str(host.address)), []
    async with Club(tmp_path / "club") as club:
        ana = await club.join(address, "Ana")
        ana.subscribe(lambda: None, notices.append)
        ana.offer_ways_in([URL])
        await asyncio.sleep(0.6)  # two ticks, on either of which it would be sent
        profile = replace(club.profile("Bo"), kind=Kind.SSH, on_phone=True)
        bo = await net.join(profile, address, discovery=False)
        club.push_async_callback(bo.suspend)
        for session in ana, bo:
            scene = await sees(session, is_dealt)
            assert [member.is_on_phone for member in scene.lobby.seated] == [False, True]
        assert ([way.url for way in ana.scene.ways_in], bo.scene.ways_in) == ([URL], ())
        assert {notice.reason for notice in notices} <= {"old_copy"}


async def test_an_old_guest_plays_beside_a_phone_while_the_host_serves(evening, old, tmp_path):
    async with Club(tmp_path / "club") as club:
        ana = await club.host(start_at=3)
        ana.offer_ways_in([URL])
        profile = replace(club.profile("Bo"), kind=Kind.SSH, on_phone=True)
        bo = await net.join(profile, ana.address, discovery=False)
        club.push_async_callback(bo.suspend)
        await sees(bo, lambda scene: scene.ways_in)
        cy = evening.bot("Cy", ana.address, command=old.coup)
        await sees(bo, is_dealt)
        ana.offer_ways_in([])
        scene = await sees(bo, lambda scene: not scene.ways_in)
        await asyncio.sleep(0.3)
        assert scene.game.fairness.old_copies == ("Cy",)
        assert not any(member.away for member in ana.scene.lobby.members)
        assert "looking for the host" not in cy.output

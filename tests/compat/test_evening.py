"""The match, new names and the owner's controls, at a table with release 0.1.0."""

import asyncio

import pytest

from coup_protocol import Reason, net
from tests.support.evening import Evening
from tests.support.sessions import Club, is_dealt, sees


@pytest.fixture
def evening(tmp_path):
    with Evening(tmp_path) as evening:
        yield evening


async def test_an_old_guest_plays_on_after_a_new_name_and_new_seats(evening, old, tmp_path):
    async with Club(tmp_path / "club") as club:
        ana = await club.host(first_to=1)
        evening.bot("Cy", ana.address, command=old.coup)
        scene = await sees(ana, lambda scene: len(scene.lobby.seated) == 2)
        ana.rename("Zed")
        ana.set_seats([member.id for member in reversed(scene.lobby.seated)])
        ana.set_ready(True)
        game = (await sees(ana, is_dealt)).game
        assert ([player.name for player in game.players], game.pauses_left) == (["Cy", "Zed"], 0)
        ana.step_away(True)
        scene = await sees(ana, lambda scene: scene.evening.is_decided)
        assert scene.evening.scores[-1].name == scene.game.report.winner


async def test_an_old_host_is_asked_for_none_of_it(evening, old, tmp_path):
    host = await asyncio.to_thread(evening.host, command=old.coup)
    async with Club(tmp_path / "club") as club:
        ana, notices = await club.join(net.Address.parse(str(host.address)), "Ana"), asyncio.Queue()
        ana.subscribe(lambda: None, notices.put_nowait)
        ana.rename("Zed")
        ana.set_evening(3, hints=True)
        ana.start_without_unready()
        ana.say("Still here")
        scene = await sees(ana, lambda scene: scene.chat)
        assert (scene.has_old_host, scene.me.name, scene.me.ready) == (True, "Ana", False)
        assert [notices.get_nowait().reason for _ in range(notices.qsize())] == [
            Reason.OLD_HOST
        ] * 3

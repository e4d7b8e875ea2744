"""Real sessions on loopback, in one process, each seeded and with a folder of its own."""

import asyncio
import socket
from contextlib import AsyncExitStack
from itertools import count
from random import Random

import pytest

from coup_protocol import Kind, ProtocolError, Timers, net
from tests.support.bare_client import PATIENCE, Visitor

NO_TIMERS = Timers(0, 0)


class Club(AsyncExitStack):
    def __init__(self, folder, seed=0):
        super().__init__()
        self._folder = folder
        self._seeds = count(1000 * seed)

    def profile(self, name, bot=None):
        """A person or, given a level, a bot."""
        kind = Kind.BOT if bot else Kind.HUMAN
        return net.Profile(name, net.Folder(self._folder / name), kind, bot or "normal", think=0)

    async def solo(self, name="Ana", bot=None, **options):
        return await self._enter(net.solo, self.profile(name, bot), _table(options))

    async def host(self, name="Ana", bot=None, **options):
        profile, table = self.profile(name, bot), _table(options)
        return await self._enter(net.host, profile, table, "127.0.0.1", 0, discovery=False)

    async def join(self, address, name="Bo", bot=None, **how):
        return await self._enter(net.join, self.profile(name, bot), address, discovery=False, **how)

    async def join_through(self, connect, name="Bo", **how):
        return await self._enter(net.join_through, self.profile(name), connect, **how)

    async def resume(self, name, **how):
        profile = self.profile(name)
        (saved,) = profile.folder.saved_seats()
        return await self._enter(net.resume, profile, saved, discovery=False, **how)

    async def game(self, *names, **options):
        """People at a table whose cards are dealt. The first of them is its host."""
        host = await self.host(names[0], start_at=len(names), **options)
        sessions = [host, *[await self.join(host.address, name) for name in names[1:]]]
        for session in sessions:
            await sees(session, is_dealt)
        return sessions

    async def visit(self, address, source="127.0.0.1"):
        """A bare TLS connection."""
        visitor = await Visitor.connect(address, next(self._seeds), source)
        self.callback(visitor.abort)
        return visitor

    async def serve(self, handle, **options):
        """The address of a server of the test's own."""
        server = await asyncio.start_server(handle, "127.0.0.1", 0, **options)
        self.callback(server.close)
        return net.Address(*server.sockets[0].getsockname())

    async def _enter(self, way, *where, **how):
        session = await way(*where, entropy=Random(next(self._seeds)).randbytes, **how)
        self.push_async_callback(session.suspend)
        return session


def _table(options):
    return net.TableOptions(**{"timers": NO_TIMERS} | options)


def connecting_to(table):
    """A `connect` for anything that can `admit` a socket."""

    async def connect():
        ours, theirs = socket.socketpair()
        table.admit(theirs)
        return ours

    return connect


def is_dealt(scene):
    return scene.game and scene.game.view.state.question


def report(scene):
    return scene.game and scene.game.report


async def sees(session, condition):
    """The session's scene, once the condition holds of it."""
    scene = await asyncio.wait_for(session.until(condition), PATIENCE)
    assert condition(scene), scene.problem
    return scene


async def eventually(condition):
    async with asyncio.timeout(PATIENCE):
        while not condition():  # noqa: ASYNC110 (what it looks at gives no signal)
            await asyncio.sleep(0.01)


async def play_out(*sessions):
    """Each plays at random until the game is over. Returns the one report that they all have."""

    async def play(session, random):
        while not report(session.scene):
            scene = await sees(session, lambda s: report(s) or s.game.asked or s.game.asked_to_open)
            if (game := scene.game).asked:
                session.play(game.view.question.number, random.choice(game.view.moves))
            session.open_seed(True)
            await sees(session, lambda later: later is not scene or report(later))  # noqa: B023
        return report(session.scene)

    reports = await asyncio.gather(*(play(s, Random(i)) for i, s in enumerate(sessions)))
    assert reports == reports[:1] * len(reports)
    return reports[0]


async def refusal(attempt):
    """The problem with which an attempt fails."""
    with pytest.raises(ProtocolError) as raised:
        await asyncio.wait_for(attempt, PATIENCE)
    return raised.value.problem

"""The other people at a table: real sessions on loopback, with no screen."""

import asyncio
from random import Random

from coup_protocol import net

PATIENCE = 60.0


class Friends:
    def __init__(self, folder):
        self._folder = folder
        self._sessions = []

    async def host(self, name="Bo", **options):
        table = net.TableOptions(**options)
        return await self._arrive(net.host, name, table, "127.0.0.1", 0)

    async def join(self, address, name="Cy", **how):
        return await self._arrive(net.join, name, address, **how)

    async def resume(self, number):
        """The seat of the friend who came as that number."""
        profile = net.Profile("", net.Folder(self._folder / f"friend-{number}"), think=0)
        self._sessions.append(await net.resume(profile, profile.folder.saved_seats()[0], False))
        return self._sessions[-1]

    async def _arrive(self, way, name, *where, **how):
        number = len(self._sessions)
        profile = net.Profile(name, net.Folder(self._folder / f"friend-{number}"), think=0)
        entropy = Random(1000 + number).randbytes
        self._sessions.append(await way(profile, *where, discovery=False, entropy=entropy, **how))
        return self._sessions[-1]

    async def go_home(self):
        for session in reversed(self._sessions):
            await session.suspend()


async def sees(session, condition):
    """The session's scene, once the condition holds of it."""
    scene = await asyncio.wait_for(session.until(condition), PATIENCE)
    assert condition(scene), scene.problem
    return scene


def names(scene):
    return [member.name for member in scene.lobby.seated]

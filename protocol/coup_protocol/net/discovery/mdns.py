"""The multicast DNS sockets that discovery speaks through, kept in step with the interfaces."""

from __future__ import annotations

import asyncio
import os
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING

from coup_protocol.net.discovery.interfaces import Interface, serving

if TYPE_CHECKING:
    from zeroconf.asyncio import AsyncZeroconf

_RESCAN = 3.0  # seconds between looks at the interfaces: a laptop may join the network late


def is_turned_off() -> bool:
    return os.environ.get("COUP_NO_DISCOVERY", "") not in ("", "0")


class Multicast:
    """Runs `work` in the background on the interfaces that there are, anew when they change."""

    def __init__(
        self, bind: str, work: Callable[[AsyncZeroconf, list[Interface]], Awaitable[None]]
    ) -> None:
        self._bind = bind
        self._work = work
        self._task: asyncio.Task[None] | None = None
        self._closed = False

    def start(self) -> None:
        if self._task is None and not self._closed and not is_turned_off():
            self._task = asyncio.create_task(self._run())

    async def close(self) -> None:
        self._closed = True
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])

    async def _run(self) -> None:
        while True:
            # On a thread, like the import below: both are slow enough to make a screen stutter.
            if own := await asyncio.to_thread(serving, self._bind):
                await asyncio.to_thread(import_module, "zeroconf.asyncio")
                # The port may be another program's alone, or the interface gone already.
                with suppress(OSError, RuntimeError):
                    await self._run_on(own)
                    continue
            await asyncio.sleep(_RESCAN)

    async def _run_on(self, own: list[Interface]) -> None:
        from zeroconf.asyncio import AsyncZeroconf

        async with AsyncZeroconf(_multicast_choice(own)) as mdns:
            work = asyncio.ensure_future(self._work(mdns, own))
            try:
                while True:
                    await asyncio.sleep(_RESCAN)
                    if work.done() or await asyncio.to_thread(serving, self._bind) != own:
                        return
            finally:
                work.cancel()
                await asyncio.wait([work])


def _multicast_choice(own: list[Interface]) -> list[str | int]:
    """One socket for each adapter and family: zeroconf takes IPv4 by address, IPv6 by index."""
    four = list({each.index: str(each.ip) for each in own if each.ip.version == 4}.values())
    six = list({each.index for each in own if each.ip.version == 6})
    # On macOS and the BSDs one socket cannot join the groups of both families.
    both = sys.platform in ("linux", "win32")
    return [*four, *six] if both or not four else [*four]

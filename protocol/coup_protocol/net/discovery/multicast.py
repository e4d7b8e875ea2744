"""Multicast DNS on the interfaces that there are, anew whenever they change."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Awaitable, Callable
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING

from coup_protocol.net.interfaces import Interface, by_adapter, serving

if TYPE_CHECKING:
    from zeroconf.asyncio import AsyncZeroconf

_RESCAN = 2.0  # seconds between looks at the interfaces: a laptop may join a network at any time


def is_turned_off() -> bool:
    return os.environ.get("COUP_NO_DISCOVERY", "") not in ("", "0")


class Multicast:
    """Runs `work` in the background: once for all the adapters, or once for each."""

    def __init__(
        self,
        bind: str,
        work: Callable[[AsyncZeroconf, list[Interface]], Awaitable[None]],
        *,
        for_each_adapter: bool = False,
    ) -> None:
        self._bind, self._work, self._for_each_adapter = bind, work, for_each_adapter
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
            own = latest = await asyncio.to_thread(serving, self._bind)
            groups = by_adapter(own) if self._for_each_adapter else [own]
            tasks = [asyncio.create_task(self._run_on(group)) for group in groups if group]
            try:
                while latest == own:
                    await asyncio.sleep(_RESCAN)
                    latest = await asyncio.to_thread(serving, self._bind)
            finally:
                for task in tasks:
                    task.cancel()
                await asyncio.gather(*tasks, return_exceptions=True)

    async def _run_on(self, own: list[Interface]) -> None:
        await asyncio.to_thread(import_module, "coup_protocol.net.discovery.responder")
        from zeroconf import Error
        from zeroconf.asyncio import AsyncZeroconf

        from coup_protocol.net.discovery.responder import Responder

        while True:
            # The port may be another program's alone, or the interface gone already.
            with suppress(OSError, RuntimeError, Error):
                async with AsyncZeroconf(zc=Responder(own)) as mdns:
                    await self._work(mdns, own)
            await asyncio.sleep(_RESCAN)

"""What a session does on multicast DNS: it announces its table, and finds machines that moved."""

import asyncio
import time

from coup_protocol.core.node import Node
from coup_protocol.net.address import Address
from coup_protocol.net.discovery.tables import Announcer, MachineFinder

_PATIENCE = 1.5  # seconds; by then most hand-overs are done, without the cost of starting zeroconf


class Presence:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._announcer: Announcer | None = None
        self._finder: MachineFinder | None = None
        self._in_touch_at = time.monotonic()
        self._closing: set[asyncio.Task[None]] = set()

    def update(self, listens_at: Address) -> None:
        """Call this a few times a second. Nothing is done where the session does not listen."""
        node = self._node
        if not node.is_looking:
            self._in_touch_at = time.monotonic()
        is_lost = time.monotonic() > self._in_touch_at + _PATIENCE
        if node.is_hosting or is_lost:
            self._announcer = self._announcer or Announcer(listens_at)
            self._announcer.update(node.card)
        elif self._announcer:
            self._close(self._announcer)
            self._announcer = None
        if is_lost and not self._finder:
            self._finder = MachineFinder(listens_at.host, node.card.table, node.suggest_address)
        elif self._finder and not is_lost:
            self._close(self._finder)
            self._finder = None

    async def wait_closed(self) -> None:
        """After the update that follows the node's end."""
        await asyncio.gather(*self._closing)

    def _close(self, part: Announcer | MachineFinder) -> None:
        task = asyncio.create_task(part.close())
        self._closing.add(task)
        task.add_done_callback(self._closing.discard)

"""One page's WebSocket: the parts that have changed go out, and taps come in.

Nothing is queued. A page that reads slowly is sent the latest state whenever it has room.
"""

import asyncio
import os
import time
from contextlib import suppress

import msgspec
from aiohttp import WSCloseCode, WSMsgType, web

from coup_tui.web import limits
from coup_tui.web.guest import Guest, Tab
from coup_tui.web.views.base import Json

REPLACED = 4000  # A closing code. That page waits to be looked at, or it would replace another.
_PADDED_TO = 1024  # bytes. HTTPS hides no size, and the cards' names differ in length.


class Tap(msgspec.Struct, forbid_unknown_fields=True):
    """All that a page can say: the id of a button, with the text of its field if it has one."""

    id: str
    text: str = ""


class PageLink:
    def __init__(self) -> None:
        self.socket = web.WebSocketResponse(
            timeout=limits.HEARTBEAT,
            autoping=False,
            compress=False,  # Or a chat line's size on the wire could tell of the cards beside it.
            max_msg_size=limits.MAX_MESSAGE,
        )
        self._sent: Json = {}
        self._ping, self._pinged_at = b"", time.monotonic()

    async def serve(self, guest: Guest) -> None:
        with guest.open_tab() as tab:
            tasks = [asyncio.create_task(work) for work in (self._read(guest), self._write(tab))]
            try:
                done, _rest = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            finally:
                for task in tasks:
                    task.cancel()
                await asyncio.wait(tasks)
        await self._close(done.pop().result())

    async def refuse(self, parts: Json) -> None:
        await self._send(parts)
        await self._close(WSCloseCode.TRY_AGAIN_LATER)

    async def _read(self, guest: Guest) -> WSCloseCode:
        async for message in self.socket:
            if not guest.allowance.take(time.monotonic()):
                return WSCloseCode.POLICY_VIOLATION
            if message.type is WSMsgType.PONG and message.data == self._ping:
                self._ping = b""
            elif message.type is WSMsgType.TEXT:
                try:
                    tap = msgspec.json.decode(message.data, type=Tap)
                except (msgspec.DecodeError, UnicodeError):
                    return WSCloseCode.UNSUPPORTED_DATA
                guest.tap(tap.id, tap.text)
            elif message.type is WSMsgType.PING:
                with suppress(ConnectionError):
                    await self.socket.pong(message.data)
            elif message.type is not WSMsgType.PONG:
                return WSCloseCode.UNSUPPORTED_DATA
            await asyncio.sleep(0)  # A burst of messages must not starve the game.
        return WSCloseCode.OK

    async def _write(self, tab: Tab) -> int:
        with suppress(ConnectionError, TimeoutError):
            while True:
                parts, is_last = await tab.next_parts(), tab.is_closing
                async with asyncio.timeout(limits.READING_TIME):
                    await self._send(parts)
                    if is_last or not await self._is_reading():
                        break
        return REPLACED if tab.is_replaced else WSCloseCode.GOING_AWAY

    async def _is_reading(self) -> bool:
        """Only a page that has read everything so far can repeat a random ping."""
        if time.monotonic() < self._pinged_at + limits.READING_TIME:
            return True
        if self._ping:
            return False
        self._ping, self._pinged_at = os.urandom(8), time.monotonic()
        await self.socket.ping(self._ping)
        return True

    async def _send(self, parts: Json) -> None:
        changed: Json = dict.fromkeys(self._sent.keys() - parts.keys())
        longer: Json = {}
        for name, new in parts.items():
            if (old := self._sent.get(name)) == new:
                continue
            if name == "story" and old and new[: len(old)] == old:
                longer[name] = new[len(old) :]
            else:
                changed[name] = new
        self._sent = parts
        frame = {"now": round(time.monotonic(), 2), "set": changed, "append": longer}
        data = msgspec.json.encode(frame)
        padding = b" " * (-len(data) % _PADDED_TO if changed or longer else 0)
        await self.socket.send_frame(data + padding, WSMsgType.TEXT)

    async def _close(self, code: int) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self.socket.close(code=code), limits.HEARTBEAT)

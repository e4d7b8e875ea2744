"""The server's side of one guest's channel: it sends the notices, and answers the calls."""

import asyncio
import logging
import socket
import sys
from contextlib import suppress

assert sys.platform != "win32"

from coup_protocol import ProtocolError
from coup_protocol.net.table_pool import OpenTables
from coup_tui.ssh import ipc
from coup_tui.ssh.process import GuestProcess

log = logging.getLogger(__name__)


class IpcServer:
    def __init__(self, hall: OpenTables) -> None:
        self.ended_well = False
        self._tables = hall
        self._guest = ""
        self._news = asyncio.Event()
        self._needs_repaint = False

    async def attend(self, process: GuestProcess, config: ipc.GuestConfig) -> None:
        """Returns when the process has ended, or has been hung up."""
        if process.channel is None:
            return
        self._guest = config.folder
        self._tables.watchers.add(self._news.set)
        notices = asyncio.create_task(self._send_notices(process.channel, config))
        try:
            await process.ended()
        finally:
            self._tables.watchers.discard(self._news.set)
            notices.cancel()
            await asyncio.wait([notices])

    def repaint(self) -> None:
        self._needs_repaint = True
        self._news.set()

    async def answer(self, line: socket.socket) -> None:
        with suppress(OSError):
            try:
                match await ipc.receive(line):
                    case ipc.JoinTable(table):
                        session = self._tables.session_of(table)
                        await ipc.send(line, ipc.Done())
                        session.admit(line)
                        return
                    case ipc.OpenTable(options):
                        await ipc.send(line, await self._tables.open(options, self._guest))
                    case ipc.Exited(crash):
                        self.ended_well = not crash
                        if crash:
                            log.error("A guest's app has crashed:\n%s", _quoted(crash))
                        await ipc.send(line, ipc.Done())
            except ProtocolError as error:
                await ipc.send(line, ipc.Failed(error.problem))
        line.close()

    async def _send_notices(self, channel: socket.socket, config: ipc.GuestConfig) -> None:
        """Only the latest list is ever waiting, so a process that is stuck costs no memory."""
        with suppress(OSError):
            await ipc.send(channel, config)
            while await self._news.wait():
                self._news.clear()
                await ipc.send(channel, ipc.TableList(self._tables.listings))
                if self._needs_repaint:
                    self._needs_repaint = False
                    await ipc.send(channel, ipc.Repaint())


def _quoted(trace: str) -> str:
    """An error may quote a guest, who must not be able to forge a line of the log."""
    return "\n".join(f"  | {repr(line)[1:-1]}" for line in trace.splitlines())

"""One guest's process, as the server holds it: by a pty and a channel.

The server needs no process id. Closing the pty hangs the guest up, and the system closes it
however the server ends.
"""

import asyncio
import os
import socket
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress

assert sys.platform != "win32"

import termios
import tty

from coup_tui.ssh import ipc, terminal
from coup_tui.ssh.forkserver import ForkServer

_MAX_UNREAD = 64 * 1024


class GuestProcess:
    def __init__(
        self,
        on_output: Callable[[bytes], None],
        on_call: Callable[[socket.socket], Awaitable[None]],
    ) -> None:
        self.channel: socket.socket | None = None
        self._on_output = on_output
        self._on_call = on_call
        self._loop = asyncio.get_running_loop()
        self._master: int | None = None
        self._unread = b""
        self._calls: set[asyncio.Future[None]] = set()
        self._hung_up = asyncio.Event()
        self._gone = asyncio.Event()

    async def start(self, fork_server: ForkServer, size: tuple[int, int]) -> None:
        parent = await fork_server.start()
        if self._hung_up.is_set():
            return
        self._master, slave = os.openpty()
        try:
            _make_raw(slave)
            os.set_blocking(self._master, False)
            self.resize(size)
            self.channel, theirs = ipc.pair()
            self._loop.add_reader(self.channel, self._take_call, self.channel)
            with theirs:
                ipc.hand_over(parent, [slave, theirs.fileno()])
        finally:
            os.close(slave)
        self._loop.add_reader(self._master, self._read)

    def resize(self, size: tuple[int, int]) -> None:
        if self._master is not None:
            columns, rows = terminal.window(*size)
            termios.tcsetwinsize(self._master, (rows, columns))

    def type(self, keys: bytes) -> None:
        if self._master is not None and len(self._unread) < _MAX_UNREAD:
            self._unread += keys
            self._write()

    async def ended(self) -> None:
        """Returns once all that the app wrote has been read, or it has been hung up."""
        await self._hung_up.wait()

    def hang_up(self) -> None:
        """The app dies on the spot. Its seat is saved at every step, so nothing is lost."""
        self._hung_up.set()
        if self._master is not None:
            self._loop.remove_reader(self._master)
            self._loop.remove_writer(self._master)
            os.close(self._master)
            self._master = None

    async def close(self) -> None:
        """Returns when the process is gone, and so has let go of its seat."""
        self.hang_up()
        if self.channel is None:
            return
        try:
            with suppress(OSError, TimeoutError):
                self.channel.shutdown(socket.SHUT_WR)  # for one that is not on its pty yet
                await asyncio.wait_for(self._gone.wait(), 10)
        finally:
            self._loop.remove_reader(self.channel)
            self.channel.close()

    def _read(self) -> None:
        assert self._master is not None
        try:
            output = os.read(self._master, 65536)
        except BlockingIOError:
            return
        except OSError:  # how Linux says that the other side has closed
            output = b""
        if output:
            self._on_output(output)
        else:
            self.hang_up()

    def _write(self) -> None:
        assert self._master is not None
        with suppress(OSError):  # Either the pty is full, or `_read` is about to find it closed.
            self._unread = self._unread[os.write(self._master, self._unread) :]
        if self._unread:
            self._loop.add_writer(self._master, self._write)
        else:
            self._loop.remove_writer(self._master)

    def _take_call(self, channel: socket.socket) -> None:
        try:
            mark, descriptors, _, _ = socket.recv_fds(channel, 1, 1)
        except BlockingIOError:
            return
        except OSError:
            mark, descriptors = b"", []
        if not mark:
            self._loop.remove_reader(channel)
            self._gone.set()
        for descriptor in descriptors:
            answering = asyncio.ensure_future(self._on_call(ipc.adopt(descriptor)))
            self._calls.add(answering)
            answering.add_done_callback(self._calls.discard)


def _make_raw(pty: int) -> None:
    """From the start, so that no early key is echoed or turned into a signal."""
    tty.setraw(pty)
    modes = termios.tcgetattr(pty)
    modes[tty.OFLAG] |= termios.OPOST | termios.ONLCR
    termios.tcsetattr(pty, termios.TCSANOW, modes)

"""The server's end of one guest's process: a pty for its terminal, and sockets for `ipc`.

The server needs no process id. Closing the pty hangs the guest up, and the system closes it
however the server ends.
"""

import asyncio
import logging
import os
import socket
import termios
import tty
from collections.abc import Callable
from contextlib import ExitStack, suppress

from coup_protocol import ProtocolError
from coup_protocol.net.table_pool import OpenTables
from coup_tui.ssh import ipc, terminal
from coup_tui.ssh.descriptors import receive_descriptors
from coup_tui.ssh.forkserver import ForkServer

log = logging.getLogger(__name__)

_MAX_UNREAD = 64 * 1024


class GuestProcess:
    """Carries keys and output, tells the process of the tables, and answers its calls."""

    def __init__(self, tables: OpenTables, on_output: Callable[[bytes], None]) -> None:
        self.exited_cleanly = False
        self._tables = tables
        self._on_output = on_output
        self._notice_socket: socket.socket | None = None
        self._call_socket: socket.socket | None = None
        self._guest = ""  # whom the tables that it opens count against
        self._notice_due = asyncio.Event()
        self._requests: set[ipc.Repaint | ipc.Leave] = set()  # that are yet to be sent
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
        with ExitStack() as theirs:
            theirs.callback(os.close, slave)
            _make_raw(slave)
            os.set_blocking(self._master, False)
            self.resize(size)
            self._notice_socket, notices = ipc.pair()
            theirs.enter_context(notices)
            self._call_socket, calls = ipc.pair()
            theirs.enter_context(calls)
            self._loop.add_reader(self._call_socket, self._take_call, self._call_socket)
            parent.send(slave, notices.fileno(), calls.fileno())
        self._loop.add_reader(self._master, self._read)
        self._write()

    async def serve(self, config: ipc.GuestConfig) -> None:
        """Returns once all that the app wrote has been read, or it has been hung up."""
        if self._notice_socket is None:
            return
        self._guest = config.folder
        self._tables.watchers.add(self._notice_due.set)
        notices = asyncio.create_task(self._send_notices(self._notice_socket, config))
        try:
            await self._hung_up.wait()
        finally:
            self._tables.watchers.discard(self._notice_due.set)
            notices.cancel()
            await asyncio.wait([notices])

    def resize(self, size: tuple[int, int]) -> None:
        if self._master is not None:
            columns, rows = terminal.window(*size)
            termios.tcsetwinsize(self._master, (rows, columns))

    def type(self, keys: bytes, *, may_wait: bool = False) -> None:
        """Keys that come before the process has started are dropped, unless they `may_wait`."""
        if (may_wait or self._master is not None) and len(self._unread) < _MAX_UNREAD:
            self._unread += keys
            self._write()

    def repaint(self) -> None:
        self._request(ipc.Repaint())

    def ask_to_leave(self) -> None:
        self._request(ipc.Leave())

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
        if self._notice_socket:
            self._notice_socket.close()  # for one that is not on its pty yet
        if self._call_socket is None:
            return
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._gone.wait(), 10)
        finally:
            self._loop.remove_reader(self._call_socket)
            self._call_socket.close()

    def _request(self, request: ipc.Repaint | ipc.Leave) -> None:
        self._requests.add(request)
        self._notice_due.set()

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
        if self._master is None:
            return
        with suppress(OSError):  # Either the pty is full, or `_read` is about to find it closed.
            self._unread = self._unread[os.write(self._master, self._unread) :]
        if self._unread:
            self._loop.add_writer(self._master, self._write)
        else:
            self._loop.remove_writer(self._master)

    def _take_call(self, sock: socket.socket) -> None:
        try:
            descriptors = receive_descriptors(sock, 1)
        except BlockingIOError:
            return
        except OSError:
            self._loop.remove_reader(sock)
            self._gone.set()
            return
        for descriptor in descriptors:
            answering = asyncio.ensure_future(self._answer(ipc.socket_of(descriptor)))
            self._calls.add(answering)
            answering.add_done_callback(self._calls.discard)

    async def _answer(self, call: socket.socket) -> None:
        with suppress(OSError), ExitStack() as unless_admitted:
            unless_admitted.enter_context(call)
            try:
                match await ipc.receive(call):
                    case ipc.JoinTable(table):
                        session = self._tables.session_of(table)
                        await ipc.send(call, ipc.Response())
                        session.admit(call)
                        unless_admitted.pop_all()  # The socket is now the table's to close.
                    case ipc.OpenTable(options):
                        opened = await self._tables.open(options, self._guest)
                        await ipc.send(call, ipc.Response(opened.card.table))
                    case ipc.Exited(crash):
                        self.exited_cleanly = not crash
                        if crash:
                            log.error("A guest's app has crashed:\n%s", _quoted(crash))
                        await ipc.send(call, ipc.Response())
            except ProtocolError as error:
                await ipc.send(call, ipc.Response(problem=error.problem))

    async def _send_notices(self, sock: socket.socket, config: ipc.GuestConfig) -> None:
        """Only the latest list is ever waiting, so a process that is stuck costs no memory."""
        with suppress(OSError):
            await ipc.send(sock, config)
            while await self._notice_due.wait():
                self._notice_due.clear()
                await ipc.send(sock, ipc.TableList(self._tables.listings))
                while self._requests:
                    await ipc.send(sock, self._requests.pop())


def _quoted(trace: str) -> str:
    """An error may quote a guest, who must not be able to forge a line of the log."""
    return "\n".join(f"  | {repr(line)[1:-1]}" for line in trace.splitlines())


def _make_raw(pty: int) -> None:
    """From the start, so that no early key is echoed or turned into a signal."""
    tty.setraw(pty)
    modes = termios.tcgetattr(pty)
    modes[tty.OFLAG] |= termios.OPOST | termios.ONLCR
    termios.tcsetattr(pty, termios.TCSANOW, modes)

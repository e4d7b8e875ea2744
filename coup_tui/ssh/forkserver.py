"""The warm parent, from which each guest's process is forked.

It is a fresh interpreter with a bare environment, and is handed nothing but descriptors. So no
key, password or other guest's data is ever in the memory that guests inherit and share.
"""

import asyncio
import gc
import logging
import os
import signal
import socket
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress

from coup_tui.ssh import ipc

assert sys.platform != "win32"

log = logging.getLogger(__name__)

_ENVIRONMENT = {
    "PYTHONUTF8": "1",
    "COUP_NO_DISCOVERY": "1",
    "TEXTUAL_SMOOTH_SCROLL": "0",  # or the terminal would tell the app its size, past our limits
}
_TO_FIND_THE_CODE = ("PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE", "HOME", "LD_LIBRARY_PATH")


class ForkServer:
    """The server's end."""

    def __init__(self) -> None:
        self._parent: subprocess.Popen[bytes] | None = None
        self._line: socket.socket | None = None
        self._starting = asyncio.Lock()

    async def start(self) -> socket.socket:
        """The line to the parent, once it is warm. Hand it a pty and a channel, and it forks."""
        async with self._starting:
            if self._line and self._parent and self._parent.poll() is None:
                return self._line
            if self._parent:
                log.warning("The guests' parent process has ended: starting another.")
            self.close()
            line, theirs = ipc.pair()
            inherited = {name: os.environ[name] for name in _TO_FIND_THE_CODE if name in os.environ}
            try:
                with theirs:
                    self._parent = _start_parent(theirs, inherited | _ENVIRONMENT)
                if not await asyncio.get_running_loop().sock_recv(line, 1):
                    raise ConnectionResetError("the guests' parent process did not start")
            except BaseException:
                line.close()
                raise
            self._line = line
            return line

    def close(self) -> None:
        if self._line:
            self._line.close()
        if self._parent:
            self._parent.kill()
            self._parent.wait()
        self._line = self._parent = None


def _start_parent(line: socket.socket, environment: dict[str, str]) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=line.fileno(),
        stdout=subprocess.DEVNULL,
        env=environment,
        cwd="/",
        start_new_session=True,  # Ctrl+C in the server's terminal is for the server.
    )


def _serve(line: socket.socket, run_guest: Callable[[int, int], None]) -> None:
    """Fork for each request, until the server's end closes, as it does however the server ends."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # Nobody waits for a guest: leave no zombies.
    line.sendall(b".")
    while True:
        request, descriptors, _, _ = socket.recv_fds(line, 1, 2)
        if not request:
            return
        with suppress(OSError):  # With no room for a process, the server sees the pty close.
            if len(descriptors) == 2 and os.fork() == 0:
                try:
                    line.detach()  # It is descriptor 0, which the terminal is about to replace.
                    run_guest(*descriptors)
                finally:
                    os._exit(0)
        for descriptor in descriptors:
            os.close(descriptor)


def _main() -> None:
    gc.disable()  # A collection would leave holes, and filling them later copies shared pages.
    from coup_tui.ssh.guest import main

    main.load_everything()
    gc.freeze()
    line = socket.socket(fileno=0)
    line.setblocking(True)
    with suppress(ConnectionError):
        _serve(line, main.run_guest)


if __name__ == "__main__":
    _main()

"""The parent of the guests' processes. It loads the app once, and forks for each guest.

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
from contextlib import suppress

from coup_tui.ssh import ipc
from coup_tui.ssh.descriptors import DescriptorSender, receive_descriptors

log = logging.getLogger(__name__)

_ENVIRONMENT = {
    "PYTHONUTF8": "1",
    "COUP_NO_DISCOVERY": "1",
}
_TO_FIND_THE_CODE = ("PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE", "HOME", "LD_LIBRARY_PATH")


class ForkServer:
    """The server's handle on the parent process, which it starts again if it has died."""

    def __init__(self) -> None:
        self._parent: subprocess.Popen[bytes] | None = None
        self._sender: DescriptorSender | None = None
        self._starting = asyncio.Lock()

    async def start(self) -> DescriptorSender:
        """The way to the parent, once it has loaded. Send it `run_guest`'s arguments: it forks."""
        async with self._starting:
            if self._sender and self._parent and self._parent.poll() is None:
                return self._sender
            if self._parent:
                log.warning("The guests' parent process has ended: starting another.")
            self.close()
            sock, theirs = ipc.pair()
            try:
                with theirs:
                    self._parent = _start_parent(theirs)
                if not await asyncio.get_running_loop().sock_recv(sock, 1):
                    raise ConnectionResetError("the guests' parent process did not start")
            except BaseException:
                sock.close()
                raise
            self._sender = DescriptorSender(sock)
            return self._sender

    def close(self) -> None:
        if self._sender:
            self._sender.close()
        if self._parent:
            self._parent.kill()
            self._parent.wait()
        self._sender = self._parent = None


def _start_parent(sock: socket.socket) -> "subprocess.Popen[bytes]":
    inherited = {name: os.environ[name] for name in _TO_FIND_THE_CODE if name in os.environ}
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=sock.fileno(),
        stdout=subprocess.DEVNULL,
        env=inherited | _ENVIRONMENT,
        cwd="/",
        start_new_session=True,  # Ctrl+C in the server's terminal is for the server.
    )


def _main() -> None:
    """Fork for each request, until the server's end closes, as it does however the server ends."""
    gc.disable()  # A collection would leave holes, and filling them later copies shared pages.
    from coup_tui.ssh.guest.main import load_everything, run_guest

    load_everything()
    gc.freeze()
    sock = socket.socket(fileno=0)
    sock.setblocking(True)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # Nobody waits for a guest: leave no zombies.
    sock.sendall(b".")
    while True:
        descriptors = receive_descriptors(sock, 3)
        with suppress(OSError):  # With no room for a process, the server sees the pty close.
            if len(descriptors) == 3 and os.fork() == 0:
                try:
                    sock.detach()  # It is descriptor 0, which the terminal is about to replace.
                    run_guest(*descriptors)
                finally:
                    os._exit(0)
        for descriptor in descriptors:
            os.close(descriptor)


if __name__ == "__main__":
    with suppress(ConnectionError):
        _main()

"""A second line behind the backend, in case a screen ever lets a guest name a file or an address.

It stops the app's own mistakes. It is no sandbox for hostile code, which guests cannot run.
"""

import errno
import os
import sys
from typing import Any

_FORBIDDEN = frozenset(
    {
        *("socket.bind", "socket.connect", "socket.sendto", "socket.getaddrinfo"),
        *("os.exec", "os.fork", "os.forkpty", "os.posix_spawn", "os.system"),
        *("subprocess.Popen", "webbrowser.open"),
    }
)
_WATCHED = _FORBIDDEN | {"open", "os.listdir", "os.scandir"}
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT


def install(own: str, private: str) -> None:
    """From now on: no network, no programs, no writing but in `own`, no reading of `private`."""
    own, private = (os.path.join(os.path.realpath(folder), "") for folder in (own, private))

    def check(event: str, details: tuple[Any, ...]) -> None:
        if event not in _WATCHED:
            return
        if event in _FORBIDDEN:
            raise PermissionError(errno.EPERM, f"{event} is not for guests")
        if isinstance(details[0], int):  # a descriptor that is open already
            return
        path = os.path.join(os.path.realpath(os.fsdecode(details[0] or ".")), "")
        writing = event == "open" and details[2] & _WRITING
        if not path.startswith(own) and (writing or path.startswith(private)):
            raise PermissionError(errno.EACCES, "that file is not this guest's")

    sys.addaudithook(check)

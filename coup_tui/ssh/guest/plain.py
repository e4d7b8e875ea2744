"""The plain mode on a guest's pty, which starts raw."""

import asyncio
import os
import signal
import termios
import tty

from coup_tui.client.backend import Backend
from coup_tui.client.front_end import Task
from coup_tui.plain.app import PlainApp
from coup_tui.plain.console import Console

# Backspace erases a whole character, not its last byte. Python names this flag only from 3.13.
_IUTF8 = 0x4000


def plain_app(task: Task, backend: Backend, has_terminal: bool) -> PlainApp:
    modes = termios.tcgetattr(0)
    if has_terminal:  # The client has made that raw too, so this end must echo and edit lines.
        modes[tty.IFLAG] |= termios.ICRNL | _IUTF8
        modes[tty.LFLAG] |= termios.ICANON | termios.ECHO | termios.ISIG
        for key in (termios.VSUSP, termios.VQUIT):  # There is no shell to come back from.
            modes[tty.CC][key] = os.fpathconf(0, "PC_VDISABLE")
    else:
        modes[tty.OFLAG] &= ~termios.OPOST
    termios.tcsetattr(0, termios.TCSANOW, modes)
    app = PlainApp(task, Console(has_bell=has_terminal), backend=backend)
    asyncio.get_running_loop().add_signal_handler(signal.SIGINT, app.exit)
    return app

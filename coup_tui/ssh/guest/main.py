"""A guest's process, from the fork to its end."""

import asyncio
import gc
import os
import pkgutil
import resource
import signal
import socket
import sys
import traceback
from contextlib import suppress
from functools import partial
from importlib import import_module

from rich.cells import cell_len

from coup_protocol.crypto.primitives import SigningKey
from coup_tui.client.front_end import FrontEnd
from coup_tui.config.paths import settings_file
from coup_tui.config.settings_file import SettingsFile
from coup_tui.ssh import ipc
from coup_tui.ssh.descriptors import DescriptorSender
from coup_tui.ssh.guest import sandbox
from coup_tui.ssh.guest.app import GuestApp
from coup_tui.ssh.guest.backend import GuestBackend, serve_guest
from coup_tui.ssh.guest.plain import plain_app

_NOT_FOR_GUESTS: tuple[str, ...] = ("coup_tui.cli", "coup_tui.ssh", "coup_tui.__main__")
_NOT_FOR_GUESTS += ("coup_tui.web",)
_NOT_FOR_GUESTS += ("coup_protocol.net.transport.internet.",)  # These load iroh, if there is any.
_NICENESS = 5
_LOADED_LATE = ("filelock", "tomlkit", "textual.pilot", "textual.scrollbar")


def load_everything() -> None:
    """In the parent: load what every guest needs, so that they share it and start at once."""
    for name in ("coup_engine", "coup_protocol", "coup_tui"):
        for module in pkgutil.walk_packages(import_module(name).__path__, f"{name}."):
            if not module.name.startswith(_NOT_FOR_GUESTS):
                import_module(module.name)
    for name in _LOADED_LATE:
        import_module(name)
    # These build tables on first use: of letters' widths, and of OpenSSL's algorithms.
    cell_len("♛")
    SigningKey(bytes(32)).sign("nothing", b"")


def run_guest(terminal: int, notices: int, calls: int) -> None:
    """In the child: run the app on this pty. The arguments are descriptors."""
    # A hang-up must kill at once, whatever the app is busy with: that is how no guest outlives
    # its connection or the server.
    for number in (signal.SIGHUP, signal.SIGCHLD):
        signal.signal(number, signal.SIG_DFL)
    os.login_tty(terminal)
    _give_way_to_the_server()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    sys.dont_write_bytecode = True
    gc.enable()
    # Only Textual writes to the terminal, through sys.__stderr__.
    with open(os.devnull, "w") as sys.stderr:
        asyncio.run(_run(ipc.socket_of(notices), DescriptorSender(ipc.socket_of(calls))))


def _give_way_to_the_server() -> None:
    """It carries everybody's keys and moves, so it comes first."""
    os.nice(_NICENESS)
    # Linux may share the processor out by terminal first, where a process's own niceness is void.
    with suppress(OSError), open("/proc/self/autogroup", "w") as group:
        group.write(str(_NICENESS))


async def _run(notices: socket.socket, to_server: DescriptorSender) -> None:
    config = await ipc.receive(notices)
    assert isinstance(config, ipc.GuestConfig)
    try:
        _confine(config)
        backend = GuestBackend(to_server, config)
        task = partial(serve_guest, backend, config)
        is_plain = SettingsFile(settings_file()).load()[0].wants_plain_mode
        app = plain_app(task, backend, config.has_terminal) if is_plain else GuestApp(task, backend)
        listening = asyncio.create_task(_listen(notices, backend, app))
        await app.run_async()
        listening.cancel()
        crash = app.crash if isinstance(app, GuestApp) else ""
    except Exception:
        crash = traceback.format_exc()
    await ipc.call(to_server, ipc.Exited(crash))
    os._exit(0)  # A bot may still be thinking on a thread.


def _confine(config: ipc.GuestConfig) -> None:
    os.environ.clear()
    os.environ.update(config.environment)
    os.environ.setdefault("LANG", "C.UTF-8")
    os.environ.update(COUP_HOME=config.folder, USER=config.name or "Guest")
    # The sandbox cannot see the sockets of iroh, which is not Python.
    os.environ.update(COUP_NO_DISCOVERY="1", COUP_NO_INTERNET="1")
    with suppress(ValueError):  # The system's own limit may be lower still.
        resource.setrlimit(resource.RLIMIT_FSIZE, (config.disk_bytes, config.disk_bytes))
    sandbox.install(config.folder, config.private)


async def _listen(notices: socket.socket, backend: GuestBackend, app: FrontEnd) -> None:
    with suppress(OSError):
        while notice := await ipc.receive(notices):
            if isinstance(notice, ipc.TableList):
                backend.update(notice)
            elif isinstance(notice, ipc.Leave):
                if app.table_flow and not app.table_flow.session.is_solo:
                    await app.table_flow.session.leave()
                break
            elif isinstance(app, GuestApp):
                app.call_later(app.repaint)
    os._exit(0)

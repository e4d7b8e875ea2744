"""Starts the app from a command, and turns how it ended into an exit status."""

import gc
import io
import os
import sys
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, NoReturn, cast

import click

from coup_tui.cli.options import failure, saved_settings
from coup_tui.cli.output import OutputError

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

    from coup_tui.client.backend import Backend
    from coup_tui.client.front_end import FrontEnd, Task
    from coup_tui.fullscreen.app import CoupApp
    from coup_tui.plain.app import PlainApp
    from coup_tui.plain.console import Console
    from coup_tui.web.service import WebOptions

Check = Callable[[], Coroutine[Any, Any, object]]

_STARTING_SECONDS = 0.5


def launch(
    task: "Task | None" = None,
    *,
    backend: "Backend | None" = None,
    name: str | None = None,
    ascii_only: bool = False,
    plain: bool = False,
    check: Check | None = None,
    web: "WebOptions | None" = None,
    asks_name: bool = False,
) -> None:
    """Run the app until it ends.

    With no terminal only the plain mode can start. `check` looks for what else is wrong with the
    command, so that a script's log names the address or the port, if that is at fault.
    A command that `asks_name` does so once, of a newcomer who is at a terminal and has given none.
    """
    plain = plain or saved_settings().wants_plain_mode
    if not (plain or has_terminal()):
        _refuse(check)
    gc.disable()  # Until the first screen is up: what starting makes is nearly all kept.
    import asyncio

    from coup_tui.cli.web_options import add_phones
    from coup_tui.client.backend import Backend
    from coup_tui.client.naming import note_first_start
    from coup_tui.text import problem_text
    from coup_tui.text.encoding import encoding_of, is_unicode

    overrides: dict[str, str | bool] = {"name": name} if name else {}
    if ascii_only or not is_unicode(encoding_of(sys.__stderr__)):
        overrides["ascii"] = True
    backend = backend or Backend()
    add_phones(backend, web)
    _add_ssh(backend)
    if asks_name and not name and has_terminal():
        task = partial(_after_naming, task)
    console = _new_console() if plain else None
    app = _new_app(task, console, backend=backend, **overrides)
    note_first_start(app.file, backend.folder)
    with asyncio.Runner() as runner:
        runner.get_loop().call_later(_STARTING_SECONDS, _collect_garbage_again)
        runner.run(run_until_signal(app, is_plain=plain))
    if app.failure:
        raise click.ClickException(problem_text(app.failure))
    if console and console.failure:
        raise OutputError(*console.failure.args)
    sys.exit(1 if app.return_code is None else app.return_code)  # None: nobody asked it to end.


def _add_ssh(backend: "Backend") -> None:
    """Nothing listens until the player asks for it in a lobby."""
    if sys.platform != "win32" and not backend.ssh.can_serve:
        from coup_tui.ssh.own_table import SshService

        backend.ssh = SshService(backend)


async def _after_naming(task: "Task | None", app: "FrontEnd") -> object:
    from coup_tui.client.naming import ask_name, is_name_due

    first = ask_name if is_name_due(app) else None
    if task is None:
        await app.show_home(first)  # so that the question is asked over the home screen
        return None
    if first:
        await first(app)
    return await task(app)


def _new_console() -> "Console":
    from coup_tui.plain.console import Console

    return Console()


def _new_app(
    task: "Task | None", console: "Console | None", **options: Any
) -> "CoupApp | PlainApp":
    if console:
        from coup_tui.plain.app import PlainApp

        return PlainApp(task, console, **options)
    from coup_tui.fullscreen.app import CoupApp

    if all(os.get_terminal_size(1)):  # A serial line does not know its size.
        for variable in ("COLUMNS", "LINES"):  # Textual would trust them over the window.
            os.environ.pop(variable, None)
    return CoupApp(task, **options)


def _refuse(check: Check | None) -> NoReturn:
    import asyncio

    from coup_protocol import ProtocolError
    from coup_tui.text import _

    try:
        if check:
            asyncio.run(check())
    except ProtocolError as error:
        raise failure(error.problem) from None
    raise click.ClickException(
        _("Coup needs a terminal: use no pipe, and -t with ssh. Or add --plain, which needs none.")
    )


def _collect_garbage_again() -> None:
    gc.freeze()  # Later collections skip the modules, and so cannot delay a key for long.
    gc.enable()


async def run_until_signal(app: "CoupApp | PlainApp", *, is_plain: bool) -> None:
    """Run the app. A closed window or a `kill` ends it in good order, with its seat saved."""
    import asyncio
    import signal

    from coup_tui.client.suspending import can_suspend, suspend

    def stop(number: int) -> None:
        if not has_terminal():
            _discard_output()
        app.exit(return_code=128 + number)

    def pause() -> None:
        if not is_plain:
            from coup_tui.fullscreen.driver import step_aside

            step_aside(cast("CoupApp", app))
        suspend(app)

    if sys.platform != "win32":
        _outlast_a_hang_up()
        for number in (signal.SIGHUP, signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, stop, number)
        if can_suspend():
            asyncio.get_running_loop().add_signal_handler(signal.SIGTSTP, pause)
    await app.run_async()


def has_full_screen() -> bool:
    return has_terminal() and not saved_settings().wants_plain_mode


def has_terminal() -> bool:
    return all(os.isatty(stream) for stream in (0, 1, 2))


class _ForgivingFile(io.FileIO):
    def write(self, data: "ReadableBuffer", /) -> int:
        try:
            return super().write(data)
        except OSError:
            return memoryview(data).nbytes


def _outlast_a_hang_up() -> None:
    """A failed write ends Textual's writing thread, and the app then waits on it for ever.

    Such a write can come before the signal does. Textual draws on `sys.__stderr__`.
    """
    from coup_tui.text.encoding import KEEPING_WIDTH

    if usual := sys.__stderr__:
        terminal = io.BufferedWriter(_ForgivingFile(usual.fileno(), "w", closefd=False))
        sys.__stderr__ = io.TextIOWrapper(terminal, usual.encoding, KEEPING_WIDTH)  # type: ignore[misc]


def _discard_output() -> None:
    """Writing to a terminal that has hung up fails, and Textual still writes as it closes."""
    with suppress(OSError), open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), 1)
        os.dup2(nowhere.fileno(), 2)

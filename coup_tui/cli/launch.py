"""Starts the app from a command, and turns how it ended into an exit status."""

import gc
import io
import os
import sys
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NoReturn

import click

from coup_tui.cli.options import failure, saved_settings

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

    from coup_tui.client.backend import Backend
    from coup_tui.client.front_end import Task
    from coup_tui.fullscreen.app import CoupApp
    from coup_tui.plain.app import PlainApp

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
) -> None:
    """Run the app until it ends.

    With no terminal only the plain mode can start. `check` looks for what else is wrong with the
    command, so that a script's log names the address or the port, if that is at fault.
    """
    plain = plain or saved_settings().wants_plain_mode
    if not (plain or has_terminal()):
        _refuse(check)
    gc.disable()  # Until the first screen is up: what starting makes is nearly all kept.
    import asyncio

    from coup_tui.text import problem_text

    overrides: dict[str, str | bool] = {"name": name} if name else {}
    if ascii_only or not _terminal_takes_unicode():
        overrides["ascii"] = True
    app = _new_app(task, plain, backend=backend, **overrides)
    with asyncio.Runner() as runner:
        runner.get_loop().call_later(_STARTING_SECONDS, _collect_garbage_again)
        runner.run(run_until_signal(app))
    if app.failure:
        raise click.ClickException(problem_text(app.failure))
    sys.exit(app.return_code)


def _new_app(task: "Task | None", plain: bool, **options: Any) -> "CoupApp | PlainApp":
    if plain:
        from coup_tui.plain.app import PlainApp

        return PlainApp(task, **options)
    from coup_tui.fullscreen.app import CoupApp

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


async def run_until_signal(app: "CoupApp | PlainApp") -> None:
    """Run the app. A closed window or a `kill` ends it in good order, with its seat saved."""
    import asyncio
    import signal

    def stop(number: int) -> None:
        if not has_terminal():
            _discard_output()
        app.exit(return_code=128 + number)

    if sys.platform != "win32":
        _outlast_a_hang_up()
        for number in (signal.SIGHUP, signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, stop, number)
    await app.run_async()


def has_full_screen() -> bool:
    return has_terminal() and not saved_settings().wants_plain_mode


def has_terminal() -> bool:
    return all(os.isatty(stream) for stream in (0, 1, 2))


def _terminal_takes_unicode() -> bool:
    return "utf" in (getattr(sys.__stderr__, "encoding", None) or "utf").lower()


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
    if usual := sys.__stderr__:
        terminal = io.BufferedWriter(_ForgivingFile(usual.fileno(), "w", closefd=False))
        sys.__stderr__ = io.TextIOWrapper(terminal, usual.encoding, usual.errors)  # type: ignore[misc]


def _discard_output() -> None:
    """Writing to a terminal that has hung up fails, and Textual still writes as it closes."""
    with suppress(OSError), open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), 1)
        os.dup2(nowhere.fileno(), 2)

"""Starts the app from a command, and turns how it ended into an exit status."""

import os
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from coup_tui.app import CoupApp, Opening
    from coup_tui.venue import Venue


def launch(
    opening: "Opening | None" = None,
    *,
    venue: "Venue | None" = None,
    name: str | None = None,
    ascii_only: bool = False,
    check: Callable[[], Awaitable[object]] | None = None,
) -> None:
    """Run the app until it ends.

    With no terminal it cannot start. `check` then looks for what else is wrong with the command,
    so that a script's log names the address or the port, if that is at fault.
    """
    import asyncio

    from coup_protocol import ProtocolError
    from coup_tui.app import CoupApp
    from coup_tui.i18n import _, problem_text

    overrides: dict[str, str | bool] = {"name": name} if name else {}
    if ascii_only or not _terminal_takes_unicode():
        overrides["ascii"] = True
    app = CoupApp(opening, venue=venue, file=None, **overrides)
    if not has_terminal():
        try:
            if check:
                asyncio.run(_awaited(check))
        except ProtocolError as error:
            raise click.ClickException(problem_text(error.problem)) from None
        raise click.ClickException(
            _("Coup needs a terminal: run it with no pipe or redirection, and over ssh with -t.")
        )
    asyncio.run(run_until_signal(app))
    if app.failure:
        raise click.ClickException(problem_text(app.failure))
    sys.exit(app.return_code)


async def run_until_signal(app: "CoupApp") -> None:
    """Run the app. A closed window or a `kill` ends it in good order, with its seat saved."""
    import asyncio
    import signal

    def stop(number: int) -> None:
        if not has_terminal():
            _discard_output()
        app.exit(return_code=128 + number)

    if sys.platform != "win32":
        for number in (signal.SIGHUP, signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, stop, number)
    await app.run_async()


async def _awaited(check: Callable[[], Awaitable[object]]) -> None:
    await check()


def has_terminal() -> bool:
    return all(os.isatty(stream) for stream in (0, 1, 2))


def _terminal_takes_unicode() -> bool:
    return "utf" in (getattr(sys.__stderr__, "encoding", None) or "utf").lower()


def _discard_output() -> None:
    """Writing to a terminal that has hung up fails, and Textual still writes as it closes."""
    with suppress(OSError), open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), 1)
        os.dup2(nowhere.fileno(), 2)

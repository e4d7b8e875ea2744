"""The four ways to a table. Each returns when the player is back from it.

Each raises ProtocolError if there is no getting in, and returns a problem that the player has
already been shown, if one ended the stay. They run in a worker.
"""

import asyncio
from collections.abc import Coroutine
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from coup_protocol import Problem, ProtocolError, Reason
from coup_protocol.wire.limits import MAX_PASSPHRASE
from coup_tui.fullscreen.screens.dialogs import Ask, Confirm, Notice
from coup_tui.fullscreen.table_screens import TableFlow
from coup_tui.text.i18n import _, problem_text

if TYPE_CHECKING:
    from coup_protocol.net import Address, SavedSeat, Session, TableOptions
    from coup_tui.fullscreen.app import CoupApp


async def play(app: "CoupApp", options: "TableOptions") -> Problem | None:
    return await TableFlow(
        app, await app.backend.solo(app.settings.name, _titled(app, options))
    ).run()


async def host(app: "CoupApp", options: "TableOptions") -> Problem | None:
    return await TableFlow(
        app, await app.backend.host(app.settings.name, _titled(app, options))
    ).run()


async def resume(app: "CoupApp", saved: "SavedSeat") -> Problem | None:
    return await TableFlow(app, await app.backend.resume(saved)).run()


async def join(
    app: "CoupApp",
    address: "Address",
    *,
    watch: bool = False,
    passphrase: str = "",
    offers_other_ways: bool = True,
) -> Problem | None:
    """The other ways in are to watch a full table, and to join an open one with no passphrase."""
    while True:
        try:
            joining = app.backend.join(app.settings.name, address, watch, passphrase)
            session = await _unless_cancelled(app, joining)
        except ProtocolError as error:
            problem = error.problem
            if problem.reason in (Reason.PASSPHRASE_NEEDED, Reason.PASSPHRASE_WRONG):
                passphrase = await _ask_passphrase(app, problem)
                goes_on = bool(passphrase)
            elif problem.reason is Reason.TABLE_FULL and offers_other_ways and not watch:
                goes_on = watch = await _offer_to_watch(app)
            elif problem.reason is Reason.PASSPHRASE_UNKNOWN and offers_other_ways:
                goes_on, passphrase = await _offer_no_passphrase(app, problem), ""
            else:
                raise
            if not goes_on:
                return problem
        else:
            return await TableFlow(app, session).run() if session else None


def _titled(app: "CoupApp", options: "TableOptions") -> "TableOptions":
    return replace(
        options, title=options.title or _("{name}'s table").format(name=app.settings.name)
    )


async def _unless_cancelled(
    app: "CoupApp", joining: Coroutine[Any, Any, "Session"]
) -> "Session | None":
    """An address where nothing answers takes seconds to fail, and Esc ends the wait."""
    waiting = Notice(_("Joining"), _("Knocking at the table…"), _("Cancel"))
    task = asyncio.ensure_future(joining)

    def cancel(_result: None) -> None:
        task.cancel()

    try:
        await app.push_screen(waiting, cancel)
        await asyncio.wait([task])
    finally:
        task.cancel()
    waiting.dismiss()
    return None if task.cancelled() else task.result()


async def _ask_passphrase(app: "CoupApp", problem: Problem) -> str:
    question = Ask(_("Passphrase"), problem_text(problem), limit=MAX_PASSPHRASE, secret=True)
    return await app.push_screen_wait(question) or ""


async def _offer_no_passphrase(app: "CoupApp", problem: Problem) -> bool:
    question = Confirm(_("Passphrase"), problem_text(problem), _("Join without one"), _("Back"))
    return bool(await app.push_screen_wait(question))


async def _offer_to_watch(app: "CoupApp") -> bool:
    text = _("You can watch, and sit down as soon as a seat is free.")
    return bool(
        await app.push_screen_wait(Confirm(_("The table is full"), text, _("Watch"), _("Back")))
    )

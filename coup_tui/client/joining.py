"""The four ways to a table. Each returns when the player is back from it.

Each raises ProtocolError if there is no getting in, and returns a problem that the player has
already been shown, if one ended the stay.
"""

import asyncio
import time
from dataclasses import replace

from coup_protocol import Problem, ProtocolError, Reason, Timers
from coup_protocol.net import Address, SavedSeat, TableOptions
from coup_protocol.wire.limits import MAX_PASSPHRASE, MAX_TIMER
from coup_tui.client.front_end import FrontEnd, Task, TextQuestion
from coup_tui.client.table_flow import TableFlow
from coup_tui.text import _, problem_text, say

USUAL_SOLO_GAME = TableOptions(timers=Timers(0, 0), bots=("normal",) * 3)
GAME_AFTER_TUTORIAL = replace(USUAL_SOLO_GAME, bots=("easy",) * 2)
SEATS_OFFERED = 2  # of the saved ones, to be resumed

_MAX_ADDRESS = 260


async def play(front: FrontEnd, options: TableOptions) -> Problem | None:
    session = await front.backend.solo(front.settings.name, _titled(front, options))
    return await front.attend(TableFlow(session))


async def host(front: FrontEnd, options: TableOptions) -> Problem | None:
    if saved := next(filter(_may_be_awaited, front.backend.saved_seats()), None):
        text = _("Your game at “{title}” is unfinished, and the others may be waiting for you.")
        question = _("Open a new table?"), text.format(title=saved.title)
        if not await front.confirm(*question, _("New table"), _("Resume")):
            return await resume(front, saved)
    session = await front.backend.host(front.settings.name, _titled(front, options))
    return await front.attend(TableFlow(session))


async def resume(front: FrontEnd, saved: SavedSeat) -> Problem | None:
    return await front.attend(TableFlow(await front.backend.resume(saved)))


async def join(
    front: FrontEnd,
    address: Address,
    *,
    watch: bool = False,
    passphrase: str = "",
    offers_other_ways: bool = True,
) -> Problem | None:
    """The other ways in are to watch a full table, and to join an open one with no passphrase."""
    while True:
        call = asyncio.create_task(
            front.backend.join(front.settings.name, address, watch, passphrase)
        )
        try:  # An address where nothing answers takes seconds to fail.
            await front.wait_for(call, _("Joining"), _("Knocking at the table…"))
        finally:
            call.cancel()
        try:
            session = None if call.cancelled() else call.result()
        except ProtocolError as error:
            problem, text = error.problem, problem_text(error.problem)
            if problem.reason in (Reason.PASSPHRASE_NEEDED, Reason.PASSPHRASE_WRONG):
                question = TextQuestion(_("Passphrase"), text, MAX_PASSPHRASE, is_secret=True)
                passphrase = await front.ask_text(question) or ""
                retry = bool(passphrase)
            elif problem.reason is Reason.TABLE_FULL and offers_other_ways and not watch:
                text = _("You can watch, and sit down as soon as a seat is free.")
                retry = await front.confirm(_("The table is full"), text, _("Watch"), _("Back"))
                watch = True
            elif problem.reason is Reason.PASSPHRASE_UNKNOWN and offers_other_ways:
                retry = await front.confirm(_("Passphrase"), text, _("Join without one"), _("Back"))
                passphrase = ""
            else:
                raise
            if not retry:
                return problem
        else:
            return await front.attend(TableFlow(session)) if session else None


async def attempt(front: FrontEnd, task: Task) -> None:
    """From a menu, to which the player comes back if there is no getting in."""
    try:
        await task(front)
    except ProtocolError as error:
        await front.inform(_("No way in"), say(problem_text(error.problem)))


def address_question(typed_before: str) -> TextQuestion:
    text = _("Type the address that the host's lobby shows, such as 192.168.1.20.")
    return TextQuestion(_("Join by address"), text, _MAX_ADDRESS, typed_before, check=_fault_in)


def _fault_in(address: str) -> str | None:
    try:
        Address.parse(address)
    except ProtocolError as error:
        return problem_text(error.problem)
    return None


def _may_be_awaited(saved: SavedSeat) -> bool:
    return not saved.solo and time.time() - saved.saved_at < MAX_TIMER


def _titled(front: FrontEnd, options: TableOptions) -> TableOptions:
    title = options.title or _("{name}'s table").format(name=front.settings.name)
    return replace(options, title=title)

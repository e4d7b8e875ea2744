"""The four ways to a table. Each returns when the player is back from it.

Each raises ProtocolError if there is no getting in, and returns a problem that the player has
already been shown, if one ended the stay.
"""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from coup_protocol import Problem, ProtocolError, Reason, Scene, Timers, clean
from coup_protocol.net import Address, SavedSeat, TableOptions
from coup_protocol.wire.limits import MAX_PASSPHRASE, MAX_TIMER, MAX_TITLE
from coup_tui.client import internet
from coup_tui.client.front_end import FrontEnd, Progress, Suggestion, Task, TextQuestion
from coup_tui.client.notices import STAGES
from coup_tui.client.table_flow import TableFlow
from coup_tui.client.ways_in import short_form
from coup_tui.config.known_addresses import KnownAddresses
from coup_tui.config.settings_file import relays_of
from coup_tui.text import _, problem_text, say

if TYPE_CHECKING:
    from coup_protocol.net import Session

USUAL_SOLO_GAME = TableOptions(timers=Timers(0, 0), bots=("normal",) * 3)
GAME_AFTER_TUTORIAL = replace(USUAL_SOLO_GAME, bots=("easy",) * 2)
SEATS_OFFERED = 2  # of the saved ones, to be resumed

_MAX_ADDRESS = 1000  # An invite may come inside a whole message from a chat.
_BAD_INVITE = (Reason.INVITE_CUT, Reason.INVITE_MISTYPED, Reason.INVITE_TOO_NEW)


async def play(front: FrontEnd, options: TableOptions) -> Problem | None:
    session = await front.backend.solo(front.settings.name, _titled(front, options))
    return await _attend_and_restart(front, session, options.bots)


async def _attend_and_restart(
    front: FrontEnd, session: "Session", levels: Sequence[str] = ()
) -> Problem | None:
    """A solo player may start again, any number of times, with the options then in force."""
    while True:
        problem = await front.attend(flow := TableFlow(session))
        if not flow.restarts:
            return problem
        options = _options_of(flow.last_scene, levels)
        session = await front.backend.solo(front.settings.name, options)


def _options_of(scene: Scene, levels: Sequence[str]) -> TableOptions:
    """`levels` are written in full, where a lobby cuts the name of a plug-in that is long."""
    lobby, whole = scene.lobby, {clean(level, MAX_TITLE): level for level in levels}
    bots = tuple(whole.get(member.level, member.level) for member in lobby.seated if member.added)
    match, hints = scene.evening.first_to, scene.evening.hints
    return TableOptions(lobby.title, lobby.rules, lobby.timers, bots, first_to=match, hints=hints)


async def host(
    front: FrontEnd, options: TableOptions, relays: Sequence[str] | None = None
) -> Problem | None:
    """Given `relays`, even none, the table is opened to the internet or not at all."""
    if saved := next(filter(may_be_awaited, front.backend.saved_seats()), None):
        text = _("Your game at “{title}” is unfinished, and somebody may be waiting for you.")
        question = _("Open a new table?"), text.format(title=saved.title)
        if not await front.confirm(*question, _("New table"), _("Resume")):
            return await resume(front, saved)
    session = await front.backend.host(front.settings.name, _titled(front, options))
    is_open = False
    try:
        is_open = relays is None or await internet.open_table(front, session, relays)
    finally:
        if not is_open:
            await session.leave()
    return await front.attend(TableFlow(session)) if is_open else None


async def host_on_internet(front: FrontEnd) -> Problem | None:
    if not await internet.agrees_to_open(front):
        return None
    return await host(front, TableOptions(), relays_of(front.settings))


async def resume(front: FrontEnd, saved: SavedSeat) -> Problem | None:
    return await _attend_and_restart(front, await front.backend.resume(saved))


async def join(
    front: FrontEnd,
    address: Address,
    *,
    watch: bool = False,
    passphrase: str = "",
    offers_other_ways: bool = True,
) -> Problem | None:
    """The other way in is to do without the given passphrase, at a table that has none."""
    was_full = False

    async def call(tell: Progress) -> "Session":
        return await front.backend.join(
            front.settings.name, address, watch, passphrase, lambda stage: tell(_(STAGES[stage]))
        )

    while True:
        try:  # An address where nothing answers takes seconds to fail.
            session = await front.wait_for(_("Joining"), call)
        except ProtocolError as error:
            problem, text = error.problem, problem_text(error.problem)
            if problem.reason in (Reason.PASSPHRASE_NEEDED, Reason.PASSPHRASE_WRONG):
                question = TextQuestion(_("Passphrase"), text, MAX_PASSPHRASE, is_secret=True)
                passphrase = await front.ask_text(question) or ""
                retry = bool(passphrase)
            elif problem.reason is Reason.TABLE_FULL and not watch:  # A 0.1.0 host keeps no line.
                retry = watch = was_full = True
            elif problem.reason is Reason.PASSPHRASE_UNKNOWN and offers_other_ways:
                retry = await front.confirm(_("Passphrase"), text, _("Join without one"), _("Back"))
                passphrase = ""
            else:
                raise
            if not retry:
                return problem
        else:
            break
    if session is None:
        return None
    if front.backend.allows_addresses:
        KnownAddresses(front.backend.folder.path).remember(address, session.scene.lobby.title)
    if was_full:
        front.announce(_("The table is full, so you watch. Sit down as soon as a seat is free."))
    return await front.attend(TableFlow(session))


async def attempt(front: FrontEnd, task: Task) -> None:
    """From a menu, to which the player comes back if there is no getting in."""
    try:
        await task(front)
    except ProtocolError as error:
        await front.inform(_("No way in"), say(problem_text(error.problem)))


async def ask_address(front: FrontEnd, typed_before: str = "") -> str | None:
    """A text that `Address.parse` reads, unless the player backs out."""

    def check(typed: str) -> str | None:
        problem = _problem_in(typed)
        return problem_text(problem) if problem else None

    def is_cut(typed: str) -> bool:
        problem = _problem_in(typed)
        return problem is not None and problem.reason is Reason.INVITE_CUT

    title = _("Join by invite or address")
    text = _("Paste the invite, or type the address in the host's lobby, such as 192.168.1.20.")
    question = TextQuestion(title, text, _MAX_ADDRESS, typed_before, check=check, is_cut=is_cut)
    known = KnownAddresses(front.backend.folder.path).load()
    suggestions = [Suggestion(short_form(each.address), each.title) for each in known]
    return await front.ask_text(question._replace(suggestions=suggestions))


def is_meant_as_invite(front: FrontEnd, pasted: str) -> bool:
    """For a paste that nobody asked for. Any word could be an address, so those do not count."""
    if not front.backend.allows_addresses:
        return False
    problem = _problem_in(pasted)
    return problem.reason in _BAD_INVITE if problem else Address.parse(pasted).is_invite


async def mend_invite(front: FrontEnd, pasted: str) -> str | None:
    """Like `ask_address`, which it skips if the paste will do as it is."""
    if _problem_in(pasted):
        return await ask_address(front, clean(pasted, _MAX_ADDRESS))
    return pasted


def _problem_in(address: str) -> Problem | None:
    try:
        Address.parse(address)
    except ProtocolError as error:
        return error.problem
    return None


def may_be_awaited(saved: SavedSeat) -> bool:
    return not saved.solo and time.time() - saved.saved_at < MAX_TIMER


def _titled(front: FrontEnd, options: TableOptions) -> TableOptions:
    title = options.title or _("{name}'s table").format(name=front.settings.name)
    return replace(options, title=title)

"""Sessions with no screen: a headless host, and a bot. They say what happens, a line at a time."""

import asyncio
import os
import signal
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress

import click

from coup_protocol import Problem, ProtocolError, Reason, net
from coup_protocol.core.state.lobby_rules import is_spent
from coup_tui.cli.options import failure
from coup_tui.client.notices import LOST_CONTACT, LOST_RACES

_GONE = (Reason.TABLE_CLOSED, Reason.TABLE_LOST)


def run(
    profile: net.Profile, options: net.TableOptions, bind: str, port: int, discovery: bool
) -> None:
    """Host a table until it closes: the one that a crash has left, if its players are waiting."""
    from coup_protocol.net.new_session import resume_headless

    async def resume_or_open() -> net.Session:
        session = await resume_headless(profile, options, port, discovery)
        if session:
            resumed.append(session)
            _say(_where(session))
            _say("resumed the table that its players were waiting for")
        return session or await open_table()

    async def open_table() -> net.Session:
        session = await net.host(profile, options, bind, port, discovery)
        _say(_where(session))
        return session

    resumed: list[net.Session] = []
    problem = _attend(resume_or_open)
    # Its players may have gone on under another host. That is no end of this machine's job.
    if resumed and problem and problem.reason in _GONE and not is_spent(resumed[0].scene.lobby):
        problem = _attend(open_table)
    _fail_unless_closed(problem)


def attend(enter: Callable[[], Awaitable[net.Session]]) -> None:
    """Stay at a table until it closes, or a signal says to leave. Any other ending is an error."""
    _fail_unless_closed(_attend(enter))


def _attend(enter: Callable[[], Awaitable[net.Session]]) -> Problem | None:
    try:
        return asyncio.run(_stay(enter))
    except ProtocolError as error:
        return error.problem


def _fail_unless_closed(problem: Problem | None) -> None:
    if problem and problem.reason is not Reason.TABLE_CLOSED:
        raise failure(problem)


async def _stay(enter: Callable[[], Awaitable[net.Session]]) -> Problem | None:
    staying = asyncio.current_task()
    assert staying
    with suppress(NotImplementedError):  # On Windows, asyncio cancels on Ctrl+C by itself.
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, staying.cancel)
    try:
        session = await enter()
    except asyncio.CancelledError:
        return None
    told: list[str] = []

    def tell_what_is_new() -> None:
        before, told[:] = told[:], _lines(session)
        for line in (line for line in told if line not in before):
            _say(line)

    session.subscribe(tell_what_is_new, _warn)
    tell_what_is_new()
    with suppress(asyncio.CancelledError):
        await session.until(lambda scene: scene.ended)
    with suppress(asyncio.CancelledError):  # A second signal does not wait for the goodbyes.
        await session.leave()
    return session.scene.problem


def _warn(problem: Problem) -> None:
    if problem.reason not in LOST_RACES:
        _say(str(problem), err=True)


def _say(line: str, *, err: bool = False) -> None:
    try:
        click.echo(line, err=err)
    except OSError:  # Whoever read the output has gone; the table has not.
        with open(os.devnull, "w") as nowhere:
            os.dup2(nowhere.fileno(), (sys.stderr if err else sys.stdout).fileno())


def _where(session: net.Session) -> str:
    if session.address is None:
        return "not listening"
    return f"listening on {session.address._replace(host=session.address.host or '0.0.0.0')}"


def _lines(session: net.Session) -> list[str]:
    scene = session.scene
    lines = [f"{member.name} is seated" for member in scene.lobby.seated]
    if scene.contact in LOST_CONTACT and not scene.ended:
        lines.append(LOST_CONTACT[scene.contact].log_line)
    elif scene.hosting and scene.lobby.term:
        lines.append(f"this machine is the host now, {_where(session)}")
    if not scene.can_hand_over:
        lines.append("no guest can be reached to take over as host: run coup doctor on one")
    if game := scene.game:
        names, title = [player.name for player in game.players], f"game {game.id[:4].hex()}"
        lines.append(f"{title} starts: {', '.join(names)}")
        lines += [f"{names[seat]} is away" for seat in game.absences]
        lines += [f"{title} goes on without {names[seat]}" for seat in game.dropped]
        if report := game.report:
            lines.append(f"{title} ends: {report.winner or 'nobody'} wins ({report.verdict})")
    return lines

"""Sessions with no screen: a headless host, and a bot. They say what happens, a line at a time."""

import asyncio
import os
import signal
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

import click

from coup_protocol import Contact, Problem, ProtocolError, Reason, Scene, net
from coup_protocol.core.state.lobby_rules import is_spent
from coup_tui.cli.options import failure
from coup_tui.cli.web_options import url_lines
from coup_tui.client.internet import ROUTE_NAMES
from coup_tui.client.notices import LOST_CONTACT, LOST_RACES, STAGES
from coup_tui.client.phones import Phones
from coup_tui.client.ways_in import keep_offering, ways_in

_Enter = Callable[[], Awaitable[net.Session]]
_Prepare = Callable[[net.Session], Awaitable[None]]

_GONE = (Reason.TABLE_CLOSED, Reason.TABLE_LOST)
_NO_INVITE = "no invite works: the host cannot be reached from the internet"
_NO_RELAY = "no relay answers"


def run(
    profile: net.Profile,
    options: net.TableOptions,
    bind: str,
    port: int,
    discovery: bool,
    relays: tuple[str, ...] | None = None,
    phones: Phones | None = None,
) -> None:
    """Host a table until it closes: the one that a crash has left, if its players are waiting.

    Given `relays`, even none, it is opened to the internet. `phones` serve if they listen already.
    """
    from coup_protocol.net.new_session import resume_headless

    async def resume_or_open() -> net.Session:
        session = await resume_headless(profile, options, port, discovery, serving.follow)
        if session:
            resumed.append(session)
            _say(_where(session))
            _say("resumed the table that its players were waiting for")
        return session or await open_table()

    async def open_table() -> net.Session:
        session = await net.host(profile, options, bind, port, discovery)
        _say(_where(session))
        return session

    async def go_online(session: net.Session) -> None:
        if relays is None:
            return
        # A resumed table has first to find out who its host is.
        scene = await session.until(lambda scene: scene.hosting or scene.relays is not None)
        try:
            if scene.relays is None and not scene.ended:
                await session.open_to_internet(relays)
        except ProtocolError as error:
            if session not in resumed:
                raise
            _warn(error.problem)  # Those who waited for it need no internet.

    resumed: list[net.Session] = []
    serving = phones if phones and phones.url else Phones()
    problem = _attend(resume_or_open, go_online, serving)
    # Its players may have gone on under another host. That is no end of this machine's job.
    if resumed and problem and problem.reason in _GONE and not is_spent(resumed[0].scene.lobby):
        problem = _attend(open_table, go_online, serving)
    _fail_unless_closed(problem)


def join(profile: net.Profile, table: net.Address, passphrase: str, discovery: bool) -> None:
    """Stay at a table until it closes, or a signal says to leave. Any other ending is an error."""

    def tell(stage: net.Stage) -> None:
        if table.is_invite:  # An address has but one thing to try, and its error names that.
            _say(STAGES[stage], err=True)

    enter = partial(net.join, profile, table, False, passphrase, discovery, on_progress=tell)
    _fail_unless_closed(_attend(enter))


def _attend(
    enter: _Enter, prepare: _Prepare | None = None, phones: Phones | None = None
) -> Problem | None:
    try:
        return asyncio.run(_stay(enter, prepare, phones or Phones()))
    except ProtocolError as error:
        return error.problem


def _fail_unless_closed(problem: Problem | None) -> None:
    if problem and problem.reason is not Reason.TABLE_CLOSED:
        raise failure(problem)


async def _stay(enter: _Enter, prepare: _Prepare | None, phones: Phones) -> Problem | None:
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
    routes: dict[str, str] = {}

    def tell_what_is_new() -> None:
        nonlocal routes
        routes = _routes(session.scene, routes)
        before, told[:] = told[:], _lines(session, routes)
        for line in (line for line in told if line not in before):
            _say(line)
        for trouble, news in _troubles_that_are_over(session.scene).items():
            if trouble in before:
                _say(news)

    session.subscribe(tell_what_is_new, _warn)
    tell_what_is_new()
    offering = asyncio.create_task(keep_offering(session, lambda: [phones.url]))
    try:
        with suppress(asyncio.CancelledError):
            await phones.follow(session)
            await phones.open()
            if prepare:
                await prepare(session)
            await session.until(lambda scene: scene.ended)
    finally:
        offering.cancel()
        with suppress(asyncio.CancelledError):  # A second signal does not wait for the goodbyes.
            await phones.follow(None)
            await session.leave()
            await phones.close()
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
        return "not listening" if session.scene.relays is None else "on the internet only"
    return f"listening on {session.address._replace(host=session.address.host or '0.0.0.0')}"


def _routes(scene: Scene, known: dict[str, str]) -> dict[str, str]:
    """By name. A route that is not measured just now, as in a game, is as it was last known."""
    routes = {m.name: known[m.name] for m in scene.lobby.members if m.name in known}
    for member in scene.lobby.members:
        if route := scene.routes.get(member.machine):
            routes[member.name] = ROUTE_NAMES[route.kind]
    return routes


def _lines(session: net.Session, routes: dict[str, str]) -> list[str]:
    scene = session.scene
    lines = [line for server in ways_in(scene, ()).phones[:1] for line in url_lines(server.url)]
    lines += [f"{member.name} is seated" for member in scene.lobby.seated]
    if scene.contact in LOST_CONTACT and not scene.ended:
        lines.append(LOST_CONTACT[scene.contact].log_line)
    elif scene.hosting and scene.lobby.term:
        lines.append(f"this machine is the host now, {_where(session)}")
    # A guest's log is no place for the table's secret. A headless host may have been succeeded.
    tells_invite = scene.hosting or (scene.me is None and scene.contact is Contact.TOGETHER)
    if tells_invite and scene.relays is not None and not scene.ended:
        lines.append(f"invite: {scene.invite}" if scene.invite else _NO_INVITE)
    lines += [_NO_RELAY] * scene.lacks_relay
    lines += [f"{name}'s route: {route}" for name, route in routes.items()]
    if not scene.can_hand_over:
        doctor = "coup doctor" if scene.relays is None else "coup doctor --internet"
        lines.append(f"no guest can be reached to take over as host: run {doctor} on one")
    if game := scene.game:
        names, title = [player.name for player in game.players], f"game {game.id[:4].hex()}"
        lines.append(f"{title} starts: {', '.join(names)}")
        lines += [f"{names[seat]} is away" for seat in game.absences]
        lines += [f"{title} goes on without {names[seat]}" for seat in game.dropped]
        if report := game.report:
            lines.append(f"{title} ends: {report.winner or 'nobody'} wins ({report.verdict})")
    return lines


def _troubles_that_are_over(scene: Scene) -> dict[str, str]:
    """What to say now, by the line that told of the trouble."""
    news = {} if scene.lacks_relay else {_NO_RELAY: "a relay answers again"}
    if scene.contact is Contact.TOGETHER:
        news |= {words.log_line: "in touch with the table" for words in LOST_CONTACT.values()}
    if (game := scene.game) and not game.report:
        here = (game.players[seat].name for seat in {*game.view.state.playing} - {*game.absences})
        news |= {f"{name} is away": f"{name} is back" for name in here}
    return {} if scene.ended else news

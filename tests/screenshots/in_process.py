"""Scenes of real games whose machines are all in this process. Each returns Ana's screen.

The script makes every move, as `normal` would, and one at a time. So a seed gives the same game.
"""

import asyncio
from collections import defaultdict
from contextlib import asynccontextmanager
from random import Random

from coup_engine import Verb
from coup_engine.bots import decide, load_policy
from coup_engine.questions import ChallengeWindow, ChooseAction
from coup_protocol import Timers, net
from coup_tui.client import joining
from coup_tui.client.backend import Backend
from coup_tui.fullscreen.screens.game import GameScreen
from coup_tui.fullscreen.screens.lobby import LobbyScreen
from coup_tui.fullscreen.screens.results import ResultsScreen
from coup_tui.fullscreen.widgets.banner import Banner
from tests.screenshots.seeding import seeded_sessions
from tests.support.friends import Friends, sees
from tests.support.pilot import on_screen, running, see, until

FRIENDS = ("Bo", "Cy", "Dee", "Eli", "Fay")
TITLE = "Friday night"
# Where each search begins. These seeds come to their moment, so no other game need be played.
SOLO_SEED, TABLE_SEED, RESULTS_SEED = 0, 12, 1


def solo(home):
    def has_a_choice(view):
        is_turn = isinstance(view.question, ChooseAction)
        return is_turn and 3 <= view.state.seats[0].coins < 7 and _is_under_way(view)

    async def attempt(folder):
        async with _against_bots(folder) as (pilot, sessions):
            if await _play_until(has_a_choice, sessions):
                return await _posed(pilot, "Your turn")
        return None

    return _first_to_succeed(attempt, home, SOLO_SEED)


def table(home):
    def is_attacked(view):
        turn = view.state.turn
        return (
            isinstance(view.question, ChallengeWindow)
            and (turn.action.verb, turn.target, turn.block) == (Verb.ASSASSINATE, 0, None)
            and "contessa" not in view.hand
            and view.unseen("contessa") > 0
            and _is_under_way(view)
        )

    async def attempt(folder):
        async with _among_friends(folder) as (pilot, sessions):
            if view := await _play_until(is_attacked, sessions):
                sessions[view.state.turn.actor].say("Nothing personal, Ana.")
                return await _posed(pilot, "Nothing personal", "Challenge")
        return None

    return _first_to_succeed(attempt, home, TABLE_SEED)


def results(home):
    async def attempt(folder):
        async with _against_bots(folder) as (pilot, sessions):
            await _play_until(lambda view: False, sessions, to_the_end=True)
            await on_screen(pilot, ResultsScreen)
            return await _posed(pilot)

    return _first_to_succeed(attempt, home, RESULTS_SEED)


def _is_under_way(view):
    state = view.state
    lost = sum(2 - seat.influence for seat in state.seats)
    return len(state.playing) == len(state.seats) and lost >= 2 and len(set(view.hand)) == 2


def _first_to_succeed(attempt, home, first_seed):
    for seed in range(first_seed, first_seed + 200):
        with seeded_sessions(seed):
            if rows := asyncio.run(attempt(home / str(seed))):
                if seed != first_seed:
                    print(f"To draw this sooner, begin at seed {seed}.")
                return rows
    raise AssertionError("No game came to such a moment.")


@asynccontextmanager
async def _against_bots(folder):
    """Its bots never get round to moving, so that the script can."""
    backend = Backend(net.Folder(folder), think=3600)
    options = net.TableOptions(TITLE, timers=Timers(0, 0), bots=("normal",) * 3)
    async with running(opening=lambda app: joining.play(app, options), backend=backend) as pilot:
        await on_screen(pilot, GameScreen)
        yield pilot, [pilot.app.table_flow.session]


@asynccontextmanager
async def _among_friends(folder):
    backend = Backend(net.Folder(folder), bind="127.0.0.1", port=0, discovery=False)
    options, friends = net.TableOptions(TITLE), Friends(folder)
    async with running(
        opening=lambda app: joining.host(app, options), backend=backend, size=(140, 42)
    ) as pilot:
        await on_screen(pilot, LobbyScreen)
        host = pilot.app.table_flow.session
        sessions = [host, *[await friends.join(host.address, name) for name in FRIENDS]]
        for session in sessions:
            session.set_ready(True)
        await on_screen(pilot, GameScreen)
        yield pilot, sessions
        await friends.go_home()


async def _play_until(is_the_moment, sessions, to_the_end=False):
    """Ana's view at that moment. None if anybody goes out first, or she loses a card."""
    ana, policies, random = sessions[0], defaultdict(load_policy("normal")), Random(0)
    while True:
        game = (await sees(ana, lambda s: s.game.report or s.game.view.state.question)).game
        state = game.view.state
        is_spoilt = state.seats[0].influence < 2 or len(state.playing) < len(state.seats)
        if game.report or (is_spoilt and not to_the_end):
            return None
        if is_the_moment(game.view):
            return game.view
        question, seat = state.question, state.question.seats[0]
        if seat < len(sessions):
            session = sessions[seat]
            asked = (await sees(session, lambda s, q=question: _is_asked(s.game, q))).game
        else:
            session = ana
            asked = next(each for each in ana._node.bot_questions() if each.seat == seat)
        move = decide(policies[seat], asked.view, asked.events, random)
        session._node.decide(game.id, seat, question.number, move)
        session._driver.wake()
        await sees(ana, lambda s, before=question: s.game.view.state.question != before)


def _is_asked(game, question):
    return game and game.asked and game.view.question.number == question.number


async def _posed(pilot, *phrases):
    """The script is quicker than people, so the banners of earlier turns have to run out."""
    await see(pilot, *phrases)
    await until(pilot, lambda: not any(each.display for each in pilot.app.screen.query(Banner)))
    await pilot.pause()
    with pilot.app._context():
        update = pilot.app.screen._compositor.render_full_update()
    return [[segment for strip in row for segment in strip] for row in update.strips]

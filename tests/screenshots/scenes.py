"""The scenes of the README's pictures. Each yields the app's Pilot once it is posed."""

from collections import defaultdict
from contextlib import asynccontextmanager
from random import Random

from coup_engine import Rules, Verb
from coup_engine.bots import decide, load_policy
from coup_engine.events import is_visible
from coup_engine.questions import ChallengeWindow, ChooseAction
from coup_protocol import Timers, net
from coup_tui.client import joining
from coup_tui.client.backend import Backend
from coup_tui.client.ways_in import join_command
from coup_tui.fullscreen.screens.game import GameScreen
from coup_tui.fullscreen.screens.lobby import LobbyScreen
from coup_tui.fullscreen.screens.results import ResultsScreen
from tests.support.friends import Friends, sees
from tests.support.open_table import OpenTable
from tests.support.pilot import on_screen, running, see

NAMES = ("Ana", "Bo", "Cy", "Dee", "Eli", "Fay")
TITLE = "Friday night"
EXAMPLE_ADDRESS = net.Address("192.168.1.20", 7717)


def _players(seed):
    """A function from a seat's view and events to the move that a bot would make there."""
    policies, random = defaultdict(load_policy("normal")), Random(seed)
    return lambda view, events: decide(policies[view.seat], view, events, random)


def _first_game_that_reaches(is_the_moment, seats):
    """Its seed and its moves so far. Cards are open to this script, so the same game comes up."""
    for seed in range(1000):
        game, choose, moves = OpenTable.dealt(NAMES[:seats], seed=seed).game, _players(seed), []
        while game.view(0).state.seats[0].influence == 2 and game.state.winner is None:
            if is_the_moment(game.view(0)):
                return seed, moves
            seat = game.state.question.seats[-1]
            events = [event for event in game.events if is_visible(event, seat)]
            moves.append((seat, choose(game.view(seat), events)))
            game.play(*moves[-1])
    raise AssertionError("No game came to such a moment.")


@asynccontextmanager
async def _table(size, seats, seconds, is_the_moment, chat):
    seed, (*moves, last) = _first_game_that_reaches(is_the_moment, seats)
    table = OpenTable.dealt(NAMES[:seats], seed=seed, seconds=seconds)
    async with running(lambda: GameScreen(table), size=size) as pilot:
        for move in moves:
            table.move(*move)
        await pilot.pause()
        table.move(*last)
        table.chat(NAMES[last[0]], chat)
        await pilot.pause()
        yield pilot


def _is_under_way(view):
    state = view.state
    lost = sum(2 - seat.influence for seat in state.seats)
    return len(state.playing) == len(state.seats) and lost >= 2 and len(set(view.hand)) == 2


def table(_home):
    def is_attacked(view):
        turn = view.state.turn
        return (
            isinstance(view.question, ChallengeWindow)
            and (turn.action.verb, turn.target, turn.block) == (Verb.ASSASSINATE, 0, None)
            and "contessa" not in view.hand
            and view.unseen("contessa") > 0
            and _is_under_way(view)
        )

    return _table((140, 42), 6, 20, is_attacked, "Nothing personal, Ana.")


def small_table(_home):
    def has_a_choice(view):
        is_turn = isinstance(view.question, ChooseAction)
        return is_turn and 3 <= view.state.seats[0].coins < 7 and _is_under_way(view)

    return _table((80, 24), 4, 60, has_a_choice, "Everybody is a Duke tonight.")


class _AtHome(Backend):
    """It listens on loopback, and shows an address like that of a home network."""

    def invitations(self, session):
        return [join_command(EXAMPLE_ADDRESS)]


@asynccontextmanager
async def lobby(home):
    backend = _AtHome(net.Folder(home), bind="127.0.0.1", port=0, entropy=Random(0).randbytes)
    options = net.TableOptions(TITLE, Rules(inquisitor=True), bots=("hard",))
    friends = Friends(home)
    async with running(opening=lambda app: joining.host(app, options), backend=backend) as pilot:
        await on_screen(pilot, LobbyScreen)
        host = pilot.app.table_flow.session
        for name, words in (("Bo", "No mercy tonight."), ("Cy", "Wait for Dee!"), ("Dee", "Here.")):
            friend = await friends.join(host.address, name)
            friend.set_ready(name != "Dee")
            friend.say(words)
            await see(pilot, words)
        await pilot.pause()
        yield pilot
        await friends.go_home()


@asynccontextmanager
async def results(home):
    """A real game. Its bots never get round to moving, so that this script can, in one order."""
    backend = Backend(net.Folder(home), think=3600, entropy=Random(1).randbytes)
    options = net.TableOptions(TITLE, timers=Timers(0, 0), bots=("normal",) * 3)
    async with running(opening=lambda app: joining.play(app, options), backend=backend) as pilot:
        await on_screen(pilot, GameScreen)
        session, choose = pilot.app.table_flow.session, _players(1)
        node = session._node
        while True:
            scene = await sees(session, lambda s: s.game.report or s.game.view.state.question)
            if scene.game.report:
                break
            game, question = scene.game, scene.game.view.state.question
            asked = game if game.asked else min(node.bot_questions(), key=lambda q: q.seat)
            move = choose(asked.view, asked.events)
            node.decide(game.id, asked.view.seat, question.number, move)
            session._driver.wake()
            await sees(session, lambda s, before=question: s.game.view.state.question != before)
        await on_screen(pilot, ResultsScreen)
        yield pilot


PICTURES = {
    "table": (table, "A game of six in a large terminal"),
    "table-80x24": (small_table, "A turn in a terminal of 80×24"),
    "lobby": (lobby, "The lobby"),
    "results": (results, "The results, with every bluff marked"),
}

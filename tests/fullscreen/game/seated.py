"""Opens the real game screen on a table with open cards."""

from random import Random

from coup_engine import Rules
from coup_engine.moves import CHALLENGE, PASS
from coup_tui.fullscreen.screens.game import GameScreen
from tests.support.pilot import running

SEATS = """
seat Ana 3 duke captain
seat Bo 3 assassin contessa
seat Cy 2 duke contessa
"""
BO_TO_PLAY = SEATS + "Ana income\n"
LONG_NAMES = ["Maximilienne-Zoë", "小明小明小明小明", *(f"Wolfgang Amade {n}" for n in range(8))]
EVERYTHING = Rules(inquisitor=True, reformation=True)


def random_game(table, seed):
    """Plays to the end, and stops at each position on the way."""
    random = Random(seed)
    while question := table.game.state.question:
        yield question
        seat = question.seats[-1]
        move = random.choice(table.game.view(seat).moves)
        table.move(seat, PASS if move == CHALLENGE and random.random() < 0.8 else move)


def seated(table, **options):
    return running(lambda: GameScreen(table), **options)


def text_in(pilot, region):
    """What a player sees in this part of the screen."""
    with pilot.app._context():
        strips = pilot.app.screen._compositor.render_strips()[region.y : region.bottom]
    return "\n".join(strip.crop(region.x, region.right).text for strip in strips)


def playing(session, results, **options):
    """The same, and what the screen ends with is added to `results`."""

    async def opening(app):
        results.append(await app.push_screen_wait(GameScreen(session)))

    return running(opening=opening, **options)

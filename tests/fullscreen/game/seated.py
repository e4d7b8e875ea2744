"""Opens the real game screen on a table with open cards."""

from coup_tui.fullscreen.screens.game import GameScreen
from tests.support.pilot import running

SEATS = """
seat Ana 3 duke captain
seat Bo 3 assassin contessa
seat Cy 2 duke contessa
"""
BO_TO_PLAY = SEATS + "Ana income\n"


def seated(table, **options):
    return running(lambda: GameScreen(table), **options)


def playing(session, results, **options):
    """The same, and what the screen ends with is added to `results`."""

    async def opening(app):
        results.append(await app.push_screen_wait(GameScreen(session)))

    return running(opening=opening, **options)

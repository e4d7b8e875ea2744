"""A question that is asked while the machines still shuffle, so that nobody waits for them."""

from msgspec.structs import replace

from coup_engine import inputs
from coup_engine.operations import Draw
from coup_protocol import GameScene


def asked_early(game: GameScene) -> GameScene:
    """The game as the open draw will leave it, if that asks this player. Otherwise the game itself.

    A draw for other seats shows this player nothing, so it cannot bear on the answer. Only public
    state decides whether to ask, so the moment of asking tells of no card.
    """
    view, draw = game.view, game.view.state.operation
    if not isinstance(draw, Draw) or view.seat in dict(draw.counts):
        return game
    state, events = inputs.finish(view.state)
    ahead = replace(view, state=state)
    if events or ahead.question is None:  # The story has to be told before the question.
        return game
    return replace(game, view=ahead, asked=game.pause is None)

"""What `hard` knows of the others, from game to game at a real table."""

import pytest

from coup_engine import Character, Move, Verb
from coup_engine.bots.judgement import Judgement
from coup_engine.bots.reputation import LIES, Reputation
from tests.support.sessions import report, sees


@pytest.fixture
def recalled(monkeypatch):
    """The reputations with which `hard` made each of its choices."""
    found = []

    def judge(beliefs, moves, reputations):
        found.append(dict(reputations))
        return Judgement(beliefs, moves, reputations)

    monkeypatch.setattr("coup_engine.bots.levels.Judgement", judge)
    return found


async def always_tax(session):
    """Play a game so, and give the seat, its claims and its lies."""
    last = session.scene.game if report(session.scene) else None
    session.set_ready(True)
    await sees(session, lambda s: s.game and (last is None or s.game.id != last.id))
    taxes = lies = 0
    while not report(scene := await sees(session, lambda s: report(s) or s.game.asked)):
        view = scene.game.view
        move = Move(Verb.TAX) if Move(Verb.TAX) in view.moves else view.default_move()
        if move.verb is Verb.BLOCK:
            move = Move(Verb.PASS)
        if move.verb is Verb.KEEP:
            move = Move(Verb.KEEP, cards=(Character.CONTESSA,))
        taxes += move.verb is Verb.TAX
        lies += view.is_bluff(move)
        session.play(view.question.number, move)
        await sees(session, lambda later: later is not scene)
    return scene.game.view.seat, taxes, lies


async def test_hard_learns_of_lies_once_the_hands_are_open_and_knows_the_liar_again(club, recalled):
    host = await club.host("Ana", bots=("hard",), start_at=2)
    seat, taxes, lies = await always_tax(host)
    assert lies
    assert recalled
    assert {known for each in recalled for known in each.values()} == {Reputation()}

    recalled.clear()
    host.rename("Anna")
    await sees(host, lambda scene: scene.me.name == "Anna")
    seat, *_ = await always_tax(host)
    (known,) = {each[seat] for each in recalled}
    assert (known.games, known.cases[LIES], known.yes[LIES]) == (1, taxes, lies)

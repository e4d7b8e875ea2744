"""Situations that more than one test needs."""

from itertools import count

import pytest

from coup_engine import Character, Move, Verb
from coup_engine.moves import CHALLENGE, PASS
from coup_protocol import Kind, Timers
from coup_protocol.core.records import verify
from tests.simulation.world import World

UNTIMED = Timers(0, 0, grace=15)
VERSION_1 = {"old_copies": ("Ana",)}

each_version = pytest.mark.parametrize("version", [VERSION_1, {}], ids=["version 1", "version 2"])


def still_table(seats, **options):
    """A dealt table of people who do nothing until the test moves them."""
    world = World.seated(seats, kind=Kind.HUMAN, **{"timers": UNTIMED, **options})
    for process in world.processes:
        process.is_idle = True
    assert world.run_until(lambda: world.host.game.referee.play.state.question)
    world.run_for(0.5)
    for process in world.processes:
        process.notices.clear()
    return world


def seat_of(process):
    return process.game.seats.own_seat


def on_turn(world):
    actor = world.host.game.referee.play.state.turn.actor
    return next(process for process in world.up if seat_of(process) == actor)


def make_move(process, move, settle=0.3):
    game = process.scene.game
    process.node.decide(game.id, game.view.seat, game.view.question.number, move)
    process.work()
    process.world.run_for(settle)


def pass_the_turn_to(world, process):
    while (actor := on_turn(world)) is not process:
        make_move(actor, Move(Verb.INCOME))


def key_of(process):
    return process.node_state.key.public


def hand_of(process):
    return process.scene.game.view.hand


def table_where(holds, seats, **options):
    """The first still table of which this is true."""
    return next(w for seed in count() if holds(w := still_table(seats, seed=seed, **options)))


def all_pass(world):
    while asked := [p for p in world.up if p.scene.game.asked and PASS in p.scene.game.view.moves]:
        make_move(asked[0], PASS)


def catch_bluffing(world, liar, challenger):
    """The liar claims what it lacks, and is challenged. It is yet to answer."""
    pass_the_turn_to(world, liar)
    claims = {
        Character.DUKE: Move(Verb.TAX),
        Character.CAPTAIN: Move(Verb.STEAL, seat_of(challenger)),
        liar.game.referee.start.rules.fifth: Move(Verb.EXCHANGE),
    }
    make_move(liar, next(move for card, move in claims.items() if card not in hand_of(liar)))
    make_move(challenger, CHALLENGE)


def concede(liar):
    make_move(liar, liar.scene.game.view.moves[0], settle=1)


def finish_together(world, processes):
    """Play to the end, and return the one report that these processes' records give."""
    wake(world)
    assert world.run_until(lambda: all(process.game.report for process in processes))
    (report,) = {verify(process.record) for process in processes}
    return report


def wake(world):
    for process in world.processes:
        process.is_idle = False


def minority_plays_on(**version):
    """Cut off with one guest, the host has that guest show a card. The rest never hear of it."""
    world = still_table(5, **version)
    host, guest = world.processes[:2]
    pass_the_turn_to(world, guest)
    make_move(guest, Move(Verb.TAX))
    world.network.split([host, guest])
    make_move(host, CHALLENGE)
    make_move(guest, guest.scene.game.view.moves[0])
    assert world.run_until(lambda: world.host is not host)
    make_move(world.host, CHALLENGE)
    world.network.mend()
    wake(world)
    return world

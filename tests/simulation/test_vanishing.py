"""A seat, or the host, vanishes at every position of a game's log."""

from functools import cache
from itertools import count

import pytest

from coup_engine import Rules
from coup_engine import operations as ops
from coup_protocol import Verdict
from tests.simulation.checkers import check_all
from tests.simulation.world import World

# A headless host makes a majority possible at a table of two.
TABLES = {
    "inquisitor": (3, Rules(inquisitor=True), {ops.Show, ops.Arrange, ops.Return, ops.Retire}),
    "draft": (2, Rules(), {ops.Pick, ops.Arrange, ops.Return}),
}
ALWAYS = {ops.Begin, ops.Draw, ops.TurnOver}
PARTS = 4  # so that several workers share the positions


def table(seats, rules, seed):
    world = World.seated(seats, seed, headless=True, rules=rules)
    for process in world.processes:
        process.longest_thought = 0.02
    return world


@cache
def a_full_game(name):
    """The seed and length of a short game that has every card operation of these rules."""
    seats, rules, wanted = TABLES[name]
    for seed in range(300):
        world = table(seats, rules, seed)
        referee = world.host.game.referee
        world.finish()
        done = {type(beat.operation) for beat in referee.changes}
        if wanted | ALWAYS <= done and len(referee.chain) < 30 * seats:
            return seed, len(referee.chain)
    raise AssertionError("no game has every operation")


def run_to_position(world, position):
    referee = world.host.game.referee
    assert world.run_until(lambda: len(referee.chain) >= position)
    return referee


def an_awaited_guest(world):
    referee = world.host.game.referee
    return world.processes[1 + min(referee.play.waiting)]


def check_the_others_finish(world, dropped):
    survivors = world.up
    assert world.finish()
    check_all(world)
    (report,) = {process.game.report for process in survivors}
    assert report.is_fair
    assert set(report.dropped) <= dropped
    return report


@pytest.mark.parametrize("part", range(PARTS))
@pytest.mark.parametrize("name", TABLES)
def test_the_awaited_seat_vanishes(name, part):
    seed, length = a_full_game(name)
    for position in range(1 + part, length, PARTS):
        world = table(*TABLES[name][:2], seed)
        is_decided = run_to_position(world, position).play.state.winner is not None
        victim = an_awaited_guest(world)
        victim.crash(power_cut=True)
        report = check_the_others_finish(world, {victim.name})
        assert not (is_decided and report.dropped), position


@pytest.mark.parametrize("part", range(PARTS))
@pytest.mark.parametrize("name", TABLES)
def test_the_host_vanishes(name, part):
    seed, length = a_full_game(name)
    for position in range(1 + part, length, PARTS):
        world = table(*TABLES[name][:2], seed)
        run_to_position(world, position)
        if position == 1:  # Until they have its first entry, the guests are in no game.
            world.run_until(lambda world=world: all(p.game for p in world.processes))
        world.host.crash()
        assert check_the_others_finish(world, set()).verdict is Verdict.FAIR, position


@pytest.mark.parametrize("second", ["seat", "host"])
def test_somebody_vanishes_during_a_rebuild(second):
    positions = 0
    for offset in count():
        world = table(4, Rules(), seed=1)
        world.run_to_turn(2)
        first, referee = world.processes[-1], world.host.game.referee
        first.leave()
        world.run_until(lambda r=referee: isinstance(r.play.state.operation, ops.Rebuild))
        run_to_position(world, len(referee.chain) + offset)
        if not isinstance(referee.play.state.operation, ops.Rebuild):
            break
        victim = an_awaited_guest(world) if second == "seat" else world.host
        victim.crash()
        check_the_others_finish(world, {victim.name})
        positions += 1
    assert positions >= 12  # three seats strike, shuffle, blind and sift

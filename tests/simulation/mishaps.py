"""One mishap of a real room at a time. Unlike a storm's, its exact outcome can be required."""

from itertools import combinations

from coup_protocol import Contact, Kind
from coup_protocol.wire import limits
from tests.simulation.checkers import require
from tests.simulation.world import TIMERS

TIME_TO_RECOVER = 3 * limits.SILENCE + 3  # to notice, to call in vain once or twice, and to elect


def strike(world, random):
    """Returns False if the game was over too soon."""
    world.run_for(random.uniform(1, 6))
    if not all(process.node_state.own_game for process in _players(world)):
        return False
    for process in world.processes:
        process.goes_on = False
    mishap = random.choice((long_outage, one_can_be_called, new_addresses, closed_lid))
    world.extra_checks.append(mishap.__name__.replace("_", " "))
    mishap(world, random)
    for process in world.processes:  # Who missed the end of the table has nothing to wait for.
        process.goes_on = True
    require(world.finish(900), "the game ends", world.up)
    return True


def switch_off_the_network(world, random, seconds):
    """For everybody. They come back up to 3 s apart. Returns when the last one does, from now."""
    for process in random.sample(world.processes, len(world.processes)):
        world.network.split([process])
        world.clock.after(seconds, world.network.mend, [process])
        seconds, last = seconds + random.uniform(0, 3), seconds
    return last


def put_up_firewalls(world, processes):
    """As if they had always been there: the guests have to call each other anew."""
    world.network.firewalled.update(processes)
    guests = [process for process in world.up if not process.node.is_hosting]
    for one, other in combinations(guests, 2):
        world.network.reset(one, to=other)


def long_outage(world, random):
    game, players = world.host.game.id, _players(world)
    world.run_for(switch_off_the_network(world, random, random.uniform(1, 4) * TIMERS.grace))
    world.run_for(TIMERS.grace)
    # A machine with no person at it gives up after the grace, and is then dropped for that.
    people = [process for process in players if process.kind is Kind.HUMAN and process.seated]
    _require_seats(game, people, "a grace does not run while the table cannot play")


def one_can_be_called(world, random):
    host, game = world.host, world.host.game
    guests = [process for process in _players(world) if process is not host]
    put_up_firewalls(world, {*world.processes} - {random.choice(guests)})
    world.run_for(2 * limits.SILENCE)
    if len(guests) < 2 or not all(p.game.id == game.id and p.game.counts_me for p in guests):
        return
    host.leave() if random.random() < 0.5 else host.crash(power_cut=random.random() < 0.5)
    time = TIME_TO_RECOVER + 2 * len(guests)  # Each that cannot be called has its turn first.
    require(world.run_until(lambda: _are_together(guests), time), "one open port is enough", guests)


def new_addresses(world, random):
    game, players = world.host.game.id, _players(world)
    put_up_firewalls(world, [p for p in players if p is not world.host and random.random() < 0.5])
    for process in random.sample(players, random.randint(1, len(players))):
        world.network.move(process)
    world.run_for(limits.SILENCE + 1)
    is_found = world.run_until(lambda: _are_together(players), TIME_TO_RECOVER)
    require(is_found, "a machine that moves is found", players)
    _require_seats(game, players, "a machine that moves is found")


def closed_lid(world, random):
    players = _players(world)
    if len(players) < 5 or players[0].kind is Kind.BOT:  # The rest have to be able to play on.
        return new_addresses(world, random)
    sleeper, victim = random.sample(players, 2)
    seconds = random.uniform(limits.SILENCE, 2.5 * TIMERS.grace)
    sleeper.sleep(seconds)
    world.clock.after(random.uniform(0, seconds), victim.crash)
    world.run_for(seconds)
    awake = [process for process in players if process is not victim]
    is_back = world.run_until(lambda: _are_together(awake), TIME_TO_RECOVER)
    if not is_back and sleeper.seated is None:
        # A table turns away a host with no seat that it has dropped. That one stops after a grace.
        is_back = world.run_until(lambda: not sleeper.is_up, TIMERS.grace)
    has_closed = not any(process.is_up for process in awake if process is not sleeper)
    return require(is_back or has_closed, "a machine that wakes catches up", sleeper)


def _players(world):
    return [process for process in world.processes if process.name != "Watcher"]


def _are_together(processes):
    """Those that are still in a game all have one host, and the log as it was a moment ago."""
    playing = [p for p in processes if p.is_up and p.node_state.running_game]
    in_touch = all(p.scene.contact is Contact.TOGETHER for p in playing)
    return in_touch and len({p.node_state.position for p in playing}) < 2


def _require_seats(game, processes, rule):
    for process in processes:
        for copy in (process.node_state.game, process.node_state.previous):
            if copy and copy.id == game:
                names = {copy.referee.start.players[s].name for s in copy.referee.play.dropped}
                require(names.isdisjoint(each.name for each in processes), rule, names)

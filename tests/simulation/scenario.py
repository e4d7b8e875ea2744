"""One seed's story: a random table, a storm of faults, and then a calm in which it must finish."""

from random import Random

from coup_engine import Rules
from coup_protocol import Kind, Reason
from coup_protocol.core import effects as fx
from coup_protocol.wire import limits
from tests.simulation import dishonest, mishaps
from tests.simulation.checkers import check_all, require
from tests.simulation.pauses import use_the_clock
from tests.simulation.stories import key_of
from tests.simulation.world import NAMES, TIMERS, World


def run(seed, internet=False, pauses=False):
    """Play the seed out. Raises Violation if a rule is broken, and returns the world."""
    random = Random(f"table {seed}")
    world = _table(seed, random, internet)
    if pauses:
        use_the_clock(world, seed)
    elif random.random() < 0.2 and mishaps.strike(world, random):
        check_all(world)
        return world
    gentle = random.random() < 0.25
    storm = Storm(world, random)
    for _ in range(1 if gentle else random.randint(1, 6)):
        world.run_for(random.expovariate(1 / random.choice((0.3, 2.0, 5.0))))
        if world.up:
            random.choice(storm.gentle if gentle else storm.harsh)(random.choice(world.up))
    world.run_for(4 if gentle else random.uniform(0, 2 * TIMERS.grace))
    _calm(world, random, gentle)
    check_all(world)
    return world


def _table(seed, random, internet):
    seats = random.choice((2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 6, 8))
    rules = Rules(*(random.random() < odds for odds in (0.4, 0.3, 0.5, 0.2)))
    options = {
        "kind": random.choice((Kind.BOT, Kind.HUMAN)),
        "headless": random.random() < 0.4,
        "bots": random.random() < 0.2,
        "closes_after": random.choice((1, 1, 1, 2)),
    }
    world = World(seed, random.sample(NAMES[:seats], random.choice((0, 0, 0, 0, 1, 2))))
    (world.invite_some(seed) if internet else world).seat(seats, rules=rules, **options)
    world.rematches = True
    world.network.longest_delay = random.choice((0.002, 0.02, 0.15))
    for process in world.processes:
        process.longest_thought = random.choice((0.0, 0.2, 1.0))
        process.goes_on = random.random() < 0.2
    if random.random() < 0.2:
        world.join("Watcher", seated=random.random() < 0.5)
    return world


class Storm:
    def __init__(self, world, random):
        self.world, self.network, self.random = world, world.network, random
        self.gentle = (self.reset, self.blink, self.restart_soon, self.nap)
        self.harsh = (
            *self.gentle,
            self.crash,
            self.crash,
            self.crash_the_host,
            self.crash_the_host,
            self.crash_after_saving,
            self.crash_after_sending,
            self.unplug,
            self.partition,
            self.partition,
            self.leave,
            self.cheat,
            self.stall,
            self.doze,
            self.sleep,
            self.sleep_with_the_clock_stopped,
            self.put_up_firewalls,
            self.network.move,
            self.outage,
        )

    def reset(self, victim):
        self.network.reset(victim)

    def blink(self, victim):
        self._cut_off([victim], self.random.uniform(0, 3))

    def restart_soon(self, victim):
        victim.crash()
        self.world.clock.after(self.random.uniform(0, 3), victim.restart)

    def crash(self, victim):
        victim.crash(power_cut=self.random.random() < 0.3)
        self._maybe_restart(victim)

    def crash_the_host(self, victim):
        self.crash(self.world.host or victim)

    def crash_after_saving(self, victim):
        victim.dies_after = lambda effect: isinstance(effect, fx.SaveSent)
        self._maybe_restart(victim)

    def crash_after_sending(self, victim):
        victim.dies_after = lambda effect: isinstance(effect, fx.Send) and len(effect.data) > 200
        self._maybe_restart(victim)

    def unplug(self, victim):
        self._cut_off([victim], self._a_while())

    def partition(self, victim):
        some = [process for process in self.world.processes if self.random.random() < 0.4]
        self._cut_off([victim, *some], self._a_while())

    def leave(self, victim):
        victim.leave()

    def cheat(self, victim):
        dishonest.cheat_with_the_cards(victim, self.random.choice(dishonest.CAUGHT_AT_ONCE))

    def stall(self, victim):
        if all(process.is_honest for process in self.world.processes):
            dishonest.stall(victim)

    def doze(self, victim):
        victim.is_idle = True

    def nap(self, victim):
        victim.sleep(self.random.uniform(0, 6), clock_stops=self.random.random() < 0.5)

    def sleep(self, victim):
        victim.sleep(self._a_while())

    def sleep_with_the_clock_stopped(self, victim):
        victim.sleep(self._a_while(), clock_stops=True)

    def put_up_firewalls(self, victim):
        some = [process for process in self.world.processes if self.random.random() < 0.6]
        self.network.firewalled.update([victim, *some])

    def outage(self, victim):
        mishaps.switch_off_the_network(self.world, self.random, TIMERS.grace + self._a_while())

    def _cut_off(self, processes, seconds):
        self.network.split(processes)
        self.world.clock.after(seconds, self.network.mend, processes)

    def _maybe_restart(self, victim):
        if self.random.random() < 0.7:
            self.world.clock.after(self._a_while(), victim.restart)

    def _a_while(self):
        return self.random.uniform(0, self.random.choice((0.3, 1.0, 2.5)) * TIMERS.grace)


def _calm(world, random, gentle):
    assert world.run_until(lambda: not any(process.is_asleep for process in world.processes))
    world.network.mend()
    world.network.firewalled.clear()
    for process in world.processes:
        process.dies_after, process.is_idle, process.goes_on = lambda effect: False, False, True
        if random.random() < 0.5:
            process.restart()
    honest = [process for process in world.processes if process.is_honest]
    world.run_for(limits.SILENCE)  # for calls to get through
    could_finish, all_honest = _has_a_majority(world), honest == world.processes

    def is_over():
        """A cheat that is left alone at a table may keep its spectators waiting."""
        games = (process.node_state.running_game for process in honest if process.is_up)
        return not any(game and (all_honest or game.counts_me) for game in games)

    for _ in range(3):  # A late restart, or the next game, may follow.
        require(world.run_until(is_over, 900), "the game ends", [p for p in honest if p.is_up])
        world.run_for(2 * TIMERS.grace if world.up else 0)
    if could_finish and all_honest:
        gave_up = [p for p in could_finish if p.ending is Reason.OUTNUMBERED]
        rewound = any(process.ending is Reason.REWOUND for process in honest)
        went_on = any(process.went_on for process in honest)
        require(rewound or went_on or len(gave_up) < len(could_finish), "the game ends", gave_up)
    if gentle:
        # Who crashed before the `start` came had no seat saved, and so never came back.
        never_began = {key_of(p) for p in honest if p.node is None and p.game is None}
        for game in filter(None, (process.game for process in honest)):
            dropped = {
                game.referee.start.players[seat].machine for seat in game.referee.play.dropped
            }
            require(dropped <= never_began, "a short absence costs no seat", game.report)


def _has_a_majority(world):
    """The machines that are up and in the latest game, if they are more than half of it."""
    playing = [process for process in world.up if process.node_state.running_game]
    if not playing:
        return []
    latest = max(playing, key=lambda process: process.node_state.position.rank)
    counted = latest.game.referee.roster.machines
    here = [process for process in playing if process.node_state.key.public in counted]
    return here if 2 * len(here) > len(counted) else []

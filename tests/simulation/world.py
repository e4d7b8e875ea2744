"""A table of real nodes in virtual time. Everything that happens follows from the seed."""

from random import Random

from coup_engine import Rules
from coup_protocol import Kind, Lobby, Timers
from coup_protocol.core.node import Node
from coup_protocol.wire.extensions import INTERNET
from tests.simulation.checkers import Wiretap
from tests.simulation.network import Clock, Network
from tests.simulation.process import PORT, Process

TIMERS = Timers(turn=6, answer=4, grace=15)
RELAY = "https://relay.test/"
NAMES = ("Ana", "Bo", "Cy", "Dee", "Eli", "Flo", "Gus", "Hal", "Ida", "Jo")


class World:
    def __init__(self, seed=0, old_copies=(), invited=()):
        """Those named in `old_copies` know no extension, so their games are of version 1.

        If any are `invited`, the table is open to the internet, and they are on no LAN.
        """
        self.old_copies, self.invited = old_copies, invited
        self.lan_only = set()  # by name
        self.extensions_of_old_copies = frozenset()
        self.random = Random(seed)
        self.clock = Clock()
        self.network = Network(self.clock, self.random)
        self.processes = []
        self.rematches = False
        self.has_discovery = True
        self.extra_checks = []  # those that only some seeds call for, by name
        self.wiretap = Wiretap()

    @classmethod
    def seated(cls, seats, seed=0, old_copies=(), invited=(), **options):
        return cls(seed, old_copies, invited).seat(seats, **options)

    def seat(self, seats, kind=Kind.BOT, headless=False, bots=0, **lobby):
        """A table whose first game has just begun. The host is the first process."""
        lobby = {"start_at": seats + bots, "closes_after": 1, **lobby}
        names = list(NAMES[:seats])
        host_name, seated = ("Host", None) if headless else (names.pop(0), True)
        self.open_table(host_name, kind, seated, ("random",) * bots, **lobby)
        for name in names:
            self.join(name, kind)
        assert self.run_until(lambda: self.host.game)
        return self

    def invite_some(self, seed):
        """Any of the guests, chosen apart from all else. Every machine can call every other."""
        random = Random(f"invited {seed}")
        self.invited = ["Watcher", *(name for name in NAMES if random.random() < 0.6)]
        self.extensions_of_old_copies = frozenset({INTERNET})
        return self

    @property
    def now(self):
        return self.clock.now

    @property
    def host(self):
        """The host of the latest term, or None."""
        hosts = [process for process in self.up if process.node.is_hosting]
        return max(hosts, key=lambda process: process.node_state.term, default=None)

    @property
    def up(self):
        return [process for process in self.processes if process.is_up]

    def open_table(self, name, kind=Kind.HUMAN, seated=True, bots=(), **lobby):
        process = self._add(name, kind, seated)
        config = process.new_config()
        lobby = {"rules": Rules(), "timers": TIMERS, **lobby}
        table = Lobby(self.random.randbytes(16), "Table", config.key.public, **lobby)
        node = Node.host(config, self.now, table, bots, (process.address, PORT))
        if self.invited:
            node.open_to_internet((RELAY,))
        process.run(node)
        return process

    def join(self, name, kind=Kind.HUMAN, seated=True, passphrase="", at=None):
        """Returns once it is in, or has been turned away."""
        host, process = at or self.host, self._add(name, kind, seated)
        process.is_invited = name in self.invited
        node = Node.join(process.new_config(passphrase), self.now, *process.way_to(host))
        node.listening(*process.listens_at)
        process.run(node)
        assert self.run_until(lambda: process.node_state.lobby or not process.is_up)
        return process

    def run_until(self, condition, seconds=600):
        return self.clock.run_until(condition, seconds)

    def run_for(self, seconds):
        self.clock.run_until(lambda: False, seconds)

    def run_to_turn(self, number):
        game = self.host.game
        assert self.run_until(lambda: game.referee.play.state.turn.number >= number)

    def finish(self, seconds=600):
        """Run until nobody is in a game. Returns whether that came about."""
        self.run_for(0.1)
        return self.run_until(lambda: not any(p.node_state.running_game for p in self.up), seconds)

    def watch_sending(self, process, data):
        self.wiretap.hear(process, data)

    def _add(self, name, kind, seated):
        process = Process(self, name, kind, seated)
        self.processes.append(process)
        self.network.processes[process.address] = process
        return process

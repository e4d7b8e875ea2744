"""One simulated process: a real node, a disk that outlives it, and a player at its keys."""

from functools import cached_property
from math import inf
from random import Random

from coup_engine.bots import load_policy
from coup_protocol import Kind
from coup_protocol.core import effects as fx
from coup_protocol.core.config import NodeConfig
from coup_protocol.core.node import Node
from coup_protocol.core.saved import SavedGame
from coup_protocol.crypto.primitives import SigningKey
from coup_protocol.log import record
from coup_protocol.wire import frames
from coup_protocol.wire.extensions import KNOWN
from coup_protocol.wire.lobby import Standby, Wish
from coup_protocol.wire.places import endpoint_address
from coup_protocol.wire.problems import ProtocolError

PORT = 7717
TICK = 0.25
DISCOVERY_TIME = 3.0


class Process:
    def __init__(self, world, name, kind=Kind.BOT, seated=True):
        """With `seated` None, it is a host with no seat."""
        self.world, self.name, self.kind, self.seated = world, name, kind, seated
        self.address = f"10.0.0.{len(world.processes) + 1}"
        self.is_invited = False
        self.random = Random(world.random.getrandbits(64))
        self.node = self.node_state = None
        self.ends = {}
        self.notices = []
        self.records, self.saved = {}, None  # the disk
        self.policy = load_policy("random")()
        self.longest_thought = 0.2
        self.is_idle = False  # nobody touches the keys
        self.goes_on = False  # when offered to go on without the others
        self.went_on = False
        self.is_asleep = False
        self.time_lost = 0.0  # by a clock that stopped
        self.is_honest = True
        self.send_past_the_filter = None  # of a coalition's member
        self.before_work = lambda: None
        self.dies_after = lambda effect: False
        self._thinking = set()
        self._written_at = -inf
        self._in_touch_at = world.now

    def __repr__(self):
        return self.name

    @property
    def is_up(self):
        return self.node is not None and self.node.ending is None

    @property
    def now(self):
        return self.world.now - self.time_lost

    @property
    def is_announced(self):
        return self.is_up and (self.node.is_hosting or self.node.is_looking)

    @property
    def listens_at(self):
        return ("", 0) if self.is_invited else (self.address, PORT)

    @cached_property
    def endpoint(self):
        return endpoint_address(SigningKey(self.node_state.config.endpoint_secret).public)

    @property
    def game(self):
        return self.node_state.game

    @property
    def scene(self):
        return self.node.scene

    @property
    def ending(self):
        """Why it left the table, as a Reason."""
        ending = self.node and self.node.ending
        return ending.problem.reason if ending and ending.problem else None

    @property
    def record(self):
        return bytes(self.records[self.game.tag])

    def new_config(self, passphrase=""):
        wish = None if self.seated is None else Wish(self.name, self.kind, seated=self.seated)
        world, entropy = self.world, self.random.randbytes
        return NodeConfig(
            self.name,
            wish,
            SigningKey(entropy(32)),
            entropy,
            given_passphrase=passphrase,
            extensions=world.extensions_of_old_copies if self.name in world.old_copies else KNOWN,
            lan_only=self.name in world.lan_only,
            is_invited=self.is_invited,
        )

    def way_to(self, other):
        return (other.endpoint, 0) if self.is_invited or other.is_invited else (other.address, PORT)

    def run(self, node):
        self.node, self.ends, self._thinking = node, {}, set()
        self.node_state = node._node_state  # for the checkers, which also look at it after a crash
        self.world.clock.after(self.random.uniform(0, TICK), self._tick, node)
        self.work()

    def crash(self, power_cut=False):
        """A power cut also loses the end of the record, which is not forced to disk."""
        if self.node is None:
            return
        self.node = None
        for end in self.ends.values():
            if power_cut:
                end.closed = True
            else:
                self.world.network.close(end, losing=True)
        if power_cut and self.saved and self.saved.tag in self.records:
            data = self.records[self.saved.tag]
            self._written_at = -inf
            del data[self.random.randint(len(data) // 2, len(data)) :]

    def sleep(self, seconds, clock_stops=False):
        """A closed lid. The system's clock counts that time, unless it is a virtual machine's."""

        def wake():
            self.is_asleep = False
            self.time_lost += seconds * clock_stops
            self.world.network.deliver_what_waits()

        if not self.is_asleep:
            self.is_asleep = True
            self.world.clock.after(seconds, wake)

    def restart(self):
        """Take the saved seat back, if there is one."""
        if self.is_up or self.saved is None or self.is_asleep:
            return
        try:
            log = record.parse(bytes(self.records.get(self.saved.tag, b""))).entries
        except ProtocolError:
            log = []
        age = self.world.now - self._written_at
        saved = SavedGame(self.saved.place, list(self.saved.sent), log, age)
        self.run(Node.resume(self.new_config(), self.now, saved, self.listens_at))

    def ask(self, request):
        self.node.ask(self.now, request)
        self.work()

    def leave(self):
        if self.is_up and not self.is_asleep:
            self.node.leave(self.now)
            self.work()

    def work(self):
        node, busy = self.node, True
        while busy and node is not None and self.node is node:
            self.before_work()
            busy = node.work(self.now)
            for effect in node.effects():
                if self.node is node:
                    self._carry_out(effect)
        if self.is_up and not self.is_idle:
            self._think()

    def _carry_out(self, effect):
        network = self.world.network
        match effect:
            case fx.Send() if effect.link in self.ends:
                self.world.watch_sending(self, effect.data)
                network.send(self.ends[effect.link], effect.data)
            case fx.HangUp() if effect.link in self.ends:
                network.close(self.ends.pop(effect.link), losing=effect.dead)
            case fx.Dial():
                network.dial(self, effect)
            case fx.WriteRecord():
                self.records.setdefault(effect.tag, bytearray())[effect.offset :] = effect.data
                self._written_at = self.world.now
            case fx.WriteSeatFile():
                self.saved = effect
            case fx.SaveSent():
                sent = (*self.saved.sent, effect.sent)
                self.saved = fx.WriteSeatFile(self.saved.tag, self.saved.place, sent)
            case fx.DeleteSeatFile():
                self.saved = None
            case fx.Notify():
                self.notices.append(effect.problem)
        if self.dies_after(effect):
            self.dies_after = lambda effect: False
            self.crash()

    def _tick(self, node):
        if self.node is not node or not self.is_up:
            return
        self.world.clock.after(TICK, self._tick, node)
        if self.is_asleep:
            return
        self._look_for_machines()
        node.tick(self.now)
        self.work()
        if self.is_up and self.kind is not Kind.BOT and not self.is_idle and self.node_state.lobby:
            self._answer_the_screen()

    def _look_for_machines(self):
        """Stands in for multicast DNS, which takes a few seconds to start and to hear anything."""
        if not (self.world.has_discovery and self.node.is_looking):
            self._in_touch_at = self.now
        elif self.now > self._in_touch_at + DISCOVERY_TIME:
            for other in self.world.network.announced_to(self):
                self.node.suggest_address(Standby(other.node_state.me, other.address, PORT))

    def _think(self):
        game = self.node_state.running_game
        for seat in game.seats.secrets if game else ():
            if game.seats.is_asked(seat) and seat not in self._thinking:
                self._thinking.add(seat)
                delay = self.random.uniform(0, self.longest_thought)
                self.world.clock.after(delay, self._move, self.node, seat)

    def _move(self, node, seat):
        if self.node is not node:
            return
        self._thinking.discard(seat)
        game = self.node_state.running_game
        if (
            self.is_up
            and game
            and game.seats.is_asked(seat)
            and not (self.is_idle or self.is_asleep)
        ):
            view = game.seats.view(seat)
            move = self.policy.choose(view, game.seats.seat_view(seat).events, self.random)
            node.decide(game.id, seat, view.question.number, move)
            self.work()

    def _answer_the_screen(self):
        scene = self.scene
        if scene.game and scene.game.asked_to_open:
            self.node.open_seeds(self.random.random() < 0.7)
            self.work()
        elif scene.may_go_on and self.goes_on:
            self.went_on = True
            self.ask(frames.GoOn())
        elif self.world.rematches and scene.me and not (scene.lobby.playing or scene.me.ready):
            self.ask(frames.Ready(True, scene.lobby.rules, scene.lobby.timers))

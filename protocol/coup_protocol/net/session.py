"""One machine at a table, as a front end or a program sees it."""

import asyncio
import socket
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from coup_engine.moves import Move
from coup_engine.rules import Rules
from coup_protocol.core.node import Node
from coup_protocol.core.scene import History, Scene
from coup_protocol.net.address import Address
from coup_protocol.net.bot_seats import BotSeats
from coup_protocol.net.clock import clock
from coup_protocol.net.discovery.presence import Presence
from coup_protocol.net.driver import Driver
from coup_protocol.net.options import DEFAULT_RELAYS, Stage
from coup_protocol.net.storage.store import Store
from coup_protocol.net.transport import Transports, internet
from coup_protocol.wire import frames as f
from coup_protocol.wire import limits
from coup_protocol.wire.evening import Bench, BenchUnready, SetEvening, SetSeats
from coup_protocol.wire.internet import NewInvite
from coup_protocol.wire.invite import parse_relay
from coup_protocol.wire.lobby import TableCard, Timers
from coup_protocol.wire.problems import Problem, ProtocolError, Reason
from coup_protocol.wire.text import clean

_KEPT_UNTIL_HEARD = (Reason.CANNOT_SAVE, Reason.GOING_ONLINE, Reason.ONLY_IPV6)
_Subscriber = tuple[Callable[[], None], Callable[[Problem], None] | None]


class Session:
    """Made by `solo`, `host`, `join`, `join_through` or `resume`.

    It is not thread-safe. End it with `leave` or `suspend`. Times are on `time.monotonic`.
    A request returns at once: its result shows in a later `scene`, or its refusal comes as a notice
    (see `subscribe`). "Owner" marks those that only the lobby's owner may make, between games.
    """

    def __init__(
        self,
        node: Node,
        store: Store,
        transports: Transports,
        think: float | None,
        discovery: bool = False,
    ) -> None:
        self._node, self._transports = node, transports
        self._scene = clock.on_monotonic(node.scene)
        self._subscribers: list[_Subscriber] = []
        self._undelivered: list[Problem] = []
        self._changed, self._heard = asyncio.Event(), asyncio.Event()
        self._presence = Presence(node) if discovery else None
        self._closing: asyncio.Task[None] | None = None
        self._opening = asyncio.Lock()
        store.warn = self._notify
        self._driver = Driver(node, store, transports, self._refresh, self._notify)
        self._bots = BotSeats(node, think, self._driver.wake, self._notify)
        self._update_presence()

    @property
    def scene(self) -> Scene:
        """All that this machine may know just now. It is replaced whenever something changes."""
        assert self._scene
        return self._scene

    @property
    def is_solo(self) -> bool:
        """Whether this is a game against bots that nobody else can join."""
        return self._node.config.is_solo

    @property
    def address(self) -> Address | None:
        """Where the host listens, as this machine knows it. None if it has no IP address."""
        if (host := self._node.host_address) is None:
            is_own = self.scene.lobby.host == self._node.config.key.public
            return self._transports.tcp.address if is_own else None
        return None if self._node.config.calls_first_host_only else Address(host.address, host.port)

    @property
    def bind(self) -> str | None:
        """Where this machine itself listens: empty for every interface, and None for none."""
        return address.host if (address := self._transports.tcp.address) else None

    @property
    def card(self) -> TableCard:
        """What the table tells strangers about itself."""
        return self._node.card

    @property
    def record_path(self) -> Path | None:
        """The record of the latest game, unless it could not be saved."""
        return self._driver.store.record_path

    def subscribe(
        self, on_change: Callable[[], None], on_notice: Callable[[Problem], None] | None = None
    ) -> Callable[[], None]:
        """Be called on each new scene and each notice. Returns the function that unsubscribes."""
        subscriber = on_change, on_notice
        self._subscribers.append(subscriber)
        while on_notice and self._undelivered:
            asyncio.get_running_loop().call_soon(on_notice, self._undelivered.pop(0))

        def unsubscribe() -> None:
            self._subscribers = [other for other in self._subscribers if other is not subscriber]

        return unsubscribe

    async def until(self, condition: Callable[[Scene], object]) -> Scene:
        """The scene once the condition holds of it, or once the session has ended."""
        while not (condition(self.scene) or self.scene.ended):
            await self._changed.wait()
        return self.scene

    def history(self) -> History | None:
        """The latest game with open hands, once it has a report."""
        return self._node.history()

    def play(self, question_number: int, move: Move) -> None:
        """Answer the question. An illegal move, or one for a closed question, is ignored."""
        if (game := self.scene.game) and game.view.seat is not None:
            self._node.decide(game.id, game.view.seat, question_number, move)
            self._driver.wake()

    def open_seed(self, consent: bool) -> None:
        """When `asked_to_open`: whether to publish this seat's seed, which shows its cards."""
        self._node.open_seeds(consent)
        self._driver.wake()

    def pause(self, paused: bool) -> None:
        """While `pauses_left`: stop the game for everybody. Any player may let it go on."""
        self._node.pause(paused)
        self._driver.wake()

    def ask_more_time(self) -> None:
        """When `may_ask_more_time`: make the open question's timer 30 seconds longer."""
        self._node.ask_more_time()
        self._driver.wake()

    def call(self, claim: int, is_true: bool) -> None:
        """For one who is out, or watches: guess at a claim. Nobody is told until the game is over.

        The game's claims, of actions and of blocks, are numbered from 0.
        """
        self._node.call(claim, is_true)
        self._refresh()

    def hurry_bots(self) -> None:
        """Let this machine's bots play the rest of this game without their pauses."""
        if game := self.scene.game:
            self._bots.hurry(game.id)

    def say(self, text: str) -> None:
        """Send a line of chat to the whole table."""
        self._node.say(clock.now(), text)
        self._driver.wake()

    def step_away(self, away: bool) -> None:
        """Let a bot on this machine play this seat for the rest of the game, or take it back."""
        self._ask(f.StepAway(away))

    def set_ready(self, ready: bool) -> None:
        """Agree to play by the lobby's present rules and timers, or take that back."""
        self._ask(f.Ready(ready, self.scene.lobby.rules, self.scene.lobby.timers))

    def sit(self, seated: bool) -> None:
        """Take a seat for the next game, or only watch. Refused while this seat is in a game.

        At a full table a person joins `evening.queue`, or leaves it.
        """
        self._ask(f.Sit(seated))

    def rename(self, name: str) -> None:
        """Between games: go by this name, unless it looks like another's at the table."""
        self._node.rename(clock.now(), name)
        self._driver.wake()

    def add_bot(self, level: str) -> None:
        """Owner: seat a bot of this level, which the host's machine plays."""
        self._ask(f.AddBot(level))

    def set_level(self, member_id: int, level: str) -> None:
        """Owner: change the level of an added bot. It keeps its name, its seat and its score."""
        self._ask(f.SetLevel(member_id, level))

    def remove(self, member_id: int) -> None:
        """Owner: put the bot, player or spectator with this `Member.id` out of the lobby."""
        self._ask(f.Remove(member_id))

    def bench(self, member_id: int) -> None:
        """Owner: make the person with this `Member.id` a spectator, who may sit down again."""
        self._ask(Bench(member_id))

    def start_without_unready(self) -> None:
        """Owner: be ready, and bench the others who are not, if that leaves enough for a game."""
        self._ask(BenchUnready())
        if not (self.scene.has_old_host or (self.scene.me and self.scene.me.ready)):
            self.set_ready(True)

    def set_seats(self, member_ids: Sequence[int]) -> None:
        """Owner: seat these members in this order, ahead of any who are not named."""
        self._ask(SetSeats(tuple(member_ids)))

    def set_evening(self, first_to: int, hints: bool) -> None:
        """Owner: set the wins that take a match, or 0 for none, and whether hints are allowed."""
        self._ask(SetEvening(min(max(first_to, 0), limits.MAX_FIRST_TO), hints))

    def configure(self, rules: Rules, timers: Timers, passphrase: str) -> None:
        """Owner: set all three. After a change of rules or timers, nobody is ready."""
        self._ask(f.Configure(rules, timers, clean(passphrase, limits.MAX_PASSPHRASE)))

    def go_on(self) -> None:
        """When `scene.may_go_on`: go on without those who are out of reach."""
        self._ask(f.GoOn())

    async def open_to_internet(self, relays: Sequence[str] = DEFAULT_RELAYS) -> str:
        """On the host: let in whoever holds the invite, which is returned and is in every scene.

        With no relays, this machine needs a public address, IPv6 or UPnP. It raises ProtocolError
        within ten seconds, and then the table is as it was. An open table keeps its relays.
        """
        node, urls = self._node, tuple(dict.fromkeys(map(parse_relay, relays)))
        if len(urls) > limits.MAX_RELAYS:
            raise ProtocolError(Reason.TOO_MANY_RELAYS, detail=str(limits.MAX_RELAYS))
        if node.config.lan_only:
            raise ProtocolError(internet.obstacle() or Reason.INTERNET_OFF)
        async with self._opening:
            self._check_hosting()
            if self.scene.relays is None:
                transport, tcp = self._transports.internet, self._transports.tcp.address
                urls = await transport.go_online(urls, tcp.port if tcp else 0, self._check_hosting)
                node.reachable_at(transport.public_addresses)
                node.open_to_internet(urls)
                transport.follow(node.online)
                self._driver.wake()
                self._refresh()
                addresses = transport.public_addresses
                if addresses and all(address.startswith("[") for address in addresses):
                    self._notify(Problem(Reason.ONLY_IPV6, detail=addresses[0].rpartition(":")[2]))
        if not self.scene.invite:
            raise ProtocolError(Reason.NOT_REACHABLE)
        return self.scene.invite

    def replace_invite(self) -> None:
        """Owner, or the host: make a new invite. The old one stops working, and all stay seated."""
        self._ask(NewInvite())

    def offer_ways_in(self, urls: Sequence[str]) -> None:
        """Tell the table of this machine's servers for SSH and for phones, in place of any before.

        Each is written as `http://192.168.1.20:7780/` is. One in another form is left out.
        """
        self._node.offer_ways_in(urls)
        self._refresh()

    def admit(self, line: socket.socket) -> None:
        """Serve a connected socket whose other end `join_through` has. The session closes it.

        It skips TLS, the limits on callers and the `House` passphrase, so it must be private.
        """
        self._transports.local.admit(line)

    async def leave(self) -> None:
        """Give up the seat for good, and free everything. A host hands the table over."""
        self._node.leave(clock.now())
        await self._close()

    async def suspend(self) -> None:
        """Stop and free everything, but keep the seat saved for `resume`."""
        self._node.suspend()
        await self._close()

    async def let_in(
        self, address: Address, on_progress: Callable[[Stage], None] | None = None
    ) -> None:
        """Wait until the table has let this machine in, or raise ProtocolError with why not."""
        silent = self._transports.on_progress
        self._transports.on_progress = on_progress or silent
        try:
            while self._scene is None and not self._node.ending:
                await self._changed.wait()
            if self._scene and address.is_invite:  # That the table is open comes in the next frame.
                with suppress(TimeoutError):
                    await asyncio.wait_for(self.until(lambda new: new.invite), limits.HEARTBEAT)
        except asyncio.CancelledError:
            await self.leave()
            raise
        finally:
            self._transports.on_progress = silent
        if self._scene is None:
            await self._close()
            ending = self._node.ending
            problem = self._driver.dial_failure or (ending.problem if ending else None)
            problem = problem or Problem(Reason.UNREACHABLE)
            if problem.reason is Reason.MALFORMED:
                problem = Problem(Reason.NOT_A_TABLE)
            if problem.reason in (Reason.UNREACHABLE, Reason.NOT_A_TABLE, Reason.NOT_HOSTING):
                raise address.error(problem.reason, problem.name)
            raise ProtocolError(problem.reason, problem.name, problem.detail)

    async def wait_for_contact(self, seconds: float) -> bool:
        """After `resume`: whether another machine of the table is heard from in that time."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._heard.wait(), seconds)
        return self._heard.is_set()

    def _check_hosting(self) -> None:
        if self.is_solo or not self._node.is_hosting:
            raise ProtocolError(Reason.NOT_HOSTING)

    def _ask(self, request: f.Request) -> None:
        self._node.ask(clock.now(), request)
        self._driver.wake()

    def _refresh(self) -> None:
        scene = clock.on_monotonic(self._node.scene)
        self._bots.update(scene.game if scene else None)
        if not self._heard.is_set() and self._node.is_in_touch:
            self._heard.set()
        self._update_presence()
        if self._node.ending and self._closing is None:
            self._closing = asyncio.create_task(self._release())
        elif scene == self._scene:
            return
        self._scene = scene
        self._changed.set()
        self._changed = asyncio.Event()
        for on_change, _ in list(self._subscribers):
            on_change()

    def _notify(self, problem: Problem) -> None:
        listeners = [on_notice for _, on_notice in self._subscribers if on_notice]
        for on_notice in listeners:  # Later: one that fails must not cost the core an effect.
            asyncio.get_running_loop().call_soon(on_notice, problem)
        if not listeners and problem.reason in _KEPT_UNTIL_HEARD:
            self._undelivered.append(problem)

    def _update_presence(self) -> None:
        if self._presence and (address := self._transports.tcp.address):
            self._presence.update(address)

    async def _close(self) -> None:
        self._refresh()
        assert self._closing
        await asyncio.shield(self._closing)

    async def _release(self) -> None:
        await self._driver.close()
        if self._presence:
            await self._presence.wait_closed()

"""Connections as the core sees them: frames in, frames out, heartbeats and rate limits."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count
from math import inf

from coup_protocol.core.effects import Dial, Effect, HangUp, Send
from coup_protocol.wire import limits
from coup_protocol.wire.codec import Framer, encode, framed
from coup_protocol.wire.extensions import Status, allows
from coup_protocol.wire.frames import Farewell, Join, Welcome
from coup_protocol.wire.internet import RouteKind
from coup_protocol.wire.problems import Problem, ProtocolError, Reason
from coup_protocol.wire.shapes import Tagged

_HEARTBEAT = framed(b"")


class Bucket:
    """A token bucket. Its `rate` is the tokens that it gains a second, and the most it holds."""

    def __init__(self, rate: tuple[float, int]) -> None:
        self._refill, self._size = rate
        self._tokens = float(self._size)
        self._at = 0.0

    def take(self, now: float) -> bool:
        """Spend a token, if there is one."""
        self._tokens = min(self._size, self._tokens + max(0.0, now - self._at) * self._refill)
        self._at = now
        if self._tokens < 1:
            return False
        self._tokens -= 1
        return True

    def give_back(self) -> None:
        self._tokens = min(self._size, self._tokens + 1)


class Backoff:
    """Keeps a machine waiting after each penalty, twice as long each time."""

    def __init__(self, seconds: float) -> None:
        self._first = seconds
        self._waits: dict[bytes, tuple[float, float]] = {}  # until when, and how long that was

    def penalise(
        self, key: bytes, now: float, *, most: float = inf, for_good: bool = False
    ) -> None:
        seconds = min(2 * self._waits[key][1] if key in self._waits else self._first, most)
        self._waits[key] = inf if for_good else now + seconds, seconds

    def is_waiting(self, key: bytes, now: float) -> bool:
        return key in self._waits and now < self._waits[key][0]

    def end_waits_for_good(self) -> None:
        self._waits = {key: wait for key, wait in self._waits.items() if wait[0] < inf}

    def clear(self) -> None:
        self._waits.clear()


@dataclass(eq=False)
class Link:
    """One connection, with the frames that wait to be read. Until `established`, a stranger's."""

    id: int
    dialled: bool  # by this machine
    address: str
    port: int
    heard: float  # when bytes last came
    said: float  # and went
    deadline: float | None  # of its handshake; None once that is over
    key: bytes = b""  # of the machine at the other end: expected at first, then proven
    join: Join | None = None  # what a caller said of itself
    extensions: frozenset[str] = frozenset()  # that both ends know
    status: Status | None = None  # the latest from the other end
    welcome: tuple[Welcome, float] | None = None  # from a host that this machine called, and when
    local: bool = False  # to a process of this very server
    route: RouteKind = RouteKind.LAN
    udp_address: str = ""  # of the other end, while a link over the internet is direct
    is_probe: bool = False  # it only finds out whether the machine answers
    is_proven: bool = False  # the machine that was called has proved its key
    has_spoken: bool = False  # since the handshake
    open: bool = True
    jammed_since: float | None = None  # the other end has stopped reading
    framer: Framer = field(default_factory=lambda: Framer(limits.MAX_STRANGER_FRAME))
    inbox: deque[tuple[float, bytes | None]] = field(default_factory=deque)  # None: it closed
    backlog: int = 0  # bytes in the inbox
    allowance: Bucket = field(default_factory=lambda: Bucket(limits.MESSAGE_RATE))

    @property
    def established(self) -> bool:
        return self.deadline is None

    def establish(self) -> None:
        self.deadline = None
        self.lift_limits()

    def lift_limits(self) -> None:
        """A stranger's frames are kept small, so that many callers cannot fill the memory."""
        self.framer.limit = limits.MAX_FRAME

    def receive(self, data: bytes, now: float) -> None:
        """Queue the frames in these bytes. Raises ProtocolError if they are past a limit."""
        self.heard = now
        for frame in self.framer.feed(data):
            # A caller must not flood this machine. One that it dialled may send a whole log.
            if not self.dialled and not self.allowance.take(now):
                raise ProtocolError(Reason.TOO_FAST)
            if frame:
                self.inbox.append((now, frame))
                self.backlog += len(frame) + 64  # so that tiny frames cannot fill the memory either
        if self.backlog > self._most_backlog():
            raise ProtocolError(Reason.TOO_FAST)

    def pop(self) -> None:
        _, frame = self.inbox.popleft()
        self.backlog -= len(frame) + 64 if frame else 0

    def _most_backlog(self) -> int:
        if self.framer.limit == limits.MAX_STRANGER_FRAME:
            return 8 * limits.MAX_STRANGER_FRAME
        return 2 * limits.MAX_RECORD if self.dialled else limits.MAX_BACKLOG


class Links:
    """A machine's open links. What is sent on them goes to `out`, as effects."""

    def __init__(self, out: list[Effect], now: float) -> None:
        self.now = now
        self._out = out
        self._ids = count(1)
        self._links: dict[int, Link] = {}

    def __iter__(self) -> Iterator[Link]:
        return iter(list(self._links.values()))

    def get(self, link_id: int) -> Link | None:
        return self._links.get(link_id)

    @property
    def callers(self) -> dict[bytes, Link]:
        """The machines that have called this one and proved their keys."""
        return {link.key: link for link in self if link.established and not link.dialled}

    @property
    def calls(self) -> dict[bytes, Link]:
        """This machine's own calls. Of several to one machine, one that was answered."""
        return {link.key: link for link in sorted(self.all_calls, key=lambda x: x.established)}

    @property
    def all_calls(self) -> list[Link]:
        return [link for link in self if link.dialled and not link.is_probe]

    def accept(self, address: str, *, local: bool) -> Link:
        link = self._add(False, address, 0, limits.HANDSHAKE_TIME)
        link.local = local
        return link

    def dial(self, address: str, port: int, key: bytes, patience: float) -> Link:
        link = self._add(True, address, port, patience)
        link.key = key
        self._out.append(Dial(link.id, address, port))
        return link

    def send(self, link: Link, frame: Tagged) -> None:
        self.send_to_all([link], frame)

    def send_to_all(self, links: Iterable[Link], frame: Tagged) -> None:
        """A link whose other end does not know the frame is left out: it would hang up."""
        data = framed(encode(frame))
        for link in links:
            if allows(link.extensions, frame):
                self.send_bytes(link, data)

    def send_bytes(self, link: Link, data: bytes) -> None:
        if link.open:
            link.said = self.now
            self._out.append(Send(link.id, data))

    def close(self, link: Link, why: Problem | None = None, *, dead: bool = False) -> None:
        if not link.open:
            return
        if why:
            self.send(link, Farewell(why))
        link.open = False
        del self._links[link.id]
        self._out.append(HangUp(link.id, dead))

    def send_heartbeats(self) -> list[Link]:
        """Send the heartbeats that are due. Returns the links that have died."""
        dead = []
        for link in self:
            if self._is_dead(link):
                dead.append(link)
            elif link.established and self.now - link.said >= limits.HEARTBEAT:
                self.send_bytes(link, _HEARTBEAT)
        return dead

    def _is_dead(self, link: Link) -> bool:
        """Nobody can hold a link open by stalling the handshake, not reading, or silence."""
        if link.deadline is not None:
            return self.now > link.deadline
        if link.jammed_since is not None and self.now - link.jammed_since > 2 * limits.SILENCE:
            return True
        return self.now - link.heard > limits.SILENCE and not link.inbox

    def _add(self, dialled: bool, address: str, port: int, patience: float) -> Link:
        now = self.now
        link = Link(next(self._ids), dialled, address, port, now, now, now + patience)
        self._links[link.id] = link
        return link

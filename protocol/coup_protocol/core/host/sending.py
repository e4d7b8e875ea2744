"""Sending the log: to one machine, and to all that follow this host."""

from functools import lru_cache

from coup_protocol.core.link.links import Bucket, Link
from coup_protocol.core.state.node_state import NodeState
from coup_protocol.wire import limits
from coup_protocol.wire.codec import encode, framed
from coup_protocol.wire.extensions import GAME_2
from coup_protocol.wire.frames import Entry
from coup_protocol.wire.messages import Position
from coup_protocol.wire.problems import Problem, ProtocolError, Reason
from coup_protocol.wire.shapes import Tagged

_BATCH = 16


class LogSender:
    """Sends the log to one machine, from where it stands, and no faster than it reads."""

    def __init__(self, node_state: NodeState, link: Link, log: Position, *, whole: bool) -> None:
        """Unless `whole`, a game that is over is sent only if their `log` has part of it."""
        self.link = link
        self._node_state = node_state
        known = (g for g in (node_state.game, node_state.previous) if g and g.id == log.game)
        self._game = next(known, node_state.game)
        self._cursor = 0
        self.goal = node_state.position_for(link)
        if self._game:
            if self._game.id == log.game:
                self._cursor = log.length if self._game.referee.begins_with(log) else 0
            elif not whole and not node_state.running_game:
                self._cursor, self.goal = len(self._game.referee.chain), Position()

    @property
    def is_done(self) -> bool:
        latest = self._node_state.game
        return latest is None or (self._game is latest and self._cursor >= len(self._entries))

    @property
    def is_far_behind(self) -> bool:
        return len(self._entries) - self._cursor >= _BATCH

    @property
    def _entries(self) -> list[bytes]:
        """An old copy is sent nothing of a game that it cannot read. It waits for the next."""
        game = self._game
        return game.referee.chain.entries if game and game.is_readable_on(self.link) else []

    def push(self) -> bool:
        """Send a few entries. Returns whether there were any to send."""
        if self.is_done or self.link.jammed_since is not None or not self.link.open:
            return False
        if self._cursor >= len(self._entries):
            self._game, self._cursor = self._node_state.game, 0
        assert self._game
        game, start = self._game.id, self._cursor
        entries = self._entries[start : start + _BATCH]
        self._cursor += len(entries)
        frames = (_frame(game, index, entry) for index, entry in enumerate(entries, start))
        if entries:
            self._node_state.links.send_bytes(self.link, b"".join(frames))
        return True


@lru_cache(maxsize=_BATCH)  # Everybody at the table is sent the same.
def _frame(game: bytes, index: int, entry: bytes) -> bytes:
    return framed(encode(Entry(game, index, entry)))


class Followers:
    """The machines that follow this host: what each has been sent, and how fast it may ask."""

    def __init__(self, node_state: NodeState) -> None:
        self._node_state = node_state
        self._senders: dict[bytes, LogSender] = {}
        self._rates: dict[tuple[bytes, bool], Bucket] = {}

    @property
    def present(self) -> set[bytes]:
        """The machines in reach, this one included."""
        return {self._node_state.me, *(k for k, s in self._senders.items() if s.link.open)}

    @property
    def links(self) -> list[Link]:
        """Those of the machines that have been welcomed, and are in reach."""
        return [sender.link for sender in self._senders.values() if sender.link.open]

    @property
    def old_copies(self) -> set[bytes]:
        """Those in reach that know only games of version 1."""
        return {link.key for link in self.links if GAME_2 not in link.extensions}

    @property
    def have_whole_log(self) -> bool:
        return all(sender.is_done or not sender.link.open for sender in self._senders.values())

    def add(self, link: Link) -> LogSender:
        assert link.join
        self._senders = {key: sender for key, sender in self._senders.items() if sender.link.open}
        self._rates = {key: rate for key, rate in self._rates.items() if key[0] in self._senders}
        position = (link.status or link.join).position
        sender = self._senders[link.key] = LogSender(self._node_state, link, position, whole=False)
        return sender

    def push(self, *, to_all: bool = True) -> bool:
        """Send new entries: first to whoever has to answer, and to spectators in batches."""
        players, game = self._node_state.electorate, self._node_state.running_game
        senders = [sender for key, sender in self._senders.items() if key in players]
        if game:
            senders.sort(key=lambda sender: not game.referee.verified.awaits(sender.link.key))
        spectators = (sender for key, sender in self._senders.items() if key not in players)
        senders += (sender for sender in spectators if to_all or sender.is_far_behind)
        return any([sender.push() for sender in senders])  # noqa: C419 (all have to push)

    def broadcast(self, frame: Tagged) -> None:
        self._node_state.links.send_to_all((each.link for each in self._senders.values()), frame)

    def count_request(self, asker: bytes, *, chat: bool) -> None:
        """Count a request or a line of chat, or raise ProtocolError if there were too many."""
        rate = limits.CHAT_RATE if chat else limits.LOBBY_RATE
        if not self._rates.setdefault((asker, chat), Bucket(rate)).take(self._node_state.now):
            raise ProtocolError(Reason.TOO_FAST)

    def hang_up(self, why: Problem | None) -> None:
        """Send what is left of the log, and hang up on everybody."""
        while self.push():
            pass
        for sender in self._senders.values():
            self._node_state.links.close(sender.link, why)

"""Sends the log to one machine, from where it stands, and no faster than it reads."""

from functools import lru_cache

from coup_protocol.core.link.links import Link
from coup_protocol.core.state.node_state import NodeState
from coup_protocol.wire.codec import encode, framed
from coup_protocol.wire.frames import Entry
from coup_protocol.wire.messages import Position

_BATCH = 16


class LogSender:
    def __init__(
        self, node_state: NodeState, link: Link, position: Position, *, whole: bool
    ) -> None:
        """Unless `whole`, a game that is over is sent only to a machine that has part of it."""
        self.link = link
        self._node_state = node_state
        known = (g for g in (node_state.game, node_state.previous) if g and g.id == position.game)
        self._game = next(known, node_state.game)
        self._cursor = 0
        self.goal = node_state.position_for(link)
        if self._game:
            chain = self._game.referee.chain
            if self._game.id == position.game:
                self._cursor = position.length * chain.starts_with(position.length, position.head)
            elif not whole and not node_state.running_game:
                self._cursor, self.goal = len(chain), Position()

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

"""The host's open lines: who is on them, what they have been sent, and how fast they may talk."""

from coup_protocol.core.host.log_sender import LogSender
from coup_protocol.core.link.links import Link
from coup_protocol.core.link.rates import Bucket
from coup_protocol.core.state.node_state import NodeState
from coup_protocol.wire import limits
from coup_protocol.wire.extensions import GAME_2
from coup_protocol.wire.problems import Problem, ProtocolError, Reason
from coup_protocol.wire.shapes import Tagged


class Followers:
    def __init__(self, node_state: NodeState) -> None:
        self._node_state = node_state
        self._feeds: dict[bytes, LogSender] = {}
        self._rates: dict[tuple[bytes, bool], Bucket] = {}

    @property
    def present(self) -> set[bytes]:
        """The machines in reach, this one included."""
        return {self._node_state.me, *(k for k, f in self._feeds.items() if f.link.open)}

    @property
    def old_copies(self) -> set[bytes]:
        """Those in reach that know only games of version 1."""
        links = (feed.link for feed in self._feeds.values())
        return {link.key for link in links if link.open and GAME_2 not in link.extensions}

    @property
    def are_served(self) -> bool:
        return all(feed.is_done or not feed.link.open for feed in self._feeds.values())

    def add(self, link: Link) -> LogSender:
        assert link.join
        self._feeds = {key: feed for key, feed in self._feeds.items() if feed.link.open}
        self._rates = {key: rate for key, rate in self._rates.items() if key[0] in self._feeds}
        position = (link.status or link.join).position
        feed = self._feeds[link.key] = LogSender(self._node_state, link, position, whole=False)
        return feed

    def push(self, *, to_all: bool = True) -> bool:
        """Send new entries. Spectators get theirs in batches, so that a crowd delays no player."""
        players = self._node_state.electorate
        feeds = [feed for key, feed in self._feeds.items() if key in players]
        crowd = (feed for key, feed in self._feeds.items() if key not in players)
        feeds += (feed for feed in crowd if to_all or feed.is_far_behind)
        return any([feed.push() for feed in feeds])  # noqa: C419 (every feed has to be pushed)

    def broadcast(self, frame: Tagged) -> None:
        self._node_state.links.send_to_all((feed.link for feed in self._feeds.values()), frame)

    def charge(self, asker: bytes, *, chat: bool) -> None:
        """Count a request or a line of chat, or raise ProtocolError if there were too many."""
        rate = limits.CHAT_RATE if chat else limits.LOBBY_RATE
        if not self._rates.setdefault((asker, chat), Bucket(rate)).take(self._node_state.now):
            raise ProtocolError(Reason.TOO_FAST)

    def dismiss(self, why: Problem | None) -> None:
        """Send what is left of the log, and hang up on everybody."""
        while self.push():
            pass
        for feed in self._feeds.values():
            self._node_state.links.close(feed.link, why)

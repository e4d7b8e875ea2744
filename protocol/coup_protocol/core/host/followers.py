"""The machines that follow this host: what each has been sent, and how fast it may ask."""

from coup_protocol.core.host.log_sender import LogSender
from coup_protocol.core.link.links import Bucket, Link
from coup_protocol.core.state.node_state import NodeState
from coup_protocol.wire import limits
from coup_protocol.wire.extensions import GAME_2
from coup_protocol.wire.problems import Problem, ProtocolError, Reason
from coup_protocol.wire.shapes import Tagged


class Followers:
    def __init__(self, node_state: NodeState) -> None:
        self._node_state = node_state
        self._senders: dict[bytes, LogSender] = {}
        self._rates: dict[tuple[bytes, bool], Bucket] = {}

    @property
    def present(self) -> set[bytes]:
        """The machines in reach, this one included."""
        return {self._node_state.me, *(k for k, s in self._senders.items() if s.link.open)}

    @property
    def old_copies(self) -> set[bytes]:
        """Those in reach that know only games of version 1."""
        links = (sender.link for sender in self._senders.values())
        return {link.key for link in links if link.open and GAME_2 not in link.extensions}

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
        """Send new entries. Spectators get theirs in batches, so as to delay no player."""
        players = self._node_state.electorate
        senders = [sender for key, sender in self._senders.items() if key in players]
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

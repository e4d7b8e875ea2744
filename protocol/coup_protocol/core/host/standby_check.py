"""The host calls its guests' standbys, to warn in time that none of them could take over."""

from math import inf

from coup_protocol.core.link.addresses import is_loopback
from coup_protocol.core.link.links import Link
from coup_protocol.core.state.node_state import NodeState
from coup_protocol.wire import limits
from coup_protocol.wire.lobby import Kind, Standby

_RETRY = 3.0  # A player may open a firewall at any time.


class StandbyCheck:
    def __init__(self, node_state: NodeState) -> None:
        self._node_state, self._links = node_state, node_state.links
        self._calls: dict[Link, Standby] = {}
        self._answers: dict[Standby, bool] = {}
        self._not_before = -inf

    def can_hand_over(self, present: set[bytes]) -> bool:
        """False once every call has failed. It makes the calls that are due."""
        node_state, book = self._node_state, self._node_state.addresses.entries
        guests = [key for key in node_state.electorate if key in present and key != node_state.me]
        # A phone's node answers, but it leaves with whoever serves it, and that may be the host.
        served = {m.machine for m in node_state.joined_lobby.members if m.kind is Kind.SSH}
        guests = [key for key in guests if key not in served] or guests
        standbys = [book[key] for key in guests if key in book]
        # One that came by loopback listens only there, where other machines cannot call it.
        standbys = [each for each in standbys if not is_loopback(each.address)] or standbys
        for link in [link for link in self._calls if not link.open]:
            self._answers[self._calls.pop(link)] = link.established
        self._answers = {key: value for key, value in self._answers.items() if key in standbys}
        if not guests or any(self._answers.values()) or node_state.endpoints.has_invited(guests):
            return True
        if node_state.now >= self._not_before:
            self._not_before = node_state.now + _RETRY
            self._call(standbys)
        return len(self._answers) < len(standbys)

    def note_refusal(self, link: Link) -> None:
        """A guest turns callers away until it has caught up, but the call did get through."""
        if standby := self._calls.pop(link, None):
            self._answers[standby] = True

    def _call(self, standbys: list[Standby]) -> None:
        for each in standbys:
            if each not in self._calls.values():
                link = self._links.dial(each.address, each.port, each.machine, limits.SILENCE)
                link.is_probe, self._calls[link] = True, each

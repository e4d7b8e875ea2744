"""Calling the other machines again and again: to find the host, choose one, or check on it."""

from collections.abc import Callable, Iterable

from coup_protocol.core.link.links import Link
from coup_protocol.core.roles.base import HostFound
from coup_protocol.core.state.node_state import NodeState
from coup_protocol.wire import limits
from coup_protocol.wire.frames import Welcome
from coup_protocol.wire.lobby import Lobby

PATIENCE = 1.0  # for a machine to answer a call, before the others plan without it
_TIME_TO_PROVE = 3.0  # for the entries to come that show a new host to be one


class Redial:
    def __init__(self, node_state: NodeState, retry: float = 0.5) -> None:
        self._node_state, self._links, self._retry = node_state, node_state.links, retry
        self._began = node_state.now
        self._not_before: dict[bytes, float] = {}
        self._failed: set[bytes] = set()

    @property
    def answered(self) -> list[Link]:
        return [link for link in self._links.calls.values() if link.established]

    def may_answer(self, key: bytes) -> bool:
        """Whether that machine has answered, or the first call to it has only just been made."""
        call = self._links.calls.get(key)
        if call is None or self._node_state.election.distrusts(key):
            return False
        is_new = key not in self._failed and self._links.now < self._began + PATIENCE
        return call.established or is_new

    def note_loss(self, link: Link) -> None:
        if link.dialled:
            self._failed.add(link.key)

    def keep_calling(self, keys: Iterable[bytes]) -> None:
        node_state, calls = self._node_state, self._links.calls
        if node_state.config.is_server:
            return  # A player could otherwise have a server dial a port of that player's choice.
        for key in keys:
            standby = node_state.addresses.entries.get(key)
            if not standby or key in (node_state.me, *calls) or node_state.election.distrusts(key):
                continue
            if node_state.now >= self._not_before.get(key, node_state.now):
                self._not_before[key] = node_state.now + self._retry
                self._links.dial(standby.address, standby.port, key, limits.SILENCE)

    def hang_up(self, but: Link | None = None) -> None:
        """On all but the machines of a witnessed game, which stay in touch while it runs."""
        game = self._node_state.witnessed_game
        for key, link in self._links.calls.items():
            if link is not but and not (game and key in game.referee.roster.machines):
                self._links.close(link)

    def find_host(self, is_wanted: Callable[[Lobby], bool] = bool) -> HostFound | None:
        """A link carries one `Welcome`, so a host that is passed over has to be called anew."""
        for link in self._links.calls.values():
            if link.welcome is None:
                continue
            welcome, came = link.welcome
            is_fresh = self._links.now <= came + _TIME_TO_PROVE
            if is_fresh and is_wanted(welcome.lobby) and self._may_follow(link, welcome):
                return HostFound(link, welcome)
            if not (is_fresh and self._node_state.witnessed_game):
                self._links.close(link)
        return None

    def _may_follow(self, link: Link, welcome: Welcome) -> bool:
        node_state, lobby = self._node_state, welcome.lobby
        is_this_table = (lobby.table, lobby.host) == (node_state.joined_lobby.table, link.key)
        is_current = lobby.term >= max(node_state.term, node_state.least_term)
        is_refuted = node_state.refutes_welcome(link.key, welcome.position)
        return is_this_table and is_current and node_state.may_follow(link.key) and not is_refuted

"""The host keeps the score, and tells everybody of it, of new names, and of calls."""

from coup_protocol.core.host.sending import Followers
from coup_protocol.core.link.links import Link
from coup_protocol.core.state import evening_rules as evenings
from coup_protocol.core.state import lobby_rules as lobbies
from coup_protocol.core.state.node_state import NodeState
from coup_protocol.wire.evening import Evening, Rename, ShowCalls
from coup_protocol.wire.frames import Welcome
from coup_protocol.wire.messages import Start


class EveningKeeper:
    def __init__(self, node_state: NodeState, followers: Followers) -> None:
        self._node_state, self._followers = node_state, followers
        self._announced: Evening | None = None
        self._announced_names: list[bytes] = []

    def note_start(self, start: Start) -> None:
        node_state = self._node_state
        lobby = lobbies.started(node_state.joined_lobby, start)
        node_state.lobby, node_state.evening = evenings.started(lobby, node_state.evening)

    def note_end(self) -> None:
        node_state, game = self._node_state, self._node_state.game
        winner = game.winner if game and not game.referee.roster.went_on_alone else None
        node_state.lobby = lobbies.finished(node_state.joined_lobby, winner)
        if game and winner:
            events = (event for change in game.referee.changes for event in change.events)
            node_state.evening = evenings.finished(node_state.evening, game.referee.start, events)

    def update_members(self) -> None:
        node_state = self._node_state
        lobby, evening = evenings.with_wins(node_state.joined_lobby, node_state.evening)
        node_state.lobby, node_state.evening = evenings.seat_the_queue(lobby, evening)

    def pass_on(self, request: ShowCalls) -> None:
        node_state = self._node_state
        game = None if node_state.running_game else node_state.game
        if game and game.calls.add(request.statement, node_state.joined_lobby):
            self._followers.broadcast(request)

    def welcome(self, link: Link, welcome: Welcome) -> None:
        for frame in (*map(Rename, self._statements), welcome, self._node_state.evening):
            self._node_state.links.send(link, frame)

    def announce(self) -> None:
        """Before the lobby, which a guest would refuse for a name that it has no proof of."""
        announced, self._announced_names = self._announced_names, self._statements
        for statement in self._announced_names:
            if statement not in announced:
                self._followers.broadcast(Rename(statement))
        if self._node_state.evening != self._announced:
            self._announced = self._node_state.evening
            self._followers.broadcast(self._announced)

    @property
    def _statements(self) -> list[bytes]:
        return self._node_state.consent.names.statements_for(self._node_state.joined_lobby.members)

"""The role of a machine that makes its first call to a table. If that fails, its player is told."""

from coup_protocol.core.link.links import Link
from coup_protocol.core.roles.base import HostFound, Role, Stopped
from coup_protocol.core.state.node_state import NodeState
from coup_protocol.wire import limits
from coup_protocol.wire.extensions import AnyFrame
from coup_protocol.wire.frames import Welcome
from coup_protocol.wire.problems import Problem, Reason


class Arriving(Role):
    def __init__(self, node_state: NodeState, address: str, port: int) -> None:
        super().__init__(node_state)
        self._call = self.links.dial(address, port, b"", limits.HANDSHAKE_TIME)

    def read(self, link: Link, frame: AnyFrame, arrived: float) -> bool:
        if link is self._call and isinstance(frame, Welcome) and frame.lobby.host == link.key:
            self.event = HostFound(link, frame)
        else:
            self.event = Stopped(Problem(Reason.NOT_A_TABLE))
        return True

    def lost(self, link: Link, problem: Problem | None) -> None:
        if link is self._call:
            self.event = Stopped(problem or Problem(Reason.UNREACHABLE))

"""The host gathers its guests' servers for SSH and for phones, and tells everybody of them."""

from coup_protocol.core.link.links import Link
from coup_protocol.core.state.node_state import NodeState
from coup_protocol.wire import limits
from coup_protocol.wire.places import is_endpoint
from coup_protocol.wire.ways_in import WayIn, WaysIn


class WaysInListing:
    """They are addresses on a LAN, so none is taken from the internet, or told to it."""

    def __init__(self, node_state: NodeState) -> None:
        self._node_state = node_state
        self._offers: dict[Link, list[WayIn]] = {}
        self._announced = WaysIn()

    def note(self, link: Link, frame: WaysIn) -> None:
        if not is_endpoint(link.address):
            own = [way for way in frame.ways if way.machine == link.key]
            self._offers[link] = own[: limits.MAX_OWN_WAYS_IN]

    def welcome(self, link: Link) -> None:
        if self._announced.ways:
            self._send(link)

    def announce(self) -> None:
        node_state = self._node_state
        self._offers = {link: ways for link, ways in self._offers.items() if link.open}
        node_state.others_ways_in = tuple(way for ways in self._offers.values() for way in ways)
        listing = WaysIn(node_state.ways_in[: limits.MAX_WAYS_IN])
        if listing != self._announced:
            self._announced = listing
            self._send(*node_state.links.callers.values())

    def _send(self, *links: Link) -> None:
        near = (link for link in links if not is_endpoint(link.address))
        self._node_state.links.send_to_all(near, self._announced)

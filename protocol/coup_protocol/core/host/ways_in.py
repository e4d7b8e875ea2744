"""The host gathers its guests' servers for SSH and for phones, and tells everybody of them."""

from coup_protocol.core.host.sending import Followers
from coup_protocol.core.link.links import Link
from coup_protocol.core.link.ways_in import usable_ways_in
from coup_protocol.core.state.node_state import NodeState
from coup_protocol.wire import limits
from coup_protocol.wire.places import is_endpoint
from coup_protocol.wire.ways_in import WayIn, WaysIn


class WaysInListing:
    """They are addresses on a LAN, so none is taken from the internet, or told to it."""

    def __init__(self, node_state: NodeState, followers: Followers) -> None:
        self._node_state, self._followers = node_state, followers
        self._offers: dict[Link, list[WayIn]] = {}
        self._announced = WaysIn()
        node_state.others_ways_in = ()

    def note(self, link: Link, frame: WaysIn) -> None:
        ways = usable_ways_in(frame, link, is_local=link.local)
        own = [way for way in ways if way.machine == link.key]
        self._offers[link] = own[: limits.MAX_OWN_WAYS_IN]

    def welcome(self, link: Link) -> None:
        if self._announced.ways:
            self._send([link])

    def announce(self) -> None:
        node_state, admitted = self._node_state, self._followers.links
        self._offers = {link: ways for link, ways in self._offers.items() if link in admitted}
        ways = [way for ways in self._offers.values() for way in ways]
        # Players come first, or a crowd of spectators could leave no room for them.
        seated = {member.machine for member in node_state.joined_lobby.seated}
        ways.sort(key=lambda way: way.machine not in seated)
        node_state.others_ways_in = tuple(ways[: limits.MAX_WAYS_IN - len(node_state.own_ways_in)])
        if (listing := WaysIn(node_state.ways_in)) != self._announced:
            self._announced = listing
            self._send(admitted)

    def _send(self, links: list[Link]) -> None:
        near = (link for link in links if not is_endpoint(link.address))
        self._node_state.links.send_to_all(near, self._announced)

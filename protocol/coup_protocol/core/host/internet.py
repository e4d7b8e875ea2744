"""The host's work at a table that is open to the internet: it lists endpoints, and times links."""

from collections import deque
from math import inf

from msgspec.structs import replace

from coup_protocol.core.host.sending import Followers
from coup_protocol.core.link.links import Link
from coup_protocol.core.state.node_state import NodeState
from coup_protocol.wire import limits
from coup_protocol.wire.internet import Echo, Endpoint, Internet, Route, Routes
from coup_protocol.wire.places import is_endpoint

_INTERVAL = 2.0  # seconds between measurements
_LEAST_INTERVAL = 0.5  # Or callers that come and go could use up the players' rates with echoes.
_SAMPLES = 3  # The least of these is shown: a lost packet or a busy machine is not the route.


class InternetListing:
    def __init__(self, node_state: NodeState, followers: Followers) -> None:
        self._node_state, self._followers, self._book = node_state, followers, node_state.endpoints
        self._announced: Internet | None = None
        self._number, self._sent_at = 0, -inf
        self._round_trips: dict[Link, deque[float]] = {}

    def welcome(self, link: Link) -> None:
        if self._announced:
            self._node_state.links.send(link, self._announced)

    def note_endpoint(self, link: Link, endpoint: Endpoint) -> None:
        # To pass for being on the LAN could bring a machine forward in the succession.
        is_plausible = endpoint.invited or not is_endpoint(link.address)
        is_known = link.key in self._book.entries
        if endpoint.machine == link.key and self._book.is_open and (is_plausible or is_known):
            self._book.add(endpoint)

    def note_echo(self, link: Link, echo: Echo, arrived: float) -> None:
        time = max(arrived - self._sent_at, 0)
        if echo.number == self._number and link in self._round_trips and time < limits.SILENCE:
            self._round_trips[link].append(round(time, 3))

    def announce(self) -> None:
        """Tell everybody what has changed."""
        if not self._book.is_open:
            return
        node_state, links = self._node_state, self._node_state.links.callers
        seated = (member.machine for member in node_state.joined_lobby.seated)
        listing = self._book.listing([*node_state.electorate, *seated])
        assert listing
        if not listing.relays:
            endpoints = (_as_seen_on(links.get(e.machine), e) for e in listing.endpoints)
            listing = replace(listing, endpoints=tuple(endpoints))
        if listing != self._announced:
            self._announced = listing
            self._followers.broadcast(listing)
        self._measure([link for link in links.values() if not link.local])

    def _measure(self, links: list[Link]) -> None:
        """In a game, only a change of route is worth a frame."""
        node_state, known = self._node_state, self._round_trips
        kinds = {machine: route.kind for machine, route in self._book.routes.items()}
        has_changed = kinds != {link.key: link.route for link in links}
        is_due = node_state.now >= self._sent_at + (_LEAST_INTERVAL if has_changed else _INTERVAL)
        if not is_due or (node_state.running_game and not has_changed):
            return
        self._round_trips = {link: known.get(link, deque(maxlen=_SAMPLES)) for link in links}
        routes = tuple(
            Route(link.key, link.route, min(samples, default=None))
            for link, samples in self._round_trips.items()
        )
        self._book.routes = {route.machine: route for route in routes}
        self._number, self._sent_at = self._number + 1, node_state.now
        self._followers.broadcast(Routes(self._number, routes))


def _as_seen_on(link: Link | None, endpoint: Endpoint) -> Endpoint:
    """With no relay, only the host knows which port a guest's router has given it."""
    if link is None or not link.udp_address:
        return endpoint
    return replace(endpoint, addresses=(link.udp_address, *endpoint.addresses))

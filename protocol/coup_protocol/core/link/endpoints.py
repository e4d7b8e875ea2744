"""Where the machines of a table that is open to the internet can be called."""

from collections.abc import Collection, Iterable
from functools import cached_property

from msgspec.structs import replace

from coup_protocol.core.config import NodeConfig, Online
from coup_protocol.crypto.primitives import SigningKey, is_signed
from coup_protocol.wire.internet import Endpoint, Internet, Route
from coup_protocol.wire.invite import Invite
from coup_protocol.wire.places import endpoint_address


class EndpointBook:
    """Each machine signs its endpoint, so a host can keep one back, but cannot make one up."""

    def __init__(self, config: NodeConfig) -> None:
        self.relays: tuple[str, ...] | None = None  # None until the table is open
        self.secret = b""
        self.routes: dict[bytes, Route] = {}
        self.is_online = False
        self.own_addresses: tuple[str, ...] = ()
        self.lacks_relay = False
        self.heard_at: dict[bytes, str] = {}  # UDP addresses, which no host can take away
        self._config, self._me = config, config.key.public
        self._others: dict[bytes, Endpoint] = {}
        self._invites: dict[bytes, Invite] = {}  # by host

    @property
    def is_open(self) -> bool:
        return self.relays is not None

    @property
    def entries(self) -> dict[bytes, Endpoint]:
        """By machine, with this one's own if it may go online."""
        if not self.is_open or self._config.lan_only:
            return self._others
        addresses = () if self.relays else self.own_addresses
        if addresses != self._own.addresses:
            self._own = replace(self._own, addresses=addresses)
        return self._others | {self._me: self._own}

    @cached_property
    def _own(self) -> Endpoint:
        key, invited = SigningKey(self._config.endpoint_secret).public, self._config.is_invited
        proof = self._config.key.sign("endpoint", key + bytes([invited]))
        return Endpoint(self._me, key, proof, invited)

    def add(self, endpoint: Endpoint) -> None:
        """Of one that is known, only the addresses can change."""
        machine, signed = endpoint.machine, endpoint.key + bytes([endpoint.invited])
        if known := self._others.get(machine):
            self._others[machine] = replace(known, addresses=endpoint.addresses)
        elif machine != self._me and is_signed(machine, "endpoint", signed, endpoint.proof):
            self._others[machine] = endpoint

    def note_invite(self, host: bytes, invite: Invite) -> None:
        """That machine has just answered to it. A saved seat may know neither it nor the secret."""
        self.relays = invite.relays if self.relays is None else self.relays
        self.secret, self._invites = invite.secret, {host: invite}

    def keep(self, machines: Collection[bytes]) -> None:
        self._others = {key: each for key, each in self._others.items() if key in machines}
        self.heard_at = {key: each for key, each in self.heard_at.items() if key in self._others}

    def learn(self, told: Internet, playing: Collection[bytes] = ()) -> None:
        """Take the host's list. It cannot part those who are `playing` by what it tells them."""
        if not (playing and self.is_open):
            self.relays = told.relays
        self.secret = told.secret
        self.keep({*playing, *(each.machine for each in told.endpoints)})
        for endpoint in told.endpoints:
            self.add(endpoint)

    def listing(self, machines: Iterable[bytes]) -> Internet | None:
        """With this machine's endpoint, and those of these machines."""
        if self.relays is None:
            return None
        entries, listed = self.entries, dict.fromkeys([self._me, *machines])
        return Internet(self.secret, self.relays, tuple(entries[k] for k in listed if k in entries))

    def invite_to(self, host: bytes) -> Invite | None:
        endpoint = self.entries.get(host)
        if endpoint is None or not (self.relays or endpoint.addresses):
            return None
        return Invite(endpoint.key, self.secret, self.relays or (), endpoint.addresses)

    def address_of(self, machine: bytes) -> str | None:
        endpoint = self._others.get(machine) or self._invites.get(machine)
        return endpoint_address(endpoint.key) if endpoint and self.is_online else None

    def to_call(self, players: Iterable[bytes]) -> list[bytes]:
        """In a search for the host."""
        return [*filter(self.address_of, players), *self._invites]

    def has_invited(self, machines: Iterable[bytes]) -> bool:
        entries = self.entries
        return any(entries[key].invited for key in machines if key in entries)

    def is_reached_by_all(self, machine: bytes, callers: Collection[bytes]) -> bool:
        """Those with no endpoint can call only on the LAN, and the invited only an endpoint."""
        entries = self.entries
        if machine not in entries:
            return not self.has_invited(callers)
        return not entries[machine].invited or all(key in entries for key in callers)

    def online(self, table: bytes) -> Online | None:
        if not self.is_online or self.relays is None:
            return None
        addresses = {invite.key: invite.addresses for invite in self._invites.values()}
        for each in self._others.values():  # One machine can sign another's key as its own.
            heard = [self.heard_at[each.machine]] if each.machine in self.heard_at else []
            addresses[each.key] = (*addresses.get(each.key, ()), *heard, *each.addresses)
        return Online(table, self.secret, self.relays, addresses)

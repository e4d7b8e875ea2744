"""Where the other machines of a table can be called."""

from collections.abc import Collection, Iterable
from ipaddress import ip_address

from coup_protocol.wire.lobby import Lobby, Standby


class AddressBook:
    """Each machine's standby address, as the host lists it or as this machine has found it."""

    def __init__(self, entries: Iterable[Standby] = ()) -> None:
        self.entries = {entry.machine: entry for entry in entries}

    def note(self, machine: bytes, address: str, port: int) -> None:
        self.entries[machine] = Standby(machine, address, port)

    def keep(self, machines: set[bytes]) -> None:
        self.entries = {key: entry for key, entry in self.entries.items() if key in machines}

    def learn(self, lobby: Lobby, keep: Collection[bytes] = ()) -> None:
        """Take the host's list, whose addresses are as the host sees them.

        Those to `keep` have been heard directly. With false addresses for them, a host could keep
        its guests apart, and have them witness each other's absence.
        """
        host = self.entries[lobby.host]
        self.keep({host.machine, *keep})
        for standby in lobby.standbys:
            address = _seen_from_here(standby.address, host.address)
            if address and standby.port and standby.machine not in self.entries:
                self.note(standby.machine, address, standby.port)


def _seen_from_here(address: str, host: str) -> str | None:
    """None unless it is a plain IP address: a host must not make its guests look up names."""
    bare = address.partition("%")[0]
    try:
        if not bare or ip_address(bare).is_loopback:
            return host
    except ValueError:
        return None
    # The zone of a link-local address names an interface of the machine that wrote it.
    return bare + "".join(host.partition("%")[1:]) if "%" in address else bare

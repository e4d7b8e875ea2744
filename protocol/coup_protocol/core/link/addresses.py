"""Where the other machines of a table can be called."""

from collections.abc import Collection, Iterable
from ipaddress import ip_address

from coup_protocol.wire.lobby import Lobby, Standby

_MOST_ALTERNATIVES = 3  # of each kind, for one machine


class AddressBook:
    """Each machine's standby address, as the host lists it or as this machine has found it.

    A machine may have moved, so it also has alternatives. Anybody can suggest a false one, and so
    they are called beside the entry, and replace it only once the machine has spoken there.
    """

    def __init__(self, entries: Iterable[Standby] = ()) -> None:
        self.entries = {entry.machine: entry for entry in entries}
        self._suggested: dict[bytes, list[Standby]] = {}
        self._replaced: dict[bytes, list[Standby]] = {}  # apart, so that no suggestion evicts them

    def note(self, machine: bytes, address: str, port: int) -> None:
        old, new = self.entries.get(machine), Standby(machine, address, port)
        self.entries[machine] = new
        if old and old != new:
            _remember(self._replaced, old)

    def suggest(self, standby: Standby) -> None:
        if standby != self.entries.setdefault(standby.machine, standby):
            _remember(self._suggested, standby)

    def alternatives(self, machine: bytes) -> list[Standby]:
        known = (*self._suggested.get(machine, ()), *self._replaced.get(machine, ()))
        return [each for each in dict.fromkeys(known) if each != self.entries[machine]]

    def keep(self, machines: set[bytes]) -> None:
        self.entries = {key: entry for key, entry in self.entries.items() if key in machines}
        self._suggested = {key: each for key, each in self._suggested.items() if key in machines}
        self._replaced = {key: each for key, each in self._replaced.items() if key in machines}

    def learn(self, lobby: Lobby, keep: Collection[bytes] = ()) -> None:
        """Take the host's list, whose addresses are as the host sees them.

        Those to `keep` have been heard directly. With false addresses for them, a host could keep
        its guests apart, and have them witness each other's absence.
        """
        host = self.entries[lobby.host]
        self.keep({host.machine, *keep})
        for standby in lobby.standbys:
            address = _seen_from_here(standby.address, host.address)
            if address and standby.port and standby.machine != host.machine:
                self.suggest(Standby(standby.machine, address, standby.port))


def _remember(lists: dict[bytes, list[Standby]], standby: Standby) -> None:
    others = (each for each in lists.get(standby.machine, ()) if each != standby)
    lists[standby.machine] = [standby, *others][:_MOST_ALTERNATIVES]


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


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

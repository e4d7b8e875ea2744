"""Where the other machines of a table can be called."""

from collections.abc import Collection, Iterable
from ipaddress import ip_address

from coup_protocol.wire.lobby import Lobby, Standby

_MOST_ALTERNATIVES = 3  # of one machine


class AddressBook:
    """Each machine's standby address, as the host lists it or as this machine has found it.

    A machine may have moved, so it also has alternatives. Anybody can suggest a false one, and so
    none takes an entry's place until the machine has proved its key there.
    """

    def __init__(self, entries: Iterable[Standby] = ()) -> None:
        self.entries = {entry.machine: entry for entry in entries}
        self._alternatives: dict[bytes, list[Standby]] = {}  # the next to try first

    def note(self, machine: bytes, address: str, port: int) -> None:
        old, new = self.entries.get(machine), Standby(machine, address, port)
        self.entries[machine] = new
        if old and old != new:
            others = (each for each in self._alternatives.get(machine, ()) if each != new)
            self._alternatives[machine] = [*others, old][:_MOST_ALTERNATIVES]

    def suggest(self, standby: Standby) -> None:
        others = self._alternatives.get(standby.machine, [])
        if standby != self.entries.setdefault(standby.machine, standby) and standby not in others:
            self._alternatives[standby.machine] = [standby, *others][:_MOST_ALTERNATIVES]

    def to_call(self, machine: bytes, calls_so_far: int) -> Standby:
        """Every other call goes to the entry, so that false suggestions only delay it."""
        others = self._alternatives.get(machine)
        if not (others and calls_so_far % 2):
            return self.entries[machine]
        others.append(others.pop(0))
        return others[-1]

    def keep(self, machines: set[bytes]) -> None:
        self.entries = {key: entry for key, entry in self.entries.items() if key in machines}
        self._alternatives = {k: each for k, each in self._alternatives.items() if k in machines}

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

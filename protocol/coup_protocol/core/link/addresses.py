"""Where the other machines of a table can be called by IP address."""

from collections.abc import Collection, Iterable
from ipaddress import ip_address

from coup_protocol.wire.lobby import Lobby, Standby
from coup_protocol.wire.places import is_endpoint

_MOST_SUGGESTIONS = 3  # for one machine


class AddressBook:
    """Each machine's standby address, as the host lists it or as this machine has found it.

    A machine may have moved, so other addresses can be suggested for it. Anybody can do that, even
    with an address that passes calls on, so the one at which it first answered is never forgotten.
    """

    def __init__(self, entries: Iterable[Standby] = ()) -> None:
        self.entries = {entry.machine: entry for entry in entries}
        self.first_answered: dict[bytes, Standby] = {}
        self.suggested: dict[bytes, list[Standby]] = {}

    def note(self, machine: bytes, address: str, port: int) -> None:
        if is_endpoint(address):
            return
        old, self.entries[machine] = self.entries.get(machine), Standby(machine, address, port)
        if old:
            self.suggest(old)

    def note_answer(self, machine: bytes, address: str, port: int) -> None:
        """This machine has called there, and that one has spoken."""
        self.note(machine, address, port)
        if not is_endpoint(address):
            self.first_answered.setdefault(machine, self.entries[machine])

    def suggest(self, standby: Standby) -> None:
        if is_endpoint(standby.address):
            return
        if standby != self.entries.setdefault(standby.machine, standby):
            others = (each for each in self.suggested.get(standby.machine, ()) if each != standby)
            self.suggested[standby.machine] = [standby, *others][:_MOST_SUGGESTIONS]

    def keep(self, machines: set[bytes]) -> None:
        for by_machine in (self.entries, self.first_answered, self.suggested):
            for key in by_machine.keys() - machines:
                del by_machine[key]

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

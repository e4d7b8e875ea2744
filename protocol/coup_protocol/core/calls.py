"""Calling the other machines again and again, to find the host or to help choose one."""

from collections.abc import Iterable

from coup_protocol.core.links import Link
from coup_protocol.core.machine import Machine
from coup_protocol.wire import limits
from coup_protocol.wire.lobby import Lobby

_RETRY = 0.5


class Calls:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._calls: dict[bytes, Link] = {}
        self._not_before: dict[bytes, float] = {}

    @property
    def answered(self) -> list[Link]:
        return [link for link in self._calls.values() if link.open and link.established]

    def keep_calling(self, keys: Iterable[bytes]) -> None:
        machine = self._machine
        if machine.house is not None:
            return  # A standby's address is a player's choice, and a server dials none.
        for key in keys:
            standby, call = machine.book.entries.get(key), self._calls.get(key)
            if not standby or key == machine.key.public or (call and call.open):
                continue
            if machine.now >= self._not_before.get(key, machine.now) and not machine.is_shunned(
                key
            ):
                self._not_before[key] = machine.now + _RETRY
                link = machine.links.dial(standby.address, standby.port, key, limits.SILENCE)
                self._calls[key] = link

    def hang_up(self, but: Link | None = None) -> None:
        for link in self._calls.values():
            if link is not but:
                self._machine.links.close(link)
        self._calls.clear()

    def may_follow(self, link: Link, lobby: Lobby) -> bool:
        """Whoever voted takes no more entries from an older term."""
        machine = self._machine
        assert machine.lobby
        game = machine.running_game
        least = max(machine.term, machine.promised if game and game.counts_me else 0)
        is_this_table = (lobby.table, lobby.host) == (machine.lobby.table, link.key)
        return is_this_table and lobby.term >= least and machine.may_rely_on(link.key)

"""The names that players go by. Only a machine's own signature can give its player a new one.

A host that could swap two names could have an honest player called the cheat.
"""

import re
from collections.abc import Iterable

from coup_protocol.log.signed import Signed
from coup_protocol.wire import limits
from coup_protocol.wire.evening import NewName
from coup_protocol.wire.lobby import Lobby, Player
from coup_protocol.wire.messages import Start
from coup_protocol.wire.problems import ProtocolError, Reason
from coup_protocol.wire.text import is_form_of

_MOST_MACHINES = 1024
_MOST_NAMES = 16  # of one machine


def read_new_name(statement: bytes) -> Signed:
    """Raises ProtocolError unless it is a genuine `NewName`."""
    signed = Signed.read(statement, NewName)
    if len(statement) > limits.MAX_NEW_NAME or not signed.is_genuine:
        raise ProtocolError(Reason.MALFORMED, detail="a false name")
    return signed


class Names:
    """Everybody's. A new host may have missed a change, so a lobby may show an earlier name."""

    def __init__(self) -> None:
        self._shown: dict[bytes, list[str]] = {}  # by machine, since the last start, latest last
        self._chosen: dict[bytes, Signed] = {}  # each machine's latest `NewName`

    def name_of(self, machine: bytes) -> str | None:
        return self._shown[machine][-1] if machine in self._shown else None

    def statements_for(self, players: Iterable[Player]) -> list[bytes]:
        """What proves these players' names, to a machine that knew earlier ones."""
        return [self._chosen[player.machine].raw for player in players if self._has_chosen(player)]

    def note_choice(self, signed: Signed) -> None:
        self._chosen[signed.author] = signed
        if len(self._chosen) > _MOST_MACHINES:  # Anybody can sign for strangers, so theirs go.
            self._chosen = {key: one for key, one in self._chosen.items() if key in self._shown}

    def note_lobby(self, lobby: Lobby) -> None:
        for member in lobby.members:
            shown = self._shown.get(member.machine)
            if shown is None and not member.added and len(self._shown) < _MOST_MACHINES:
                self._shown[member.machine] = [member.name]
            elif shown and shown[-1] != member.name and self._has_chosen(member):
                self._shown[member.machine] = [*shown, member.name][-_MOST_NAMES:]

    def note_start(self, start: Start) -> None:
        """All see one `start`, so it overrides the lobby, which a host can vary for each guest."""
        self._shown = {each.machine: [each.name] for each in start.players if not each.added}

    def renames_somebody(self, players: Iterable[Player]) -> bool:
        """Somebody who comes back after a long absence may be given another number."""

        def is_known(player: Player) -> bool:
            shown = self._shown.get(player.machine, [player.name])
            return self._has_chosen(player) or any(_has_same_stem(player.name, x) for x in shown)

        return not all(player.added or is_known(player) for player in players)

    def _has_chosen(self, player: Player) -> bool:
        signed = None if player.added else self._chosen.get(player.machine)
        return signed is not None and is_form_of(player.name, signed.message.name)


class OwnName:
    """A lobby may show any name that the player has asked for. A game may not use a refused one.

    Or a host could keep a request that it had refused, and grant it to free a name for a cheat.
    """

    def __init__(self, name: str) -> None:
        self.agreed = self._first = name
        self.wanted: str | None = None  # asked for last, and neither shown nor refused yet
        self._changes: set[str] = set()  # the names that it has asked to change from, and to

    @property
    def has_changed(self) -> bool:
        return self.agreed != self._first

    def ask_for(self, name: str, shown: str) -> None:
        self.wanted = name
        self._changes |= {name, shown}

    def note_shown(self, name: str, *, is_ready: bool = False) -> None:
        """To say that one is ready is to agree to the name that is shown."""
        if name == self.wanted:
            self.agreed, self.wanted = name, None
        elif is_ready and not self.is_agreed(name):
            self.agreed = name

    def is_agreed(self, name: str) -> bool:
        return is_form_of(name, self.agreed)

    def may_be_played_under(self, name: str) -> bool:
        """A game can start before its player has seen the lobby grant the `wanted` name."""
        return self.is_agreed(name) or name == self.wanted

    def may_be_shown(self, name: str) -> bool:
        return any(is_form_of(name, own) for own in (self.agreed, *self._changes))

    def may_replace(self, old: str, new: str) -> bool:
        """Not even the number may change unasked, or a host could give the name to a cheat."""
        return new == old or new in self._changes


def _has_same_stem(one: str, other: str) -> bool:
    """A long name is cut to make room for its number."""
    stems = {re.sub(r"( [0-9]+)+$", "", name) for name in (one, other)}
    return len(stems) == 1 or is_form_of(one, other) or is_form_of(other, one)

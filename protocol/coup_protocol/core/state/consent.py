"""What a player has agreed to. A seat's first answer signs a game's `start`, so that is checked."""

import re
from collections.abc import Iterable, Sequence
from math import inf
from typing import TypeVar

from coup_engine.rules import Rules
from coup_protocol.core.local.replica import Replica
from coup_protocol.core.state.lobby_rules import is_same_player, starts_by_itself
from coup_protocol.wire import limits
from coup_protocol.wire.lobby import Kind, Lobby, Player, Timers, Wish
from coup_protocol.wire.messages import Start
from coup_protocol.wire.names import is_form_of

_MOST_NAMES = 1024
_Seated = TypeVar("_Seated", bound=Player)


class Consent:
    def __init__(self, wish: Wish | None) -> None:
        # Only its player can clear this, or a host could have it believe that it had missed a game.
        self.keeps_a_seat = bool(wish and wish.seated)
        self.games_unseen = 0  # so many were played in this machine's absence, the host says
        self._agreed: tuple[Rules, Timers] | None = None
        self._withdrawn_at = inf
        self._spent_by = b""  # the last game that an agreement was used for
        self._last_win: tuple[int, Player | None] = 0, None  # a game's number, and its winner
        self._names: dict[bytes, str] = {}  # that each machine's player was first shown under

    def agree(self, rules: Rules, timers: Timers) -> None:
        self._agreed, self._withdrawn_at = (rules, timers), inf

    def sit_down(self, lobby: Lobby) -> None:
        """To sit down at a table that starts by itself, or to open one, is to be ready for it."""
        if starts_by_itself(lobby):
            self.agree(lobby.rules, lobby.timers)

    def resume(self, start: Start) -> None:
        """A saved seat stands for an agreement to its game, which may have to be started again."""
        self.agree(start.rules, start.timers)
        self.keeps_a_seat, self.games_unseen = True, start.number - 1
        self.note_start(start)

    def withdraw(self, now: float, lobby: Lobby | None) -> None:
        if not (lobby and starts_by_itself(lobby)):
            self._withdrawn_at = min(self._withdrawn_at, now)

    def is_ready_for(self, lobby: Lobby) -> bool:
        return self._agreed == (lobby.rules, lobby.timers) and self._withdrawn_at == inf

    def follow(self, game: Replica) -> None:
        """An agreement is for one game."""
        start, winner = game.referee.start, game.referee.play.state.winner
        if game.id != self._spent_by and game.seats.has_shown_lot:
            self._agreed, self._spent_by, self.keeps_a_seat = None, game.id, True
        if winner is not None:
            self._last_win = start.number, start.players[winner]

    def note_names(self, lobby: Lobby) -> None:
        for member in lobby.members if len(self._names) < _MOST_NAMES else ():
            if not member.added:
                self._names.setdefault(member.machine, member.name)

    def name_of(self, machine: bytes) -> str | None:
        return self._names.get(machine)

    def note_start(self, start: Start) -> None:
        """All have the same `start`. Of other names and counts, each may be told its own."""
        self.games_unseen = min(self.games_unseen, start.number - 1)
        self._names = {player.machine: player.name for player in start.players if not player.added}

    def renames_somebody(self, players: Iterable[Player]) -> bool:
        """A host that swapped two names could have an honest player called the cheat.

        Somebody who comes back after a long absence may be given another number.
        """
        pairs = ((p.name, self._names.get(p.machine, p.name)) for p in players if not p.added)
        return not all(_has_same_stem(new, old) for new, old in pairs)

    def allow(self, start: Start, own: Player, wish: Wish, lobby: Lobby | None, now: float) -> bool:
        """Whether the player wants this seat in this game."""
        me = lobby.member_at(own.machine) if lobby else None
        # The host may have started the game just before the withdrawal reached it.
        has_withdrawn = now > self._withdrawn_at + limits.SILENCE and not (me and me.ready)
        is_ready = self._agreed == (start.rules, start.timers) and not has_withdrawn
        is_own = not own.added and is_form_of(own.name, wish.name)
        return is_own and (is_ready or wish.kind is Kind.BOT) and self._may_be_first(start)

    def _may_be_first(self, start: Start) -> bool:
        """Lots are drawn, unless the last game's winner starts."""
        number, winner = self._last_win
        missed_the_last = self.games_unseen > number
        if start.first is None or missed_the_last:
            return True
        return is_same_player(start.players[start.first], winner)


def _has_same_stem(one: str, other: str) -> bool:
    """A long name is cut to make room for its number."""
    stems = {re.sub(r"( [0-9]+)+$", "", name) for name in (one, other)}
    return len(stems) == 1 or is_form_of(one, other) or is_form_of(other, one)


def stray_bots(seated: Sequence[_Seated], host: bytes) -> list[_Seated]:
    """Added bots on a machine that neither hosts nor has a player: a vote that nobody would see."""
    seen = {host, *(player.machine for player in seated if not player.added)}
    return [player for player in seated if player.machine not in seen]

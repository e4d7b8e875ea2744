"""What a player has agreed to. A seat's first answer signs a game's `start`, so that is checked."""

from math import inf

from coup_engine.ruleset import Rules
from coup_protocol.core.replica import Replica
from coup_protocol.wire import limits
from coup_protocol.wire.lobby import Kind, Lobby, Player, Timers, Wish
from coup_protocol.wire.messages import Start
from coup_protocol.wire.names import is_form_of


class Terms:
    def __init__(self) -> None:
        self.games_unseen = 0  # so many were played in this machine's absence, the host says
        self._agreed: tuple[Rules, Timers] | None = None
        self._withdrawn_at = inf
        self._spent_by = b""  # the last game that an agreement was used for
        self._last_win: tuple[int, Player | None] = 0, None  # a game's number, and its winner

    def agree(self, rules: Rules, timers: Timers) -> None:
        self._agreed, self._withdrawn_at = (rules, timers), inf

    def sit_down(self, lobby: Lobby) -> None:
        """To sit down at a table that starts by itself, or to open one, is to be ready for it."""
        if lobby.start_at is not None and not lobby.games:
            self.agree(lobby.rules, lobby.timers)

    def withdraw(self, now: float) -> None:
        self._withdrawn_at = min(self._withdrawn_at, now)

    def follow(self, game: Replica) -> None:
        """An agreement is for one game."""
        start, winner = game.referee.start, game.referee.play.state.winner
        if game.id != self._spent_by and game.peer.has_shown_lot:
            self._agreed, self._spent_by = None, game.id
        if winner is not None:
            self._last_win = start.number, start.players[winner]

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
        return start.first is None or missed_the_last or start.players[start.first] == winner


def renames_somebody(players: tuple[Player, ...], lobby: Lobby | None) -> bool:
    """A host that swapped two names could have an honest player called the cheat."""
    known = {m.machine: m.name for m in lobby.members if not m.added} if lobby else {}
    pairs = ((p.name, known[p.machine]) for p in players if p.machine in known and not p.added)
    return not all(is_form_of(new, old) or is_form_of(old, new) for new, old in pairs)

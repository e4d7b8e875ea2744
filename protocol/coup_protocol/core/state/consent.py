"""What a player has agreed to, and whether a game's `start` keeps to that.

The host writes the `start`, and a seat's first answer signs it. Unchecked, a host could bind a
player to rules, names or a first player that the lobby never showed.
"""

from collections.abc import Container, Sequence
from math import inf
from typing import TypeVar

from coup_engine.rules import Rules
from coup_protocol.core.config import NodeConfig
from coup_protocol.core.judge.referee import Referee
from coup_protocol.core.local.replica import Arrival, Replica
from coup_protocol.core.state import lobby_rules as lobbies
from coup_protocol.core.state.names import Names, OwnName
from coup_protocol.wire import limits
from coup_protocol.wire.frames import Ready
from coup_protocol.wire.lobby import Kind, Lobby, Player, Timers, Wish
from coup_protocol.wire.messages import Start

_Seated = TypeVar("_Seated", bound=Player)


class Consent:
    def __init__(self, config: NodeConfig) -> None:
        self._me, self._wish = config.key.public, config.wish or Wish(config.name, Kind.BOT)
        self._keeps_a_seat = bool(config.wish and config.wish.seated)
        self._games_unseen = 0  # so many were played in this machine's absence, the host says
        self._agreed: tuple[Rules, Timers] | None = None
        self._withdrawn_at = inf
        self._spent_by = b""  # the last game that an agreement was used for
        self._last_win: tuple[int, Player | None] = 0, None  # a game's number, and its winner
        self.names, self.own_name = Names(), OwnName(self._wish.name)

    def agree(self, rules: Rules, timers: Timers) -> None:
        self._agreed, self._withdrawn_at = (rules, timers), inf

    def sit_down(self, lobby: Lobby) -> None:
        """To sit down at a table that starts by itself, or to open one, is to be ready for it."""
        if lobbies.starts_by_itself(lobby):
            self.agree(lobby.rules, lobby.timers)

    def resume(self, start: Start) -> None:
        """A saved seat stands for an agreement to its game, which may have to be started again."""
        self.agree(start.rules, start.timers)
        self._keeps_a_seat, self._games_unseen = True, start.number - 1
        self.note_start(start)

    def withdraw(self, now: float, lobby: Lobby | None) -> None:
        if not (lobby and lobbies.starts_by_itself(lobby)):
            self._withdrawn_at = min(self._withdrawn_at, now)

    def stand_up(self) -> None:
        self._keeps_a_seat = False

    def ready_for(self, lobby: Lobby) -> Ready | None:
        """What to repeat to a new host, which does not trust the old one's ready marks."""
        is_ready = self._agreed == (lobby.rules, lobby.timers) and self._withdrawn_at == inf
        own = lobby.member_at(self._me)
        if not is_ready or lobby.playing or (own and not self.own_name.is_agreed(own.name)):
            return None
        return Ready(True, lobby.rules, lobby.timers)

    def note_welcome(self, lobby: Lobby, *, is_newcomer: bool) -> None:
        """A player who kept a seat missed no game. A host could claim one, to invent its winner."""
        if is_newcomer or not self._keeps_a_seat:
            self._games_unseen = lobby.games

    def follow(self, game: Replica) -> None:
        """An agreement is used up by one game, or the host could start any number of them."""
        if game.id != self._spent_by and game.seats.has_shown_lot:
            self._agreed, self._spent_by, self._keeps_a_seat = None, game.id, True
        if game.winner:
            self._last_win = game.referee.start.number, game.winner

    def note_start(self, start: Start) -> None:
        self._games_unseen = min(self._games_unseen, start.number - 1)
        self.names.note_start(start)
        for player in start.players:
            if player.machine == self._me and not player.added:
                self.own_name.note_shown(player.name)
        self.own_name.wanted = None

    def accepts(
        self, referee: Referee, arrival: Arrival, lobby: Lobby | None, own_bots: Container[str]
    ) -> bool:
        """Whether this machine may take part in the game whose `start` the referee holds."""
        start = referee.start
        mine = [start.players[seat] for seat in start.seats_of(self._me)]
        own = [player for player in mine if not (player.added and player.name in own_bots)]
        if self.names.renames_somebody(start.players):
            return False
        if not own:
            return True
        if lobbies.has_two_players_on_a_machine(start.players):
            return False
        # Each machine has a vote. A host that slipped in some unseen could make its own majority.
        shown = lobbies.players_of(lobby) if lobby else ()
        has_unseen = arrival.live and not {*start.players} <= {*shown}
        if start.is_witnessed and (has_unseen or stray_bots(start.players, referee.roster.host)):
            return False
        return len(own) == 1 and self._wants_seat(start, own[0], lobby, arrival.now)

    def _wants_seat(self, start: Start, own: Player, lobby: Lobby | None, now: float) -> bool:
        me = lobby.member_at(own.machine) if lobby else None
        # The host may have started the game just before the withdrawal reached it.
        has_withdrawn = now > self._withdrawn_at + limits.SILENCE and not (me and me.ready)
        is_ready = self._agreed == (start.rules, start.timers) and not has_withdrawn
        is_own = not own.added and self.own_name.may_be_played_under(own.name)
        return is_own and (is_ready or self._wish.kind is Kind.BOT) and self._may_be_first(start)

    def _may_be_first(self, start: Start) -> bool:
        """Only the last winner starts without lots. A host must not name itself, or a friend."""
        number, winner = self._last_win
        missed_the_last = self._games_unseen > number
        if start.first is None or missed_the_last:
            return True
        return lobbies.is_same_player(start.players[start.first], winner)


def stray_bots(seated: Sequence[_Seated], host: bytes) -> list[_Seated]:
    """Added bots on a machine that neither hosts nor has a player: a vote that nobody would see."""
    seen = {host, *(player.machine for player in seated if not player.added)}
    return [player for player in seated if player.machine not in seen]

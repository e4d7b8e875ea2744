"""One stay at a table: lobby, game, results and rematch, until the player or the table goes."""

import asyncio
from collections.abc import Awaitable, Callable
from enum import Enum, auto
from typing import TYPE_CHECKING

from coup_protocol import Problem

if TYPE_CHECKING:
    from coup_protocol.net import Session


class Phase(Enum):
    LOBBY = auto()
    GAME = auto()
    RESULTS = auto()
    ENDED = auto()


class Exit(Enum):
    """How the showing of a phase ends."""

    CONTINUE = auto()  # to whatever the table calls for next
    LEAVE = auto()
    RESTART = auto()  # out of a solo game, and into a new one like it
    RESULTS = auto()  # from the lobby, back to those of the last game


_ENDINGS = (Exit.LEAVE, Exit.RESTART)


class TableFlow:
    def __init__(self, session: "Session") -> None:
        self.session = session
        self.quitting: asyncio.Future[None] = asyncio.Future()  # set to end the program too
        self.restarts = False  # The stay has ended, for another like it to begin.
        self.last_scene = session.scene  # before leaving, which empties the lobby
        self.stands_up = False  # as soon as the table allows it
        self._has_stepped_away = False
        self._shown: Phase | None = None
        self._last_game: bytes | None = None
        self._invite = session.scene.invite
        session.subscribe(self._stand_up_if_due)

    @property
    def phase(self) -> Phase:
        """What this player should be shown now."""
        scene, shown = self.session.scene, self._shown
        game = scene.game
        is_last = game and game.id == self._last_game
        # A game that was over before this player came is not theirs to see.
        is_new = game and not is_last and (game.report is None or game.view.seat is not None)
        is_shown = is_last and shown is Phase.GAME
        if (is_shown and game and game.report) or (shown is Phase.RESULTS and not is_new):
            return Phase.RESULTS
        if scene.ended:
            return Phase.ENDED
        return Phase.GAME if is_new or is_shown else Phase.LOBBY

    @property
    def is_in_game(self) -> bool:
        scene = self.session.scene
        return not scene.ended and scene.game is not None and scene.game.report is None

    @property
    def has_results(self) -> bool:
        """Whether `Exit.RESULTS` would lead anywhere."""
        game = self.session.scene.game
        return bool(game and game.report and game.id == self._last_game)

    def give_up_seat(self) -> None:
        """Stay only to watch. A bot plays out a game that is on, unless the player comes back."""
        game = self.session.scene.game
        self.stands_up, self._has_stepped_away = True, False
        if self.is_in_game and game and game.view.seat in game.view.state.playing:
            self.session.step_away(True)
        self._stand_up_if_due()

    def _stand_up_if_due(self) -> None:
        scene = self.session.scene
        if not (self.stands_up and scene.me):
            return
        is_dealt_in = scene.game is not None and scene.game.view.seat is not None
        if not (scene.lobby.playing and is_dealt_in):
            # The host refuses while the game runs, and this machine may see its end later.
            if not (self.is_in_game and is_dealt_in):
                self.stands_up = False
                self.session.sit(False)
        elif scene.me.autopilot:
            self._has_stepped_away = True
        elif self._has_stepped_away:
            self.stands_up = False

    def has_new_invite(self) -> bool:
        """True once for each invite that takes another's place, but not until the game is over."""
        before = self._invite
        if not self.is_in_game:
            self._invite = self.session.scene.invite or before
        return before not in ("", self._invite)

    async def run(
        self,
        show: Callable[[Phase], Awaitable[Exit]],
        before_leaving: Callable[[], Awaitable[None]] | None = None,
    ) -> Problem | None:
        """Show each phase, and then leave. Returns what ended the stay, unless the player did."""
        session, way_out = self.session, Exit.CONTINUE
        while not (way_out in _ENDINGS or self.quitting.done() or self.phase is Phase.ENDED):
            self._shown = self.phase
            if self._shown is Phase.GAME and session.scene.game:
                self._last_game = session.scene.game.id
            way_out = await show(self._shown)
            if self._shown is Phase.RESULTS:
                self._shown = None
            if way_out is Exit.RESULTS and self.has_results:
                self._shown = Phase.RESULTS
        self.restarts = way_out is Exit.RESTART and session.is_solo and not self.quitting.done()
        self.last_scene = session.scene
        if before_leaving:
            await before_leaving()
        if self.quitting.done() and session.is_solo and self.is_in_game:
            await session.suspend()
        elif not session.scene.ended:
            await session.leave()
        return self.last_scene.problem

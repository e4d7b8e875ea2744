"""One stay at a table: lobby, game, results and rematch, until the player or the table goes."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from enum import Enum, auto
from typing import TYPE_CHECKING

from coup_protocol import Kind, Member, Problem, Scene
from coup_tui.text import _, listed, ngettext, say, text_of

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
    REMATCH = auto()
    LEAVE = auto()


class TableFlow:
    def __init__(self, session: "Session") -> None:
        self.session = session
        self.quitting: asyncio.Future[None] = asyncio.Future()  # set to end the program too
        self._shown: Phase | None = None
        self._last_game: bytes | None = None
        self._invite = session.scene.invite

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
        while not (way_out is Exit.LEAVE or self.quitting.done() or self.phase is Phase.ENDED):
            self._shown = self.phase
            if self._shown is Phase.GAME and session.scene.game:
                self._last_game = session.scene.game.id
            way_out = await show(self._shown)
            if self._shown is Phase.RESULTS:
                self._shown = None
            if way_out is Exit.REMATCH and _is_set_as_before(session.scene):
                session.set_ready(True)
        problem = session.scene.problem
        if before_leaving:
            await before_leaving()
        if self.quitting.done() and session.is_solo and self.is_in_game:
            await session.suspend()
        elif not session.scene.ended:
            await session.leave()
        return problem


def _is_set_as_before(scene: Scene) -> bool:
    """The results show no rules, so asking for a rematch agrees to none that are new."""
    game, lobby = scene.game, scene.lobby
    is_same = game and (game.view.state.rules, game.timers) == (lobby.rules, lobby.timers)
    return bool(is_same) and not scene.ended


def leave_table_question(scene: Scene, phones: Sequence[str] = ()) -> tuple[str, str] | None:
    """A title and a text, between games. None if no person would be left behind or lose a seat.

    `phones` names those who are at the table through this machine.
    """
    is_anybody_left = any(member.kind is not Kind.BOT for member in _staying(scene, phones))
    if scene.ended or not (is_anybody_left or phones):
        return None
    text = ""
    if scene.hosting and not _heirs(scene, phones):
        text = _("No other machine can be reached to take over as host, so the table breaks up.")
    elif is_anybody_left:
        text = _("The table stays open for the others.")
        if scene.hosting and scene.invite:
            text += " " + _("The invite stops working when you go.")
    return _("Leave the table?"), f"{_lost_seats(phones)} {text}".strip()


def leave_game_question(
    scene: Scene, solo: bool, away_hint: str, phones: Sequence[str] = ()
) -> tuple[str, str]:
    """A title and a text. `away_hint` says how to let a bot play instead."""
    if solo:
        return _("Abandon this game?"), _("It ends here, with no winner, and cannot be resumed.")
    game, heirs = scene.game, _heirs(scene, phones)
    is_needed, sentences = scene.hosting and not heirs, []
    if game and game.view.seat in game.view.state.playing and game.view.state.winner is None:
        out = _(
            "You will be out of this game for good, and your cards go back to the Court unseen."
        )
        sentences += [out, away_hint]
    elif not (is_needed or phones):
        sentences.append(_("You hold no cards, so the game goes on without you."))
    sentences.append(_lost_seats(phones))
    if is_needed:
        sentences.append(
            _("No other machine can be reached to take over as host, so the game ends.")
        )
    elif scene.hosting:
        if any(heir.kind is not Kind.BOT for heir in heirs):
            sentences.append(_("Another player's machine takes over as host."))
        if scene.invite:
            sentences.append(_("The invite stops working when you go."))
        if any(m.added and m.machine == scene.lobby.host for m in scene.lobby.members):
            sentences.append(_("The bots that you added leave with you."))
    return _("Leave this game?"), " ".join(filter(None, sentences))


def _staying(scene: Scene, phones: Sequence[str]) -> list[Member]:
    others = (member for member in scene.lobby.members if member != scene.me)
    return [member for member in others if not (member.is_on_phone and member.name in phones)]


def _heirs(scene: Scene, phones: Sequence[str]) -> list[Member]:
    """Those whose machines could host next. A phone's can, and an SSH guest's never does."""
    players = (m for m in _staying(scene, phones) if m.seated and not m.added)
    able = [m for m in players if m.kind is not Kind.SSH or m.is_on_phone]
    return able if scene.can_hand_over else []


def _lost_seats(phones: Sequence[str]) -> str:
    text = ngettext(
        "{names} plays on a phone that this machine serves, and loses the seat.",
        "{names} play on phones that this machine serves, and lose their seats.",
        len(phones),
    )
    return text.format(names=text_of(listed([say(name) for name in phones]))) if phones else ""

"""A table that follows the lessons, with no network."""

from collections import deque
from collections.abc import Callable

from coup_engine import Move, Verb
from coup_engine.events import Event, is_visible
from coup_engine.script import run_script
from coup_engine.script.notation import read_move
from coup_protocol import (
    ChatLine,
    Fairness,
    GameScene,
    Kind,
    Lobby,
    Member,
    Problem,
    Scene,
    Timers,
    clean,
)
from coup_protocol.wire.limits import MAX_CHAT
from coup_tui.text import _
from coup_tui.tutorial.lessons import LESSONS, ME, NAMES, POSITION, Lesson

_NO_TIMERS = Timers(0, 0)
_NOTHING_TO_CHECK = Fairness({}, (), 0, 0)
_NO_KEY = b""


def _moves_of(lesson: Lesson) -> list[tuple[int, Move]]:
    lines = [line.split() for line in lesson.moves]
    return [(NAMES.index(name), read_move(words, NAMES)) for name, *words in lines]


class TutorialSession:
    """The others move only when `advance` is called, so that they never outrun the coach."""

    is_solo = True

    def __init__(self, name: str) -> None:
        taken = name.casefold() in map(str.casefold, NAMES[1:])
        self._members = tuple(
            Member(other, _NO_KEY, Kind.BOT, id=seat, added=True)
            if seat != ME
            else Member(f"{name} 2" if taken else name, _NO_KEY, id=seat)
            for seat, other in enumerate(NAMES)
        )
        self._game = run_script(POSITION).game
        self._events: list[Event] = [e for e in self._game.events if is_visible(e, ME)]
        self._chat: list[ChatLine] = []
        self._listeners: list[Callable[[], None]] = []
        self._script = deque(
            (number, *move) for number, lesson in enumerate(LESSONS) for move in _moves_of(lesson)
        )
        self._publish()

    @property
    def is_over(self) -> bool:
        return not self._script

    @property
    def lesson(self) -> int:
        """The number of the lesson that is under way."""
        return self._script[0][0] if self._script else len(LESSONS) - 1

    @property
    def wanted(self) -> Move | None:
        """What the player should choose now; None while it is for the others to move."""
        if self.is_over or self._script[0][1] != ME:
            return None
        return [move for seat, move in _moves_of(LESSONS[self.lesson]) if seat == ME][-1]

    def advance(self) -> None:
        """Let the others play up to one move that is not a pass."""
        self._let_others_pass()
        if self._script and self._script[0][1] != ME:
            self._step()
            self._let_others_pass()
        self._publish()

    def subscribe(
        self, on_change: Callable[[], None], on_notice: Callable[[Problem], None] | None = None
    ) -> Callable[[], None]:
        self._listeners.append(on_change)
        return lambda: self._listeners.remove(on_change)

    def play(self, question_number: int, move: Move) -> None:
        """A move that is not in the script is ignored."""
        question = self._game.state.question
        if question and question.number == question_number and self._script[0][1:] == (ME, move):
            self._step()
            self._publish()

    def say(self, text: str) -> None:
        if text := clean(text, MAX_CHAT):
            self._chat.append(ChatLine(self._members[ME].name, text, mine=True))
            self._publish()

    def open_seed(self, consent: bool) -> None:
        """An open game has no seeds."""

    def step_away(self, away: bool) -> None:
        """No bot can learn the game in the player's place."""

    def go_on(self) -> None:
        """Nobody is ever out of reach."""

    def pause(self, paused: bool) -> None:
        """The lessons wait for the player anyway."""

    def ask_more_time(self) -> None:
        """No timer runs."""

    def call(self, claim: int, is_true: bool) -> None:
        """The player is never out."""

    def hurry_bots(self) -> None:
        """The others keep to the coach's pace."""

    def _let_others_pass(self) -> None:
        while self._script and self._script[0][1] != ME and self._script[0][2].verb is Verb.PASS:
            self._step()

    def _step(self) -> None:
        _lesson, seat, move = self._script.popleft()
        self._events += [event for event in self._game.play(seat, move) if is_visible(event, ME)]

    def _publish(self) -> None:
        view, members = self._game.view(ME), self._members
        game = GameScene(
            b"tutorial",
            members,
            _NO_TIMERS,
            view,
            self._events,
            _NOTHING_TO_CHECK,
            asked=view.question is not None,
        )
        lobby = Lobby(b"", _("Tutorial"), _NO_KEY, members=members, timers=_NO_TIMERS, playing=True)
        self.scene = Scene(lobby, members[ME], game, tuple(self._chat), len(self._chat))
        for listener in tuple(self._listeners):
            listener()

"""The drawing half of the game screen: it follows a session, and takes no input."""

import time
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.geometry import Region
from textual.widget import Widget

from coup_engine import Move
from coup_protocol import Problem, Reason
from coup_tui.client import table_status
from coup_tui.client.prompt_controller import PromptController
from coup_tui.client.session import TableSession
from coup_tui.client.story_feed import StoryFeed
from coup_tui.fullscreen.screens.base import CoupScreen
from coup_tui.fullscreen.screens.game.layout import lay_out
from coup_tui.fullscreen.screens.game.motion import FRAME_SECONDS, Motion
from coup_tui.fullscreen.screens.game.overlay import Overlay
from coup_tui.fullscreen.screens.game.timer import OneShotTimer
from coup_tui.fullscreen.widgets.bars import CoachStrip, KeyBar, TopBar
from coup_tui.fullscreen.widgets.board import Board
from coup_tui.fullscreen.widgets.hand import Hand
from coup_tui.fullscreen.widgets.prompt import Asking, Clock, PromptBox
from coup_tui.fullscreen.widgets.stage import Stage
from coup_tui.fullscreen.widgets.story import Frame, Story
from coup_tui.text.i18n import _, problem_text
from coup_tui.text.narration import Line, Narrator, say

_NOTICES = (Reason.CHALLENGED_FIRST, Reason.BLOCKED_FIRST, Reason.TOO_LATE)
_KEPT_IN_THE_STORY = (Reason.ANSWER_HELD_BACK, Reason.CARD_MAY_BE_SEEN)
_NOTICE_SECONDS = 3.0
_LAST_LOOK_SECONDS = 2.5
_DEALING_SECONDS = 0.25
_TIMER_SLACK = 0.01  # Wake just after a second has turned, not just before.


class TableScreen(CoupScreen[bool]):
    DEFAULT_CSS = """
    TableScreen { overflow: hidden hidden; }
    TableScreen > Canvas { position: absolute; }
    """
    AUTO_FOCUS = ""
    COACH_ROWS: ClassVar[int] = 0  # kept free above the prompt, for `show_coach`

    def __init__(self, session: TableSession) -> None:
        super().__init__()
        assert session.scene.game
        self.session = session
        self.scene, self.game = session.scene, session.scene.game
        self.narrator = Narrator([player.name for player in self.game.players], self.game.view.seat)
        self.controller = PromptController(session, self.narrator, self.permits)

        self.story, self.box = Story(_("Story")), PromptBox()
        self._top, self._keys, self._coach = TopBar(), KeyBar(), CoachStrip()
        self._board = Board(grand=self.game.view.seat is None)
        self._hand, self._stage = Hand(), Stage()

        self._teller = StoryFeed(self.story, self._stage, self.narrator, self.scene)
        self._motion = Motion()
        self._notice: Line = ()
        self._rang_for: object = None
        self._second = OneShotTimer(self, self._tick)
        self._pace = OneShotTimer(self, self._tell)
        self._frame = OneShotTimer(self, self._animate_seats)
        self._notice_end = OneShotTimer(self, lambda: self.show_notice(()))
        self._last_look = OneShotTimer(self, self.finish)
        self._dealing = OneShotTimer(self, self.follow)

    def permits(self, move: Move) -> bool:
        """Asked before a chosen move is played. The tutorial refuses some."""
        return True

    def caught_up(self) -> None:
        """Called whenever every event so far has been told."""

    def key_hints(self) -> tuple[tuple[str, str], ...]:
        """The keys of the bottom row, with their labels. Only these work."""
        return table_status.hints(
            self.scene, self.game, self.controller.hidden, self.session.is_solo
        )

    def show_coach(self, line: Line | None) -> None:
        self._coach.show(line or ())

    def point_at(self, move: Move) -> None:
        self.controller.point_at(move)
        self.draw_prompt()

    def show_notice(self, notice: Line) -> None:
        self._notice = notice
        self._notice_end.set(_NOTICE_SECONDS if notice else None)
        self.draw_prompt()

    @property
    def is_over(self) -> bool:
        latest = self.session.scene
        return (
            latest.ended
            or not latest.game
            or latest.game.id != self.game.id
            or bool(self.game.report)
        )

    def finish(self) -> None:
        self.dismiss(True)

    def compose(self) -> ComposeResult:
        yield from (self._top, self._board, self._hand, self._stage, self.story)
        yield from (self._coach, self.box, self._keys)

    def on_mount(self) -> None:
        self._arrange(*self.app.size)
        self._unsubscribe = self.session.subscribe(
            lambda: self.call_next(self._changed),
            lambda problem: self.call_next(self._note, problem),
        )
        self.follow()

    def on_unmount(self) -> None:
        self._unsubscribe()

    def on_resize(self, event: events.Resize) -> None:
        self._arrange(*event.size)
        self._top.show(table_status.heading(self.scene, self.game, *event.size))

    def on_screen_resume(self) -> None:
        self.controller.guard.new_prompt(time.monotonic())

    def _arrange(self, width: int, height: int) -> None:
        watching = self.game.view.seat is None
        layout = lay_out(width, height, len(self.game.players), watching, self.COACH_ROWS)
        parts: list[Widget] = [
            self._board,
            self._hand,
            self._stage,
            self.story,
            self._coach,
            self.box,
        ]
        bars = (Region(0, 0, width, 1), Region(0, height - 1, width, 1))
        for widget, region in zip([*parts, self._top, self._keys], (*layout, *bars), strict=True):
            widget.display = region.height > 0 and region.width > 0
            widget.styles.offset = region.offset
            widget.styles.width, widget.styles.height = region.size

    def _changed(self) -> None:
        """The dealer's steps come in a rush, and to paint each would hold up the next."""
        latest = self.session.scene.game
        if not (self.game.dealing and latest and latest.dealing):
            self.follow()
        elif not self._dealing.is_set:
            self._dealing.set(_DEALING_SECONDS)

    def follow(self) -> None:
        """Bring everything up to the session's latest scene."""
        self._dealing.set(None)
        scene = self.session.scene
        if scene.game and scene.game.id == self.game.id:
            self.scene, self.game = scene, scene.game
        # Just after "go on", the events are newer than the rest of the scene.
        self.narrator.has_winner = table_status.has_winner(self.game) and not self.scene.may_go_on
        self.controller.follow(self.scene, self.game)
        self._motion.start(self._teller.take(self.scene, self.game, self.settings.motion))
        self._draw()
        self._set_second()
        if self._motion.running and not self._frame.is_set:
            self._frame.set(FRAME_SECONDS)
        if self.controller.topic not in (None, self._rang_for):
            self._rang_for = self.controller.topic
            if self.settings.bell:
                self.app.bell()
        if not self._pace.is_set:
            self._tell()

    def _draw(self) -> None:
        hidden = self.controller.hidden
        self._draw_seats()
        self.draw_prompt()
        self._top.show(table_status.heading(self.scene, self.game, *self.app.size))
        self._keys.show(self.key_hints())
        self.story.show(Frame(table_status.unseen(self.game.view, hidden), hidden))
        if isinstance(self.app.screen, Overlay):
            self.app.screen.follow(self.controller.prompt.urgent)

    def _draw_seats(self) -> None:
        me, targets, hidden = (
            self.game.view.seat,
            self.controller.target_keys,
            self.controller.hidden,
        )
        seats = [
            self._motion.applied(view._replace(key=targets.get(seat, "")), seat != me)
            for seat, view in enumerate(
                table_status.seats(self.scene, self.game, time.monotonic(), hidden)
            )
        ]
        if me is not None:
            self._hand.show(seats[me])
            seats = seats[me + 1 :] + seats[:me]
        self._board.show(tuple(seats))

    def draw_prompt(self) -> None:
        timer = self.game.countdown
        now = time.monotonic()
        clock = Clock(table_status.seconds_left(timer, now), timer.length) if timer else None
        self.box.show(Asking(self.controller.prompt, self.controller.cursor, clock, self._notice))

    def _set_second(self) -> None:
        wait = table_status.until_next_second(self.game, time.monotonic())
        self._second.set(None if wait is None else wait + _TIMER_SLACK)

    def _tick(self) -> None:
        self.draw_prompt()
        if self.game.absences:
            self._draw_seats()
        self._set_second()

    def _animate_seats(self) -> None:
        self._motion.step()
        self._draw_seats()
        self._frame.set(FRAME_SECONDS if self._motion.running else None)

    def _tell(self) -> None:
        if self._teller.is_behind and (
            pause := self._teller.tell_next(self.controller.prompt.urgent)
        ):
            self._pace.set(pause)
        elif not self.is_over:
            self.caught_up()
        elif not self.settings.motion or self.game.view.state.winner is None:
            self.finish()
        elif not self._last_look.is_set:
            self._last_look.set(_LAST_LOOK_SECONDS)

    def _note(self, problem: Problem) -> None:
        if problem.reason in _NOTICES:
            self.show_notice(say(problem_text(problem), "bold gold"))
        elif problem.reason in _KEPT_IN_THE_STORY:
            self.story.add(say(problem_text(problem), "bold danger"))

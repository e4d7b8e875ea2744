"""The drawing half of the game screen: it follows a session, and takes no input."""

import time

from textual import events
from textual.app import ComposeResult

from coup_engine import Move
from coup_protocol import GameScene, Problem, Scene
from coup_protocol.net import Session
from coup_tui.client import table_status
from coup_tui.client.highlights import Highlight
from coup_tui.client.notices import KEPT_IN_THE_STORY
from coup_tui.client.prompt_controller import TableSession
from coup_tui.client.seats import ShownSeat
from coup_tui.client.table_flow import Exit
from coup_tui.fullscreen.look.sizes import too_small
from coup_tui.fullscreen.screens.base import CoupScreen
from coup_tui.fullscreen.screens.game import facts
from coup_tui.fullscreen.screens.game.animation import FRAME_SECONDS, TIMER_SLACK, Motion, StoryPace
from coup_tui.fullscreen.screens.game.help_pages import Overlay
from coup_tui.fullscreen.screens.game.keys import KeyedPrompt
from coup_tui.fullscreen.screens.game.layout import Layout, Needs, is_complete, lay_out
from coup_tui.fullscreen.screens.game.moments import MomentPace
from coup_tui.fullscreen.screens.ways_in import WaysInStrip
from coup_tui.fullscreen.widgets.bars import CoachStrip, KeyBar, TopBar
from coup_tui.fullscreen.widgets.board import Board, Names
from coup_tui.fullscreen.widgets.canvas import Canvas
from coup_tui.fullscreen.widgets.hand import Hand
from coup_tui.fullscreen.widgets.prompt import PromptBox, ShownPrompt, TimeLeft
from coup_tui.fullscreen.widgets.stage import Stage
from coup_tui.fullscreen.widgets.story import Story, StoryOptions
from coup_tui.fullscreen.widgets.timer import OneShotTimer
from coup_tui.text import Line, _, problem_text, say

_NOTICE_SECONDS = 3.0


class GameDisplay(CoupScreen[Exit]):
    DEFAULT_CSS = """
    GameDisplay { overflow: hidden hidden; layers: table moment; }
    GameDisplay > Canvas { position: absolute; }
    GameDisplay > Banner { layer: moment; display: none; }
    """
    AUTO_FOCUS = ""

    def __init__(self, session: TableSession) -> None:
        super().__init__()
        self.session = session
        self.controller = KeyedPrompt(session, self.permits)

        self.story, self.box = Story(_("Story")), PromptBox()
        self._top, self._keys, self._coach = TopBar(), KeyBar(), CoachStrip()
        self._board = Board(grand=self.game.view.seat is None)
        self._hand, self._stage = Hand(), Stage()
        self._ways_in = WaysInStrip(self.watched_session, self.app.backend)

        self._story_pace = StoryPace(self.story, self._stage, self.controller)
        self._moments = MomentPace(self, self.controller.narrator, self._end_if_over)
        self._motion = Motion()
        self._seats: list[ShownSeat] = []  # at rest
        self._layout_shown: Layout | None = None
        self._notice: Line = ()
        self._rang_for: object = None
        self._second = OneShotTimer(self, self._tick)
        self._pace = OneShotTimer(self, self._tell)
        self._frame = OneShotTimer(self, self._animate_seats)
        self._notice_end = OneShotTimer(self, self.clear_notice)
        self._news = OneShotTimer(self, self.follow)

    @property
    def scene(self) -> Scene:
        return self.controller.scene

    @property
    def game(self) -> GameScene:
        return self.controller.game

    @property
    def watched_session(self) -> Session | None:
        """None for a player, and away from a real table."""
        flow = self.app.table_flow
        return flow.session if flow and self.game.view.seat is None else None

    def permits(self, move: Move) -> bool:
        """Asked before a chosen move is played. The tutorial refuses some."""
        return True

    def coach_rows(self, width: int) -> int:
        """Kept free above the prompt, for `show_coach`."""
        return 0

    def caught_up(self) -> None:
        """Called whenever every event so far has been told."""

    def key_labels(self) -> list[tuple[str, str]]:
        """For the bottom row."""
        return []

    def time_offer(self) -> Line:
        """How to get more time, shown beside the timer."""
        return ()

    def show_coach(self, line: Line) -> None:
        self._coach.show(line)

    def point_at(self, move: Move) -> None:
        self.controller.point_at(move)
        self.draw_prompt()

    def show_notice(self, notice: Line) -> None:
        self._notice = notice
        self._notice_end.set(_NOTICE_SECONDS)
        self.draw_prompt()

    def clear_notice(self) -> None:
        self._notice = ()
        self._notice_end.set(None)
        self.follow_soon()

    def finish(self) -> None:
        self.dismiss(Exit.CONTINUE)

    def compose(self) -> ComposeResult:
        """In the order of a `Layout`, and then the banner."""
        yield from (self._top, self._board, self._hand, self._stage, self.story)
        yield from (self._coach, self.box, self._ways_in, self._keys, self._moments.banner)

    def on_mount(self) -> None:
        self._unsubscribe = self.session.subscribe(
            self.follow_soon, lambda problem: self.call_next(self._note, problem)
        )
        self.follow()

    def on_unmount(self) -> None:
        self._unsubscribe()

    def on_resize(self, event: events.Resize) -> None:
        self._arrange(*event.size)

    async def on_event(self, event: events.Event) -> None:
        """A key reaches the moments first, so that it does not hurry one that it causes."""
        if isinstance(event, events.Key):
            self._moments.key_pressed(event.key)
        await super().on_event(event)

    def on_screen_resume(self) -> None:
        self.controller.guard.new_prompt(time.monotonic())

    def _arrange(self, width: int, height: int) -> None:
        needs = Needs(
            Names.of([view.name for view in self._board.model]),
            self.game.view.seat is None,
            self.box.heights(width),
            self._keys.rows_needed(width),
            self.coach_rows(width),
            len(self._ways_in.rows(width)),
        )
        warning = () if is_complete(width, height, needs) else too_small(width, height)
        self._top.show(facts.heading(self.scene, self.game, warning))
        layout, banner = lay_out(width, height, needs), self._moments.banner
        footers = self.story.model.footers if layout.banner.overlaps(layout.story) else ((),)
        banner.show(banner.model._replace(footers=footers))
        if layout == self._layout_shown:
            return
        self._layout_shown = layout
        regions = (*layout, layout.banner)
        for widget, region in zip(self.query_children(Canvas), regions, strict=True):
            widget.visible = region.area > 0
            widget.styles.offset = region.offset
            widget.styles.width, widget.styles.height = region.size

    def follow_soon(self) -> None:
        self._news.set_at_most(self.controller.news_delay)

    def follow(self) -> None:
        """Bring everything up to the session's latest scene."""
        self._news.set(None)
        self.controller.follow()
        news = self._story_pace.take(self.scene, self.game, self.settings.motion)
        self._motion.start(news if self.settings.motion else ())
        self._draw()
        self._moments.take(news)
        self._set_second()
        if self._motion.running and not self._frame.is_set:
            self._frame.set(FRAME_SECONDS)
        if self.controller.prompt.urgent and self.controller.topic != self._rang_for:
            self._rang_for = self.controller.topic
            if self.settings.bell:
                self.app.bell()
        if not self._pace.is_set:
            self._tell()

    def _draw(self) -> None:
        hidden = self.controller.hidden
        self._draw_seats()
        self._keys.show(tuple(self.key_labels()))
        self._stage.cover(Highlight(word=say(_("Paused"), "gold")) if self.game.pause else None)
        self._ways_in.follow()
        self.story.show(StoryOptions(facts.unseen(self.game.view, hidden), hidden))
        self.draw_prompt()
        self.app.set_urgent(self.controller.prompt.urgent)
        if isinstance(self.app.screen, Overlay):
            self.app.screen.follow(self.controller.prompt.urgent)

    def _draw_seats(self) -> None:
        now, hidden, targets = time.monotonic(), self.controller.hidden, self.controller.target_keys
        reactions = self.controller.reactions.showing(now)
        views = table_status.seats(self.scene, self.game, now, hidden, reactions)
        self._seats = [view._replace(key=targets.get(view.seat, "")) for view in views]
        self._draw_motion()

    def _draw_motion(self) -> None:
        me = self.game.view.seat
        seats = [self._motion.applied(view, view.seat != me) for view in self._seats]
        if me is not None:
            self._hand.show(seats[me])
            seats = seats[me + 1 :] + seats[:me]
        self._board.show(tuple(seats))

    def draw_prompt(self) -> None:
        self._draw_box()
        self._arrange(*self.app.size)

    def _draw_box(self) -> None:
        asked, left = self.controller, None
        if timer := asked.countdown:
            seconds = table_status.seconds_left(timer, time.monotonic())
            left = TimeLeft(seconds, timer.length, self.time_offer(), bool(self.game.pause))
        self.box.show(ShownPrompt(asked.prompt, asked.keys, asked.cursor, left, self._notice))

    def _set_second(self) -> None:
        """Wake when a number of seconds on the screen changes, or a reaction goes, if one will."""
        game, now = self.game, time.monotonic()
        running = [self.controller.countdown, *(each.grace for each in game.absences.values())]
        waits = [(c.ends - now) % 1 for c in running if c and c.ends > now]
        waits += filter(None, [self.controller.reactions.next_change(now)])
        self._second.set(min(waits) + TIMER_SLACK if waits else None)

    def _tick(self) -> None:
        self._draw_box()
        self._draw_seats()
        self._set_second()

    def _animate_seats(self) -> None:
        self._motion.step()
        self._draw_motion()
        self._frame.set(FRAME_SECONDS if self._motion.running else None)

    def _tell(self) -> None:
        if pause := self._story_pace.tell_next(self.controller.prompt.urgent):
            self._pace.set(pause)
        elif not self.controller.is_over:
            self.caught_up()
        self._end_if_over()

    def _end_if_over(self) -> None:
        """The last lines and moments have their time, unless the next game has begun."""
        latest = self.session.scene.game
        is_replaced = latest is not None and latest.id != self.game.id
        is_told = not (self._pace.is_set or self._moments.is_showing)
        if self.controller.is_over and (is_told or is_replaced):
            self.finish()

    def _note(self, problem: Problem) -> None:
        if problem.reason in KEPT_IN_THE_STORY:
            self.story.add(say(problem_text(problem), "bold danger"))

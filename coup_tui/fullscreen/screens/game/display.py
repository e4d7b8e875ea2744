"""The drawing half of the game screen: it follows a session, and takes no input."""

import time
from typing import ClassVar

from textual import events
from textual.app import ComposeResult

from coup_engine import Move, View
from coup_protocol import GameScene, Problem, Scene
from coup_protocol.net import Session
from coup_tui.client import table_status
from coup_tui.client.game_facts import deal_check, piles
from coup_tui.client.notices import KEPT_IN_THE_STORY, LOST_RACES, game_warning
from coup_tui.client.prompt_controller import TableSession
from coup_tui.client.table_flow import Exit
from coup_tui.client.table_status import Command
from coup_tui.fullscreen.screens.base import CoupScreen, OneShotTimer
from coup_tui.fullscreen.screens.game import keys
from coup_tui.fullscreen.screens.game.animation import FRAME_SECONDS, Motion, StoryPace
from coup_tui.fullscreen.screens.game.help_pages import Overlay
from coup_tui.fullscreen.screens.game.keys import KeyedPrompt
from coup_tui.fullscreen.screens.game.layout import LEAST_HEIGHT, LEAST_WIDTH, lay_out
from coup_tui.fullscreen.screens.ways_in import WaysInStrip
from coup_tui.fullscreen.widgets.bars import CoachStrip, Heading, KeyBar, TopBar
from coup_tui.fullscreen.widgets.board import Board, Hand
from coup_tui.fullscreen.widgets.canvas import Canvas
from coup_tui.fullscreen.widgets.prompt import PromptBox, ShownPrompt, TimeLeft
from coup_tui.fullscreen.widgets.stage import Stage
from coup_tui.fullscreen.widgets.story import Story, StoryOptions
from coup_tui.text import Line, _, card, card_name, glyphs, joined, problem_text, say

_NOTICE_SECONDS = 3.0
_LAST_LOOK_SECONDS = 2.5
_DEALING_SECONDS = 0.25
_TIMER_SLACK = 0.01  # Wake just after a second has turned, not just before.


class GameDisplay(CoupScreen[Exit]):
    DEFAULT_CSS = """
    GameDisplay { overflow: hidden hidden; }
    GameDisplay > Canvas { position: absolute; }
    """
    AUTO_FOCUS = ""
    COACH_ROWS: ClassVar[int] = 0  # kept free above the prompt, for `show_coach`

    def __init__(self, session: TableSession) -> None:
        super().__init__()
        self.session = session
        self.controller = KeyedPrompt(session, self.permits)

        self.story, self.box = Story(_("Story")), PromptBox()
        self._top, self._keys, self._coach = TopBar(), KeyBar(), CoachStrip()
        self._board = Board(grand=self.game.view.seat is None)
        self._hand, self._stage = Hand(), Stage()
        self._ways_in = WaysInStrip(self.watched_session, self.app.backend)

        self._story_pace = StoryPace(self.story, self._stage, self.controller.narrator, self.scene)
        self._motion = Motion()
        self._notice: Line = ()
        self._rang_for: object = None
        self._second = OneShotTimer(self, self._tick)
        self._pace = OneShotTimer(self, self._tell)
        self._frame = OneShotTimer(self, self._animate_seats)
        self._notice_end = OneShotTimer(self, lambda: self.show_notice(()))
        self._last_look = OneShotTimer(self, self.finish)
        self._dealing = OneShotTimer(self, self.follow)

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

    def caught_up(self) -> None:
        """Called whenever every event so far has been told."""

    def commands(self) -> dict[Command, str]:
        """Those of the bottom row, with their labels. Only these work."""
        hidden, solo = self.controller.hidden, self.session.is_solo
        return table_status.commands(self.scene, self.game, hidden, solo)

    def key_labels(self) -> list[tuple[str, str]]:
        return [(keys.COMMANDS[command], label) for command, label in self.commands().items()]

    def show_coach(self, line: Line) -> None:
        self._coach.show(line)

    def point_at(self, move: Move) -> None:
        self.controller.point_at(move)
        self.draw_prompt()

    def show_notice(self, notice: Line) -> None:
        self._notice = notice
        self._notice_end.set(_NOTICE_SECONDS if notice else None)
        self.draw_prompt()

    def finish(self) -> None:
        self.dismiss(Exit.CONTINUE)

    def compose(self) -> ComposeResult:
        """In the order of a `Layout`."""
        yield from (self._top, self._board, self._hand, self._stage, self.story)
        yield from (self._coach, self.box, self._ways_in, self._keys)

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
        self._top.show(_heading(self.scene, self.game, *event.size))

    def on_screen_resume(self) -> None:
        self.controller.guard.new_prompt(time.monotonic())

    def _arrange(self, width: int, height: int) -> None:
        watching = self.game.view.seat is None
        strips = self.COACH_ROWS, len(self._ways_in.rows(width))
        layout = lay_out(width, height, len(self.game.players), watching, *strips)
        for widget, region in zip(self.query_children(Canvas), layout, strict=True):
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
        self.controller.follow()
        self._motion.start(self._story_pace.take(self.scene, self.game, self.settings.motion))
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
        self._top.show(_heading(self.scene, self.game, *self.app.size))
        self._keys.show(tuple(self.key_labels()))
        if self._ways_in.follow():
            self._arrange(*self.app.size)
        self.story.show(StoryOptions(_unseen(self.game.view, hidden), hidden))
        if isinstance(self.app.screen, Overlay):
            self.app.screen.follow(self.controller.prompt.urgent)

    def _draw_seats(self) -> None:
        me, targets = self.game.view.seat, self.controller.target_keys
        views = table_status.seats(self.scene, self.game, time.monotonic(), self.controller.hidden)
        seats = [
            self._motion.applied(view._replace(key=targets.get(seat, "")), seat != me)
            for seat, view in enumerate(views)
        ]
        if me is not None:
            self._hand.show(seats[me])
            seats = seats[me + 1 :] + seats[:me]
        self._board.show(tuple(seats))

    def draw_prompt(self) -> None:
        asked, timer, now = self.controller, self.game.countdown, time.monotonic()
        left = TimeLeft(table_status.seconds_left(timer, now), timer.length) if timer else None
        self.box.show(ShownPrompt(asked.prompt, asked.keys, asked.cursor, left, self._notice))

    def _set_second(self) -> None:
        """Wake when a number of seconds on the screen changes, if one will."""
        game, now = self.game, time.monotonic()
        running = [game.countdown, *(absence.grace for absence in game.absences.values())]
        waits = ((c.ends - now) % 1 + _TIMER_SLACK for c in running if c and c.ends > now)
        self._second.set(min(waits, default=None))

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
        if pause := self._story_pace.tell_next(self.controller.prompt.urgent):
            self._pace.set(pause)
        elif not self.controller.is_over:
            self.caught_up()
        elif not self.settings.motion or self.game.view.state.winner is None:
            self.finish()
        elif not self._last_look.is_set:
            self._last_look.set(_LAST_LOOK_SECONDS)

    def _note(self, problem: Problem) -> None:
        if problem.reason in LOST_RACES:
            self.show_notice(say(problem_text(problem), "bold gold"))
        elif problem.reason in KEPT_IN_THE_STORY:
            self.story.add(say(problem_text(problem), "bold danger"))


def _heading(scene: Scene, game: GameScene, width: int, height: int) -> Heading:
    dot = say(f" {glyphs.DOT} ", "muted")
    facts = tuple(joined([*piles(game), check], dot) for check in deal_check(game))
    return Heading(say(scene.lobby.title, "bold"), facts, _warning(scene, width, height))


def _warning(scene: Scene, width: int, height: int) -> tuple[Line, ...]:
    if warning := game_warning(scene):
        return (say(warning),)
    if width < LEAST_WIDTH or height < LEAST_HEIGHT:
        long = _("This window is {width}×{height}: enlarge it to 80×24 to see everything.")
        return say(long.format(width=width, height=height)), say(_("Too small: needs 80×24"))
    return ()


def _unseen(view: View, hidden: bool) -> tuple[Line, ...]:
    """How many of each character may be in the Court or in others' hands."""
    if hidden:
        return (say(_("Your cards are hidden"), "muted"),)
    counts = [(c, say(f" {view.unseen(c)}", "bold")) for c in view.state.rules.characters]
    full = [card(character) + count for character, count in counts]
    short = [card(character, short=True) + count for character, count in counts]
    tight = [say(card_name(c)[:2], f"bold {c}") + count for c, count in counts]
    label = say(_("Unseen"), "muted")
    ways = ((full, "  "), (short, "  "), (short, " "), (tight, " "))
    return tuple(joined([label, *parts], say(between)) for parts, between in ways)

"""A saved game on the table again, to step through or to watch."""

import asyncio
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import ClassVar, NamedTuple

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal

from coup_protocol import History, ProtocolError
from coup_tui.client.highlights import Highlight
from coup_tui.client.seats import shown_seat
from coup_tui.fullscreen.look.sizes import USUAL_SIZE
from coup_tui.fullscreen.screens.menus import Hint, MenuScreen
from coup_tui.fullscreen.widgets.bars import Heading, KeyBar, TopBar
from coup_tui.fullscreen.widgets.board import Board, Names, board_height
from coup_tui.fullscreen.widgets.canvas import Canvas
from coup_tui.fullscreen.widgets.stage import Stage
from coup_tui.fullscreen.widgets.story import Story
from coup_tui.stats import wording
from coup_tui.stats.open_story import ReplaySteps, narrator_of
from coup_tui.stats.summary import open_record
from coup_tui.text import _, glyphs, joined, problem_text, say
from coup_tui.text.cells import Block, gap

SECONDS_A_STEP = 1.4

_EVENTS_FOR_THE_STAGE = 60  # more than any one turn has
_ROWS_BESIDE_THE_BOARD = 13


class _Track(NamedTuple):
    place: int = 0
    length: int = 1
    bluffs: tuple[int, ...] = ()


class _Timeline(Canvas[_Track]):
    """The whole game in one row, with a star for each bluff."""

    def draw(self, width: int, height: int) -> Block:
        track, room = self.model, max(width - 2, 1)

        def cell(place: int) -> int:
            return round(place * (room - 1) / max(track.length - 1, 1))

        here = cell(track.place)
        cells = [("━", "gold") if x < here else ("─", "line") for x in range(room)]
        for bluff in track.bluffs:
            cells[cell(bluff)] = (glyphs.STAR, "danger")
        cells[here] = (glyphs.GOLD, "bold gold")
        return [(*gap(1), *cells)]

    async def on_click(self, event: events.Click) -> None:
        share = (event.x - 1) / max(self.outer_size.width - 3, 1)
        await self.run_action(f"screen.go_to({round(share * (self.model.length - 1))})")


class ReplayScreen(MenuScreen[None]):
    DEFAULT_CSS = """
    ReplayScreen _Timeline { height: 1; }
    ReplayScreen Horizontal { height: 1fr; }
    ReplayScreen Stage { width: 2fr; height: 100%; }
    ReplayScreen Story { width: 3fr; height: 100%; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "step(-1)"),
        Binding("right,enter", "step(1)"),
        Binding("up", "turn(-1)"),
        Binding("down", "turn(1)"),
        Binding("home", "go_to(0)"),
        Binding("end", "go_to_end"),
        Binding("space", "play"),
    ]

    def __init__(self, game: Path | History) -> None:
        super().__init__()
        self._game = game
        self._steps: ReplaySteps | None = None
        self._playing = False

    def compose(self) -> ComposeResult:
        yield TopBar()
        yield Board()
        with Horizontal():
            yield Stage()
            yield Story(_("Story"))
        yield _Timeline(_Track())
        yield KeyBar()

    def on_mount(self) -> None:
        self._autoplay = self.set_interval(SECONDS_A_STEP, self._tick, pause=True)
        self.run_worker(self._load())

    async def _load(self) -> None:
        game = self._game
        try:
            self._steps = await asyncio.to_thread(
                lambda: ReplaySteps(open_record(game) if isinstance(game, Path) else game)
            )
        except ProtocolError as error:
            why = say(problem_text(error.problem))
            await self.app.inform(_("This game cannot be replayed"), why)
            self.dismiss()
        else:
            self.show_all()

    def fill(self) -> None:
        steps = self._steps
        if steps is None:
            self.query_one(TopBar).show(Heading(say(_("Checking the record…"), "muted")))
            return
        history, moment = steps.history, steps.moment
        self.query_one(TopBar).show(_heading(steps, self.app.size.width))
        self._arrange(Names.of([player.name for player in history.players]))
        hands = moment.hands if steps.hands_open else [None] * len(history.players)
        narrator = narrator_of(history)
        seats = (
            shown_seat(player, moment.state, seat, hands[seat], narrator.has_winner)
            for seat, player in enumerate(history.players)
        )
        self.query_one(Board).show(tuple(seats))
        stage, story = self.query_one(Stage), self.query_one(Story)
        stage.show(Highlight())
        stage.show_events(narrator, steps.public_events[-_EVENTS_FOR_THE_STAGE:])
        story.clear()
        for passage in steps.story:
            story.add(passage.line, passage.heading)
        if steps.is_at_end:
            story.add(wording.verdict_line(history.report, history.fairness))
        bluffs = tuple(steps.bluffs) if steps.hands_open else ()
        self.query_one(_Timeline).show(_Track(steps.place, len(steps), bluffs))

    def _arrange(self, names: Names) -> None:
        width, height = self.app.size
        room = min(height - _ROWS_BESIDE_THE_BOARD, height * 3 // 5)
        self.query_one(Board).styles.height = board_height(names, width, room)
        self.query_one(Stage).display = width >= USUAL_SIZE.width

    def hints(self) -> Sequence[Hint]:
        back = Hint("q", _("Back"), self.escape)
        if self._steps is None:
            return [back]
        is_open = self._steps.hands_open
        return [
            Hint("←→", _("Step"), partial(self.action_step, 1)),
            Hint("↑↓", _("Turn"), partial(self.action_turn, 1)),
            Hint(_("Space"), _("Pause") if self._playing else _("Play"), self.action_play),
            *[Hint("b", _("Next bluff"), self._next_bluff)] * bool(is_open and self._steps.bluffs),
            Hint("h", _("Hide hands") if is_open else _("Show hands"), self._toggle_hands),
            back,
        ]

    def action_go_to(self, place: int) -> None:
        """Any move by hand stops the playing."""
        if self._steps:
            self._steps.go_to(place)
            self._set_playing(False)

    def action_go_to_end(self) -> None:
        self.action_go_to(len(self._steps or ()))

    def action_step(self, direction: int) -> None:
        if self._steps:
            self.action_go_to(self._steps.place + direction)

    def action_turn(self, direction: int) -> None:
        if self._steps:
            self._steps.skip(self._steps.turns, direction)
            self._set_playing(False)

    def action_play(self) -> None:
        if self._steps:
            if not self._playing:
                self._steps.go_to(0 if self._steps.is_at_end else self._steps.place + 1)
            self._set_playing(not self._playing)

    def _next_bluff(self) -> None:
        if steps := self._steps:
            later = (place for place in steps.bluffs if place > steps.place)
            self.action_go_to(next(later, steps.bluffs[0]))

    def _toggle_hands(self) -> None:
        if self._steps:
            self._steps.hands_open = not self._steps.hands_open
            self.show_all()

    def _tick(self) -> None:
        if self._steps and self._playing:
            self._steps.go_to(self._steps.place + 1)
            self._set_playing(True)

    def _set_playing(self, playing: bool) -> None:
        self._playing = playing and self._steps is not None and not self._steps.is_at_end
        if self._playing:
            self._autoplay.reset()
        else:
            self._autoplay.pause()
        self.show_all()


def _heading(steps: ReplaySteps, width: int) -> Heading:
    history, report, state = steps.history, steps.history.report, steps.moment.state
    dot = say(f" {glyphs.DOT} ", "muted")
    turn = _("turn {number} of {count}").format(number=state.turn.number, count=report.turns)
    reserve = _("Reserve {count}").format(count=state.reserve) * state.rules.reformation
    facts = [say(turn, "bold"), say(reserve, "gold") * bool(reserve)]
    when = say(wording.date_and_time(history.played_at), "muted")
    when = when if width >= USUAL_SIZE.width else ()
    return Heading(
        joined([say(_("Replay"), "bold"), when], dot),
        (joined([*facts, wording.badge(report.verdict)], dot), joined(facts, dot)),
    )

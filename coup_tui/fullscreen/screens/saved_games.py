"""The screens about all the saved games: the list to replay from, and the player's figures."""

import os
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.worker import get_current_worker

from coup_protocol import clean
from coup_tui.client.rows import Row, cycled
from coup_tui.fullscreen.look.lettering import large
from coup_tui.fullscreen.screens.menus import Hint, Menu, MenuScreen, Page
from coup_tui.fullscreen.widgets.bars import Heading, KeyBar, TopBar
from coup_tui.fullscreen.widgets.canvas import TallCanvas, WheelScrolling
from coup_tui.stats import sections, wording
from coup_tui.stats.charts import Bar, bar_chart
from coup_tui.stats.figures import Figures, figures_of, names_in
from coup_tui.stats.summary import ListedGame, Summary, summary_of
from coup_tui.text import Line, _, glyphs, say
from coup_tui.text.cells import Block, fit, framed, placed, side_by_side, width_of, wrap

_PROGRESS_WIDTH = 44

_FOOT = 2
_ROWS_AROUND_THE_LIST = 5 + _FOOT
_OUTCOME_WIDTH = 14
_LONGEST_FILE_NAME = 70

_PANEL_WIDTHS = (38, 60)  # the least and the most
_TALL = 42  # From here on all the panels fit, under a headline in large letters.
_SCROLL_ROWS = 3


class SavedGamesScreen(MenuScreen[None]):
    """Records that the summary lacks are read on a thread, and appear one by one."""

    class Progressed(Message):
        def can_replace(self, message: Message) -> bool:
            return isinstance(message, SavedGamesScreen.Progressed)

    def __init__(self) -> None:
        super().__init__()
        self.games: list[ListedGame] = []
        self.is_complete = False
        self._unread = 0

    @property
    def summary(self) -> Summary:
        return summary_of(self.app.backend.folder.records)

    def on_mount(self) -> None:
        self.run_worker(self._catch_up, thread=True)

    def _catch_up(self) -> None:
        worker = get_current_worker()
        with closing(self.summary.catch_up()) as steps:
            for _step in steps:
                if worker.is_cancelled:
                    return
                self.post_message(self.Progressed())

    def on_saved_games_screen_progressed(self) -> None:
        self._unread = self.summary.unread
        self.is_complete = not self._unread
        self.games = self.summary.games
        self.show_all()

    def progress(self) -> Line:
        """Empty unless records are being read."""
        if not self._unread:
            return ()
        done = len(self.games)
        whole = done + self._unread
        bar = Bar(say(_("Reading games")), done, whole, f"{done}/{whole}")
        return bar_chart([bar], _PROGRESS_WIDTH)[0]


class ReplaysScreen(SavedGamesScreen):
    """Its menu holds one page however many games there are, so the screen moves the cursor."""

    DEFAULT_CSS = "ReplaysScreen Menu { height: 1fr; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", priority=True),
        Binding("down", "move(1)", priority=True),
        Binding("left,pageup", "turn_page(-1)", priority=True),
        Binding("right,pagedown", "turn_page(1)", priority=True),
        Binding("home", "go_to(0)"),
        Binding("end", "go_to(-1)"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._first = 0

    @property
    def _page_size(self) -> int:
        return max(self.app.size.height - _ROWS_AROUND_THE_LIST, 1)

    @property
    def _cursor(self) -> int:
        return self._first + self.menu("games").cursor

    def compose(self) -> ComposeResult:
        yield TopBar()
        yield Menu("games", foot=_FOOT)
        yield KeyBar()

    def fill(self) -> None:
        self.query_one(TopBar).show(Heading(say(_("Replays"), "bold"), (self.progress(),)))
        shown = self.games[self._first : self._first + self._page_size]
        place = f"{self._first + 1}–{self._first + len(shown)} / {len(self.games)}"
        empty = [(), say(wording.no_games())] if self.is_complete and not shown else []
        rows = list(map(self._row, shown))
        corner = say(place, "muted") if shown else ()
        self.menu("games").show(Page(_("Saved games"), rows, empty, corner=corner))

    def hints(self) -> Sequence[Hint]:
        hints = [
            Hint("↑↓", _("Move")),
            Hint(_("Enter"), _("Replay"), self.menu("games").action_pick),
        ]
        if len(self.games) > self._page_size:
            hints.append(Hint("←", _("Newer"), partial(self.action_turn_page, -1)))
            hints.append(Hint("→", _("Older"), partial(self.action_turn_page, 1)))
        return [*hints * bool(self.games), Hint("q", _("Back"), self.escape)]

    def action_move(self, rows: int) -> None:
        self.action_go_to(max(min(self._cursor + rows, len(self.games) - 1), 0))

    def action_turn_page(self, pages: int) -> None:
        self.action_move(pages * self._page_size)

    def action_go_to(self, index: int) -> None:
        if self.games:
            page, row = divmod(index % len(self.games), self._page_size)
            self._first = page * self._page_size
            self.show_all()
            self.menu("games").point_at(row)

    def on_menu_overscrolled(self, event: Menu.Overscrolled) -> None:
        self.action_move(event.step)

    def on_resize(self) -> None:
        self.action_move(0)

    def _replay(self, game: ListedGame) -> None:
        from coup_tui.fullscreen.screens.replay import ReplayScreen

        self.app.push_screen(ReplayScreen(self.summary.path_of(game)))

    def _row(self, game: ListedGame) -> Row:
        digest = game.digest
        file = clean(os.fsdecode(game.file), _LONGEST_FILE_NAME) * self.app.backend.allows_files
        label = (
            *say(wording.date_and_time(game.time) + "  ", "muted"),
            *fit(wording.outcome(digest), _OUTCOME_WIDTH),
            *(wording.players_line(digest) or say(file, "muted")),
        )
        return Row(
            label,
            choose=partial(self._replay, game),
            help=wording.details(digest),
            id=game.file,
        )


class _PlayerFigures(NamedTuple):
    figures: Figures
    player: str | None


class _Charts(TallCanvas[_PlayerFigures | None], WheelScrolling):
    WHEEL_ROWS = _SCROLL_ROWS

    def draw(self, width: int, height: int) -> Block:
        if self.model is None:
            return []
        figures, player = self.model
        if figures.games:
            title = large(say(sections.headline(figures), "gold"), width)
            heading = [(), *title, ()] if title and height >= _TALL - 2 else []
            rows = [*heading, *_panels(figures, width)]
        else:
            rows = [*wrap(say(sections.nothing_yet(player)), width - 4), ()]
        if left_out := sections.not_counted(figures):
            rows += wrap(say(left_out, "muted"), width - 2)
        return placed(self.scrolled(rows, height), width, height)


def _panels(figures: Figures, width: int) -> list[Line]:
    columns = 2 if width >= 2 * _PANEL_WIDTHS[0] else 1
    each = min(width // columns, _PANEL_WIDTHS[1])
    panels = sections.sections(figures, each - 4)
    rows: list[Line] = []
    for start in range(0, len(panels), columns):
        row = panels[start : start + columns]
        size = (each, 2 + max(len(body) for _title, body in row))
        rows += side_by_side([framed(body, size, top=(say(t, "bold"), ())) for t, body in row])
    return rows


class StatsScreen(SavedGamesScreen):
    DEFAULT_CSS = "StatsScreen _Charts { height: 1fr; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", f"scroll({-_SCROLL_ROWS})"),
        Binding("down", f"scroll({_SCROLL_ROWS})"),
        Binding("pageup,home", "scroll(-99)"),
        Binding("pagedown,end", "scroll(99)"),
        Binding("left", "switch(-1)"),
        Binding("right", "switch(1)"),
    ]

    def __init__(self, player: str | None = None) -> None:
        super().__init__()
        self._player = player
        self._players: list[str] = []
        self._games = 0

    def compose(self) -> ComposeResult:
        yield TopBar()
        yield _Charts(None)
        yield KeyBar()

    def fill(self) -> None:
        digests = [game.digest for game in self.games]
        figures = figures_of(digests, self._player)
        self._players, self._games = names_in(digests), figures.games
        title = say(_("Stats"), "bold") + say(f"  {self._player or ', '.join(figures.names)}")
        headline = say(sections.headline(figures), "bold gold") if figures.games else ()
        brief = say(f"{glyphs.STAR} {figures.wins}/{figures.games}", "bold gold")
        is_brief = headline and width_of(title + headline) + 3 > self.app.size.width
        facts = self.progress() or (brief if is_brief else headline)
        self.query_one(TopBar).show(Heading(title, (facts,)))
        is_known = figures.games or self.is_complete
        self.query_one(_Charts).show(_PlayerFigures(figures, self._player) if is_known else None)

    def hints(self) -> Sequence[Hint]:
        scrolling = [
            Hint("↑", _("Up"), partial(self.action_scroll, -99)),
            Hint("↓", _("More"), partial(self.action_scroll, 99)),
        ]
        switch = [Hint("←→", _("Another name"), partial(self.action_switch, 1))]
        width, height = self.app.size
        is_long = self._games >= sections.GAMES_FOR_TRENDS and height < _TALL
        is_cut = is_long or (self._games > 0 and width < 2 * _PANEL_WIDTHS[0])
        back = Hint("q", _("Back"), self.escape)
        return [*scrolling * is_cut, *switch * (len(self._players) > 1), back]

    def action_scroll(self, rows: int) -> None:
        self.query_one(_Charts).scroll_rows(rows)

    def action_switch(self, step: int) -> None:
        choices = [None, *self._players]
        if len(self._players) > 1 or self._player:
            self._player = cycled(choices, self._player if self._player in choices else None, step)
            self.show_all()

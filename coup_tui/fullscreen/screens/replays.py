"""The saved games, a page at a time."""

import os
from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from coup_protocol import clean
from coup_tui.client.rows import Row
from coup_tui.fullscreen.menus import Hint, Menu, Page
from coup_tui.fullscreen.screens.replay import ReplayScreen
from coup_tui.fullscreen.screens.saved_games import SavedGamesScreen
from coup_tui.fullscreen.widgets.bars import Heading, KeyBar, TopBar
from coup_tui.stats import wording
from coup_tui.stats.summary import ListedGame
from coup_tui.text import _, say
from coup_tui.text.cells import fit

_FOOT = 2
_ROWS_AROUND_THE_LIST = 5 + _FOOT
_OUTCOME_WIDTH = 14
_LONGEST_FILE_NAME = 70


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

    def on_resize(self, event: events.Resize) -> None:
        self.action_move(0)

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
            choose=lambda: self.app.push_screen(ReplayScreen(self.summary.path_of(game))),
            help=wording.details(digest),
            id=game.file,
        )

"""The player's figures, with charts."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from coup_tui.client.rows import cycled
from coup_tui.fullscreen.look.lettering import large
from coup_tui.fullscreen.menus import Hint
from coup_tui.fullscreen.screens.saved_games import SavedGamesScreen
from coup_tui.fullscreen.widgets.bars import Heading, KeyBar, TopBar
from coup_tui.fullscreen.widgets.canvas import Canvas
from coup_tui.stats import sections
from coup_tui.stats.figures import Figures, figures_of, names_in
from coup_tui.text import Line, _, say
from coup_tui.text.cells import Block, framed, placed, side_by_side, wrap

_PANEL_WIDTHS = (38, 60)  # the least and the most
_TALL = 42  # From here on all the panels fit, under a headline in large letters.
_SCROLL_ROWS = 3


class _PlayerFigures(NamedTuple):
    figures: Figures
    player: str | None


class _Charts(Canvas[_PlayerFigures | None]):
    def __init__(self) -> None:
        super().__init__(None)
        self._top = 0

    def scroll_rows(self, count: int) -> None:
        self._top += count
        self.redraw()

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
        self._top = max(min(self._top, len(rows) - height), 0)
        return placed(rows[self._top :], width, height)

    def on_mouse_scroll_up(self) -> None:
        self.scroll_rows(-_SCROLL_ROWS)

    def on_mouse_scroll_down(self) -> None:
        self.scroll_rows(_SCROLL_ROWS)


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
        yield _Charts()
        yield KeyBar()

    def fill(self) -> None:
        digests = [game.digest for game in self.games]
        figures = figures_of(digests, self._player)
        self._players, self._games = names_in(digests), figures.games
        title = say(_("Stats"), "bold") + say(f"  {self._player or ', '.join(figures.names)}")
        headline = say(sections.headline(figures), "bold gold") if figures.games else ()
        self.query_one(TopBar).show(Heading(title, (self.progress() or headline,)))
        is_known = figures.games or self.is_complete
        self.query_one(_Charts).show(_PlayerFigures(figures, self._player) if is_known else None)

    def hints(self) -> Sequence[Hint]:
        scrolling = [
            Hint("↑", _("Up"), partial(self.action_scroll, -99)),
            Hint("↓", _("More"), partial(self.action_scroll, 99)),
        ]
        switch = [Hint("←→", _("Another name"), partial(self.action_switch, 1))]
        return [
            *scrolling
            * (self._games >= sections.GAMES_FOR_TRENDS and self.app.size.height < _TALL),
            *switch * (len(self._players) > 1),
            Hint("q", _("Back"), self.escape),
        ]

    def on_resize(self) -> None:
        self.show_all()

    def action_scroll(self, rows: int) -> None:
        self.query_one(_Charts).scroll_rows(rows)

    def action_switch(self, step: int) -> None:
        choices = [None, *self._players]
        if len(self._players) > 1 or self._player:
            self._player = cycled(choices, self._player if self._player in choices else None, step)
            self.show_all()

"""What the screens between two games have in common."""

from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.geometry import Size

from coup_tui.client.leaving import ask_to_leave
from coup_tui.client.prompt_controller import TableSession
from coup_tui.client.table_flow import Exit
from coup_tui.fullscreen.screens.menus import MenuScreen
from coup_tui.fullscreen.widgets.bars import fits_key_bar
from coup_tui.fullscreen.widgets.canvas import Canvas, Model, TallCanvas, WheelScrolling
from coup_tui.text import _
from coup_tui.text.cells import Block, key_hint, spread

ALL_ROWS = 1_000_000  # to scroll by


class BetweenGamesScreen(MenuScreen[Exit]):
    """The lobby and the results: each follows a session, and has a key to leave the table."""

    def __init__(self, session: TableSession) -> None:
        super().__init__()
        self.session = session

    def on_mount(self) -> None:
        self._unsubscribe = self.session.subscribe(lambda: self.call_next(self.show_all))

    @property
    def room(self) -> Size:
        """Between the bar at the top and the keys."""
        width, height = self.app.size
        keys = ((hint.key, hint.label) for hint in self.hints())
        return Size(width, height - (2 if fits_key_bar(keys, width) else 3))

    def on_unmount(self) -> None:
        self._unsubscribe()

    async def leave(self) -> None:
        if await ask_to_leave(self.app, self.session):
            self.dismiss(Exit.LEAVE)


class ReadingScreen(BetweenGamesScreen):
    """One with no menu, where the arrows scroll whatever is in sight."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "scroll(-1)"),
        Binding("down", "scroll(1)"),
        Binding("home", f"scroll({-ALL_ROWS})"),
        Binding("end", f"scroll({ALL_ROWS})"),
    ]

    def action_scroll(self, rows: int) -> None:
        for widget in self.query(Canvas):
            if isinstance(widget, WheelScrolling) and widget.outer_size.area:
                widget.scroll_rows(rows)


class LongText(TallCanvas[Model], WheelScrolling):
    """With no frame, so its last row says if there is more."""

    def in_sight(self, rows: Block, width: int, height: int) -> Block:
        if len(rows := self.scrolled(rows, height)) <= height:
            return rows
        return [*rows[: height - 1], spread((), key_hint("↓", _("More")), width - 1)]

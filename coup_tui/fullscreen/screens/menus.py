"""Lists of choices, and the screens that hold them. Keys, arrows and the mouse all work."""

from collections.abc import Callable, Sequence
from inspect import iscoroutine
from typing import ClassVar, NamedTuple

from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.message import Message
from textual.widget import Widget

from coup_tui.client.prompt_controller import TableSession
from coup_tui.client.rows import Row
from coup_tui.client.table_flow import Exit, leave_table_question
from coup_tui.fullscreen.screens.base import CoupScreen, Result
from coup_tui.fullscreen.widgets.bars import KeyBar
from coup_tui.fullscreen.widgets.canvas import Canvas, WheelScrolling
from coup_tui.fullscreen.widgets.story import Story
from coup_tui.text import Line, _, glyphs, say, toned
from coup_tui.text.cells import Block, fit, framed, gap, spread, width_of, wrap


class Page(NamedTuple):
    title: str = ""
    rows: Sequence[Row] = ()
    lead: Sequence[Line] = ()  # Paragraphs above the rows.
    note: Line = ()  # At the foot, unless the row under the cursor has help.
    corner: Line = ()  # In the top edge, opposite the title.


class Menu(Canvas[Page], WheelScrolling, can_focus=True):
    """A framed list of rows with a cursor."""

    WHEEL_ROWS = 1
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)"),
        Binding("down", "move(1)"),
        Binding("left", "step(-1)"),
        Binding("right", "step(1)"),
        Binding("enter,space", "pick"),
    ]

    class Overscrolled(Message):
        """The mouse wheel was turned past the first row (-1) or the last (1)."""

        def __init__(self, step: int) -> None:
            super().__init__()
            self.step = step

    def __init__(self, id: str | None = None, *, foot: int = 0) -> None:
        """`foot` is how many rows are kept for the page's note, or for a row's help."""
        super().__init__(Page(), id=id)
        self.cursor = 0
        self._foot = foot
        self._rows_at: dict[int, int] = {}  # Which row each line shows, for the mouse.
        self._first = 0

    @property
    def row(self) -> Row | None:
        return self.model.rows[self.cursor] if self.model.rows else None

    def show(self, model: Page) -> None:
        ids = [row.id for row in model.rows]
        if self.row and self.row.id is not None and self.row.id in ids:
            self.cursor = ids.index(self.row.id)
        self.cursor = max(0, min(self.cursor, len(ids) - 1))
        super().show(model)

    def allow_focus(self) -> bool:
        return bool(self.model.rows)

    def point_at(self, index: int) -> None:
        self.cursor = index
        self.redraw()

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        foot = self._foot + 1 if self._foot else 0
        return 2 + len(self._lead(width)) + len(self.model.rows) + foot

    def draw(self, width: int, height: int) -> Block:
        page, active = self.model, self.has_focus
        body = self._lead(width)
        room = max(1, height - 2 - len(body) - self._foot)
        self._first = max(min(self._first, self.cursor, len(page.rows) - room), 0)
        self._first = max(self._first, self.cursor - room + 1)
        shown = range(self._first, min(self._first + room, len(page.rows)))
        self._rows_at = dict(enumerate(shown, start=1 + len(body)))
        keyed = any(row.key for row in page.rows)
        for index in shown:
            pointed = active and index == self.cursor
            body.append(_drawn(page.rows[index], width - 2, pointed=pointed, keyed=keyed))
        note = say(self.row.help, "muted") if active and self.row and self.row.help else page.note
        foot = _paragraph(note, width)[: max(0, height - 2 - len(body))]
        body += [()] * (height - 2 - len(body) - len(foot)) + foot
        more = say(f"↓ {len(page.rows) - shown.stop}", "muted")
        title = say(page.title, "bold gold" if active else "bold") if page.title else ()
        return framed(
            body,
            (width, height),
            "gold" if active else "line",
            heavy=active,
            top=(title, page.corner),
            bottom=((), more if shown.stop < len(page.rows) else ()),
            margin=0,
        )

    def _lead(self, width: int) -> list[Line]:
        return [row for paragraph in self.model.lead for row in _paragraph(paragraph, width)]

    def watch_has_focus(self, _has_focus: bool) -> None:
        self.redraw()

    def action_move(self, step: int) -> None:
        """Past either end lies the next menu, or else this one's other end."""
        if 0 <= self.cursor + step < len(self.model.rows):
            self.point_at(self.cursor + step)
        elif self.model.rows:
            menus = [menu for menu in self.screen.query(Menu) if menu.model.rows]
            menu = menus[(menus.index(self) + step) % len(menus)]
            menu.point_at(0 if step > 0 else len(menu.model.rows) - 1)
            menu.focus()

    def action_step(self, step: int) -> None:
        if self.row and self.row.step:
            self.row.step(step)
            return
        others = (menu for menu in self.screen.query(Menu) if menu.model.rows)
        beside = [menu for menu in others if (menu.region.x - self.region.x) * step > 0]
        if beside:
            beside[0].focus()

    def action_pick(self) -> None:
        if self.row:
            _start(self, self.row.pick())

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.has_focus and self._rows_at.get(event.y, self.cursor) != self.cursor:
            self.point_at(self._rows_at[event.y])

    def on_click(self, event: events.Click) -> None:
        if event.y not in self._rows_at:
            return
        self.point_at(self._rows_at[event.y])
        row = self.model.rows[self.cursor]
        before_value = self.outer_size.width - event.x - width_of(row.value) - 4
        if row.step and before_value <= 0:  # On the value, or on the arrow after it.
            row.step(1)
        elif row.step and before_value <= 3:
            row.step(-1)
        else:
            _start(self, row.pick())

    def scroll_rows(self, count: int) -> None:
        if 0 <= self.cursor + count < len(self.model.rows):
            self.point_at(self.cursor + count)
        else:
            self.post_message(self.Overscrolled(count))


def _paragraph(line: Line, width: int) -> list[Line]:
    return [gap(1) + row for row in wrap(line, width - 4)]


def _start(owner: Widget, outcome: object) -> None:
    """Run what a choice has returned, if that is a coroutine. It ends with the screen."""
    if iscoroutine(outcome):
        owner.screen.run_worker(outcome)


def _drawn(row: Row, width: int, *, pointed: bool, keyed: bool) -> Line:
    pointer = say(f"{glyphs.POINTER} ", "bold gold") if pointed else gap(2)
    key = say(f"[{row.key}] ", "bold gold") if row.key else gap(4 if keyed else 0)
    value = row.value
    if row.step:
        tone = "gold" if pointed else "muted"
        value = (("◄ ", tone), *value, (" ►", tone))
    line = fit(spread(pointer + key + row.label, gap(1) + value, width - 1), width)
    return toned(line, "on chosen") if pointed else line


class Hint(NamedTuple):
    """A key of the whole screen. One without `press` only says what a menu's key does."""

    key: str
    label: str
    press: Callable[[], object] | None = None


class MenuScreen(CoupScreen[Result]):
    """A screen of menus or panels, with a row of keys at its foot."""

    AUTO_FOCUS = ""
    DEFAULT_CSS = "MenuScreen KeyBar { dock: bottom; height: 1; }"

    def fill(self) -> None:
        """Give each widget what it shows now."""

    def hints(self) -> Sequence[Hint]:
        return ()

    def escape(self) -> None:
        self.dismiss()

    def menu(self, id: str) -> Menu:
        return self.query_one(f"#{id}", Menu)

    def show_all(self) -> None:
        if self.is_gone:
            return
        self.fill()
        if self.focused is None or not self.focused.focusable:
            menus = (menu for menu in self.query(Menu) if menu.focusable)
            self.set_focus(next(menus, None))
        self._show_hints()

    def on_mount(self) -> None:
        self.show_all()

    def on_resize(self) -> None:
        self.show_all()

    def on_screen_resume(self) -> None:
        self.show_all()  # The language may have changed meanwhile.

    def on_descendant_focus(self) -> None:
        self._show_hints()

    def _show_hints(self) -> None:
        for bar in () if self.is_gone else self.query(KeyBar):
            bar.show(tuple((hint.key, hint.label) for hint in self.hints()))

    def on_key_bar_clicked(self, event: KeyBar.Clicked) -> None:
        self._press(event.key)

    def on_key(self, event: events.Key) -> None:
        if not self.is_active:
            return  # The key is for a screen that has gone.
        is_typing = not isinstance(self.focused, Menu | None)
        if event.key == "escape":
            self.escape()
        elif event.key in ("pageup", "pagedown"):
            for story in self.query(Story):
                story.page(-1 if event.key == "pageup" else 1)
        elif event.is_printable and event.character and not is_typing:
            self._press(event.character.lower())

    def _press(self, key: str) -> None:
        rows = (row for menu in self.query(Menu) for row in menu.model.rows)
        presses = {hint.key: hint.press for hint in self.hints()}
        if press := (presses | {row.key: row.pick for row in rows}).get(key):
            _start(self, press())


class BetweenGamesScreen(MenuScreen[Exit]):
    """The lobby and the results: each follows a session, and has a key to leave the table."""

    def __init__(self, session: TableSession) -> None:
        super().__init__()
        self.session = session

    def on_mount(self) -> None:
        self._unsubscribe = self.session.subscribe(lambda: self.call_next(self.show_all))

    def on_unmount(self) -> None:
        self._unsubscribe()

    async def leave(self) -> None:
        question = leave_table_question(self.session.scene, self.app.backend.phones.names)
        if question is None or await self.app.confirm(*question, _("Leave"), _("Stay")):
            self.dismiss(Exit.LEAVE)

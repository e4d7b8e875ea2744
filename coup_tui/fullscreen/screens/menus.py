"""Lists of choices, and the screens that hold them. Keys, arrows and the mouse all work."""

from collections.abc import Callable, Sequence
from inspect import iscoroutine
from typing import ClassVar, NamedTuple

from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.message import Message
from textual.widget import Widget

from coup_tui.client.rows import Row
from coup_tui.fullscreen.look.sizes import USUAL_SIZE
from coup_tui.fullscreen.screens.base import CoupScreen, Result
from coup_tui.fullscreen.widgets.bars import KeyBar
from coup_tui.fullscreen.widgets.canvas import Canvas, WheelScrolling
from coup_tui.fullscreen.widgets.story import Story
from coup_tui.text import Line, glyphs, say, toned
from coup_tui.text.cells import Block, fit, framed, gap, spread, width_of, wrap


class Page(NamedTuple):
    title: str = ""
    rows: Sequence[Row] = ()
    lead: Sequence[Line] = ()  # Paragraphs above the rows.
    note: Line = ()  # At the foot, unless the row under the cursor has help.
    corner: Line = ()  # In the top edge, opposite the title.
    caption: Line = ()  # In the bottom edge.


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
        notes = [self.model.note, *(say(row.help) for row in self.model.rows)]
        foot = self._foot and 1 + max(self._foot, *(len(_paragraph(n, width)) for n in notes))
        return 2 + len(self._lead(width)) + sum(map(len, self._blocks(width))) + foot

    def draw(self, width: int, height: int) -> Block:
        page, active = self.model, self.has_focus
        body, blocks = self._lead(width), self._blocks(width)
        shown = self._scroll(blocks, max(1, height - 2 - len(body) - self._foot))
        self._rows_at = {}
        for index in shown:
            for line in blocks[index]:
                body.append(line)
                self._rows_at[len(body)] = index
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
            bottom=(page.caption, more if shown.stop < len(page.rows) else ()),
            margin=0,
        )

    def _blocks(self, width: int) -> list[Block]:
        """The lines of each row."""
        rows, cursor = self.model.rows, self.cursor if self.has_focus else None
        keyed, wraps = any(row.key for row in rows), self.app.size.width < USUAL_SIZE.width
        return [
            _drawn(row, width - 2, pointed=index == cursor, keyed=keyed, wraps=wraps)
            for index, row in enumerate(rows)
        ]

    def _scroll(self, blocks: Sequence[Block], room: int) -> range:
        """The rows in sight: as many as fit, with the cursor's among them."""

        def fit_in(first: int, stop: int) -> bool:
            return sum(map(len, blocks[first:stop])) <= room

        first = min(self._first, self.cursor)
        while first > 0 and fit_in(first - 1, len(blocks)):
            first -= 1
        while first < self.cursor and not fit_in(first, self.cursor + 1):
            first += 1
        self._first, stop = first, min(self.cursor + 1, len(blocks))
        while stop < len(blocks) and fit_in(first, stop + 1):
            stop += 1
        return range(first, stop)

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
            pick(self, self.row)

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
            pick(self, row)

    def scroll_rows(self, count: int) -> None:
        if 0 <= self.cursor + count < len(self.model.rows):
            self.point_at(self.cursor + count)
        else:
            self.post_message(self.Overscrolled(count))


def _paragraph(line: Line, width: int) -> list[Line]:
    return [gap(1) + row for row in wrap(line, width - 4)]


def pick(owner: Widget, row: Row) -> None:
    """Do what the row does, or say why it is off."""
    if row.is_off:
        owner.notify(row.help, severity="warning", markup=False)
    _start(owner, row.pick())


def _start(owner: Widget, outcome: object) -> None:
    """Run what a choice has returned, if that is a coroutine. It ends with the screen."""
    if iscoroutine(outcome):
        owner.screen.run_worker(outcome)


def _drawn(row: Row, width: int, *, pointed: bool, keyed: bool, wraps: bool) -> Block:
    """One line, unless it `wraps` and is too long for one."""
    pointer = say(f"{glyphs.POINTER} ", "bold gold") if pointed else gap(2)
    key = say(f"[{row.key}] ", "bold gold") if row.key else gap(4 if keyed else 0)
    value = row.value
    if row.step:
        tone = "gold" if pointed else "muted"
        value = (("◄ ", tone), *value, (" ►", tone))
    lines = [spread(pointer + key + row.label, gap(1) + value, width - 1)]
    if wraps and width_of(pointer + key + row.label + value) + bool(value) >= width:
        indent = width_of(pointer + key)
        first, *rest = wrap(row.label, width - 1 - indent)
        lines = [pointer + key + first, *(gap(indent) + line for line in rest)]
        lines += [spread((), value, width - 1)] * bool(value)
    return [toned(fit(line, width), "on chosen") if pointed else line for line in lines]


class Hint(NamedTuple):
    """A key of the whole screen. One without `press` only says what a menu's key does."""

    key: str
    label: str
    press: Callable[[], object] | None = None


class MenuScreen(CoupScreen[Result]):
    """A screen of menus or panels, with a row of keys at its foot."""

    AUTO_FOCUS = ""
    DEFAULT_CSS = "MenuScreen KeyBar { dock: bottom; }"

    def fill(self) -> None:
        """Give each widget what it shows now."""

    def hints(self) -> Sequence[Hint]:
        return ()

    def unlisted_rows(self) -> Sequence[Row]:
        """Rows that are not in sight, and whose keys work all the same."""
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
        hinted = (Row((), key=hint.key, choose=hint.press) for hint in self.hints())
        listed = (row for menu in self.query(Menu) for row in menu.model.rows)
        if row := {row.key: row for row in (*self.unlisted_rows(), *hinted, *listed)}.get(key):
            pick(self, row)

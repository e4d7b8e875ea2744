"""Small questions and messages over another screen. Their texts are never read as markup."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.message import Message
from textual.widgets import Input, Static

from coup_protocol import clean
from coup_protocol.net import TableOptions
from coup_tui.client.front_end import Answer, Suggestion, TextQuestion
from coup_tui.client.rows import Row, cycled, solo_rows
from coup_tui.fullscreen.screens.base import NARROW_OR_WIDE, CoupModal, Result
from coup_tui.fullscreen.screens.menus import Hint, Menu, MenuScreen, Page
from coup_tui.fullscreen.widgets.bars import KeyBar
from coup_tui.fullscreen.widgets.canvas import Canvas
from coup_tui.text import Line, _, glyphs, pgettext, say, toned
from coup_tui.text.cells import Block, fit, gap


class Dialog(CoupModal[Result], MenuScreen[Result]):
    """One menu in the middle of the screen."""

    DEFAULT_CSS = """
    Dialog > Vertical {
        width: 66; max-width: 100%; height: auto; max-height: 100%;
        padding: 1 2; background: $table;  /* With no colours, nothing else sets it apart. */
    }
    Dialog.-narrow > Vertical { padding: 0; }
    Dialog Menu { height: auto; }
    """
    FOOT = 0

    def __init__(self, page: Page) -> None:
        super().__init__()
        self.HORIZONTAL_BREAKPOINTS = NARROW_OR_WIDE
        self.page = page

    def compose(self) -> ComposeResult:
        yield Vertical(Menu("dialog", foot=self.FOOT))

    def fill(self) -> None:
        self.menu("dialog").show(self.page)


class MessageBox(Dialog[None]):
    def __init__(self, title: str, paragraphs: Sequence[Line], close: str = "") -> None:
        rows = [Row(say(close or _("OK")), choose=self.dismiss)]
        super().__init__(Page(title, rows, [*paragraphs, ()]))


class Waiting(MessageBox):
    """Says what is being tried, and can be cancelled."""

    def __init__(self, title: str) -> None:
        super().__init__(title, [()], _("Cancel"))

    def tell(self, text: str) -> None:
        self.page = self.page._replace(lead=[say(text), ()])
        if self.is_mounted:
            self.show_all()


class Confirm(Dialog[Answer]):
    """None for "no". The cursor starts there, so that a stray Enter costs nothing."""

    def __init__(self, title: str, text: str, yes: str, no: str, other: str = "") -> None:
        self._agree, take_other = (partial(self.dismiss, a) for a in (Answer.YES, Answer.OTHER))
        other_key = pgettext("key for keeping the table", "k")
        rows = [
            Row(say(no), key="n", choose=self.escape),
            *[Row(say(other), key=other_key, choose=take_other)] * bool(other),
            Row(say(yes), key=pgettext("key for yes", "y"), choose=self._agree),
        ]
        super().__init__(Page(title, rows, [*map(say, text.splitlines()), ()]))

    def hints(self) -> Sequence[Hint]:
        return [Hint("y", "", self._agree)]  # In any language.


class _Suggestions(Canvas[str]):
    """Under a field. Its model is the field's text, and the one that has it is pointed at."""

    class Picked(Message):
        def __init__(self, text: str) -> None:
            super().__init__()
            self.text = text

    def __init__(self, suggestions: Sequence[Suggestion]) -> None:
        super().__init__("")
        self._suggestions = suggestions
        self.styles.height = len(suggestions) + bool(suggestions)

    def draw(self, width: int, height: int) -> Block:
        rows = [say(_("Worked before"), "muted")]
        for text, remark in self._suggestions:
            pointer = say(f"{glyphs.POINTER} ", "bold gold") if text == self.model else gap(2)
            row = fit(pointer + say(text, "bold") + gap(2) + say(remark, "muted"), width)
            rows.append(toned(row, "on chosen") if text == self.model else row)
        return rows

    def on_click(self, event: events.Click) -> None:
        if 0 < event.y <= len(self._suggestions):
            self.post_message(self.Picked(self._suggestions[event.y - 1].text))


class Ask(CoupModal[str], MenuScreen[str]):
    """One line of text, or None for Esc."""

    AUTO_FOCUS = "Input"
    DEFAULT_CSS = """
    Ask > Vertical { width: 62; max-width: 100%; height: auto; }
    Ask KeyBar { dock: bottom; }
    Ask.-narrow KeyBar { min-height: 2; }  /* It hides the one behind, which may have two rows. */
    Ask Input { margin-top: 1; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "suggest(-1)"),
        Binding("down", "suggest(1)"),
    ]

    def __init__(self, question: TextQuestion) -> None:
        super().__init__()
        self.HORIZONTAL_BREAKPOINTS = NARROW_OR_WIDE
        self._question, self._fault = question, ""
        self._input = TextField(question.limit, question.value, question.is_secret)

    def compose(self) -> ComposeResult:
        with Vertical(classes="panel") as panel:
            panel.border_title = Content(self._question.title)
            yield Static(Content(self._question.text))
            yield self._input
            yield Static(classes="danger")
            yield _Suggestions(self._question.suggestions)
        yield KeyBar()

    def on_mount(self) -> None:
        if self._question.value:
            self._show_fault(self._question.value)

    def hints(self) -> Sequence[Hint]:
        hints = [Hint(_("Enter"), _("OK"), self._submit), Hint(_("Esc"), _("Cancel"), self.escape)]
        return [Hint("↑↓", _("Choose"))] * bool(self._question.suggestions) + hints

    def action_suggest(self, step: int) -> None:
        """Past either end of the list is an empty field."""
        texts = ["", *(suggestion.text for suggestion in self._question.suggestions)]
        if len(texts) > 1:
            self._input.value = cycled(texts, self._answer if self._answer in texts else "", step)
            self._input.action_end()

    @on(_Suggestions.Picked)
    def _take_suggestion(self, event: _Suggestions.Picked) -> None:
        self.dismiss(event.text)

    @property
    def _answer(self) -> str:
        return clean(self._input.value, self._question.limit)

    @on(Input.Submitted)
    def _submit(self) -> None:
        self._show_fault(self._answer)
        if not self._fault:
            self.dismiss(self._answer)

    @on(Input.Changed)
    def _follow_text(self) -> None:
        self.query_one(_Suggestions).show(self._answer)
        if self._fault:
            self._show_fault(self._answer)

    def _show_fault(self, text: str) -> None:
        self._fault = self._question.check(text) or ""
        self.query_one(".danger", Static).update(Content(self._fault))


class TextField(Input):
    """One row to type in. A paste is cleaned, and cut at the limit."""

    DEFAULT_CSS = (
        "TextField.-textual-compact, TextField:focus { background: $raised; padding: 0 1; }"
    )

    def __init__(
        self, limit: int, value: str = "", secret: bool = False, placeholder: str = ""
    ) -> None:
        super().__init__(value, placeholder, max_length=limit, password=secret, compact=True)
        self.cursor_blink = False  # An idle screen paints nothing.

    def replace(self, text: str, start: int, end: int) -> None:
        room = (self.max_length or 0) - len(self.value) + abs(end - start)
        if len(text) > 1:  # A space at either end parts a paste from what is typed beside it.
            text = f"{' ' * text[0].isspace()}{clean(text, room)}{' ' * text[-1].isspace()}"[:room]
        super().replace(text, start, end)


class SetUp(Dialog[TableOptions]):
    """A quick choice of bots and rules for a solo game."""

    FOOT = 2

    def __init__(self, table: TableOptions) -> None:
        super().__init__(self._page_for(table))

    def _page_for(self, table: TableOptions) -> Page:
        keys = _("Left and right change a value. Enter starts the game.")
        start = partial(self.dismiss, table)
        rows = solo_rows(table, self._change)
        rows = [row._replace(choose=start, help=row.help or keys) for row in rows]
        rows.append(Row(say(_("Play"), "bold good"), choose=start))
        return Page(_("Set up a game"), rows, corner=say(f"{_('Esc')} {_('Back')}", "muted"))

    def _change(self, table: TableOptions) -> None:
        self.page = self._page_for(table)
        self.fill()

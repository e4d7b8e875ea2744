"""The tables on this network, as a live list: on the home screen, and alone for `coup join`."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from textual.app import ComposeResult

from coup_engine.rules import MAX_SEATS
from coup_protocol.net import Address
from coup_tui.client import joining
from coup_tui.client.front_end import Task
from coup_tui.client.rows import Row
from coup_tui.fullscreen.screens.menus import Hint, Menu, MenuScreen, Page
from coup_tui.fullscreen.widgets.bars import KeyBar
from coup_tui.text import Line, _, say

if TYPE_CHECKING:
    from coup_protocol.net.discovery.tables import FoundTable

_BROWSING = "browsing"


class TablesScreen(MenuScreen[None]):
    DEFAULT_CSS = """
    TablesScreen { align: center middle; }
    TablesScreen > #tables { width: 76; max-width: 100%; height: 16; max-height: 100%; }
    """

    def __init__(self, watch: bool = False, passphrase: str = "") -> None:
        super().__init__()
        self._watch = watch
        self._passphrase = passphrase
        self._tables: Sequence[FoundTable] = ()
        self._typed_address = ""
        self._is_at_table = False

    def compose(self) -> ComposeResult:
        yield Menu("tables", foot=2)
        yield KeyBar()

    def on_mount(self) -> None:
        self.set_timer(0.1, self._browse)  # Its imports must not compete with the first paint.

    def _browse(self) -> None:
        if not self._is_at_table:
            self.run_worker(self.app.backend.browse(self.show_tables), group=_BROWSING)

    def show_tables(self, tables: Sequence["FoundTable"]) -> None:
        self._tables = tables
        self.show_all()

    def fill(self) -> None:
        rows = [self._row(number, table) for number, table in enumerate(self._tables, start=1)]
        advice = say(_("When a friend hosts one, it appears here by itself."), "muted")
        empty: list[Line] = [(), say(_("No table yet.")), (), advice]
        self.menu("tables").show(Page(_("Tables nearby"), rows, () if rows else empty))

    def _row(self, number: int, table: "FoundTable") -> Row:
        card = table.card
        states = [_("locked")] * card.locked + [_("playing")] * card.playing
        place = [str(table.address)] * self.app.backend.allows_addresses
        return Row(
            say(card.title, "bold"),
            (*say(f"{states[0]} " if states else "", "muted"), *say(f"{card.seats}/{MAX_SEATS}")),
            key=str(number) if number < 10 else "",
            choose=partial(self._join, table.address, self._watch),
            help=" · ".join([*place, *states, card.title]),
            id=card.table,
        )

    def hints(self) -> Sequence[Hint]:
        hints = self.table_hints()
        if self.app.backend.allows_addresses:
            hints.append(Hint("j", _("Join by address"), self.join_by_address))
        return [*hints, Hint("q", _("Quit"), self.dismiss)]

    def table_hints(self) -> list[Hint]:
        menu = self.menu("tables")
        if not self._tables:
            return []
        watch = Hint("w", _("Watch"), self._watch_pointed)
        if self.focused is not menu or self._watch:
            return [watch]
        return [Hint(_("Enter"), _("Join"), menu.action_pick), watch]

    def _watch_pointed(self) -> None:
        self._join(self._tables[self.menu("tables").cursor].address, watch=True)

    def _join(self, address: Address, watch: bool) -> None:
        join = partial(joining.join, address=address, watch=watch, passphrase=self._passphrase)
        self.go_to_table(join)

    async def join_by_address(self) -> None:
        if text := await self.app.ask_text(joining.address_question(self._typed_address)):
            self._typed_address = text
            self._join(Address.parse(text), self._watch)

    def go_to_table(self, task: Task) -> None:
        """Go to a table, once however often the key is pressed. The list rests meanwhile."""
        if not self._is_at_table:
            self._is_at_table = True
            self.run_worker(self._stay_at_table(task))

    async def _stay_at_table(self, task: Task) -> None:
        self.workers.cancel_group(self, _BROWSING)
        await joining.attempt(self.app, task)
        self._is_at_table = False
        self.show_tables(())
        self._browse()

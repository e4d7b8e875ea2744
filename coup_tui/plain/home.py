"""The first menu, and the list of tables nearby."""

import asyncio
from collections.abc import Callable
from functools import partial

from coup_engine.rules import MAX_SEATS
from coup_protocol.net import Address, SavedSeat, TableOptions
from coup_protocol.net.discovery.tables import FoundTable
from coup_tui.client import joining
from coup_tui.client.front_end import FrontEnd, Task
from coup_tui.client.rows import Row, setting_rows, solo_rows
from coup_tui.plain import menus
from coup_tui.plain.dialogue import Dialogue
from coup_tui.plain.questions import NumberedQuestion
from coup_tui.text import _, say

_FULL_SCREEN_SETTINGS = ("theme", "motion")


class PlainHome:
    def __init__(self, front: FrontEnd, dialogue: Dialogue) -> None:
        self._front, self._dialogue = front, dialogue
        self._solo = joining.USUAL_SOLO_GAME  # as last chosen
        self._saved: list[SavedSeat] = []

    async def show(self) -> None:
        while True:
            self._saved = self._front.backend.saved_seats()[: joining.SEATS_OFFERED]
            row: Row = (await self._dialogue.ask(self._question)).value
            if not row.choose:
                return
            await menus.use(self._dialogue, row)

    def _question(self) -> NumberedQuestion:
        front, backend = self._front, self._front.backend
        resumes = [
            Row(
                say(_("Resume")),
                say(saved.title),
                choose=self._to(partial(joining.resume, saved=saved)),
            )
            for saved in self._saved
        ]
        host = self._to(partial(joining.host, options=TableOptions()))
        host_online = self._to(joining.host_on_internet)
        rows = (
            (_("Play now"), self._play, True),
            (_("Set up a game"), self._set_up, True),
            (_("Host a table"), host, backend.allows_hosting),
            # Its label lacks the word "host", which would then fit two choices.
            (_("Invite friends over the internet"), host_online, backend.allows_internet),
            (_("Join a table"), self.show_tables, True),
            (_("Watch a table"), partial(self.show_tables, watch=True), True),
            (_("Tutorial"), front.show_tutorial, True),
            (_("Settings"), self._change_settings, True),
        )
        others = [Row(say(name), choose=choose) for name, choose, offered in rows if offered]
        title = _("Welcome, {name}").format(name=front.settings.name)
        everything = [*resumes, *others, Row(say(_("Quit")))]
        return menus.menu(title, everything, unlisted=self._row_for_invite)

    def _row_for_invite(self, line: str, watch: bool = False, passphrase: str = "") -> Row | None:
        async def join() -> None:
            if typed := await joining.mend_invite(self._front, line):
                await self._join(Address.parse(typed), watch, passphrase)

        return Row((), choose=join) if joining.is_meant_as_invite(self._front, line) else None

    async def _join(self, address: Address, watch: bool, passphrase: str) -> None:
        task = partial(joining.join, address=address, watch=watch, passphrase=passphrase)
        await joining.attempt(self._front, task)

    def _to(self, task: Task) -> Callable[[], object]:
        return partial(joining.attempt, self._front, task)

    async def _play(self) -> None:
        await joining.attempt(self._front, partial(joining.play, options=self._solo))

    async def _set_up(self) -> None:
        def change(table: TableOptions) -> None:
            self._solo = table

        play = Row(say(_("Play")), choose=self._play)
        while row := await menus.pick_from(
            self._dialogue, _("Set up a game"), lambda: [play, *solo_rows(self._solo, change)]
        ):
            await menus.use(self._dialogue, row)
            if row is play:
                return

    async def _change_settings(self) -> None:
        def rows() -> list[Row]:
            return [row for row in setting_rows(self._front) if row.id not in _FULL_SCREEN_SETTINGS]

        while row := await menus.pick_from(self._dialogue, _("Settings"), rows):
            await menus.use(self._dialogue, row)

    async def show_tables(self, watch: bool = False, passphrase: str = "") -> None:
        """Until the player goes back, or has been to one."""
        front, found = self._front, list[FoundTable]()

        def note(tables: list[FoundTable]) -> None:
            # Newcomers go last, so that a number goes on meaning the same table.
            places = {table.card.table: place for place, table in enumerate(found)}
            found[:] = sorted(tables, key=lambda table: places.get(table.card.table, len(places)))
            self._dialogue.console.wake()

        join = partial(self._join, watch=watch, passphrase=passphrase)
        pasted = partial(self._row_for_invite, watch=watch, passphrase=passphrase)

        async def join_by_address() -> None:
            if typed := await joining.ask_address(front):
                await join(Address.parse(typed))

        def rows() -> list[Row]:
            by_address = [Row(say(_("Join by invite or address")), choose=join_by_address)]
            listed = (_table_row(t)._replace(choose=partial(join, t.address)) for t in found)
            return [*listed, *by_address * front.backend.allows_addresses]

        browsing = asyncio.create_task(front.backend.browse(note))
        try:
            await asyncio.sleep(0)  # A server's list is there at once.
            title = _("Tables nearby are listed as they are found")
            row = await menus.pick_from(self._dialogue, title, rows, pasted)
        finally:
            browsing.cancel()
        await menus.use(self._dialogue, row)


def _table_row(table: FoundTable) -> Row:
    card = table.card
    seats = _("{count} of {most} seats taken").format(count=card.seats, most=MAX_SEATS)
    facts = [seats, *[_("locked")] * card.locked, *[_("playing")] * card.playing]
    return Row(say(card.title), say(", ".join(facts)), id=card.table)

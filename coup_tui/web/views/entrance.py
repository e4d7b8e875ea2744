"""Before a table: a name, a server's password, and a choice of table."""

import asyncio
from functools import partial

from coup_engine import Rules
from coup_engine.rules import MAX_SEATS
from coup_protocol import ProtocolError, Reason, clean
from coup_protocol.net import SavedSeat, TableOptions
from coup_protocol.net.table_pool import Listing
from coup_protocol.wire.limits import MAX_NAME, MAX_PASSPHRASE
from coup_tui.client import joining
from coup_tui.client.front_end import FrontEnd, Task, TextQuestion
from coup_tui.text import _, problem_text
from coup_tui.web.backend import address_of
from coup_tui.web.views.base import Buttons, Json, View
from coup_tui.web.views.dialogs import field_part
from coup_tui.web.views.front_end import PageFrontEnd
from coup_tui.web.views.sheets import menu_button, ways_part

_SCREENS_RETRY = 5.0  # seconds
_SCREENS_NAME = "TV"  # in any language


async def visit(front: PageFrontEnd) -> None:
    """One stay at a table. Raises ProtocolError if there is no getting in."""
    task = await front.show(Entrance(front))
    try:
        await task(front)
    except ProtocolError:
        if front.is_screen:  # Nobody is at its keys to try again.
            await asyncio.sleep(_SCREENS_RETRY)
            front.last_table = b""
        raise


class Entrance(View[Task]):
    def __init__(self, front: PageFrontEnd) -> None:
        super().__init__()
        self._front, self._tables = front, front.backend.tables
        self._fault = ""
        self._is_choosing = self._tables.is_server and front.knows_password
        self._is_choosing &= bool(front.is_screen or front.settings.name)
        self._followed: list[bytes] = []
        self._tables.open_tables.watchers.add(self._follow)
        self._follow()

    def close(self) -> None:
        self._tables.open_tables.watchers.discard(self._follow)

    def draw(self, buttons: Buttons) -> Json:
        front, listings = self._front, self._tables.open_tables.listings
        only = None if self._tables.is_server else next(iter(listings), None)
        ways = self._tables.ways_in(only.card.table if only else b"")
        entrance: Json = {"title": only and only.card.title, "cards": Rules().characters}
        if self._is_choosing:
            entrance |= self._list(buttons)
        elif only is None and not self._tables.is_server:
            entrance["message"] = _("No table is open here. This page will show the next one.")
        elif front.is_screen:
            entrance["buttons"] = [buttons.add("watch", _("Watch"), partial(self._go, only, True))]
        else:
            entrance |= self._form(buttons, only) | {"trust": ways.phones[0].trust}
        parts = {"entrance": entrance, "tools": [menu_button(front, buttons)]}
        return parts | ({"ways": ways_part(ways)} if front.is_screen else {})

    def _form(self, buttons: Buttons, table: Listing | None) -> Json:
        def go(watch: bool, typed: str) -> object:
            if not (name := clean(typed, MAX_NAME)):
                self._fault = _("Type a name first.")
                return None
            self._front.change_setting("name", name)
            return self._go(table, watch)

        ways = [buttons.with_text("join", _("Join"), partial(go, False))]
        if table:
            ways.append(buttons.with_text("watch", _("Only watch"), partial(go, True)))
        field = field_part(_("Name"), MAX_NAME, self._front.settings.name)
        return {"field": field, "buttons": ways, "fault": self._fault}

    def _list(self, buttons: Buttons) -> Json:
        front, tables = self._front, []
        ways = [(_("Watch"), True)] if front.is_screen else [(_("Join"), False), (_("Watch"), True)]
        for listing in self._tables.open_tables.listings:
            card, key = listing.card, listing.card.table.hex()
            facts = [f"{card.seats}/{MAX_SEATS}", *[_("playing")] * card.playing]
            facts += [_("locked")] * bool(self._passphrase_of(listing))
            own = [
                buttons.add(f"{key}:{watch}", label, partial(self._pick, listing, watch))
                for label, watch in ways
            ]
            tables.append({"title": card.title, "facts": " · ".join(facts), "buttons": own})
        opening: Task = partial(joining.host, options=TableOptions())
        more = [
            buttons.add("open", _("Open a table"), partial(self.finish, opening)),
            buttons.add("back", _("Back"), partial(setattr, self, "_is_choosing", False)),
        ]
        message = "" if tables else _("No table yet.")
        return {"tables": tables, "message": message, "buttons": [] if front.is_screen else more}

    def _passphrase_of(self, listing: Listing) -> str:
        return self._tables.open_tables.session_of(listing.card.table).scene.lobby.passphrase

    def _follow(self) -> None:
        """A saved seat is taken back, and a screen finds its own way to an only table."""
        front, before, self._followed = self._front, self._followed, self._tables.ids
        if front.last_table not in self._followed:
            front.last_table = b""
        if self._followed == before:
            return
        listings = self._tables.open_tables.listings
        is_only = len(listings) == 1 and self._followed != [front.last_table]
        if saved := front.backend.saved_seats():
            self.finish(partial(_resume, saved[0]))
        elif front.is_screen and front.knows_password and is_only:
            self._pick(listings[0], True)

    async def _go(self, table: Listing | None, watch: bool) -> None:
        if table:
            self._pick(table, watch)
        else:
            self._front.knows_password = self._is_choosing = await self._knows_password()
            self._front.changed()

    def _pick(self, listing: Listing, watch: bool) -> None:
        async def join(front: FrontEnd) -> object:
            if self._front.is_screen:
                front.change_setting("name", _SCREENS_NAME)
            return await joining.join(front, address_of(listing), watch=watch)

        self._front.last_table = listing.card.table
        self.finish(join)

    async def _knows_password(self) -> bool:
        front, text = self._front, _("This server needs its password.")
        while not front.knows_password:
            question = TextQuestion(_("Password"), text, MAX_PASSPHRASE, is_secret=True)
            if not (typed := await front.ask_text(question)):
                return False
            try:
                front.backend.check_passphrase(typed, self._tables.password)
                break
            except ProtocolError as error:
                is_wrong = error.problem.reason is Reason.PASSPHRASE_WRONG
                text = _("That is not the password.") if is_wrong else problem_text(error.problem)
        return True


async def _resume(saved: SavedSeat, front: FrontEnd) -> object:
    front.change_setting("name", saved.name)
    return await joining.resume(front, saved)

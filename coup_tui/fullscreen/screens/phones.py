"""The code that phones scan, with all that a guest should know before they do."""

from collections.abc import Sequence
from typing import NamedTuple

from textual.app import ComposeResult

from coup_protocol.net import Session
from coup_tui.client.invitations import (
    Invitations,
    invitations,
    phone_actions,
    players_so_far,
    serve_unless_served,
)
from coup_tui.client.ways_in import ADDRESS_CHECK
from coup_tui.fullscreen.look.qr_code import qr_code
from coup_tui.fullscreen.screens.base import CoupScreen, Result
from coup_tui.fullscreen.screens.between_games import LongText, ReadingScreen
from coup_tui.fullscreen.screens.menus import Hint
from coup_tui.fullscreen.screens.ways_in import (
    Section,
    code_beside_text,
    labelled_way,
    phone_sections,
    sheet,
)
from coup_tui.fullscreen.widgets.bars import Heading, KeyBar, TopBar
from coup_tui.text import Line, _, fill, say, text_of
from coup_tui.text.cells import Block, centred

PHONES_KEY = "p"

_KEYS = {"serve": "s", "address": "a"}


class Poster(NamedTuple):
    invited: Invitations = Invitations()
    players: Line = ()


class PosterView(LongText[Poster]):
    def draw(self, width: int, height: int) -> Block:
        invited, players = self.model
        sections = [*phone_sections(invited), _other_ways(invited)]
        sections.append([fill(_("At the table: {names}"), names=players)] if players else [])
        code: Block = ()
        above: Block = ()
        if (server := invited.phone_server) is None:
            sections.insert(0, [say(_("No machine at this table serves phones now."), "danger")])
        elif not (code := code_beside_text(server.url, width, height)):
            if not (above := qr_code(server.url, width, height - 1)):
                too_small = _("The code does not fit this window. Enlarge it, or type the address:")
                sections[0] = [say(too_small, "bold"), *sections[0][1:]]
            else:  # Its address comes first, since the rest may be out of sight.
                sections[0] = sections[0][1:]
        sections = [section for section in sections if section]
        room = height - len(above)
        rows = [*(centred(row, width) for row in above), *sheet(code, sections, width, room)]
        # One row under the code is for its address, and not for the sign that there is more.
        return self.scrolled(rows, height) if room == 1 else self.in_sight(rows, width, height)


def _other_ways(invited: Invitations) -> Section:
    ways = invited.ways
    rows = [labelled_way(kind, way) for kind, way in ways._replace(phones=()).best]
    for server in ways.phones[1:]:
        rows.append(say(server.url, "bold gold") + say(f" ({server.player or _('host')})", "muted"))
    if invited.host_key_remark:
        rows.append(say(invited.host_key_remark, "muted"))
    return [say(_("Other ways in"), "bold"), *rows] if rows else []


class PhonesScreen(ReadingScreen):
    DEFAULT_CSS = """
    PhonesScreen TopBar { dock: top; }
    PhonesScreen PosterView { height: 1fr; }
    """

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session

    def compose(self) -> ComposeResult:
        yield TopBar()
        yield PosterView(Poster())
        yield KeyBar()

    def on_mount(self) -> None:
        self.set_interval(ADDRESS_CHECK, self.show_all)

    def fill(self) -> None:
        scene = self.session.scene
        heading = Heading(say(scene.lobby.title, "bold"), (say(_("Phones"), "muted"),))
        self.query_one(TopBar).show(heading)
        invited = invitations(self._session, self.app.backend)
        self.query_one(PosterView).show(Poster(invited, players_so_far(scene)))

    def hints(self) -> Sequence[Hint]:
        rows = phone_actions(self._session, self.app)
        hints = [Hint(_KEYS[str(row.id)], text_of(row.label), row.choose) for row in rows]
        return [*hints, Hint("q", _("Back"), self.dismiss)]


async def show_phones(over: CoupScreen[Result], session: Session) -> None:
    # The key may have been pressed again while the server started.
    if await serve_unless_served(session, over.app) and over.is_active:
        over.app.push_screen(PhonesScreen(session))

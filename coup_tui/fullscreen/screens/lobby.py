"""The table between games."""

from collections.abc import Sequence
from functools import partial

from textual.app import ComposeResult
from textual.containers import Container
from textual.widgets import Input

from coup_engine.rules import MAX_SEATS
from coup_protocol import Kind, Member, Scene
from coup_protocol.net import Session
from coup_protocol.wire.limits import MAX_CHAT
from coup_tui.client import internet
from coup_tui.client.invitations import offers_phones
from coup_tui.client.lobby import LobbyModel, hand_over_warning, status, tags_of
from coup_tui.client.notices import ChatCursor
from coup_tui.client.rows import Row
from coup_tui.fullscreen.look.qr_code import qr_code
from coup_tui.fullscreen.screens.dialogs import TextField
from coup_tui.fullscreen.screens.invite import InviteScreen
from coup_tui.fullscreen.screens.lobby_invitation import Invitation, Welcome
from coup_tui.fullscreen.screens.menus import BetweenGamesScreen, Hint, Menu, Page
from coup_tui.fullscreen.screens.phones import PHONES_KEY, show_phones
from coup_tui.fullscreen.screens.ways_in import CodePanel
from coup_tui.fullscreen.widgets.bars import Heading, KeyBar, TopBar, fits_key_bar
from coup_tui.fullscreen.widgets.story import Story
from coup_tui.text import Line, _, glyphs, joined, ngettext, say
from coup_tui.text.cells import first_that_fits, gap, key_hint, width_of

_KEYS = {"ready": "r", "bot": "b", "go on": "g", "sit": "s"}
_WIDEST = 116
_PANEL_WIDTH, _PANELS_HEIGHT = 40, 20  # at 80×24
_AROUND_A_SEAT = 6  # cells: the frame, the pointer and the gaps
_DOT = say(f" {glyphs.DOT} ", "muted")


class LobbyScreen(BetweenGamesScreen):
    DEFAULT_CSS = """
    LobbyScreen { align: center middle; }
    LobbyScreen TopBar { dock: top; }
    LobbyScreen Invitation { height: 1fr; max-height: 19; max-width: 116; }
    LobbyScreen #panels {
        layout: grid; grid-size: 2; grid-rows: 13 1fr; height: 20; max-width: 116;
    }
    LobbyScreen.-cramped Invitation { height: 2; }
    LobbyScreen.-cramped #panels { height: 1fr; grid-rows: 1fr 6; }
    LobbyScreen.-tall #panels { height: 24; }
    LobbyScreen #panels > * { width: 100%; height: 100%; }
    LobbyScreen.-fitted Invitation { max-height: 100%; }
    LobbyScreen.-fitted #panels { height: 1fr; max-height: 24; grid-rows: 12 1fr; }
    LobbyScreen #panels > CodePanel { dock: left; }
    LobbyScreen.-one-column #panels { layout: vertical; }
    LobbyScreen.-one-column #panels > #rules { display: none; }
    LobbyScreen.-one-column #panels > #actions { height: 5; }
    LobbyScreen.-one-column #panels > Story { height: 1fr; }
    LobbyScreen TextField { dock: bottom; display: none; }
    LobbyScreen.typing TextField { display: block; }
    LobbyScreen.typing KeyBar { visibility: hidden; }
    """

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.VERTICAL_BREAKPOINTS = [(0, "-cramped"), (24, "-usual"), (40, "-tall")]
        self._model, self._chat = LobbyModel(session, self.app, self.show_all), ChatCursor()

    def compose(self) -> ComposeResult:
        yield TopBar()
        yield Invitation(Welcome())
        with Container(id="panels"):
            yield CodePanel(self._model.invitations())
            yield Menu("seats")
            yield Menu("rules", foot=2)
            yield Menu("actions", foot=2)
            yield Story(_("Chat"))
        yield KeyBar()
        yield TextField(MAX_CHAT, placeholder=_("Your message. Enter sends it, Esc goes back."))

    def on_mount(self) -> None:
        self.fill()
        self.set_focus(self.menu("actions"))
        self.run_worker(self._model.follow_addresses())

    def fill(self) -> None:
        scene, model = self.session.scene, self._model
        self.query_one(TopBar).show(self._heading())
        invited, warning = model.invitations(), hand_over_warning(scene)
        online, solo = _how_to_invite(scene), self.session.is_solo
        self.query_one(Invitation).show(Welcome(invited, warning, scene.lobby.rules, online, solo))
        self.query_one(CodePanel).show(invited)
        self.menu("seats").show(self._seats(self._arrange()))
        note = say(_("After the game, all hands and every bluff are shown to everybody."), "muted")
        options = () if self.has_class("-one-column") else model.options()
        self.menu("rules").show(Page(_("Rules in force"), options, note=note))
        actions = [row._replace(key=_KEYS[str(row.id)]) for row in model.actions()]
        self.menu("actions").show(Page(_("Next game"), actions, note=status(scene)))
        for line in self._chat.take(scene):
            self.query_one(Story).add((*say(f"{line.name}: ", "bold chat"), *say(line.text)))

    def _arrange(self) -> int:
        """Make room for all the ways in, and for the code. Returns the width of a panel."""
        invitation, panel = self.query_one(Invitation), self.query_one(CodePanel)
        width, height = min(self.app.size.width, _WIDEST), self.app.size.height - 2
        scene, server = self.session.scene, panel.model.phone_server
        rows, spare = len(invitation.rows(width)), height - _PANELS_HEIGHT
        above, beside = invitation.code(width, spare), 0
        if above:
            rows = min(len(above) + rows + 3, spare)
        elif server and not (scene.me and scene.me.seated):  # The room's screen has nobody's hand.
            code = qr_code(server.url, width - _PANEL_WIDTH, min(height - rows, _PANELS_HEIGHT + 4))
            beside = width_of(code[0]) + 2 if code else 0
        is_fitted = bool(above or beside) or rows > max(spare, 2)
        is_one_column = bool(beside) and width - beside < 2 * _PANEL_WIDTH
        self.set_class(is_fitted, "-fitted")
        self.set_class(is_one_column, "-one-column")
        invitation.styles.height = rows if is_fitted else None
        panel.display, panel.styles.width = bool(beside), beside
        seats = min(len(scene.lobby.members), MAX_SEATS) + 2
        self.menu("seats").styles.height = seats if is_one_column else None
        return (width - beside) // (1 if is_one_column else 2)

    def hints(self) -> Sequence[Hint]:
        hints = []
        if self.session.scene.owns_lobby:
            hints += [Hint("o", _("Set the rules"), self.menu("rules").focus)]
            hints += [Hint("x", _("Remove"), self._remove_pointed)]
        offered = {row.id: row.choose for row in internet.actions(self._session, self.app)}
        if "open" in offered or self.session.scene.relays is not None:
            hints += [Hint("i", _("Internet"), self._show_invite)]
        if "copy" in offered:
            hints += [Hint("c", _("Copy"), offered["copy"])]
        if offers_phones(self._session, self.app.backend):
            hints += [Hint(PHONES_KEY, _("Phones"), partial(show_phones, self, self._session))]
        hints += [Hint("t", _("Chat"), self._type), Hint("q", _("Leave"), self.leave)]
        with_arrows = [Hint("↑↓", _("Move")), *hints]
        fits = fits_key_bar(((hint.key, hint.label) for hint in with_arrows), self.app.size.width)
        return with_arrows if fits else hints

    async def _show_invite(self) -> None:
        if self.session.scene.relays is None:
            await internet.offer_to_open(self._session, self.app)
        if self.session.scene.relays is not None:
            self.app.push_screen(InviteScreen(self._session))

    def escape(self) -> None:
        self.menu("actions").focus()

    def _heading(self) -> Heading:
        lobby, window = self.session.scene.lobby, self.app.size
        if window.width < 80 or window.height < 24:
            return Heading(say(lobby.title, "bold"), (say(_("Too small: needs 80×24"), "danger"),))
        games = ngettext("{count} game played", "{count} games played", lobby.games)
        played = say(games.format(count=lobby.games), "muted") if lobby.games else ()
        is_online = self.session.scene.relays is not None
        online = say(_("open to the internet"), "good") if is_online else ()
        return Heading(say(lobby.title, "bold"), (joined([played, online], _DOT), online or played))

    def _seats(self, width: int) -> Page:
        scene, room = self.session.scene, width - _AROUND_A_SEAT
        rows = [_with_marks(row, member, scene, room) for member, row in self._model.members()]
        seated = len(scene.lobby.seated)
        count = f"{seated}/{MAX_SEATS}"
        if watching := len(rows) - seated:
            count += " · " + _("{count} watching").format(count=watching)
        return Page(_("Seats"), rows, corner=say(count, "muted"))

    def _remove_pointed(self) -> None:
        """The first press only goes to the seats, so that the owner sees whom the next removes."""
        seats = self.menu("seats")
        if self.focused is seats:
            seats.action_pick()
        else:
            seats.point_at(len(self.session.scene.lobby.seated) - 1)
            seats.focus()

    def _type(self) -> None:
        self.add_class("typing")
        self.set_focus(self.query_one(TextField))

    def on_descendant_focus(self) -> None:
        self.set_class(isinstance(self.focused, TextField), "typing")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if event.value.strip():
            self.session.say(event.value)
        event.input.clear()
        self.escape()


def _how_to_invite(scene: Scene) -> Line:
    """The invite itself takes a key, since it is long, and a whole room may see this screen."""
    if warning := internet.no_invite_warning(scene):
        return say(warning, "danger")
    if not scene.invite:
        return ()
    keys = [key_hint("[c]", _("Copy it")), key_hint("[i]", _("Show it"))]
    return joined([say(_("Friends anywhere paste the invite")), *keys], gap(3))


def _with_marks(row: Row, member: Member, scene: Scene, room: int) -> Row:
    """At most two tags, so that they never crowd out the name; then the route and the score."""
    mark = say(glyphs.CHECK, "bold good") if member.ready else say(glyphs.RING, "muted")
    tags = tags_of(member, scene)[: 1 if member.kind is Kind.BOT else 2]
    score = say(f" {glyphs.STAR}{member.wins}", "bold gold") if member.wins else gap(3)
    score = score if scene.lobby.games else ()
    label, facts = (mark if member.seated else gap(1)) + gap(1) + row.label, joined(tags, _DOT)
    kind, round_trip = internet.route_of(member, scene)
    if kind:
        route = say(f"{kind} {round_trip}".strip())
        ways = [joined([*tags[:count], route], _DOT) for count in (2, 1, 0)]
        room = max(room - width_of(label + score), len(kind))
        facts = first_that_fits(room, *ways, say(kind))
    return row._replace(label=label, value=facts + score)

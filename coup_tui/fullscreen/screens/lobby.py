"""The table between games."""

from collections.abc import Callable, Sequence
from functools import partial

from textual.app import ComposeResult
from textual.containers import Container
from textual.widgets import Input

from coup_engine.rules import MIN_SEATS
from coup_protocol import Member, Scene
from coup_protocol.core.state.lobby_rules import is_same_player
from coup_protocol.net import Session
from coup_protocol.wire.limits import MAX_CHAT
from coup_tui.client import internet
from coup_tui.client.evening import match_progress
from coup_tui.client.invitations import offers_phones, ssh_actions
from coup_tui.client.leaving import keeping_note
from coup_tui.client.lobby import LobbyModel, hand_over_warning, rules_in_brief, status
from coup_tui.client.lobby_news import LobbyNews
from coup_tui.client.notices import ChatCursor
from coup_tui.client.reactions import chat_line
from coup_tui.client.rows import Row
from coup_tui.client.table_flow import Exit
from coup_tui.fullscreen.look.qr_code import qr_code
from coup_tui.fullscreen.look.sizes import LEAST_SIZE, too_small
from coup_tui.fullscreen.screens.between_games import BetweenGamesScreen
from coup_tui.fullscreen.screens.dialogs import TextField
from coup_tui.fullscreen.screens.game.help_pages import Overlay, rules_for
from coup_tui.fullscreen.screens.invite import InviteScreen
from coup_tui.fullscreen.screens.lobby_invitation import Invitation, Welcome
from coup_tui.fullscreen.screens.lobby_menu import LobbyMenu
from coup_tui.fullscreen.screens.lobby_seats import seats_page
from coup_tui.fullscreen.screens.menus import Hint, Menu, Page, pick
from coup_tui.fullscreen.screens.phones import PHONES_KEY, show_phones
from coup_tui.fullscreen.screens.ways_in import CodePanel
from coup_tui.fullscreen.widgets.bars import Heading, KeyBar, TopBar
from coup_tui.fullscreen.widgets.story import Story
from coup_tui.text import Line, _, glyphs, joined, ngettext, say, text_of, toned
from coup_tui.text.cells import gap, key_hint, width_of

_KEYS = {
    "ready": "r",
    "bot": "b",
    "start": "w",
    "go on": "g",
    "sit": "s",
    "rename": "n",
    "shuffle": "d",
    "bench": "s",
    "remove": "x",
    "ssh": "h",
    "results": "l",
    "rules": "o",
    "help": "?",
}
_MOST_ACTIONS = 3  # in the panel. The table's menu has the rest.
_LEAST_CHAT = 2  # rows
_WIDEST = 116
_PANEL_WIDTH, _PANELS_HEIGHT = 40, 20  # at 80×24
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
    LobbyScreen.-one-column #panels { layout: vertical; height: 1fr; max-height: 100%; }
    LobbyScreen.-one-column #panels > #rules { display: none; }
    LobbyScreen.-one-column #panels > Story { height: 1fr; }
    LobbyScreen TextField { dock: bottom; display: none; }
    LobbyScreen.typing TextField { display: block; }
    LobbyScreen.typing KeyBar { visibility: hidden; }
    """

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._is_seated = session, True
        self.VERTICAL_BREAKPOINTS = [(0, "-cramped"), (24, "-usual"), (40, "-tall")]
        self._model, self._chat = LobbyModel(session, self.app, self.show_all), ChatCursor()
        self._news = LobbyNews(session.scene)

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
        actions = _with_keys(model.actions()[:_MOST_ACTIONS])
        captions = {row.id: key_hint(row.key, text_of(row.label)) for row in self._detours()}
        note = status(scene, keeping_note(scene, self.app.backend))
        next_game = Page(_("Next game"), actions, note=note)
        self.menu("actions").show(next_game._replace(caption=captions.get("results", ())))
        was_seated, self._is_seated = self._is_seated, bool(scene.me and scene.me.seated)
        if self._is_seated and not was_seated:  # Or the next Enter would give the seat back.
            self.menu("actions").point_at(0)
        seats, rules = self._seats(self._arrange()), self._rules()
        if self.has_class("-one-column"):
            seats, rules = seats._replace(caption=rules_in_brief(scene.lobby)), Page()
        self.menu("seats").show(seats)
        self.menu("rules").show(rules._replace(caption=captions["help"]))
        for news in self._news.take(scene):
            self.query_one(Story).add(toned(news, "muted"))
        for line in self._chat.take(scene):
            self.query_one(Story).add(chat_line(line))

    def _arrange(self) -> int:
        """Make room for all the ways in, and for the code. Returns the width of a panel."""
        invitation, panel = self.query_one(Invitation), self.query_one(CodePanel)
        width, height = min(self.room.width, _WIDEST), self.room.height
        scene, server = self.session.scene, panel.model.phone_server
        rows, spare = len(invitation.rows(width)), height - _PANELS_HEIGHT
        above, beside = invitation.code(width, spare), 0
        if above:
            rows = min(len(above) + rows + 3, spare)
        elif server and not (scene.me and scene.me.seated):  # The room's screen has nobody's hand.
            code = qr_code(server.url, width - _PANEL_WIDTH, min(height - rows, _PANELS_HEIGHT + 4))
            beside = width_of(code[0]) + 2 if code else 0
        is_one_column = width - beside < 2 * _PANEL_WIDTH
        is_fitted = bool(above or beside) or is_one_column or rows > max(spare, 2)
        self.set_class(is_fitted, "-fitted")
        self.set_class(is_one_column, "-one-column")
        invitation.styles.height = rows if is_fitted else None
        panel.display, panel.styles.width = bool(beside), beside
        actions = len(self.menu("actions").model.rows) + 4
        seats = max(min(len(scene.lobby.members) + 2, height - rows - actions - _LEAST_CHAT), 3)
        self.menu("seats").styles.height = seats if is_one_column else None
        self.menu("actions").styles.height = actions if is_one_column else None
        return (width - beside) // (1 if is_one_column else 2)

    def hints(self) -> Sequence[Hint]:
        hints = []
        if self.session.scene.owns_lobby:
            hints += [Hint(_KEYS["rules"], _("Set the rules"), self._go_to_rules)]
        hints += [Hint("m", _("Menu"), partial(self._open, self._table_menu))]
        offered = {row.id: row.choose for row in internet.actions(self._session, self.app)}
        if "open" in offered or self.session.scene.relays is not None:
            hints += [Hint("i", _("Internet"), self._show_invite)]
        if "copy" in offered:
            hints += [Hint("c", _("Copy"), offered["copy"])]
        if offers_phones(self._session, self.app.backend):
            hints += [Hint(PHONES_KEY, _("Phones"), partial(show_phones, self, self._session))]
        return [*hints, Hint("t", _("Chat"), self._type), Hint("q", _("Leave"), self.leave)]

    def unlisted_rows(self) -> Sequence[Row]:
        """A slip must not shuffle the seats or open a port, so those keys need the menu."""
        rows = [row for row in self._table_menu().rows if row.id not in ("shuffle", "ssh")]
        remove = Row((), key=_KEYS["remove"], choose=self._remove_pointed)
        return [*rows, remove] if self.session.scene.owns_lobby else rows

    def _open(self, write: Callable[[], Page]) -> None:
        menu = LobbyMenu(self._session, write)
        self.app.push_screen(menu, lambda row: pick(self, row) if row else None)

    def _rules(self) -> Page:
        note = say(_("After the game, all hands and every bluff are shown to everybody."), "muted")
        return Page(_("Rules in force"), self._model.options(), note=note)

    def _table_menu(self) -> Page:
        model = self._model
        rows = [*model.evening_options(), *model.actions()[_MOST_ACTIONS:]]
        if self.has_class("-one-column"):
            rows.insert(0, Row(say(_("Rules in force")), choose=self._go_to_rules, id="rules"))
        if self.session.scene.owns_lobby:
            text = _("Enter on a seat moves, benches or removes its player.")
            rows.append(Row(say(_("Change a seat")), choose=self._go_to_seats, help=text))
        rows += [*model.table_actions(), *ssh_actions(self._session, self.app), *self._detours()]
        return Page(_("Menu"), _with_keys(rows))

    def _detours(self) -> list[Row]:
        """To the other screens."""
        rows = [Row(say(_("How to play")), choose=self._show_help, id="help")]
        if self.app.table_flow and self.app.table_flow.has_results:
            back = partial(self.dismiss, Exit.RESULTS)
            rows.insert(0, Row(say(_("Last results")), choose=back, id="results"))
        return _with_keys(rows)

    def _show_help(self) -> None:
        lobby = self.session.scene.lobby
        write = partial(rules_for, lobby.rules, max(len(lobby.seated), MIN_SEATS), lobby.timers)
        self.app.push_screen(Overlay(_("How to play"), write, _KEYS["help"]))

    async def _show_invite(self) -> None:
        if self.session.scene.relays is None:
            await internet.offer_to_open(self._session, self.app)
        if self.session.scene.relays is not None:
            self.app.push_screen(InviteScreen(self._session))

    def escape(self) -> None:
        self.menu("actions").focus()

    def _heading(self) -> Heading:
        scene, (width, height) = self.session.scene, self.app.size
        title, games = say(scene.lobby.title, "bold"), scene.lobby.games
        if width < LEAST_SIZE.width or height < LEAST_SIZE.height:
            return Heading(title, warning=too_small(width, height))
        played = ngettext("{count} game played", "{count} games played", games)
        facts = [
            say(played.format(count=games), "muted") if games else (),
            say(_("hints allowed"), "muted") if scene.evening.hints else (),
            match_progress(scene),
            say(_("open to the internet"), "good") if scene.relays is not None else (),
        ]
        facts = [fact for fact in facts if fact] or [()]
        return Heading(title, tuple(joined(facts[first:], _DOT) for first in range(len(facts))))

    def _seats(self, width: int) -> Page:
        def with_menu(member: Member, row: Row) -> Row:
            if not self._model.member_actions(member):
                return row
            menu = partial(self._open, partial(self._member_menu, member))
            return row._replace(choose=menu, help=_("Enter opens this seat's menu."))

        members = [(member, with_menu(member, row)) for member, row in self._model.members()]
        return seats_page(members, self.session.scene, width)

    def _member_menu(self, member: Member) -> Page:
        for present in self.session.scene.lobby.members:
            if is_same_player(present, member):
                return Page(present.name, _with_keys(self._model.member_actions(present)))
        return Page()

    def _go_to_rules(self) -> None:
        if self.has_class("-one-column"):  # Their panel has no room.
            self._open(self._rules)
        else:
            self.menu("rules").focus()

    def _go_to_seats(self) -> None:
        self.menu("seats").point_at(len(self.session.scene.lobby.seated) - 1)
        self.menu("seats").focus()

    def _remove_pointed(self) -> None:
        """The first press only goes to the seats, so that the owner sees whom the next removes."""
        seats = self.menu("seats")
        if self.focused is seats:
            for _member, row in self._model.members():
                if seats.row and seats.row.id == row.id and row.choose:
                    pick(self, row)
        else:
            self._go_to_seats()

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


def _with_keys(rows: Sequence[Row]) -> list[Row]:
    return [row._replace(key=_KEYS.get(str(row.id), "")) for row in rows]

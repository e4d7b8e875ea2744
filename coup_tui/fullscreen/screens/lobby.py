"""The table between games."""

from collections.abc import Sequence
from typing import NamedTuple

from textual.app import ComposeResult
from textual.containers import Container
from textual.widgets import Input

from coup_engine import Rules
from coup_engine.rules import MAX_SEATS
from coup_protocol import Kind, Member, Scene
from coup_protocol.net import Session
from coup_protocol.wire.limits import MAX_CHAT
from coup_tui.client import internet
from coup_tui.client.lobby import LobbyModel, hand_over_warning, status, tags_of
from coup_tui.client.notices import ChatCursor
from coup_tui.client.rows import Row
from coup_tui.fullscreen.look.cards import portraits
from coup_tui.fullscreen.screens.dialogs import TextField
from coup_tui.fullscreen.screens.invite import InviteScreen
from coup_tui.fullscreen.screens.menus import BetweenGamesScreen, Hint, Menu, Page
from coup_tui.fullscreen.widgets.bars import Heading, KeyBar, TopBar
from coup_tui.fullscreen.widgets.canvas import Canvas
from coup_tui.fullscreen.widgets.story import Story
from coup_tui.text import Line, _, fill, glyphs, joined, ngettext, say
from coup_tui.text.cells import Block, first_that_fits, gap, key_hint, placed, width_of

_KEYS = {"ready": "r", "bot": "b", "go on": "g", "sit": "s"}
_WIDEST = 116
_AROUND_A_SEAT = 6  # cells: the frame, the pointer and the gaps
_DOT = say(f" {glyphs.DOT} ", "muted")


class WaysIn(NamedTuple):
    commands: Sequence[str] = ()
    remarks: Sequence[str] = ()
    warning: str = ""
    rules: Rules = Rules()
    internet: Line = ()  # how friends come from there, if the table is open to it
    is_solo: bool = False


class Invitation(Canvas[WaysIn]):
    """How a friend gets to this table and, if there is room, the cards that it plays with."""

    def draw(self, width: int, height: int) -> Block:
        rows = self._rows_for(width - 2)
        cards = portraits(self.model.rules, width, height - 3)
        return placed([*cards, (), *rows] if cards else rows, width, height)

    def _rows_for(self, width: int) -> list[Line]:
        commands = [say(command, "bold gold") for command in self.model.commands]
        remarks = say(" ".join(self.model.remarks), "muted") if self.model.remarks else ()
        if self.model.internet:
            rows, others, lead = [self.model.internet], commands, _("Nearby  {command}")
        elif commands:
            first = fill(_("Friends type  {command}"), command=commands[0])
            rows = [first_that_fits(width, first, commands[0])]
            others, lead = commands[1:], _("or  {command}")
        else:
            return [say(_("Just you and the bots."), "muted")] if self.model.is_solo else []
        if self.model.warning:
            rows.append(say(self.model.warning, "danger"))
        elif others:
            lists = (joined(others[:count], _DOT) for count in range(len(others), 0, -1))
            ways = [fill(lead, command=some) for some in lists]
            if self.model.internet:  # Else the remarks are about the row above.
                ways.insert(0, joined([ways[0], remarks], gap(2)))
            rows.append(first_that_fits(width, *ways, others[0]))
        elif remarks:
            rows.append(remarks)
        return rows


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
    LobbyScreen TextField { dock: bottom; display: none; }
    LobbyScreen.typing TextField { display: block; }
    LobbyScreen.typing KeyBar { visibility: hidden; }
    """

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.VERTICAL_BREAKPOINTS = [(0, "-cramped"), (24, "-usual"), (40, "-tall")]
        self._model, self._chat = LobbyModel(session, self.app, self.fill), ChatCursor()

    def compose(self) -> ComposeResult:
        yield TopBar()
        yield Invitation(WaysIn())
        with Container(id="panels"):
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
        warning, online, solo = (
            hand_over_warning(scene),
            _how_to_invite(scene),
            self.session.is_solo,
        )
        ways_in = WaysIn(*model.invitations(), warning, scene.lobby.rules, online, solo)
        self.query_one(Invitation).show(ways_in)
        self.menu("seats").show(self._seats())
        note = say(_("After the game, all hands and every bluff are shown to everybody."), "muted")
        self.menu("rules").show(Page(_("Rules in force"), model.options(), note=note))
        actions = [row._replace(key=_KEYS[str(row.id)]) for row in model.actions()]
        self.menu("actions").show(Page(_("Next game"), actions, note=status(scene)))
        for line in self._chat.take(scene):
            self.query_one(Story).add((*say(f"{line.name}: ", "bold chat"), *say(line.text)))

    def hints(self) -> Sequence[Hint]:
        hints = [Hint("↑↓", _("Move"))]
        if self.session.scene.owns_lobby:
            hints += [Hint("o", _("Set the rules"), self.menu("rules").focus)]
            hints += [Hint("x", _("Remove"), self._remove_pointed)]
        offered = {row.id: row.choose for row in internet.actions(self._session, self.app)}
        if "open" in offered or self.session.scene.relays is not None:
            hints += [Hint("i", _("Internet"), self._show_invite)]
        if "copy" in offered:
            hints += [Hint("c", _("Copy"), offered["copy"])]
        return [*hints, Hint("t", _("Chat"), self._type), Hint("q", _("Leave"), self.leave)]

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

    def _seats(self) -> Page:
        scene = self.session.scene
        room = min(self.app.size.width, _WIDEST) // 2 - _AROUND_A_SEAT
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

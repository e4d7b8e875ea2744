"""Who is here, the rules in force, and what this player can do about them."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace
from textual.app import ComposeResult
from textual.containers import Container
from textual.widgets import Input

from coup_engine.bots import LEVELS
from coup_engine.rules import MAX_SEATS, MIN_SEATS
from coup_protocol import Member
from coup_protocol.wire.limits import MAX_CHAT, MAX_PASSPHRASE
from coup_tui.client import lobby as pages
from coup_tui.client.option_rows import rule_rows, timer_rows
from coup_tui.fullscreen.menus import Hint, Menu, MenuScreen, Page, Row, cycled
from coup_tui.fullscreen.screens.dialogs import Ask, Confirm, TextField
from coup_tui.fullscreen.screens.leaving import leave_hint
from coup_tui.fullscreen.screens.wording import level_name
from coup_tui.fullscreen.widgets.bars import KeyBar, TopBar
from coup_tui.fullscreen.widgets.story import Story
from coup_tui.text.i18n import _
from coup_tui.text.narration import say

if TYPE_CHECKING:
    from coup_protocol.net import Session


class LobbyScreen(MenuScreen[bool]):
    """Dismisses with False when the player leaves. Whoever shows it closes it for a game."""

    DEFAULT_CSS = """
    LobbyScreen { align: center middle; }
    LobbyScreen TopBar { dock: top; height: 1; }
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

    def __init__(self, session: "Session") -> None:
        super().__init__()
        self.VERTICAL_BREAKPOINTS = [(0, "-cramped"), (24, "-usual"), (40, "-tall")]
        self.session = session
        self._level = "normal"
        self._chat_count = 0

    def compose(self) -> ComposeResult:
        yield TopBar()
        yield pages.Invitation(pages.Door())
        with Container(id="panels"):
            yield Menu("seats")
            yield Menu("rules", foot=2)
            yield Menu("actions", foot=2)
            yield Story(_("Chat"))
        yield KeyBar()
        yield TextField(
            limit=MAX_CHAT, placeholder=_("Your message. Enter sends it, Esc goes back.")
        )

    def on_mount(self) -> None:
        self._unsubscribe = self.session.subscribe(self.show_all)
        self.fill()
        self.set_focus(self.menu("actions"))

    def on_resize(self) -> None:
        self.show_all()

    def on_unmount(self) -> None:
        self._unsubscribe()

    def fill(self) -> None:
        lobby = self.session.scene.lobby
        commands = self.app.backend.invitations(self.session)
        self.query_one(TopBar).show(pages.heading(lobby, self.app.size))
        self.query_one(pages.Invitation).show(
            pages.Door(commands, bool(lobby.passphrase), lobby.rules)
        )
        self.menu("seats").show(self._seats())
        self.menu("rules").show(self._rules())
        self.menu("actions").show(self._actions())
        self._show_chat()

    def hints(self) -> Sequence[Hint]:
        hints = [Hint("↑↓", _("Move"))]
        if self.session.scene.owns_lobby:
            hints += [Hint("o", _("Set the rules"), self.menu("rules").focus)]
            hints += [Hint("x", _("Remove"), self._remove_pointed)]
        return [*hints, Hint("t", _("Chat"), self._type), leave_hint(self, self.session)]

    def escape(self) -> None:
        self.menu("actions").focus()

    def _seats(self) -> Page:
        scene = self.session.scene
        members = sorted(scene.lobby.members, key=lambda member: not member.seated)
        rows = [
            Row(
                pages.member_label(member, scene),
                pages.member_marks(member, scene),
                choose=partial(self._remove, member) if self._may_remove(member) else None,
                step=partial(self._step_bot, member) if self._may_step(member) else None,
                id=member.id,
            )
            for member in members
        ]
        seated = len(scene.lobby.seated)
        count = f"{seated}/{MAX_SEATS}"
        if watching := len(members) - seated:
            count += " · " + _("{count} watching").format(count=watching)
        return Page(_("Seats"), rows, corner=say(count, "muted"))

    def _rules(self) -> Page:
        scene = self.session.scene
        lobby, owns = scene.lobby, scene.owns_lobby
        rules = (lambda rules: self._configure(rules=rules)) if owns else None
        timers = (lambda timers: self._configure(timers=timers)) if owns else None
        rows = rule_rows(lobby.rules, len(lobby.seated), rules) + timer_rows(lobby.timers, timers)
        if not self.session.is_solo:
            # A spectator's screen may be the whole room's.
            phrase = lobby.passphrase[:20] if scene.me and scene.me.seated else "••••"
            value = say(phrase, "bold") if lobby.passphrase else say(_("none"), "muted")
            choose = self._ask_passphrase if owns else None
            text = _("Whoever joins or watches must know it.")
            rows.append(Row(say(_("Passphrase")), value, choose=choose, help=text))
        note = say(_("After the game, all hands and every bluff are shown to everybody."), "muted")
        return Page(_("Rules in force"), rows, note=note)

    def _actions(self) -> Page:
        scene, session = self.session.scene, self.session
        me, seated = scene.me, scene.lobby.seated
        rows = []
        if me and me.seated:
            others = [member for member in seated if member != me]
            is_last = len(seated) >= MIN_SEATS and all(map(pages.is_ready, others))
            label = _("Start the game") if is_last else _("I am ready")
            label = _("Wait, I am not ready") if me.ready else label
            toggle = partial(session.set_ready, not me.ready)
            rows.append(Row(say(label, "" if me.ready else "bold"), key="r", choose=toggle))
        if scene.owns_lobby and len(seated) < MAX_SEATS:
            level = say(level_name(self._level), "bold")
            rows.append(Row(say(_("Add a bot")), level, "b", self._add_bot, self._step_level))
        if scene.may_go_on:
            rows.append(Row(say(_("Go on without them")), key="g", choose=session.go_on))
        elif me and not session.is_solo:
            label = _("Stand up and watch") if me.seated else _("Sit down and play")
            rows.append(Row(say(label), key="s", choose=partial(session.sit, not me.seated)))
        return Page(_("Next game"), rows, note=pages.status(scene))

    def _add_bot(self) -> None:
        """An owner who was ready and alone would else start the game with the first bot."""
        if len(self.session.scene.lobby.seated) < MIN_SEATS:
            self.session.set_ready(False)
        self.session.add_bot(self._level)

    def _step_level(self, by: int) -> None:
        self._level = cycled(LEVELS, self._level, by)
        self.fill()

    def _may_step(self, member: Member) -> bool:
        """Not a plug-in, to which no step would lead back."""
        return self.session.scene.owns_lobby and member.added and member.level in LEVELS

    def _step_bot(self, bot: Member, by: int) -> None:
        self.session.set_level(bot.id, cycled(LEVELS, bot.level, by))

    def _configure(self, **changes: Any) -> None:
        lobby = replace(self.session.scene.lobby, **changes)
        self.session.configure(lobby.rules, lobby.timers, lobby.passphrase)

    def _ask_passphrase(self) -> None:
        def lock(passphrase: str | None) -> None:
            if passphrase is not None:
                self._configure(passphrase=passphrase)

        text = _("Whoever joins from now on must type it. Leave it empty for an open table.")
        value = self.session.scene.lobby.passphrase
        self.app.push_screen(Ask(_("Passphrase"), text, limit=MAX_PASSPHRASE, value=value), lock)

    def _may_remove(self, member: Member) -> bool:
        return self.session.scene.owns_lobby and member != self.session.scene.me

    def _remove_pointed(self) -> None:
        """The first press only goes to the seats, so that the owner sees whom the next removes."""
        seats = self.menu("seats")
        if self.focused is seats:
            seats.action_pick()
        else:
            seats.point_at(len(self.session.scene.lobby.seated) - 1)
            seats.focus()

    def _remove(self, member: Member) -> None:
        if member.added:
            self.session.remove(member.id)
            return
        text = _("{name} will have to leave the table.").format(name=member.name)
        question = Confirm(_("Remove this player?"), text, _("Remove"), _("Keep"))
        self.app.push_screen(question, lambda yes: self.session.remove(member.id) if yes else None)

    def _show_chat(self) -> None:
        scene = self.session.scene
        new, self._chat_count = scene.chat_count - self._chat_count, scene.chat_count
        for line in list(scene.chat)[-new:] if new > 0 else ():
            self.query_one(Story).add((*say(f"{line.name}: ", "bold chat"), *say(line.text)))

    def key_pageup(self) -> None:
        self.query_one(Story).page(-1)

    def key_pagedown(self) -> None:
        self.query_one(Story).page(1)

    def _type(self) -> None:
        self.add_class("typing")
        self.set_focus(self.query_one(TextField))

    def key_escape(self) -> None:
        self.escape()

    def on_descendant_focus(self) -> None:
        self.set_class(isinstance(self.focused, TextField), "typing")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if event.value.strip():
            self.session.say(event.value)
        event.input.clear()
        self.escape()

"""What the lobby, the game and the results share: a session to follow, the tools, and the chat."""

from collections.abc import Sequence
from functools import partial

from coup_protocol import ChatLine, Problem
from coup_protocol.wire.limits import MAX_CHAT
from coup_tui.client.notices import LOST_RACES
from coup_tui.client.rows import Row
from coup_tui.client.table_flow import Exit, Phase, TableFlow, leave_table_question
from coup_tui.text import Line, _, problem_text, say
from coup_tui.web.views.base import Buttons, Json, View
from coup_tui.web.views.dialogs import Dialog, field_part
from coup_tui.web.views.front_end import PageFrontEnd
from coup_tui.web.views.sheets import menu_button, rules_dialog, tool, ways_part


class TableView(View[Exit]):
    """The room's screen is shown the same, and has no button that acts on the table."""

    PHASE: Phase

    def __init__(self, front: PageFrontEnd, flow: TableFlow) -> None:
        super().__init__()
        self.front, self.flow, self.session = front, flow, flow.session
        self._unsubscribe = self.session.subscribe(
            partial(front.as_viewer, self.follow), partial(front.as_viewer, self._tell_race)
        )

    def follow(self) -> None:
        if self.flow.phase is not self.PHASE:
            self.finish(Exit.CONTINUE)
        self.front.changed()

    def close(self) -> None:
        self._unsubscribe()

    def draw(self, buttons: Buttons) -> Json:
        parts = {"title": self.session.scene.lobby.title, "story": self.story()}
        menu = menu_button(self.front, buttons, self.commands)
        if self.front.is_screen:
            return parts | {"tools": [menu], "ways": self.ways()}
        rules = tool(buttons, "rules", _("Rules"), lambda: self.front.ask(self.rules()))
        send = buttons.with_text("say", _("Send"), self._say)
        chat = {"field": field_part(_("Your message"), MAX_CHAT), "send": send}
        return parts | {"tools": [rules, menu], "chat": chat}

    def story(self) -> list[Json]:
        scene = self.session.scene
        lines = enumerate(scene.chat, scene.chat_count - len(scene.chat))
        return [{"key": key, "line": chat_line(chat), "kind": "chat"} for key, chat in lines]

    def ways(self) -> Json:
        scene = self.session.scene
        remarks = [_("They will be asked for the passphrase.")] * bool(scene.lobby.passphrase)
        remarks += [_("The table is open to the internet.")] * (scene.relays is not None)
        return ways_part(self.front.backend.tables.ways_in(scene.lobby.table), remarks)

    def rules(self) -> Dialog:
        lobby = self.session.scene.lobby
        return rules_dialog(lobby.rules, max(len(lobby.seated), 2), lobby.timers)

    def commands(self) -> Sequence[Row]:
        """Those of the menu."""
        leave = Row(say(_("Leave")), choose=self._leave, id="leave")
        if self.front.is_screen:
            return [leave] * self.front.backend.tables.is_server
        invite = Row(say(_("Bring a friend")), choose=self._show_ways, id="ways")
        return [invite, leave]

    def leave_question(self) -> tuple[str, str] | None:
        return leave_table_question(self.session.scene)

    async def _leave(self) -> None:
        question = self.leave_question()
        if question is None or await self.front.confirm(*question, _("Leave"), _("Stay")):
            self.finish(Exit.LEAVE)

    async def _show_ways(self) -> None:
        await self.front.ask(Dialog(_("Bring a friend"), lambda buttons: {"ways": self.ways()}))

    def _say(self, text: str) -> None:
        if text.strip():
            self.session.say(text)

    def _tell_race(self, problem: Problem) -> None:
        if problem.reason in LOST_RACES:
            self.front.warn(problem_text(problem))


def chat_line(chat: ChatLine) -> Line:
    return (chat.name, "bold chat"), (" › ", "muted"), (chat.text, "chat")

"""What the lobby, the game and the results share: a session to follow, the tools, and the chat."""

import time
from collections.abc import Sequence
from functools import partial

from coup_protocol.wire.limits import MAX_CHAT
from coup_tui.client.evening import match_progress
from coup_tui.client.leaving import ask_to_leave
from coup_tui.client.lobby_news import LobbyNews
from coup_tui.client.reactions import REACTIONS, RecentReactions
from coup_tui.client.rows import Row
from coup_tui.client.table_flow import Exit, Phase, TableFlow
from coup_tui.text import _, say
from coup_tui.web.views.base import Buttons, Json, View
from coup_tui.web.views.dialogs import Dialog, field_part
from coup_tui.web.views.front_end import PageFrontEnd
from coup_tui.web.views.sheets import menu_button, rules_dialog, tool, ways_part
from coup_tui.web.views.story import Story


class TableView(View[Exit]):
    """The room's screen is shown the same, and has no button that acts on the table."""

    PHASE: Phase

    def __init__(self, front: PageFrontEnd, flow: TableFlow) -> None:
        super().__init__()
        self.front, self.flow, self.session = front, flow, flow.session
        self.story = Story()
        self._news = LobbyNews(self.session.scene)
        self._reactions = RecentReactions(self.session.scene)
        self._unsubscribe = self.session.subscribe(partial(front.as_viewer, self._on_scene))

    def follow(self) -> None:
        if self.flow.phase is not self.PHASE:
            self.finish(Exit.CONTINUE)
        self.front.changed()

    def catch_up(self) -> None:
        """Bring the story up to date. That waits for a drawing, which a sleeping phone has not."""
        self.story.add_chat(self.session.scene)
        for line in self._news.take(self.session.scene):
            self.story.add(line)

    def reword(self) -> None:
        self.story = Story()

    def close(self) -> None:
        self._unsubscribe()

    def draw(self, buttons: Buttons) -> Json:
        self.catch_up()
        scene = self.session.scene
        parts = {
            "title": scene.lobby.title,
            "match": match_progress(scene),
            "story": self.story.draw(),
            "reactions": self._recent_reactions(),
        }
        menu = menu_button(self.front, buttons, self.commands)
        if self.front.is_screen:
            return parts | {"tools": [menu], "ways": self.ways()}
        rules = tool(buttons, "rules", _("Rules"), lambda: self.front.ask(self.rules()))
        return parts | {"tools": [rules, menu], "chat": self._chat(buttons)}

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
        leave = Row(say(_("Leave")), choose=self._leave)
        if self.front.is_screen:
            return [leave] * self.front.backend.tables.is_server
        return [Row(say(_("Bring a friend")), choose=self._show_ways), leave]

    def _on_scene(self) -> None:
        self._reactions.follow(self.session.scene, time.monotonic())
        self.follow()

    def _recent_reactions(self) -> list[Json]:
        showing = self._reactions.showing(time.monotonic())
        return [{"name": name, "label": _(reaction.label)} for name, reaction in showing.items()]

    def _chat(self, buttons: Buttons) -> Json:
        return {
            "field": field_part(_("Your message"), MAX_CHAT),
            "send": buttons.with_text("say", _("Send"), self._say),
            "reactions": [
                buttons.add(f"react:{each.id}", _(each.label), partial(self._say, each.text))
                for each in REACTIONS
            ],
        }

    async def _leave(self) -> None:
        hint = _("For a short break, stay and choose “{command}”: a bot then plays for you.")
        if await ask_to_leave(self.front, self.session, hint.format(command=_("Step away"))):
            self.finish(Exit.LEAVE)

    async def _show_ways(self) -> None:
        await self.front.ask(Dialog(_("Bring a friend"), lambda buttons: {"ways": self.ways()}))

    def _say(self, text: str) -> None:
        if text.strip():
            self.session.say(text)

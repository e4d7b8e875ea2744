"""The table between games."""

from collections.abc import Sequence
from functools import partial

from coup_engine.rules import MAX_SEATS
from coup_protocol import Member
from coup_tui.client.evening import match_point
from coup_tui.client.help import rules_paragraphs
from coup_tui.client.lobby import LobbyModel, status, tags_of
from coup_tui.client.rows import Row
from coup_tui.client.seating import place_in_line
from coup_tui.client.table_flow import Exit, Phase, TableFlow
from coup_tui.text import _, joined, say
from coup_tui.web.views.base import Buttons, Json
from coup_tui.web.views.dialogs import Dialog
from coup_tui.web.views.front_end import PageFrontEnd
from coup_tui.web.views.sheets import sheet_of
from coup_tui.web.views.table import TableView


class LobbyView(TableView):
    PHASE = Phase.LOBBY

    def __init__(self, front: PageFrontEnd, flow: TableFlow) -> None:
        super().__init__(front, flow)
        self._model = LobbyModel(flow.session, front, front.changed)

    def draw(self, buttons: Buttons) -> Json:
        scene, model, is_screen = self.session.scene, self._model, self.front.is_screen
        actions = {row.id: row for row in model.actions() if not is_screen}
        ready, start = actions.pop("ready", None), actions.pop("start", None)
        members = [
            self._member(buttons, member, row)
            for member, row in model.members()
            if member.seated or place_in_line(member, scene) or not is_screen
        ]
        options = [*model.options(), *model.evening_options()]
        basics = rules_paragraphs(scene.lobby.rules, 2, scene.lobby.timers)[:2]
        lobby = {
            "members": members,
            "count": f"{len(scene.lobby.seated)}/{MAX_SEATS}",
            "options": [buttons.row(f"option:{row.id}", row) for row in options],
            "actions": [self._action(buttons, row) for row in actions.values()],
            "basics": [text for _title, text in basics],
            "cards": scene.lobby.rules.characters,
        }
        return super().draw(buttons) | {
            "lobby": lobby,
            "ways": self.ways(),
            "status": joined([match_point(scene), status(scene)], say(" ")),
            "onward": [
                *([self._ready(buttons, ready)] if ready else ()),
                *([buttons.command(start)] if start else ()),
            ],
        }

    def commands(self) -> Sequence[Row]:
        if self.front.is_screen:
            return super().commands()
        results = Row(say(_("Last results")), choose=partial(self.finish, Exit.RESULTS))
        own = [*self._model.table_actions(), *[results] * self.flow.has_results]
        return [*own, *super().commands()]

    def _ready(self, buttons: Buttons, row: Row) -> Json:
        """A tap that was meant for other rules agrees to nothing."""
        scene = self.session.scene
        is_ready = bool(scene.me and scene.me.ready)
        id = f"ready:{is_ready}:{hash((scene.lobby.rules, scene.lobby.timers))}"
        label = _("Wait for me") if is_ready else _("Ready")
        return buttons.add(id, label, row.pick) | {"isMain": not is_ready}

    def _action(self, buttons: Buttons, row: Row) -> Json:
        picker = buttons.row(f"action:{row.id}", row._replace(choose=None)) if row.values else None
        return buttons.command(row._replace(value=())) | {"picker": picker}

    def _member(self, buttons: Buttons, member: Member, row: Row) -> Json:
        id, label = f"member:{member.id}", _("Options for {name}").format(name=member.name)
        has_options = not self.front.is_screen and self._model.member_actions(member)
        return {
            "id": id,
            "name": row.label,
            "tags": joined(tags_of(member, self.session.scene), say(" · ", "muted")),
            "isReady": member.ready if member.seated else None,
            "wins": member.wins,
            "options": buttons.add(id, label, partial(self._open, member)) if has_options else None,
        }

    async def _open(self, member: Member) -> None:
        def body(buttons: Buttons) -> Json:
            latest = [m for m in self.session.scene.lobby.members if m.id == member.id]
            if not latest:
                self.front.close_dialog()
            rows = [row for each in latest for row in self._model.member_actions(each)]
            return {"title": member.name} | sheet_of(self.front, buttons, f"{member.id}", rows)

        await self.front.ask(Dialog("", body))

"""The table between games."""

from coup_engine.rules import MAX_SEATS
from coup_protocol import Member
from coup_tui.client.help import rules_paragraphs
from coup_tui.client.lobby import LobbyModel, status, tags_of
from coup_tui.client.rows import Row
from coup_tui.client.table_flow import Phase, TableFlow
from coup_tui.text import _, joined, say
from coup_tui.web.views.base import Buttons, Json
from coup_tui.web.views.front_end import PageFrontEnd
from coup_tui.web.views.table import TableView


class LobbyView(TableView):
    PHASE = Phase.LOBBY

    def __init__(self, front: PageFrontEnd, flow: TableFlow) -> None:
        super().__init__(front, flow)
        self._model = LobbyModel(flow.session, front, front.changed)

    def draw(self, buttons: Buttons) -> Json:
        scene, model = self.session.scene, self._model
        actions = {row.id: row for row in model.actions() if not self.front.is_screen}
        ready = actions.pop("ready", None)
        members = [(m, row) for m, row in model.members() if m.seated or not self.front.is_screen]
        basics = rules_paragraphs(scene.lobby.rules, 2, scene.lobby.timers, "")[:2]
        lobby = {
            "members": [self._member(buttons, member, row) for member, row in members],
            "count": f"{len(scene.lobby.seated)}/{MAX_SEATS}",
            "options": [buttons.row(f"option:{row.id}", row) for row in model.options()],
            "actions": [buttons.row(f"action:{row.id}", row) for row in actions.values()],
            "ready": ready and self._ready(buttons, ready),
            "status": status(scene),
            "basics": [text for _title, text in basics],
            "cards": scene.lobby.rules.characters,
        }
        return super().draw(buttons) | {"lobby": lobby, "ways": self.ways()}

    def _ready(self, buttons: Buttons, row: Row) -> Json:
        """A tap that was meant for other rules agrees to nothing."""
        scene = self.session.scene
        is_ready = bool(scene.me and scene.me.ready)
        id = f"ready:{is_ready}:{hash((scene.lobby.rules, scene.lobby.timers))}"
        label = _("Wait for me") if is_ready else _("Ready")
        return buttons.add(id, label, row.pick) | {"isQuiet": is_ready}

    def _member(self, buttons: Buttons, member: Member, row: Row) -> Json:
        label, id = _("Remove {name}").format(name=member.name), f"member:{member.id}"
        level = row._replace(label=say(_("Level of {name}").format(name=member.name)), choose=None)
        return {
            "id": id,
            "name": row.label,
            "tags": joined(tags_of(member, self.session.scene), say(" · ", "muted")),
            "isReady": member.ready if member.seated else None,
            "wins": member.wins,
            "level": buttons.row(f"{id}:level", level) if row.values else None,
            "remove": row.choose and buttons.add(id, label, row.choose),
        }

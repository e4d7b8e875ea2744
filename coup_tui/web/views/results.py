"""After a game: who won, the evening's score, and who lied about what."""

from functools import partial

from coup_protocol import Reason
from coup_tui.client.results import Results, Standing, offers_rematch
from coup_tui.client.table_flow import Exit, Phase, TableFlow
from coup_tui.stats.open_story import only_bluffs, story_of
from coup_tui.text import _
from coup_tui.web.views.base import Buttons, Json
from coup_tui.web.views.front_end import PageFrontEnd
from coup_tui.web.views.table import TableView


class ResultsView(TableView):
    PHASE = Phase.RESULTS

    def __init__(self, front: PageFrontEnd, flow: TableFlow) -> None:
        super().__init__(front, flow)
        self._tables = front.backend.tables
        self._tables.open_tables.watchers.add(self._move_on)
        self.reword()

    def close(self) -> None:
        super().close()
        self._tables.open_tables.watchers.discard(self._move_on)

    def reword(self) -> None:
        results = self._results = Results(self.session)
        outcome, story = results.outcome(), story_of(results.history)
        bluffs = set(map(id, only_bluffs(story)))
        self._told = {
            **outcome._asdict(),
            "awards": [{"title": award.title, "deed": award.deed} for award in results.awards],
            "count": results.count_of_bluffs(),
            "truth": [
                {"line": each.line, "isTurn": each.heading, "hasBluff": id(each) in bluffs}
                for each in story
            ],
            "views": [_("Only bluffs"), _("Whole story")],
            "download": _("Save the record") if self.session.record_path else "",
        }

    def draw(self, buttons: Buttons) -> Json:
        scene = self.session.scene
        ways_on = (
            ("rematch", _("Rematch"), Exit.REMATCH, offers_rematch(scene)),
            ("lobby", _("Lobby"), Exit.CONTINUE, not scene.ended),
            ("leave", _("Leave"), Exit.LEAVE, scene.ended),
        )
        offered = [
            buttons.add(id, label, partial(self.finish, way_out))
            for id, label, way_out, is_offered in ways_on
            if is_offered and not self.front.is_screen
        ]
        standings = [_standing(row) for row in self._results.standings(scene.lobby)]
        parts = {"results": self._told, "standings": standings, "onward": offered}
        return super().draw(buttons) | parts

    def follow(self) -> None:
        super().follow()
        problem = self.session.scene.problem
        if self.front.is_screen and problem and problem.reason is not Reason.TABLE_CLOSED:
            self.finish(Exit.LEAVE)

    def _move_on(self) -> None:
        """Nobody is at a screen's keys, to take it from a closed table to the next."""
        scene = self.session.scene
        if self.front.is_screen and scene.ended and {*self._tables.ids} - {scene.lobby.table}:
            self.finish(Exit.LEAVE)


def _standing(row: Standing) -> Json:
    member, tally = row.member, row.tally
    return {
        "name": row.name,
        "bluffs": "?" if tally and tally.unknown else str(tally.bluffs if tally else ""),
        "wins": member.wins if member else 0,
        "isReady": member.ready if member and member.seated else None,
    }

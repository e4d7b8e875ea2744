"""After a game: who won, the evening's score, and who lied about what."""

from functools import partial

from coup_protocol import Reason
from coup_tui.client.evening import STEPS, Podium, match_point, ordinal, podium, wins_text
from coup_tui.client.results import Results, Standing, rematch_rows, rematch_status
from coup_tui.client.rows import Row
from coup_tui.client.table_flow import Exit, Phase, TableFlow
from coup_tui.stats.open_story import only_bluffs, story_of
from coup_tui.text import _, joined, say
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
        super().reword()
        results = self._results = Results(self.session)
        outcome, story = results.outcome(), story_of(results.history)
        bluffs = set(map(id, only_bluffs(story)))
        self._told = {
            **outcome._asdict(),
            "count": results.count_of_bluffs(),
            "truth": [
                {"line": each.line, "isTurn": each.heading, "hasBluff": id(each) in bluffs}
                for each in story
            ],
            "views": [_("Only bluffs"), _("Whole story")],
            "download": _("Save the record") if self.session.record_path else "",
        }

    def draw(self, buttons: Buttons) -> Json:
        scene, results = self.session.scene, self._results
        awards = filter(None, [results.calls(scene), *results.awards])
        return super().draw(buttons) | {
            "results": self._told,
            "awards": [{"title": award.title, "deed": award.deed} for award in awards],
            "standings": [_standing(row) for row in results.scoreboard(scene)],
            "podium": _podium(shown) if (shown := podium(scene)) else None,
            "status": joined([match_point(scene), rematch_status(scene)], say(" ")),
            "onward": [] if self.front.is_screen else self._onward(buttons),
        }

    def _onward(self, buttons: Buttons) -> list[Json]:
        scene, show_lobby = self.session.scene, partial(self.finish, Exit.CONTINUE)
        rows = rematch_rows(self.session, show_lobby)
        leave = Row(say(_("Leave")), choose=partial(self.finish, Exit.LEAVE))
        rows.insert(1, leave if scene.ended else Row(say(_("Lobby")), choose=show_lobby))
        first, *others = map(buttons.command, rows)
        return [first | {"isMain": not (scene.me and scene.me.ready)}, *others]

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
        "place": row.place,
        "finish": ordinal(row.finish) if row.finish else "",
        "bluffs": "?" if tally and tally.unknown else str(tally.bluffs if tally else ""),
        "wins": row.wins,
        "isReady": member.ready if member and member.seated else None,
        "hasLeft": member is None,
    }


def _podium(shown: Podium) -> Json:
    """A tie puts several on one step, and leaves the next one empty."""
    steps = [
        {
            "place": place,
            "label": ordinal(place),
            "names": [each.name for each in placed],
            "wins": wins_text(placed[0].wins),
        }
        for place in range(1, STEPS + 1)
        if (placed := shown.on_step(place))
    ]
    return {"headline": shown.headline, "summary": shown.summary, "steps": steps}

"""After a game: who won, whether it was fair, and who lied about what."""

from collections.abc import Callable, Container
from functools import partial
from typing import NamedTuple

from coup_engine.cards import Cards
from coup_engine.rules import HAND_SIZE
from coup_protocol import Kind, Member, Scene, Verdict
from coup_protocol.core.state.lobby_rules import is_same_player
from coup_protocol.net import Session
from coup_tui.client import evening, seating
from coup_tui.client.calls import score_calls
from coup_tui.client.lobby import line_status, status
from coup_tui.client.rows import Row
from coup_tui.stats import wording
from coup_tui.stats.awards import Award, awards_of
from coup_tui.stats.summary import summary_of
from coup_tui.stats.tally import Tally, claims_of, finishes_of, tallies_of, total
from coup_tui.text import Line, _, fill, glyphs, joined, ngettext, say
from coup_tui.text.sentences import DROPPED


class Outcome(NamedTuple):
    headline: Line = ()
    verdict: Line = ()
    hand: Cards = ()  # the winner's


class Standing(NamedTuple):
    name: str
    member: Member | None  # None once they have left the table
    tally: Tally | None  # None if they did not play in this game
    finish: int | None = None  # their place in this game, if they played and it has a winner
    place: int | None = None  # in the evening, if they have played in it
    wins: int = 0


class Results:
    """Of the session's latest game, which has its report."""

    def __init__(self, session: Session) -> None:
        history = session.history()
        assert history
        self.history, self._record = history, session.record_path
        self._names = [player.name for player in history.players]
        claims = claims_of(history)
        self._tallies = tallies_of(history, claims)
        self._finishes = finishes_of(history)
        self.awards = awards_of(self._names, claims, self._tallies)
        self.totals = total(self._tallies)

    def add_to_stats(self) -> None:
        """So that the record need not be checked again. It writes a file."""
        if self._record:
            summary_of(self._record.parent).remember(self._record, self.history)

    def scoreboard(self, scene: Scene) -> list[Standing]:
        """All who have played this evening, the best first, and then the next game's newcomers."""
        members = {member.name: member for member in scene.lobby.members}
        seats = {self._present_name(seat, scene): seat for seat in range(len(self._names))}
        placings = {placing.name: placing for placing in evening.placings(scene)}
        rows = []
        for name in dict.fromkeys([*placings, *seats, *(m.name for m in scene.lobby.seated)]):
            row = Standing(name, members.get(name), None)
            if (seat := seats.get(name)) is not None:
                row = row._replace(tally=self._tallies[seat], finish=self._finishes.get(seat))
            if placing := placings.get(name):
                row = row._replace(place=placing.place, wins=placing.wins)
            rows.append(row)
        return rows

    def _present_name(self, seat: int, scene: Scene) -> str:
        """A player may have taken another name since the game."""
        player = self.history.players[seat]
        names = [m.name for m in scene.lobby.members if is_same_player(m, player)]
        return names[0] if len(names) == 1 else player.name

    def finishing_order(self) -> list[tuple[int, str]]:
        """Each place in this game with its player, the winner first. Empty with no winner."""
        return sorted((place, self._names[seat]) for seat, place in self._finishes.items())

    def calls(self, scene: Scene, but: Container[str] = ()) -> Award | None:
        """How well the onlookers told truth from bluff. Their calls come just after the report."""
        everybody = score_calls(self.history, scene.game.calls) if scene.game else []
        scores = [score for score in everybody if score.name not in but]
        text = _("{name} {right} of {made}")
        told = [fill(text, name=say(s.name, "bold"), right=s.right, made=s.made) for s in scores]
        deed = fill(_("Right calls: {scores}."), scores=joined(told, say(", ")))
        return Award(None, _("True or bluff?"), deed) if scores else None

    def count_of_bluffs(self) -> Line:
        totals = self.totals
        if not totals.bluffs:
            return () if totals.unknown else say(_("Not a single bluff!"), "muted")
        bluffs = ngettext("{count} bluff", "{count} bluffs", totals.bluffs)
        caught = ngettext("{count} caught", "{count} caught", totals.caught)
        text = f"{bluffs.format(count=totals.bluffs)}, {caught.format(count=totals.caught)}"
        return say(f"{glyphs.STAR} {text}", "gold")

    def outcome(self) -> Outcome:
        history, report = self.history, self.history.report
        verdict = wording.verdict_line(report, history.fairness)
        if report.verdict is Verdict.FOUL:
            return Outcome(say(_("Cheating!"), "danger"), verdict)
        if report.verdict is Verdict.NO_MAJORITY:
            last = history.moments[-1].state.winner
            assert last is not None
            verdict = wording.last_one_left(self._names[last], last == history.seat)
        elif history.seat is not None and self._names[history.seat] in report.dropped:
            verdict += say(" " + _(DROPPED.you), "danger")
        if report.winner is None or not report.is_fair:
            return Outcome(say(_("No winner"), "muted"), verdict)
        winner = self._names.index(report.winner)
        headline = _("You win!") if winner == history.seat else _("{name} wins!")
        hand = history.moments[-1].hands[winner] or ()
        return Outcome(say(headline.format(name=report.winner), "gold"), verdict, hand[:HAND_SIZE])


def rematch_rows(session: Session, show_lobby: Callable[[], object]) -> list[Row]:
    """With the ids `rematch` and `start`, or `sit`. Whoever is ready stays on the results."""
    scene = session.scene
    if scene.ended or not scene.me:
        return []
    if not scene.me.seated:
        return [seating.sit_row(session)]
    label = _("New match") if evening.is_match_over(scene) else _("Rematch")
    choose = show_lobby if _has_unseen_rules(scene) else partial(session.set_ready, True)
    if scene.me.ready:
        label, choose = _("Not ready"), partial(session.set_ready, False)
    return [Row(say(label), choose=choose, id="rematch"), *seating.start_rows(session)]


def rematch_status(scene: Scene) -> Line:
    """What the next game is waiting for, once somebody wants one."""
    if scene.ended or scene.lobby.playing:
        return ()
    if _has_unseen_rules(scene):
        return say(_("New rules: see the lobby."), "gold")
    is_wanted = any(m.ready and m.kind is not Kind.BOT for m in scene.lobby.seated)
    return status(scene) if is_wanted or line_status(scene) else ()


def _has_unseen_rules(scene: Scene) -> bool:
    """The results show no rules, so asking for a rematch agrees to none that are new."""
    game, table = scene.game, scene.lobby
    if game is None or (scene.me and scene.me.ready):
        return False
    return (game.view.state.rules, game.timers) != (table.rules, table.timers)

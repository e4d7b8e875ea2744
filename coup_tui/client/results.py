"""After a game: who won, whether it was fair, and who lied about what."""

from typing import NamedTuple

from coup_engine.cards import Cards
from coup_engine.rules import HAND_SIZE
from coup_protocol import Lobby, Member, Scene, Verdict
from coup_protocol.net import Session
from coup_tui.stats import wording
from coup_tui.stats.awards import awards_of
from coup_tui.stats.summary import summary_of
from coup_tui.stats.tally import Tally, claims_of, tallies_of, total
from coup_tui.text import Line, _, glyphs, ngettext, say
from coup_tui.text.sentences import DROPPED


class Outcome(NamedTuple):
    headline: Line = ()
    verdict: Line = ()
    hand: Cards = ()  # the winner's


class Standing(NamedTuple):
    name: str
    member: Member | None  # None once they have left the table
    tally: Tally | None  # None if they did not play in this game


class Results:
    """Of the session's latest game, which has its report."""

    def __init__(self, session: Session) -> None:
        history = session.history()
        assert history
        self.history, self._record = history, session.record_path
        self._names = [player.name for player in history.players]
        claims = claims_of(history)
        self._tallies = tallies_of(history, claims)
        self.awards = awards_of(self._names, claims, self._tallies)
        self.totals = total(self._tallies)

    def add_to_stats(self) -> None:
        """So that the record need not be checked again. It writes a file."""
        if self._record:
            summary_of(self._record.parent).remember(self._record, self.history)

    def standings(self, lobby: Lobby) -> list[Standing]:
        """This game's players and the next one's, the evening's best first."""
        members = {member.name: member for member in lobby.members}
        tally_of = dict(zip(self._names, self._tallies, strict=False))
        everybody = dict.fromkeys([*self._names, *(member.name for member in lobby.seated)])
        rows = [Standing(name, members.get(name), tally_of.get(name)) for name in everybody]
        return sorted(rows, key=lambda row: -row.member.wins if row.member else 1)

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


def offers_rematch(scene: Scene) -> bool:
    return not scene.ended and scene.me is not None and scene.me.seated

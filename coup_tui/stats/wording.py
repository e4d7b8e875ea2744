"""Verdicts and saved games in a player's words."""

from datetime import datetime

from msgspec.structs import replace

from coup_protocol import Fairness, Problem, Report, Verdict
from coup_tui.stats.summary import Digest
from coup_tui.text import (
    N_,
    Line,
    _,
    card_name,
    fill,
    glyphs,
    joined,
    listed,
    ngettext,
    problem_text,
    say,
    text_of,
)

_BADGES = {
    Verdict.FAIR: (glyphs.CHECK, N_("Fair deal"), "good"),
    Verdict.FAIR_UNOPENED: (glyphs.CHECK, N_("Fair deal"), "good"),
    Verdict.NO_MAJORITY: (glyphs.WARNING, N_("No majority"), "gold"),
    Verdict.UNFINISHED: (glyphs.WARNING, N_("Unfinished"), "gold"),
    Verdict.FOUL: (glyphs.CROSS, N_("Foul play"), "danger"),
    Verdict.DAMAGED: (glyphs.CROSS, N_("Damaged"), "danger"),
}


def badge(verdict: Verdict) -> Line:
    mark, word, colour = _BADGES[verdict]
    return say(f"{mark} {_(word)}", f"bold {colour}")


def verdict_line(report: Report, fairness: Fairness | None) -> Line:
    """The verdict, and what it means."""
    return _with_badge(report.verdict, _meaning(report, fairness))


def _with_badge(verdict: Verdict, meaning: Line) -> Line:
    return (*badge(verdict), *say(f" {glyphs.DOT} ", "muted"), *meaning)


def _meaning(report: Report, fairness: Fairness | None) -> Line:
    if report.verdict is Verdict.FAIR:
        sentence = _("All {count} proofs hold: no card was stacked or swapped.")
        return fill(sentence, count=fairness.proofs if fairness else 0)
    if report.verdict is Verdict.FAIR_UNOPENED:
        sentence = _("Every proof holds. The cards of {names} stay secret, and are marked ?.")
        return fill(sentence, names=listed([say(name, "bold") for name in report.unopened]))
    if report.verdict is Verdict.UNFINISHED and not report.claim:
        return say(_("The game stopped before its end, so it counts for nobody."))
    return say(_reason(report.problem, report.claim) if report.problem else "")


def _reason(problem: Problem, claim: Problem | None) -> str:
    """A problem quotes a keeper's claim in English, so that is translated by itself."""
    return problem_text(replace(problem, detail=problem_text(claim)) if claim else problem)


def last_one_left(name: str, is_me: bool) -> Line:
    """In place of the verdict line, after a game that ended with no majority."""
    mine = _(
        "You were the last one left, but half of the machines or fewer went on alone, "
        "so the game counts for nobody."
    )
    theirs = _(
        "{name} was the last one left, but half of the machines or fewer went on alone, "
        "so the game counts for nobody."
    )
    return _with_badge(Verdict.NO_MAJORITY, fill(mine if is_me else theirs, name=say(name, "bold")))


def date_and_time(seconds: float) -> str:
    try:
        return f"{datetime.fromtimestamp(seconds):%Y-%m-%d %H:%M}"
    except (OverflowError, OSError, ValueError):
        return "?"  # A file's date can be anything.


def outcome(digest: Digest) -> Line:
    """How the game ended for whoever kept the record."""
    if not digest.is_finished:
        return badge(digest.verdict)
    if digest.seat is None:
        return say(f"{glyphs.RING} {_('Watched')}", "muted")
    if digest.won:
        return say(f"{glyphs.STAR} {_('Won')}", "bold gold")
    return say(f"{glyphs.DOT} {_('Lost')}", "muted")


def players_line(digest: Digest) -> Line:
    """The players, the winner first."""
    seats = sorted(range(len(digest.players)), key=lambda seat: seat != digest.winner)
    names = [say(digest.players[s].name, "bold" if s == digest.winner else "") for s in seats]
    return joined(names, say(", ", "muted"))


def details(digest: Digest) -> str:
    if digest.problem:
        return _reason(digest.problem, digest.claim)
    winner = None if digest.winner is None else digest.players[digest.winner].name
    bluffs = sum(player.bluffs for player in digest.players)
    facts = [
        _("Won by {name}").format(name=winner) if winner else text_of(badge(digest.verdict)),
        turns(digest.turns),
        ngettext("{count} bluff", "{count} bluffs", bluffs).format(count=bluffs)
        * digest.is_finished,
        card_name(digest.rules.fifth) * digest.rules.inquisitor,
        _("Reformation") * digest.rules.reformation,
    ]
    return f" {glyphs.DOT} ".join(filter(None, facts))


def turns(count: int) -> str:
    return ngettext("{count} turn", "{count} turns", count).format(count=count)


def no_games() -> str:
    return _("No saved game yet: each game that you play or watch will be kept here.")

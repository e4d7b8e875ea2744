"""A player's figures as titled sections of text and charts, for the screen and for a pipe."""

from collections.abc import Callable
from itertools import pairwise
from statistics import fmean

from coup_engine import Character
from coup_tui.stats.charts import SHADED, Bar, bar_chart, column_chart, percent, share, table
from coup_tui.stats.figures import Figures
from coup_tui.text import Line, _, card, glyphs, joined, ngettext, say
from coup_tui.text.cells import spread

Section = tuple[str, list[Line]]

_RIVALS_SHOWN = 5
_FORM_COLUMNS = 12
GAMES_FOR_TRENDS = 3


def sections(figures: Figures, width: int) -> list[Section]:
    parts: list[Callable[[Figures, int], Section]] = [_wins, _bluffs, _challenges, _lies, _rivals]
    parts += [_feats, _table_sizes, _form] if figures.games >= GAMES_FOR_TRENDS else [_feats]
    return [part(figures, width) for part in parts]


def headline(figures: Figures) -> str:
    wins = ngettext("{count} win", "{count} wins", figures.wins).format(count=figures.wins)
    games = ngettext("{wins} in {count} game", "{wins} in {count} games", figures.games)
    return games.format(wins=wins, count=figures.games)


def not_counted(figures: Figures) -> str:
    """Empty if every record counts."""
    watched, unfinished, damaged = figures.watched, figures.unfinished, figures.damaged
    parts = [
        (watched, ngettext("{count} game watched", "{count} games watched", watched)),
        (unfinished, ngettext("{count} unfinished game", "{count} unfinished games", unfinished)),
        (damaged, ngettext("{count} damaged record", "{count} damaged records", damaged)),
    ]
    listing = ", ".join(text.format(count=count) for count, text in parts if count)
    return listing and _("Not counted: {listing}.").format(listing=listing)


def nothing_yet(name: str | None) -> str:
    if name:
        return _("No finished game was played here under the name {name}.").format(name=name)
    return _("No finished game yet: play one, and your figures will appear here.")


def _counts(width: int, *rows: tuple[str, object]) -> list[Line]:
    return [spread(say(label), say(f" {count}", "bold"), width) for label, count in rows]


def _wins(figures: Figures, width: int) -> Section:
    bars = [
        share(_("Games won"), figures.wins, figures.games),
        share(_("By luck alone"), figures.fair_share, figures.games, "muted"),
    ]
    label = _("Lately") + " "
    marks = [
        say(glyphs.STAR, "bold gold") if won else say(glyphs.DOT, "muted")
        for won in figures.results[-max((width - len(label)) // 2, 1) :]
    ]
    return _("Wins"), [
        *bar_chart(bars, width),
        spread(say(label), joined(marks, say(" ")), width),
        *_counts(
            width, (_("Wins in a row, now"), figures.streak), (_("At best"), figures.best_streak)
        ),
    ]


def _bluffs(figures: Figures, width: int) -> Section:
    tally = figures.tally
    bars = [
        Bar(say(_("Claims made")), tally.claims, tally.claims, str(tally.claims), "muted"),
        Bar(say(_("Bluffs made")), tally.bluffs, tally.claims, str(tally.bluffs)),
        Bar(say(_("Bluffs caught")), tally.caught, tally.claims, str(tally.caught), "danger"),
    ]
    return _("Bluffs"), bar_chart(bars, width) + _counts(
        width,
        (_("Claims that were bluffs"), percent(tally.bluffs, tally.claims)),
        (_("Bluffs that got away"), percent(tally.got_away, tally.bluffs)),
    )


def _challenges(figures: Figures, width: int) -> Section:
    tally = figures.tally
    made = tally.right + tally.wrong
    bars = [
        Bar(say(_("Right")), tally.right, made, str(tally.right), "good"),
        Bar(say(_("Wrong")), tally.wrong, made, str(tally.wrong), "danger"),
    ]
    return _("Challenges"), bar_chart(bars, width) + _counts(
        width,
        (_("Challenges that were right"), percent(tally.right, made)),
        (_("Bluffs that you swallowed"), tally.believed),
        (_("Doubters that you proved wrong"), tally.survived),
    )


def _lies(figures: Figures, width: int) -> Section:
    lies = figures.got_away + figures.caught
    most = max(lies.values(), default=0)
    bars = [
        Bar(card(c), figures.got_away[c], most, str(lies[c]), c, shaded=figures.caught[c])
        for c in sorted(Character, key=lambda character: -lies[character])
        if lies[c] or c not in (Character.AMBASSADOR, Character.INQUISITOR)
    ]
    title = _("Favourite lies ({shaded} caught)").format(shaded=SHADED)
    return title, bar_chart(bars, width)


def _rivals(figures: Figures, width: int) -> Section:
    head = [say(label, "muted") for label in ("", _("games"), _("you–them"), _("lies"))]
    rows = [
        [
            say(rival.name, "bold"),
            say(str(rival.games)),
            say(f"{rival.my_wins}–{rival.their_wins}"),
            say(percent(rival.bluffs, rival.claims)),
        ]
        for rival in figures.rivals[:_RIVALS_SHOWN]
    ]
    return _("Rivals"), table([head, *rows], width)


def _feats(figures: Figures, width: int) -> Section:
    tally, quickest = figures.tally, figures.quickest_win
    return _("Feats"), _counts(
        width,
        (_("Cards struck down"), tally.struck),
        (_("Coins stolen"), tally.stolen),
        (_("Actions blocked"), tally.blocks),
        (_("Wins without a lie"), figures.honest_wins),
        (_("Quickest win, in turns"), "–" if quickest is None else quickest),
    )


def _table_sizes(figures: Figures, width: int) -> Section:
    bars = []
    for size, score in figures.by_size.items():
        label = say(_("{count} players").format(count=size))
        bars.append(Bar(label, score.wins, score.games, f"{score.wins}/{score.games}"))
    return _("Wins by table size"), bar_chart(bars, width)


def _form(figures: Figures, width: int) -> Section:
    columns = min(figures.games, _FORM_COLUMNS)
    edges = [figures.games * column // columns for column in range(columns + 1)]
    shares = [fmean(figures.results[start:end]) for start, end in pairwise(edges)]
    ends = spread(say(_("first games"), "muted"), say(_("latest"), "muted"), width)
    return _("Share of wins over time"), [*column_chart(shares, width, 4), ends]

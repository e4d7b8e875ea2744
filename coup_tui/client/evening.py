"""The evening's score, the match, and the podium that closes it."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from coup_protocol import Scene
from coup_tui.client.rows import first_to
from coup_tui.text import N_, Line, _, fill, listed, ngettext, say

STEPS = 3  # of the podium

_ORDINALS = {1: N_("1st"), 2: N_("2nd"), 3: N_("3rd")}


class Placing(NamedTuple):
    place: int  # from 1. Equals share one, and the next is left out: 1, 2, 2, 4.
    name: str
    wins: int
    outlasted: int  # opponents, over all games


class Podium(NamedTuple):
    headline: Line
    summary: Line
    placings: Sequence[Placing]  # of all who played in the match

    def on_step(self, place: int) -> list[Placing]:
        return [placing for placing in self.placings if placing.place == place]


def ordinal(place: int) -> str:
    if place in _ORDINALS:
        return _(_ORDINALS[place])
    # 21st, 22nd and 23rd would each need a text of their own.
    return _("{number}th").format(number=place) if place <= 20 else f"{place}."


def wins_text(count: int) -> str:
    return ngettext("{count} win", "{count} wins", count).format(count=count)


def placings(scene: Scene) -> list[Placing]:
    """All who have played, with those who left: by wins, and then by opponents outlasted."""
    scores = {score.name: (score.wins, score.outlasted) for score in scene.evening.scores}
    if not scores:  # A 0.1.0 host counts only the wins of those who are still there.
        scores = {m.name: (m.wins, 0) for m in scene.lobby.members if m.seated or m.wins}
    rows = [
        Placing(1 + sum(other > score for other in scores.values()), name, *score)
        for name, score in scores.items()
    ]
    return sorted(rows, key=lambda row: row.place)


def match_progress(scene: Scene) -> Line:
    """Empty with no match."""
    goal = scene.evening.first_to
    if not goal:
        return ()
    if is_match_over(scene):
        return say(_("match over"), "gold")
    return say(first_to(goal), "gold")


def match_point(scene: Scene) -> Line:
    """Who of the next game needs only one more win, if anybody does."""
    goal, seated = scene.evening.first_to, {member.name for member in scene.lobby.seated}
    playing = [each for each in placings(scene) if each.name in seated]
    close = [say(each.name, "bold") for each in playing if 0 < each.wins == goal - 1]
    if is_match_over(scene) or not close:
        return ()
    return fill(_("Match point for {names}."), names=listed(close))


def is_match_over(scene: Scene) -> bool:
    return scene.evening.is_decided and not scene.lobby.playing


def podium(scene: Scene) -> Podium | None:
    """None unless the last game ended a match. That news may come just after its report."""
    if not is_match_over(scene) or not (rows := placings(scene)):
        return None
    champion = rows[0]
    is_me = scene.me is not None and scene.me.name == champion.name
    headline = _("You win the match!") if is_me else _("{name} wins the match!")
    summary = _("It was {first_to}.").format(first_to=first_to(scene.evening.first_to))
    if any(a.wins == b.wins and a.place != b.place for a, b in pairwise(rows)):
        summary += " " + _("With equal wins, whoever outlasted more opponents is ahead.")
    return Podium(say(headline.format(name=champion.name), "gold"), say(summary), rows)

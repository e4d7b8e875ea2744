"""Calling claims true or bluff, for those who hold no cards: what is open, and who was right."""

from collections.abc import Mapping
from typing import NamedTuple

from coup_engine import events as e
from coup_protocol import GameScene, History, Scene
from coup_protocol.wire.limits import MAX_CALLS
from coup_tui.stats.tally import ClaimResult, claim_in, claims_of
from coup_tui.text import Line, Narrator, _, fill


class OpenClaim(NamedTuple):
    number: int  # from 0, among the game's claims
    event: e.Event  # that made it


class CallScore(NamedTuple):
    name: str
    right: int
    made: int  # of claims whose truth is known


def open_claim(game: GameScene) -> OpenClaim | None:
    """The latest claim, for a viewer with no cards, until its maker shows a card or leaves."""
    state = game.view.state
    if game.view.seat in state.playing or state.winner is not None or game.report:
        return None
    latest, count = None, 0
    for event in game.events:
        if claim_in(event):
            latest, count = OpenClaim(count, event), count + 1
        elif isinstance(event, e.Proved | e.Lost | e.Left) and latest:
            latest = None if event.seat == latest.event.seat else latest
    return latest if count <= MAX_CALLS else None


def own_calls(scene: Scene, game: GameScene) -> Mapping[int, bool]:
    """Whether this viewer has called each claim true, by its number."""
    return game.calls.get(scene.me.name, {}) if scene.me else {}


def call_line(claim: OpenClaim, is_true: bool, narrator: Narrator) -> Line:
    """The viewer's own call, told back to them."""
    text = _("Your call: {name} tells the truth.") if is_true else _("Your call: {name} bluffs.")
    return fill(text, name=narrator.name(claim.event.seat))


def score_calls(history: History, calls: Mapping[str, Mapping[int, bool]]) -> list[CallScore]:
    """The best caller first. A claim from a hand that was never opened counts for nobody."""
    truths = {
        number: not checked.result.is_bluff
        for number, checked in enumerate(claims_of(history))
        if checked.result is not ClaimResult.UNKNOWN
    }
    scores = []
    for name, called in calls.items():
        if hits := [is_true == truths[n] for n, is_true in called.items() if n in truths]:
            scores.append(CallScore(name, sum(hits), len(hits)))
    return sorted(scores, key=lambda score: (-score.right, score.made, score.name))

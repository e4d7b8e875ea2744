"""What is told of a game beside its seats: its piles, its checks, and what each action does."""

from collections.abc import Iterator

from coup_engine import Rules
from coup_engine.moves import actions_for
from coup_protocol import GameScene
from coup_tui.client.prompts.turn import effect
from coup_tui.text import Line, _, action_name, card, fill, glyphs, joined, listed, say, the_card


def piles(game: GameScene) -> list[Line]:
    """After the turn's number."""
    state = game.view.state
    turn = say(_("turn {number}").format(number=state.turn.number)) if state.turn.number else ()
    facts = [turn, fill(_("Court {count}"), count=say(str(state.court), "bold"))]
    if state.rules.reformation:
        facts.append(fill(_("Reserve {count}"), count=say(str(state.reserve), "bold gold")))
    return facts


def deal_check(game: GameScene) -> list[Line]:
    """The latest fingerprint, from the longest wording to the shortest."""
    if not game.fairness.fingerprints:
        return [()]
    words = game.fairness.fingerprints[-1]
    long = _("deal checked: {words}").format(words=words)
    return [say(f"{glyphs.CHECK} {text}", "good") for text in (long, words)]


def action_sentences(rules: Rules) -> Iterator[tuple[str, Line]]:
    """Each action's name, with what it does, claims and is blocked by."""
    for action in actions_for(rules).values():
        parts = [say(effect(action.verb))]
        if action.claim:
            claim = _("It claims not to hold {the}.") if action.denies else _("It claims {the}.")
            parts.append(fill(claim, the=the_card(action.claim)))
        if blockers := listed([card(each) for each in action.blockers]):
            parts.append(fill(_("Blocked by: {cards}."), cards=blockers))
        yield action_name(action.verb), joined(parts, say(" "))

"""A claim that the whole table can see is false, since every copy of its card lies face up."""

from coup_engine import Character, Move, View
from coup_tui.client.prompts.base import Prompt, PromptContext, Reply, Wordings, choice
from coup_tui.text import Line, _, card, fill, say, toned


def are_all_dead(view: View, character: Character) -> bool:
    state = view.state
    return state.dead.count(character) == state.rules.copies(len(state.seats))


def is_seen_false(view: View, move: Move) -> bool:
    """Public knowledge, so it is shown even while the cards are hidden."""
    claim = view.claim_of(move)
    return claim is not None and not claim.denies and are_all_dead(view, claim.character)


def mark() -> Line:
    return say(_("all dead"), "bold danger")


def sentences(context: PromptContext, move: Move) -> Wordings:
    claim = context.view.claim_of(move)
    assert claim
    ways = (
        _("Every {card} is dead, so anybody can see the bluff. If challenged, {loss}."),
        _("Every {card} is dead: anybody can see the bluff."),
        _("Every {card} is dead!"),
    )
    fields = {"card": card(claim.character), "loss": context.loss_if_caught()}
    return tuple(toned(fill(way, **fields), "danger") for way in ways)


def confirmation(context: PromptContext, move: Move) -> Prompt:
    choices = (choice(move, _("Claim it anyway")), choice(Reply.BACK, _("Choose again")))
    return Prompt(say(_("Are you sure?")), sentences(context, move)[0], choices, start=1)

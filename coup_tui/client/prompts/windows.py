"""Challenging, blocking or letting it pass. An action's target is asked about all three at once."""

from coup_engine import Character, Move, Verb, View
from coup_engine import questions as q
from coup_engine.moves import CHALLENGE, PASS
from coup_tui.client.prompts.base import Choice, Prompt, PromptContext, choice
from coup_tui.text import N_, Line, _, card, coins, fill, glyphs, say, the_card

_THREATS = {
    Verb.ASSASSINATE: N_("{name} wants to assassinate you"),
    Verb.STEAL: N_("{name} wants to steal from you"),
    Verb.EXAMINE: N_("{name} wants to examine you"),
}


def may_block_next(view: View) -> bool:
    """Whether this seat's challenge window is followed by a block window of its own."""
    turn = view.state.turn
    return (
        isinstance(view.question, q.ChallengeWindow)
        and turn.block is None
        and turn.target == view.seat
        and bool(turn.action and turn.action.blockers)
    )


def window(context: PromptContext, question: q.ChallengeWindow | q.BlockWindow) -> Prompt:
    turn = context.view.state.turn
    assert turn.action
    choices = []
    if isinstance(question, q.ChallengeWindow):
        choices.append(_challenge(context, question.claim))
        title = fill(_("Do you believe {name}?"), name=context.narrator.name(question.claim.seat))
    else:
        title = fill(_("Do you block {name}?"), name=context.narrator.name(turn.actor))
    if isinstance(question, q.BlockWindow) or may_block_next(context.view):
        choices += [_block(context, character) for character in turn.action.blockers]
    if _is_attacked(context):
        title = fill(_(_THREATS[turn.action.verb]), name=context.narrator.name(turn.actor))
    label = _("Let it happen") if turn.block is None else _("Accept the block")
    choices.append(choice(PASS, label, _outcome(context)))
    note = context.waiting_for(question.seats)
    return Prompt(title, context.situation(), tuple(choices), note, start=len(choices) - 1)


def _is_attacked(context: PromptContext) -> bool:
    turn = context.view.state.turn
    return turn.target == context.me and turn.block is None


def _risks_both_cards(context: PromptContext) -> bool:
    action = context.view.state.turn.action
    assert action
    return _is_attacked(context) and action.verb is Verb.ASSASSINATE and not context.on_last_card


def _challenge(context: PromptContext, claim: q.Claim) -> Choice:
    both = _risks_both_cards(context)
    loss = say(_("you may lose both cards"), "danger") if both else context.loss()
    risk = fill(_("if wrong, {loss}"), loss=loss)
    if context.hidden or claim.denies:
        return choice(CHALLENGE, _("Challenge"), risk)
    unseen = context.view.unseen(claim.character)
    if unseen == 0:
        sure = say(_("a sure thing: you can see every copy"), "good")
        return choice(CHALLENGE, _("Challenge"), sure)
    odds = fill(_("{risk} (unseen: {count})"), risk=risk, count=unseen)
    return choice(CHALLENGE, _("Challenge"), odds, risk)


def _block(context: PromptContext, character: Character) -> Choice:
    move = Move(Verb.BLOCK, cards=(character,))
    loss = say(_("you lose both cards"), "danger") if _risks_both_cards(context) else context.loss()
    if context.hidden:
        terms = fill(_("if caught bluffing, {loss}"), loss=loss)
    elif context.view.is_bluff(move):
        terms = fill(
            _("{bluff}: if caught, {loss}"), bluff=say(_("bluff"), "bold danger"), loss=loss
        )
    else:
        have = fill(_("you have {the}"), the=the_card(character))
        terms = say(f"{glyphs.CHECK} ", "bold good") + have
    return choice(move, fill(_("Block as {card}"), card=card(character)), terms)


def _outcome(context: PromptContext) -> Line:
    """What follows from letting it pass."""
    state = context.view.state
    turn = state.turn
    assert turn.action
    verb, actor = turn.action.verb, say(context.narrator.names[turn.actor])
    if turn.block:
        return say(_("your action fails") if turn.actor == context.me else _("the action fails"))
    if turn.target == context.me:
        if verb is Verb.STEAL:
            stolen = min(turn.action.takes, state.seats[context.me].coins)
            return fill(_("you lose {coins}"), coins=coins(stolen))
        return context.loss() if verb is Verb.ASSASSINATE else say(_("you show a card"))
    if turn.target is None and not turn.action.draws:
        gain = state.reserve if verb is Verb.EMBEZZLE else turn.action.takes
        return fill(_("{name} takes {coins}"), name=actor, coins=coins(gain))
    return say(_("it costs you nothing"))

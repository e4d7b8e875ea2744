"""Challenging, blocking or letting it pass. An action's target is asked about all three at once."""

from coup_engine import Character, Move, Verb, View
from coup_engine import questions as q
from coup_engine.moves import CHALLENGE, PASS
from coup_tui.client.prompts import warnings
from coup_tui.client.prompts.base import Choice, Prompt, PromptContext, Reply, choice
from coup_tui.text import N_, Line, _, card, coins, fill, glyphs, pgettext, say, the_card

_THREATS = {
    Verb.ASSASSINATE: N_("{name} wants to assassinate you"),
    Verb.STEAL: N_("{name} wants to steal from you"),
    Verb.EXAMINE: N_("{name} wants to examine you"),
}
_CROWD = 4  # With fewer players left there are few windows to skip, so only the menu offers it.


def may_block_next(view: View) -> bool:
    """Whether this seat's challenge window is followed by a block window of its own."""
    turn = view.state.turn
    return (
        isinstance(view.question, q.ChallengeWindow)
        and turn.block is None
        and turn.target == view.seat
        and bool(turn.action and turn.action.blockers)
    )


def is_bystander(view: View) -> bool:
    """Whether this seat's question is a window on what others do to others, or to nobody."""
    turn = view.state.turn
    is_window = isinstance(view.question, q.ChallengeWindow | q.BlockWindow)
    return is_window and view.seat not in (turn.actor, turn.target)


def window(context: PromptContext, question: q.ChallengeWindow | q.BlockWindow) -> Prompt:
    view, turn = context.view, context.view.state.turn
    assert turn.action
    choices = []
    if isinstance(question, q.ChallengeWindow):
        choices.append(_challenge(context, question.claim))
        title = fill(_("Do you believe {name}?"), name=context.narrator.name(question.claim.seat))
    else:
        title = fill(_("Do you block {name}?"), name=context.narrator.name(turn.actor))
    if isinstance(question, q.BlockWindow) or may_block_next(view):
        choices += [_block(context, character) for character in turn.action.blockers]
    if context.is_attacked:
        title = fill(_(_THREATS[turn.action.verb]), name=context.narrator.name(turn.actor))
    label = _("Let it happen") if turn.block is None else _("Accept the block")
    choices.append(choice(PASS, label, _outcome(context)))
    moves = [each.answer for each in choices if isinstance(each.answer, Move)]
    start = moves.index(_safest(context, question, moves))
    if is_bystander(view) and len(view.state.playing) >= _CROWD:
        terms = (say(_("whatever you hold")), ())
        choices.append(choice(Reply.KEEP_PASSING, _("Pass until it concerns me"), *terms))
    note = context.waiting_for(question.seats)
    return Prompt(title, context.situation(), tuple(choices), note, start)


def _safest(context: PromptContext, question: q.Question, moves: list[Move]) -> Move:
    """What timeouts would end in, unless that gives in to a sure bluff, or loses the game."""
    blocks = [move for move in moves if move.verb is Verb.BLOCK]
    if not context.hidden and (true := [b for b in blocks if not context.view.is_bluff(b)]):
        return true[0]
    claim = question.claim if isinstance(question, q.ChallengeWindow) else None
    if context.is_attacked and claim and _is_sure_bluff(context, claim):
        return CHALLENGE
    if context.faces_assassin and context.on_last_card:
        return blocks[0]  # As a bluff it costs no more than passing.
    return PASS


def _is_sure_bluff(context: PromptContext, claim: q.Claim) -> bool:
    if claim.denies:
        return False
    if context.hidden:
        return warnings.are_all_dead(context.view, claim.character)
    return context.view.unseen(claim.character) == 0


def _challenge(context: PromptContext, claim: q.Claim) -> Choice:
    if _is_sure_bluff(context, claim):
        ways = (_("a sure thing: you can see every copy"), _("a sure thing"))
        return choice(CHALLENGE, _("Challenge"), *(say(way, "good") for way in ways))
    both = context.faces_assassin and not context.on_last_card
    loss = say(_("you may lose both cards"), "danger") if both else context.loss()
    risk = fill(_("if wrong, {loss}"), loss=loss)
    if context.hidden or claim.denies:
        return choice(CHALLENGE, _("Challenge"), risk)
    unseen = context.view.unseen(claim.character)
    odds = fill(_("{risk} (unseen: {count})"), risk=risk, count=unseen)
    return choice(CHALLENGE, _("Challenge"), odds, risk)


def _block(context: PromptContext, character: Character) -> Choice:
    move, loss = Move(Verb.BLOCK, cards=(character,)), context.loss_if_caught()
    label = fill(_("Block as {card}"), card=card(character))
    is_seen_false = warnings.is_seen_false(context.view, move)
    if context.hidden and not is_seen_false:
        return choice(move, label, fill(_("if caught bluffing, {loss}"), loss=loss))
    if context.view.is_bluff(move):
        mark = warnings.mark() if is_seen_false else say(_("bluff"), "bold danger")
        return choice(
            move, label, fill(_("{bluff}: if caught, {loss}"), bluff=mark, loss=loss), mark
        )
    have = say(f"{glyphs.CHECK} ", "bold good") + fill(_("you have {the}"), the=the_card(character))
    return choice(move, label, have, say(pgettext("claim", "true"), "good"))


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

"""The player's turn: an action, and then its target."""

from coup_engine import Character, Move, Verb
from coup_engine.legality import Obstacle, obstacle
from coup_engine.moves import Action, Aim, actions_for
from coup_engine.rules import FORCED_COUP_COINS
from coup_tui.client.prompts import warnings
from coup_tui.client.prompts.base import Choice, Prompt, PromptContext, Wordings
from coup_tui.text import (
    N_,
    PRICES,
    Line,
    _,
    action_name,
    card,
    coins,
    fill,
    joined,
    listed,
    ngettext,
    pgettext,
    say,
    the_card,
)

_EFFECTS = {
    Verb.INCOME: N_("Take {income} coin."),
    Verb.AID: N_("Take {aid} coins."),
    Verb.COUP: N_("Pay {coup}: a player loses a card."),
    Verb.TAX: N_("Take {tax} coins."),
    Verb.ASSASSINATE: N_("Pay {assassinate}: a player loses a card."),
    Verb.STEAL: N_("Take {steal} coins from a player."),
    Verb.EXCHANGE: N_("Swap cards with the Court."),
    Verb.EXAMINE: N_("See a player's card."),
    Verb.CONVERT: N_("Pay {convert} to change sides, or {convert_another} to convert another."),
    Verb.EMBEZZLE: N_("Take the whole Reserve."),
}
_GISTS = {
    Verb.COUP: N_("takes a card"),
    Verb.ASSASSINATE: N_("takes a card"),
    Verb.STEAL: N_("from a player"),
    Verb.EXCHANGE: N_("swaps with the Court"),
    Verb.EXAMINE: N_("shows you a card"),
    Verb.CONVERT: N_("new side"),
    Verb.EMBEZZLE: N_("takes the Reserve"),
}
_TARGET_QUESTIONS = {
    Verb.COUP: N_("A coup against whom?"),
    Verb.ASSASSINATE: N_("Assassinate whom?"),
    Verb.STEAL: N_("Steal from whom?"),
    Verb.EXAMINE: N_("Examine whom?"),
    Verb.CONVERT: N_("Who changes sides?"),
}
_SPACE = say(" ")


def effect(verb: Verb) -> str:
    return _(_EFFECTS[verb]).format(**PRICES)


def actions(context: PromptContext) -> Prompt:
    state = context.view.state
    choices = tuple(_action(context, action) for action in actions_for(state.rules).values())
    forced = state.seats[context.me].coins >= FORCED_COUP_COINS
    title = _("Your turn: with {must_coup} coins you must coup") if forced else _("Your turn")
    start = next(i for i, choice in enumerate(choices) if not choice.is_barred)
    return Prompt(fill(title, **PRICES), choices=choices, start=start)


def _action(context: PromptContext, action: Action) -> Choice:
    verb = action.verb
    label = say(action_name(verb))
    if reason := obstacle(action, context.view.state.seats[context.me].coins):
        if reason is Obstacle.MUST_COUP:
            why = say(_("you must coup"))
        else:
            why = fill(_("needs {coins}"), coins=coins(action.cost))
        return Choice(label, verb, (why, ()), (say(effect(verb), "muted"),), is_barred=True)
    answer = Move(verb) if action.aim is Aim.NOBODY else verb
    gist = say(_(_GISTS[verb])) if verb in _GISTS else ()
    choice = Choice(label, answer, (), _explanation(context, action), coins=_gain(context, action))
    if action.claim:
        return choice._replace(details=_claim(context, action, action.claim), gist=gist)
    risk = say(_("blockable") if action.blockers else _("safe"))
    return choice._replace(details=(gist or risk, ()))


def _gain(context: PromptContext, action: Action) -> Line:
    if action.verb is Verb.EMBEZZLE:
        return say(f"{context.view.state.reserve:+}", "gold")
    if action.aim is Aim.ANYBODY:
        return say(f"-{PRICES['convert']}/-{PRICES['convert_another']}", "gold")
    return say(f"{gain:+}", "gold") if (gain := action.takes - action.cost) else ()


def _claim(context: PromptContext, action: Action, claimed: Character) -> Wordings:
    """The claim, and whether it is a bluff."""
    mark: Line = ()
    if warnings.is_seen_false(context.view, Move(action.verb)):
        mark = warnings.mark()
    elif not context.hidden:
        bluff = context.view.is_bluff(Move(action.verb))
        mark = say(_("bluff"), "bold danger") if bluff else say(pgettext("claim", "true"), "good")
    names = [card(claimed), card(claimed, short=True)]
    if action.denies:
        names = [fill(_("no {card}"), card=name) for name in names]
    return (*(joined([name, mark], _SPACE) for name in names), mark)


def _explanation(context: PromptContext, action: Action) -> Wordings:
    does = say(effect(action.verb))
    blockers = listed([card(blocker) for blocker in action.blockers])
    block = blockers and fill(_("Blocked by: {cards}."), cards=blockers)
    if action.claim is None:
        return joined([does, block or say(_("Nobody can stop it."))], _SPACE), does
    if warnings.is_seen_false(context.view, Move(action.verb)):
        return warnings.sentences(context, Move(action.verb))
    if context.hidden:
        risk: Line = ()
    elif context.view.is_bluff(Move(action.verb)):
        risk = fill(_("A bluff: if challenged, {loss}."), loss=context.loss())
    elif action.denies:
        risk = say(_("It is true: a challenger loses a card."))
    else:
        risk = fill(_("You have {the}: a challenger loses a card."), the=the_card(action.claim))
    ways = ([does, risk, block], [does, risk], [risk or does])
    return tuple(joined(parts, _SPACE) for parts in ways)


def targets(context: PromptContext, verb: Verb) -> Prompt:
    view = context.view
    action = actions_for(view.state.rules)[verb]
    aimed = {move.target: move for move in view.moves if move.verb is verb}
    size = len(view.state.seats)
    around = [(context.me + step) % size for step in range(1, size + 1)]
    choices = tuple(_target(context, action, seat, aimed[seat]) for seat in around if seat in aimed)
    back = context.hints.leave_targets
    title, explanation = say(_(_TARGET_QUESTIONS[verb])), _explanation(context, action)
    if warnings.is_seen_false(view, Move(verb)):
        return Prompt(title, explanation[0], choices, (back,))
    notes = [joined([back, more], say("   ")) for more in explanation]
    return Prompt(title, choices=choices, note=(*notes, back))


def _target(context: PromptContext, action: Action, index: int, move: Move) -> Choice:
    seat = context.view.state.seats[index]
    name = say(_("Yourself") if index == context.me else context.narrator.names[index])
    if action.aim is Aim.ANYBODY:
        price = coins(action.price(context.me, index))
        return Choice(name, move, (fill(_("costs {coins}"), coins=price), price))
    held = ngettext("{count} card", "{count} cards", seat.influence).format(count=seat.influence)
    facts = [say(held), coins(seat.coins)]
    guards = listed([card(claim) for claim in seat.claims if claim in action.blockers])
    warning = guards and fill(_("said {cards}"), cards=guards)
    ways = ([*facts, warning], facts, [facts[action.verb is Verb.STEAL]])
    return Choice(name, move, tuple(joined(parts, say(", ")) for parts in ways))

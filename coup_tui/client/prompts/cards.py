"""The questions whose answer is a card. Each is asked even if there is only one answer."""

from coup_engine import Move, Verb
from coup_engine import questions as q
from coup_engine.cards import without
from coup_tui.client.prompts.base import Choice, Prompt, PromptContext, choice
from coup_tui.text import N_, Line, _, card, fill, joined, say, the_card

_CAUSES = {
    q.Cause.COUP: N_("Nothing stops a coup."),
    q.Cause.ASSASSINATION: N_("The assassination succeeds."),
    q.Cause.WRONG_CHALLENGE: N_("Your challenge was wrong: the claim was true."),
    q.Cause.FAILED_CLAIM: N_("Your claim failed."),
}


def choice_of_cards(context: PromptContext, question: q.Question) -> Prompt:
    title, text = _heading(context, question)
    if context.hidden:
        # Even the number of choices would tell whether the cards are alike.
        return Prompt(title, say(_("Your cards are hidden.") + " ") + context.hints.show_cards)
    moves = context.view.moves
    choices = tuple(_choice(context, question, move) for move in moves)
    return Prompt(title, text, choices, start=moves.index(context.view.default_move()))


def _heading(context: PromptContext, question: q.Question) -> tuple[Line, Line]:
    name = context.narrator.name
    match question:
        case q.AnswerChallenge():
            claimed = question.claim.character
            if question.claim.denies:
                text = fill(_("Show a hand with no {card}, or give up a card."), card=card(claimed))
            else:
                text = fill(_("Show {the}, or give up a card."), the=the_card(claimed))
            return fill(_("{name} challenges you"), name=name(question.challenger)), text
        case q.LoseCard():
            return say(_("Choose a card to lose")), say(_(_CAUSES[question.cause]))
        case q.ChooseKeep():
            return say(_("Choose what to keep")), say(_("The rest goes back to the Court, unseen."))
        case q.ChooseShow():
            text = say(_("Nobody else sees it, but you may be made to swap it."))
            return fill(_("Show a card to {name}"), name=name(question.to)), text
        case q.Judge():
            shown = context.view.sight.shown
            text = fill(_("It is {the}."), the=the_card(shown)) if shown else ()
            return fill(_("{name} shows you a card"), name=name(question.holder)), text
    return say(_("Pick your second card")), say(
        _("Your opponent picks too. Neither of you sees the other's.")
    )


def _choice(context: PromptContext, question: q.Question, move: Move) -> Choice:
    if move.verb is Verb.RETURN:
        return choice(move, _("Hand it back"), say(_("you know one of their cards")))
    if move.verb is Verb.DISCARD:
        return choice(move, _("Make them swap it"), say(_("they draw one that you do not see")))
    if move.verb is Verb.KEEP:
        label = joined([card(kept) for kept in move.cards], say(" + "))
        unchanged = move.cards == without(context.view.hand, context.view.sight.drawn)
        note = say(_("as before")) if unchanged and isinstance(question, q.ChooseKeep) else ()
        return choice(move, label, note, ())
    show = fill(_("Show {the}"), the=the_card(move.cards[0]))
    if move.verb is Verb.SHOW:
        return choice(move, show)
    if isinstance(question, q.AnswerChallenge) and _proves(move, question.claim):
        challenger = say(context.narrator.names[question.challenger])
        return choice(
            move,
            _("Show your hand") if move.verb is Verb.PROVE else show,
            fill(_("{name} loses a card, and you draw anew"), name=challenger),
            say(_("the challenger loses a card")),
        )
    cost = context.loss() if context.on_last_card else say(_("it stays face up"))
    return choice(move, fill(_("Give up {the}"), the=the_card(move.cards[0])), cost)


def _proves(move: Move, claim: q.Claim) -> bool:
    return move.verb is Verb.PROVE if claim.denies else claim.is_true(move.cards)

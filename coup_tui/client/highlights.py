"""The middle of the table: the card that is claimed or lost, and what became of the claim."""

from typing import NamedTuple

from coup_engine import Character, Verb
from coup_engine import events as e
from coup_engine.questions import Cause
from coup_tui.text import N_, Line, Narrator, _, action_name, card_name, glyphs, joined, say

_LOSSES = {
    Cause.COUP: N_("Toppled!"),
    Cause.ASSASSINATION: N_("Struck!"),
    Cause.WRONG_CHALLENGE: N_("Wrong!"),
    Cause.FAILED_CLAIM: N_("Caught!"),
}


class Highlight(NamedTuple):
    who: Line = ()
    word: Line = ()  # in large letters
    sentence: Line = ()
    card: Character | None = None
    dead: bool = False


def _who(narrator: Narrator, seat: int, other: int | None = None) -> Line:
    names = [say(narrator.names[each]) for each in (seat, other) if each is not None]
    return joined(names, say(f" {glyphs.POINTER} ", "muted"))


def highlight_after(shown: Highlight, event: e.Event, narrator: Narrator) -> Highlight:
    """The same one, if the event changes nothing."""
    if isinstance(event, e.Secret | e.Passed | e.Picked | e.WentOut | e.Left | e.Refunded):
        return shown
    told, who = narrator.tell(event), _who(narrator, event.seat)
    match event:
        case e.TurnBegan():
            is_mine = event.seat == narrator.me
            return Highlight(word=say(_("Your turn"), "gold")) if is_mine else shown
        case e.Acted():
            claimed = event.claim.character if event.claim else None
            tone = claimed or ("danger" if event.verb is Verb.COUP else "gold")
            named = claimed and event.verb is not Verb.EMBEZZLE
            word = say(card_name(claimed) if claimed and named else action_name(event.verb), tone)
            return Highlight(_who(narrator, event.seat, event.target), word, told, claimed)
        case e.Blocked():
            claimed = event.claim.character
            return Highlight(who, say(_("Block!"), claimed), told, claimed)
        case e.Challenged():
            who = _who(narrator, event.seat, event.claim.seat)
            return Highlight(who, say(_("Challenge!"), "gold"), told, event.claim.character)
        case e.Proved():
            return Highlight(who, say(_("True!"), "good"), told, event.cards[0])
        case e.Conceded():
            return Highlight(who, say(_("Caught!"), "danger"), told)
        case e.Lost():
            word = say(_(_LOSSES[event.cause]), "danger")
            return Highlight(who, word, told, event.card, dead=True)
        case e.Won():
            ending = _("Victory!") if narrator.has_winner else _("The end")
            return Highlight(who, say(ending, "gold"), told)
    return shown._replace(sentence=told)

"""The middle of the table: the card that is claimed or lost, and what became of the claim."""

from collections.abc import Iterable
from typing import NamedTuple

from coup_engine import Character, Verb
from coup_engine import events as e
from coup_engine.questions import Cause
from coup_tui.fullscreen.look import cards
from coup_tui.fullscreen.look.lettering import large
from coup_tui.fullscreen.widgets.canvas import Canvas
from coup_tui.text import N_, Line, Narrator, _, action_name, card_name, glyphs, joined, say
from coup_tui.text.cells import Block, placed, side_by_side, wrap

_CARD_SIZES = ((22, 13), (16, 8), (16, 7), (16, 6), (10, 5))
_LEAST_TEXT_WIDTH = 14
_WIDE_ENOUGH, _TALL_ENOUGH = 66, 13  # A narrower stage that is this tall has the card below.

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


class Stage(Canvas[Highlight]):
    def __init__(self) -> None:
        super().__init__(Highlight())

    def show_events(self, narrator: Narrator, events: Iterable[e.Event]) -> None:
        """Go on from what is shown."""
        shown = self.model
        for event in events:
            shown = _after(shown, event, narrator)
        self.show(shown)

    def draw(self, width: int, height: int) -> Block:
        shown = self.model
        if not shown.word:
            return placed(large(say("Coup", "line"), width) or [], width, height)
        if shown.card and width < _WIDE_ENOUGH and height >= _TALL_ENOUGH:
            face = cards.face(shown.card, 16, 8, shown.dead)
            return placed([*_words(shown, width - 2, height - 8), *face], width, height)
        for size in _CARD_SIZES:
            room = min(width - size[0] - 3, _WIDE_ENOUGH)
            # The words go between this card and the player's own, so that it is not taken for one.
            if shown.card and size[1] <= height and room >= _LEAST_TEXT_WIDTH:
                face = placed(cards.face(shown.card, *size, shown.dead), size[0], height)
                words = placed(_words(shown, room, height), room, height)
                return placed(side_by_side([words, face], 1), width, height)
        return placed(_words(shown, width - 2, height), width, height)


def _words(shown: Highlight, width: int, height: int) -> list[Line]:
    """As much as fits of who, what in large letters, and the sentence."""
    sentence = wrap(shown.sentence, width)
    if len(sentence) >= height:
        sentence = wrap(shown.who, width)
    spare = height - len(sentence)
    capitals = [tuple((text.upper(), f"bold {tone}") for text, tone in shown.word)]
    word = (spare >= 3 and large(shown.word, width)) or capitals
    who = (spare >= 8 and shown.who and large(shown.who, width)) or []
    return [*who, *word, *[()] * (spare > len(who) + len(word)), *sentence]


def _who(narrator: Narrator, seat: int, other: int | None = None) -> Line:
    names = [say(narrator.names[each]) for each in (seat, other) if each is not None]
    return joined(names, say(f" {glyphs.POINTER} ", "muted"))


def _after(shown: Highlight, event: e.Event, narrator: Narrator) -> Highlight:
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

"""The middle of the table: the card that is claimed or lost, and what became of the claim."""

from collections.abc import Iterable
from typing import NamedTuple

from coup_engine import Character, Verb
from coup_engine import events as e
from coup_engine.questions import Cause
from coup_tui.i18n import _
from coup_tui.look import cards
from coup_tui.look.cells import Block, fit, placed, side_by_side, wrap
from coup_tui.look.lettering import large
from coup_tui.narration import Line, Narrator, action_name, card, say
from coup_tui.widgets.canvas import Canvas

_CARD_SIZES = ((22, 13), (16, 8), (14, 7), (10, 5))
_LEAST_TEXT_WIDTH = 20


class Act(NamedTuple):
    word: Line = ()  # in large letters
    sentence: Line = ()
    card: Character | None = None
    dead: bool = False


class Stage(Canvas[Act]):
    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(Act(), id=id)

    def show_events(self, narrator: Narrator, events: Iterable[e.Event]) -> None:
        """Go on from what is shown."""
        act = self.model
        for event in events:
            act = _after(act, event, narrator)
        self.show(act)

    def draw(self, width: int, height: int) -> Block:
        act = self.model
        if not act.word:
            return placed(large(say("Coup", "line"), width) or [], width, height)
        if act.card is None:
            return placed(_words(act, width - 2, height), width, height)
        stacked = [*_words(act, width - 2, height - 8), *cards.face(act.card, 16, 8, act.dead)]
        for card_width, card_height in _CARD_SIZES:
            room = min(width - card_width - 4, 64)
            if card_height > height or room < _LEAST_TEXT_WIDTH:
                continue
            if room < 2 * _LEAST_TEXT_WIDTH and len(stacked) <= height and height > 12:
                return placed(stacked, width, height)
            face = placed(
                cards.face(act.card, card_width, card_height, act.dead), card_width, height
            )
            words = placed(_words(act, room, height), room, height)
            return placed(side_by_side([face, [fit(row, room) for row in words]], 2), width, height)
        return placed(_words(act, width - 2, height), width, height)


def _words(act: Act, width: int, height: int) -> list[Line]:
    sentence = wrap(act.sentence, width)
    word = large(act.word, width) if height >= len(sentence) + 3 else None
    capitals = tuple((text.upper(), f"bold {tone}") for text, tone in act.word)
    rows = word or [capitals]
    return [*rows, *[()] * (height > len(rows) + len(sentence)), *sentence]


def _after(act: Act, event: e.Event, narrator: Narrator) -> Act:
    match event:
        case e.Acted() if event.claim:
            claimed = event.claim.character
            word = say(action_name(event.verb), claimed) if event.claim.denies else card(claimed)
            return Act(word, narrator.tell(event), claimed)
        case e.Acted():
            tone = "danger" if event.verb is Verb.COUP else "gold"
            return Act(say(action_name(event.verb), tone), narrator.tell(event))
        case e.Blocked():
            claimed = event.claim.character
            return Act(say(_("Block!"), claimed), narrator.tell(event), claimed)
        case e.Challenged():
            return Act(say(_("Challenge!"), "gold"), narrator.tell(event), event.claim.character)
        case e.Proved():
            return Act(say(_("True!"), "good"), narrator.tell(event), event.cards[0])
        case e.Conceded():
            return Act(say(_("Caught!"), "danger"), narrator.tell(event))
        case e.Lost() if event.cause is not Cause.WRONG_CHALLENGE:
            return Act(act.word, narrator.tell(event), event.card, dead=True)
        case e.Lost():
            return Act(say(_("Wrong!"), "danger"), narrator.tell(event), event.card, dead=True)
        case e.Won():
            return Act(say(narrator.names[event.seat], "gold"), narrator.tell(event))
        case e.Took() | e.BlockStood() | e.Converted() | e.Exchanged() | e.Judged():
            return act._replace(sentence=narrator.tell(event))
    return act

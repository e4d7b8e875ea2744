"""The middle of the table: the card that is claimed or lost, and what became of the claim.

Some highlights are moments, which every front end holds for a while. Only public events make
them, so their timing tells nothing of a hand.
"""

from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

from coup_engine import Character, Verb
from coup_engine import events as e
from coup_engine.questions import Cause
from coup_tui.text import N_, Line, Narrator, _, action_name, card_name, fill, glyphs, joined, say

_LOSSES = {
    Cause.COUP: N_("Toppled!"),
    Cause.ASSASSINATION: N_("Struck!"),
    Cause.WRONG_CHALLENGE: N_("Wrong!"),
}

# A claim that is given up has its moment with the card that it costs, which comes at once.
_SECONDS: dict[type[e.Event], float] = {
    e.Challenged: 1.5,
    e.Proved: 2.2,
    e.Lost: 2.2,
    e.WentOut: 2.2,
    e.Won: 2.5,
}
_HURRIED = 0.5  # the part of its time that a moment keeps
_LONG_QUEUE, _MOST_WAITING = 3, 4


class Highlight(NamedTuple):
    who: Line = ()
    word: Line = ()  # in large letters
    sentence: Line = ()
    card: Character | None = None
    dead: bool = False

    @property
    def tone(self) -> str:
        return self.word[0][1] if self.word else ""


class Moment(NamedTuple):
    highlight: Highlight
    seconds: float
    is_hurried: bool = False


def moment_seconds(event: e.Event) -> float:
    """How long the highlight after this event is held, or 0 if it is no moment."""
    return _SECONDS.get(type(event), 0.0)


class Moments:
    """A game's moments, one after the other. It reads no clock: each call is told the time."""

    def __init__(self, narrator: Narrator) -> None:
        self._narrator = narrator
        self._highlight = Highlight()
        self._waiting: deque[Moment] = deque(maxlen=_MOST_WAITING)
        self._held: Moment | None = None
        self.began = 0.0

    @property
    def ends(self) -> float | None:
        """When the one that is held gives way. A long queue hurries it, to keep up with play."""
        if self._held is None:
            return None
        is_hurried = self._held.is_hurried or len(self._waiting) >= _LONG_QUEUE
        return self.began + self._held.seconds * (_HURRIED if is_hurried else 1)

    def add(self, events: Iterable[e.Event]) -> None:
        for event in events:
            self._highlight = highlight_after(self._highlight, event, self._narrator)
            if seconds := moment_seconds(event):
                self._waiting.append(Moment(self._highlight, seconds))

    def shown(self, now: float) -> Highlight | None:
        """Each has its time from when it is first asked for, so a slow machine skips none."""
        if self.ends is None or now >= self.ends:
            self._held, self.began = self._waiting.popleft() if self._waiting else None, now
        return self._held.highlight if self._held else None

    def hurry(self) -> None:
        """The player has moved on. Moments that are still to happen keep all their time."""
        self._held = self._held and self._held._replace(is_hurried=True)
        for index, moment in enumerate(list(self._waiting)):
            self._waiting[index] = moment._replace(is_hurried=True)

    def clear(self) -> None:
        self._held = None
        self._waiting.clear()


def _who(narrator: Narrator, seat: int, other: int | None = None) -> Line:
    names = [say(narrator.names[each]) for each in (seat, other) if each is not None]
    return joined(names, say(f" {glyphs.POINTER} ", "muted"))


def _catch(narrator: Narrator, challenger: int, claimant: int) -> Line:
    if narrator.me == challenger:
        sentence = _("You catch {other} out!")
    elif narrator.me == claimant:
        sentence = _("{name} catches you out!")
    else:
        sentence = _("{name} catches {other} out!")
    return fill(sentence, name=narrator.name(challenger), other=narrator.name(claimant))


def highlight_after(shown: Highlight, event: e.Event, narrator: Narrator) -> Highlight:
    """The same one, if the event changes nothing."""
    if isinstance(event, e.Secret | e.Passed | e.Picked | e.Left | e.Refunded):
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
            who = _who(narrator, event.challenger, event.seat)
            caught = _catch(narrator, event.challenger, event.seat)
            return Highlight(who, say(_("Caught!"), "danger"), caught)
        case e.Lost() if event.cause is Cause.FAILED_CLAIM:
            sentence = joined([shown.sentence, told], say(" "))
            return shown._replace(sentence=sentence, card=event.card, dead=True)
        case e.Lost():
            word = say(_(_LOSSES[event.cause]), "danger")
            return Highlight(who, word, told, event.card, dead=True)
        case e.WentOut():
            return Highlight(who, say(_("Out!"), "danger"), told, shown.card, dead=True)
        case e.Won():
            ending = _("Victory!") if narrator.has_winner else _("The end")
            return Highlight(who, say(ending, "gold"), told)
    return shown._replace(sentence=told)

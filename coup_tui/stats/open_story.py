"""A game's story as it really was: the hands shown, and each claim marked true or false."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from coup_engine import events as e
from coup_engine.cards import Cards
from coup_engine.events import Event, is_visible
from coup_protocol import History, Moment, ProtocolError, Reason
from coup_tui.stats.tally import CheckedClaim, ClaimResult, claim_in, claims_of, events_of
from coup_tui.text import Line, Narrator, _, card, fill, glyphs, joined, say


class StoryLine(NamedTuple):
    line: Line
    moment: int  # its place in the history
    heading: bool = False
    bluff: bool = False


def narrator_of(history: History) -> Narrator:
    names = [player.name for player in history.players]
    narrator = Narrator(names, has_winner=history.report.winner is not None)
    narrator.dropped = [seat for seat, name in enumerate(names) if name in history.report.dropped]
    return narrator


def story_of(history: History, hands_open: bool = True) -> list[StoryLine]:
    """With the hands hidden, it is the story that a spectator was told."""
    narrator = narrator_of(history)
    if hands_open:
        return list(_true_story(history, narrator))
    return [
        StoryLine(line, index, isinstance(event, e.TurnBegan))
        for index, _moment, event in events_of(history)
        if e.is_visible(event, None) and (line := narrator.tell(event))
    ]


def _true_story(history: History, narrator: Narrator) -> Iterator[StoryLine]:
    claims = iter(claims_of(history))
    for index, moment, event in events_of(history):
        line = narrator.tell(event)
        if isinstance(event, e.TurnBegan):
            yield StoryLine(line + _holding(moment, event.seat), index, heading=True)
        elif claim_in(event):
            checked = next(claims)
            yield StoryLine(line + _mark(checked), index, bluff=checked.result.is_bluff)
            if note := _bluff_note(checked):
                yield StoryLine(note, index)
        elif line:
            yield StoryLine(line, index)


def _holding(moment: Moment, seat: int) -> Line:
    hand = moment.hands[seat]
    unknown = say(", ".join("?" * moment.state.seats[seat].influence))
    return say(f" {glyphs.DOT} ", "muted") + (unknown if hand is None else _named(hand))


def _named(hand: Cards) -> Line:
    return joined([card(character) for character in hand], say(", "))


def _mark(checked: CheckedClaim) -> Line:
    if checked.result.is_bluff:
        return ()
    if checked.result is ClaimResult.UNKNOWN:
        return say("\u00a0?", "bold gold")
    return say(f"\u00a0{glyphs.CHECK}", "good")


def _bluff_note(checked: CheckedClaim) -> Line:
    """What the table did not know."""
    if checked.hand is None:
        return ()
    if checked.result is ClaimResult.GOT_AWAY:
        return _with_badge(f"{glyphs.STAR} " + _("BLUFF, got away"), "gold", checked.hand)
    if checked.result is ClaimResult.CAUGHT:
        return _with_badge(f"{glyphs.CROSS} " + _("BLUFF, caught"), "danger", checked.hand)
    return ()


def _with_badge(badge: str, colour: str, hand: Cards) -> Line:
    held = fill(_("had {cards}"), cards=_named(hand))
    return (*say(f"\u00a0{badge}\u00a0", f"bold reverse {colour}"), *say(" "), *held)


def only_bluffs(story: Sequence[StoryLine]) -> list[StoryLine]:
    """The turns in which somebody bluffed."""
    turns: list[list[StoryLine]] = [[]]
    for item in story:
        if item.heading:
            turns.append([])
        turns[-1].append(item)
    return [item for turn in turns if any(p.bluff for p in turn) for item in turn]


class ReplaySteps:
    """A step is the game once something worth telling has happened, and the cards are at rest."""

    def __init__(self, history: History) -> None:
        """Raises ProtocolError for a game that never got as far as its deal."""
        if not history.moments:
            raise ProtocolError(Reason.RECORD_UNFINISHED)
        self.history = history
        self.hands_open = True
        self._stories = {shown: story_of(history, shown) for shown in (True, False)}
        # What the table was told sets the steps, so that their number gives no secret away.
        told = sorted({item.moment for item in self._stories[False]})
        self._moments = [moment - 1 for moment in told[1:]] + [len(history.moments) - 1]
        self.turns = self._places([p for p in self._stories[False] if p.heading])
        self.bluffs = self._places([p for p in self._stories[True] if p.bluff])
        self.place = 0

    def __len__(self) -> int:
        return len(self._moments)

    @property
    def moment(self) -> Moment:
        return self.history.moments[self._moments[self.place]]

    @property
    def is_at_end(self) -> bool:
        return self.place == len(self) - 1

    @property
    def story(self) -> list[StoryLine]:
        """Up to here."""
        last = self._moments[self.place]
        return [item for item in self._stories[self.hands_open] if item.moment <= last]

    @property
    def public_events(self) -> list[Event]:
        """Up to here."""
        moments = self.history.moments[: self._moments[self.place] + 1]
        return [event for moment in moments for event in moment.events if is_visible(event, None)]

    def go_to(self, place: int) -> None:
        self.place = max(min(place, len(self) - 1), 0)

    def skip(self, marks: Sequence[int], direction: int) -> None:
        """To the next of these places or the one before; failing that, to that end of the game."""
        if direction > 0:
            self.go_to([*marks, len(self)][bisect_right(marks, self.place)])
        else:
            self.go_to([0, *marks][bisect_left(marks, self.place)])

    def _places(self, items: Sequence[StoryLine]) -> list[int]:
        return [bisect_left(self._moments, item.moment) for item in items]

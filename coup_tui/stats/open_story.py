"""A game's story as it really was: the hands shown, and each claim marked true or false."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from coup_engine import events as e
from coup_engine.cards import Cards
from coup_protocol import History, Moment
from coup_tui.stats.claims import Fate, Told, claim_in, claims_of, events_of
from coup_tui.text import glyphs
from coup_tui.text.i18n import _
from coup_tui.text.narration import Line, Narrator, card, fill, joined, say


class Passage(NamedTuple):
    line: Line
    moment: int  # its place in the history
    heading: bool = False
    bluff: bool = False


def narrator_of(history: History) -> Narrator:
    names = [player.name for player in history.players]
    return Narrator(names, has_winner=history.report.winner is not None)


def story_of(history: History, hands_open: bool = True) -> list[Passage]:
    """With the hands hidden, it is the story that a spectator was told."""
    narrator = narrator_of(history)
    if hands_open:
        return list(_true_story(history, narrator))
    return [
        Passage(line, index, isinstance(event, e.TurnBegan))
        for index, _moment, event in events_of(history)
        if e.is_visible(event, None) and (line := narrator.tell(event))
    ]


def _true_story(history: History, narrator: Narrator) -> Iterator[Passage]:
    claims = iter(claims_of(history))
    for index, moment, event in events_of(history):
        line = narrator.tell(event)
        if isinstance(event, e.TurnBegan):
            yield Passage(line + _holding(moment, event.seat), index, heading=True)
        elif claim_in(event):
            told = next(claims)
            yield Passage(line + _mark(told), index, bluff=told.fate.is_bluff)
            if aside := _aside(told):
                yield Passage(aside, index)
        elif line:
            yield Passage(line, index)


def _holding(moment: Moment, seat: int) -> Line:
    hand = moment.hands[seat]
    unknown = say(", ".join("?" * moment.state.seats[seat].influence))
    return say(f" {glyphs.DOT} ", "muted") + (unknown if hand is None else _named(hand))


def _named(hand: Cards) -> Line:
    return joined([card(character) for character in hand], say(", "))


def _mark(told: Told) -> Line:
    if told.fate.is_bluff:
        return ()
    if told.fate is Fate.UNKNOWN:
        return say("\u00a0?", "bold gold")
    return say(f"\u00a0{glyphs.CHECK}", "good")


def _aside(told: Told) -> Line:
    """What the table did not know."""
    if told.hand is None:
        return ()
    if told.fate is Fate.GOT_AWAY:
        return _stamped(f"{glyphs.STAR} " + _("BLUFF, got away"), "gold", told.hand)
    if told.fate is Fate.CAUGHT:
        return _stamped(f"{glyphs.CROSS} " + _("BLUFF, caught"), "danger", told.hand)
    return ()


def _stamped(stamp: str, colour: str, hand: Cards) -> Line:
    held = fill(_("had {cards}"), cards=_named(hand))
    return (*say(f"\u00a0{stamp}\u00a0", f"bold reverse {colour}"), *say(" "), *held)


def only_bluffs(story: Sequence[Passage]) -> list[Passage]:
    """The turns in which somebody bluffed."""
    turns: list[list[Passage]] = [[]]
    for passage in story:
        if passage.heading:
            turns.append([])
        turns[-1].append(passage)
    return [passage for turn in turns if any(p.bluff for p in turn) for passage in turn]

"""A game's story as it really was: the hands shown, and each claim marked true or false."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from coup_engine import events as e
from coup_engine.cards import Cards
from coup_protocol import History, Moment
from coup_tui.stats.tally import CheckedClaim, ClaimResult, claim_in, claims_of, events_of
from coup_tui.text import Line, Narrator, _, card, fill, glyphs, joined, say


class StoryLine(NamedTuple):
    line: Line
    moment: int  # its place in the history
    heading: bool = False
    bluff: bool = False


def narrator_of(history: History) -> Narrator:
    names = [player.name for player in history.players]
    return Narrator(names, has_winner=history.report.winner is not None)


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

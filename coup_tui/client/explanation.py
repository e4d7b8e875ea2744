"""Why that happened: the last turn, told again with the rule behind each of its steps."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from coup_engine import Verb
from coup_engine import events as e
from coup_engine.moves import actions_for
from coup_engine.questions import Cause
from coup_engine.rules import FORCED_COUP_COINS
from coup_protocol import ClockKind, GameScene
from coup_tui.client.help import timeout_rule
from coup_tui.client.story_feed import clock_line
from coup_tui.text import N_, PRICES, Line, Narrator, _, card, fill, joined, listed, say

_ACTS = {
    Verb.AID: N_("Foreign aid claims nothing, so it cannot be challenged."),
    Verb.COUP: N_("A coup can be neither challenged nor blocked."),
    Verb.CONVERT: N_("Converting can be neither challenged nor blocked. It pays into the Reserve."),
    Verb.EMBEZZLE: N_(
        "This is a claim to have no such card, and can be challenged like any other."
    ),
}
_LOSSES = {
    Cause.COUP: N_("The target of a coup loses a card."),
    Cause.ASSASSINATION: N_("No block stood, so the assassination takes a card."),
    Cause.WRONG_CHALLENGE: N_("The claim was true, so the challenger loses a card."),
    Cause.FAILED_CLAIM: N_("Whoever does not prove a challenged claim loses a card."),
}
_ALWAYS: dict[type[e.Event], str] = {
    e.Challenged: N_("Anybody may challenge a claim. The first to do so takes the risk."),
    e.Refunded: N_("An action whose claim fails gets its coins back."),
    e.Exchanged: N_("As many cards go back as were drawn, and nobody else sees which."),
    e.Showed: N_("The target picks the card, and only the examiner sees it."),
    e.Judged: N_("The examiner decides whether the card stays or is swapped."),
    e.Converted: N_("Nobody may attack their own side, until only one side is left."),
    e.WentOut: N_("A player with no hidden card is out."),
    e.Left: N_("The cards go back to the Court unseen, and an action by or at that seat is off."),
}
_SPACE = say(" ")


class Step(NamedTuple):
    told: Line  # as in the story
    rule: Line = ()
    is_heading: bool = False


def explain(game: GameScene, narrator: Narrator) -> list[Step]:
    """The last whole turn, and the present one if it has an action. It tells no secret.

    Others may play on quickly, so it also has a turn of the last round that cost the viewer a card.
    """
    events = game.events
    starts = [index for index, event in enumerate(events) if isinstance(event, e.TurnBegan)]
    turns = list(pairwise([*starts, len(events)]))
    costly = [
        (first, end)
        for first, end in turns[-len(game.players) - 1 : -2]
        if any(isinstance(each, e.Lost) and each.seat == narrator.me for each in events[first:end])
    ]
    steps = [step for turn in (*costly[-1:], *turns[-2:]) for step in _turn(game, narrator, *turn)]
    return steps or [Step(say(_("Nothing has happened yet. Ask again after a turn.")))]


def _turn(game: GameScene, narrator: Narrator, first: int, end: int) -> Iterator[Step]:
    if end - first == 1:
        return
    yield Step(narrator.tell(game.events[first]), is_heading=True)
    timeouts = {note.at: note for note in game.clock_notes if note.kind is ClockKind.TIMED_OUT}
    rule = say(timeout_rule())
    for index, event in enumerate(game.events[first + 1 : end], first + 1):
        if index in timeouts:
            yield Step(clock_line(timeouts[index], game, narrator), rule)
            rule = ()  # Once is enough.
        if not isinstance(event, e.Secret) and (told := narrator.tell(event)):
            reasons = _reasons(game, first, index)
            yield Step(told, joined([say(r) if isinstance(r, str) else r for r in reasons], _SPACE))


def _reasons(game: GameScene, first: int, index: int) -> Iterator[Line | str]:
    """For the event at `index`, whose turn begins at `first`."""
    event, turn = game.events[index], game.events[first:index]
    match event:
        case e.Acted():
            yield from _action(game, event, index)
        case e.Blocked():
            yield _("A block is a claim too: it needs no card, and can be challenged.")
        case e.Proved():
            yield _("A proven card is no secret any more, so it is swapped for one from the Court.")
        case e.Conceded() if event.claim.blocks:
            yield _("The block fails, so the action goes ahead.")
        case e.Conceded():
            yield _("The action fails, and the turn is over.")
        case e.BlockStood():
            if any(isinstance(each, e.Proved) and each.claim.blocks for each in turn):
                yield _("It was proved, so the action has no effect.")
            else:
                yield _("No challenge beat it, so true or not, the action has no effect.")
            if event.verb is Verb.ASSASSINATE:
                yield _("The coins of a blocked assassination stay spent.")
        case e.Lost():
            yield _(_LOSSES[event.cause])
            is_second = any(isinstance(each, e.Lost) and each.seat == event.seat for each in turn)
            if is_second and event.cause is Cause.ASSASSINATION:
                yield _("That makes two in one turn: one for the challenge, one for the assassin.")
        case e.Took():
            yield from _takings(event, turn)
        case _ if type(event) in _ALWAYS:
            yield _(_ALWAYS[type(event)])


def _action(game: GameScene, event: e.Acted, index: int) -> Iterator[Line | str]:
    rules = game.view.state.rules
    if event.verb is Verb.COUP and _coins_before(game, event, index) >= FORCED_COUP_COINS:
        yield fill(_("With {must_coup} coins or more, a coup is the only action."), **PRICES)
    if event.verb in _ACTS:
        yield _(_ACTS[event.verb])
    else:
        yield _("Anybody may claim any character. Only a challenge checks it.")
    if blockers := listed([card(each) for each in actions_for(rules)[event.verb].blockers]):
        yield fill(_("Blocked by: {cards}."), cards=blockers)
    if rules.reformation and event.verb is Verb.AID:
        yield _("Only the other side may block it, while there is one.")
    elif rules.reformation and event.target is not None and event.verb is not Verb.CONVERT:
        yield _(_ALWAYS[e.Converted])


def _coins_before(game: GameScene, event: e.Acted, index: int) -> int:
    """Worked back from the coins that the seat has now."""
    coins = game.view.state.seats[event.seat].coins
    for later in game.events[index:]:
        if isinstance(later, e.Acted) and later.seat == event.seat:
            coins += later.paid
        elif isinstance(later, e.Took) and later.victim == event.seat:
            coins += later.coins
    return coins


def _takings(event: e.Took, turn: Sequence[e.Event]) -> Iterator[Line | str]:
    if event.verb is Verb.INCOME:
        yield _("Income can be neither challenged nor blocked.")
    elif any(isinstance(each, e.Proved) for each in turn):
        yield _("The claim was proved, so the action goes ahead.")
    elif not any(isinstance(each, e.Challenged | e.Blocked) for each in turn):
        yield _("Nobody stopped it, so it goes ahead, and no card is shown.")
    if event.verb is Verb.STEAL and event.coins < PRICES["steal"]:
        yield fill(_("A steal takes {steal} coins, or all there is if that is less."), **PRICES)

"""The table's keys. They are the same in both languages."""

from coup_engine import Move, Verb, View
from coup_engine.moves import actions_for
from coup_tui.client.prompts.base import Hints, Reply
from coup_tui.client.table_status import Command
from coup_tui.text import _, fill, say
from coup_tui.text.cells import key_hint

COMMANDS = {
    Command.RULES: "?",
    Command.CHAT: "t",
    Command.HIDE: "h",
    Command.FAIRNESS: "f",
    Command.COACH: "w",
    Command.STEP_AWAY: "z",
    Command.LEAVE: "q",
}
VERBS = {
    Verb.INCOME: "i",
    Verb.AID: "a",
    Verb.COUP: "c",
    Verb.TAX: "x",
    Verb.ASSASSINATE: "k",
    Verb.STEAL: "s",
    Verb.EXCHANGE: "e",
    Verb.EXAMINE: "n",
    Verb.CONVERT: "v",
    Verb.EMBEZZLE: "m",
    Verb.CHALLENGE: "c",
    Verb.PASS: "p",
    Verb.PROVE: "s",
    Verb.RETURN: "r",
    Verb.DISCARD: "d",
}
_REPLIES = {Reply.OPEN_SEED: "y", Reply.KEEP_SEED: "n", Reply.GO_ON: "g", Reply.WAIT: "n"}
_BLOCKS = "bn"
_DIGITS = "1234567890"


def key_for(answer: Move | Verb | Reply, view: View) -> str:
    if not isinstance(answer, Move):
        return _REPLIES[answer] if isinstance(answer, Reply) else VERBS[answer]
    if answer.target is not None:
        # Seats are counted from the player's left, as the board shows them, for the whole game.
        return _DIGITS[(answer.target - (view.seat or 0)) % len(view.state.seats) - 1]
    if answer.verb is Verb.BLOCK:
        action = view.state.turn.action or actions_for(view.state.rules)[Verb.STEAL]
        return _BLOCKS[action.blockers.index(answer.cards[0])]
    return VERBS.get(answer.verb) or _DIGITS[view.moves.index(answer)]


def prompt_hints() -> Hints:
    hide, away = (say(COMMANDS[each], "bold gold") for each in (Command.HIDE, Command.STEP_AWAY))
    return Hints(
        show_cards=fill(_("Press {key} to see and choose."), key=hide),
        take_seat_back=fill(_("Press {key} to take it back."), key=away),
        take_block_back=say(_("Esc takes that back.")),
        leave_targets=key_hint(_("Esc"), _("Back")),
        see_results=key_hint(_("Enter"), _("Go on")),
    )


def away_hint() -> str:
    hint = _("For a short break, stay and press {key}: a bot then plays for you.")
    return hint.format(key=COMMANDS[Command.STEP_AWAY])

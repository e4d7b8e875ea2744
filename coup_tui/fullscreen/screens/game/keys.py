"""The table's keys. They are the same in both languages."""

from coup_engine import Move, Verb, View
from coup_engine.actions import actions_for

RULES, CHAT, HIDE, FAIRNESS, LEAVE = "?", "t", "h", "f", "q"
COACH, STEP_AWAY, GO_ON = "w", "z", "g"
YES, NO = "y", "n"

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
_BLOCKS = "bn"
_DIGITS = "1234567890"


def key_for(move: Move, view: View) -> str:
    """The key that makes the move or, if the move has a target, that asks for one."""
    if move.verb is Verb.BLOCK:
        action = view.state.turn.action or actions_for(view.state.rules)[Verb.STEAL]
        return _BLOCKS[action.blockers.index(move.cards[0])]
    return VERBS.get(move.verb) or _DIGITS[view.moves.index(move)]


def target_key(seat: int, view: View) -> str:
    """Seats are counted from the player's left, as the board shows them, for the whole game."""
    assert view.seat is not None
    return _DIGITS[(seat - view.seat) % len(view.state.seats) - 1]

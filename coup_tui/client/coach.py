"""The coach's advice, as one line."""

import asyncio
from random import Random

from coup_engine import Move, Verb
from coup_engine.bots.advice import Advice, Why
from coup_tui.client.prompt_controller import PromptController
from coup_tui.text import (
    N_,
    Line,
    Narrator,
    _,
    action_name,
    card,
    fill,
    joined,
    say,
    the_card,
    toned,
)

_REASONS = {
    Why.ONLY_MOVE: N_("There is nothing else to do."),
    Why.CERTAIN_BLUFF: N_("From the cards that you have seen, {name} must be bluffing."),
    Why.LIKELY_BLUFF: N_("About {chance}% that {name} is bluffing."),
    Why.WORTH_THE_RISK: N_("Only about {chance}% that {name} is bluffing, but passing is worse."),
    Why.LIKELY_TRUE: N_("Only about {chance}% that {name} is bluffing."),
    Why.NOT_WORTH_THE_RISK: N_("About {chance}% that {name} is bluffing: not worth a card."),
    Why.LAST_CHANCE: N_("Otherwise {name} takes your last card: you have nothing to lose."),
    Why.HOLDS_CARD: N_("You have {the}, so whoever challenges you loses a card."),
    Why.GOOD_BLUFF: N_("A bluff, but worth it: about {chance}% that somebody challenges."),
    Why.RISKY_BLUFF: N_("Bluffing {the} is too risky: about {chance}% that somebody challenges."),
    Why.THREAT: N_("{name} is your most dangerous opponent."),
    Why.UNGUARDED: N_("Only about {chance}% that {name} blocks this."),
    Why.BEST_HAND: N_("That leaves you the best hand: about {chance}% to win with it."),
    Why.BEST_ODDS: N_("This does best in such positions: about {chance}% to win."),
    Why.MIXED: N_("To stay hard to read, do this about {chance}% of the time."),
}
_MANY_CLAIMS = N_("{name} has claimed {count} characters: about {chance}% that this is a bluff.")
_MOVES = {
    Verb.CHALLENGE: N_("Challenge"),
    Verb.PASS: N_("Let it happen"),
    Verb.BLOCK: N_("Block as {card}"),
    Verb.REVEAL: N_("Turn over {the}"),
    Verb.PROVE: N_("Show your hand"),
    Verb.KEEP: N_("Keep {card}"),
    Verb.SHOW: N_("Show {the}"),
    Verb.RETURN: N_("Hand it back"),
    Verb.DISCARD: N_("Make them swap it"),
}


async def ask_coach(controller: PromptController) -> tuple[Line, Move] | None:
    """None if no move is asked, or the cards are hidden, by the time that it has thought."""
    from coup_engine.bots.coach import advise

    topic, game = controller.topic, controller.game
    if isinstance(topic, int) and not controller.hidden:
        advice = await asyncio.to_thread(advise, game.view, list(game.events), Random(topic))
        if controller.topic == topic and not controller.hidden:
            return coach_line(advice, controller.narrator), advice.move
    return None


def coach_line(advice: Advice, narrator: Narrator) -> Line:
    many = advice.why is Why.LIKELY_BLUFF and (advice.count or 0) > 1
    reason = fill(
        _(_MANY_CLAIMS if many else _REASONS[advice.why]),
        name=() if advice.seat is None else narrator.name(advice.seat),
        the=the_card(advice.character) if advice.character else (),
        count=advice.count or 0,
        chance=min(max(5 * round(20 * (advice.chance or 0)), 1), 99),
    )
    move = toned(_described(advice.move, narrator), "bold")
    return toned(fill(_("Coach: {move}. {reason}"), move=move, reason=reason), "good")


def _described(move: Move, narrator: Narrator) -> Line:
    if move.verb in _MOVES:
        cards = joined([card(character) for character in move.cards], say(" + "))
        return fill(_(_MOVES[move.verb]), card=cards, the=the_card(move.cards[0]) if cards else ())
    target = "" if move.target is None else f" ({narrator.names[move.target]})"
    return say(action_name(move.verb) + target)

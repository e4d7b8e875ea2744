"""The rules in force, in a few paragraphs."""

from coup_engine import Rules, Side
from coup_protocol import Timers
from coup_tui.text import PRICES, Line, _, fill, glyphs, say, side_name


def rules_paragraphs(
    rules: Rules, seats: int, timers: Timers, default_move_hint: str
) -> list[tuple[str, Line]]:
    """Each with its title. The hint says which move is made when time runs out."""
    aim = _(
        "Be the last with a hidden card. Take one action a turn, and claim any character, "
        "whether you have it or not. With {must_coup} coins you must coup."
    )
    challenges = _(
        "Anybody may challenge a claim, a block's too. Whoever is wrong loses a card. A card "
        "that is shown is replaced; a failed action gets its coins back."
    )
    blocks = _(
        "The target blocks, or any opponent for foreign aid. A wrong challenge or a caught "
        "block against an assassin can cost both cards."
    )
    paragraphs = [
        (_("Aim."), fill(aim, **PRICES)),
        (_("Challenges."), say(challenges)),
        (_("Blocks."), say(blocks)),
    ]
    if rules.reformation:
        sides = _(
            "{one} or {other}: nobody may attack their own side, or block its aid, until only "
            "one side is left. The coins paid to convert go to the Reserve."
        )
        one, other = (say(f"{glyphs.SIDES[side]} {side_name(side)}", side) for side in Side)
        paragraphs.append((_("Sides."), fill(sides, one=one, other=other)))
    facts = [*_in_force(rules, seats), *_time_limits(timers, default_move_hint)]
    return [*paragraphs, (_("In force."), say(" ".join(facts)))]


def _in_force(rules: Rules, seats: int) -> list[str]:
    facts = [_("{count} copies of each character.").format(count=rules.copies(seats))]
    if rules.inquisitor:
        facts.append(_("The Inquisitor exchanges one card, and may have an examined card swapped."))
    if rules.drafts(seats):
        facts.append(_("Draft: one card is dealt and one is picked, and the Court has three."))
    if rules.short_start and seats == 2:
        facts.append(_("The first player starts with one coin."))
    return facts


def _time_limits(timers: Timers, default_move_hint: str) -> list[str]:
    limits = (
        (timers.turn, _("{seconds:g} s for a turn.")),
        (timers.answer, _("{seconds:g} s for an answer.")),
    )
    facts = [text.format(seconds=seconds) for seconds, text in limits if seconds]
    return [*facts, default_move_hint] if facts else [_("No time limits.")]

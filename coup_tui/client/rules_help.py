"""The game aid: the actions, their counters, and the rules in force."""

from coup_engine import Side
from coup_engine.actions import Action, actions_for
from coup_protocol import GameScene, Timers
from coup_tui.client.prompts.turn import effect
from coup_tui.fullscreen.screens.game import keys
from coup_tui.text import glyphs
from coup_tui.text.cells import Block, fit, side_by_side, width_of, wrap
from coup_tui.text.i18n import _
from coup_tui.text.narration import PRICES, Line, action_name, card, fill, joined, say, side_name

_BLOCKERS_WIDTH = 11  # where they must go one above the other


def game_aid(game: GameScene, width: int) -> Block:
    rules = game.view.state.rules
    head = [say(text, "muted") for text in (_("Action"), _("Claims"), _("Does"), _("Blocked by"))]
    rows = [head, *map(_action, actions_for(rules).values())]
    widths = [max(width_of(row[column]) for row in rows) for column in range(4)]
    if sum(widths) + 3 > width:
        widths[3] = _BLOCKERS_WIDTH
    widths[2] = max(width - 3 - widths[0] - widths[1] - widths[3], 12)
    page = [line for row in rows for line in _in_columns(row, widths)]
    for title, text in _paragraphs(game):
        page += [(), *wrap((*say(f"{title} ", "bold gold"), *text), width)]
    return page


def _action(action: Action) -> list[Line]:
    claim = card(action.claim) if action.claim else ()
    return [
        ((f"{keys.VERBS[action.verb]} ", "bold gold"), (action_name(action.verb), "bold")),
        fill(_("no {card}"), card=claim) if action.denies else claim,
        say(effect(action.verb).rstrip(".")),
        joined([card(c) for c in action.blockers], say(", ")),
    ]


def _in_columns(cells: list[Line], widths: list[int]) -> Block:
    columns = [wrap(cell, width) for cell, width in zip(cells, widths, strict=True)]
    height = max(map(len, columns))
    padded = [
        [fit(line, width) for line in [*column, *[()] * height][:height]]
        for column, width in zip(columns, widths, strict=True)
    ]
    return side_by_side(padded, 1)


def _paragraphs(game: GameScene) -> list[tuple[str, Line]]:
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
    if game.view.state.rules.reformation:
        sides = _(
            "{one} or {other}: nobody may attack their own side, or block its aid, until only "
            "one side is left. The coins paid to convert go to the Reserve."
        )
        one, other = (say(f"{glyphs.SIDES[side]} {side_name(side)}", side) for side in Side)
        paragraphs.append((_("Sides."), fill(sides, one=one, other=other)))
    marks = _(
        "{gold} is 5 coins and {silver} is 1. {cross} marks a lost card. “Said” lists what a "
        "player has claimed with their present hand. “Unseen” counts the copies that may be in the "
        "Court or in other hands. “Auto” means that a bot stands in for a player."
    )
    gold, silver = say(glyphs.GOLD, "gold"), say(glyphs.SILVER, "silver")
    return [
        *paragraphs,
        (_("In force."), say(" ".join(_in_force(game)))),
        (_("On the table."), fill(marks, gold=gold, silver=silver, cross=glyphs.CROSS)),
    ]


def _in_force(game: GameScene) -> list[str]:
    rules, seats = game.view.state.rules, len(game.players)
    facts = [_("{count} copies of each character.").format(count=rules.copies(seats))]
    if rules.inquisitor:
        facts.append(_("The Inquisitor exchanges one card, and may have an examined card swapped."))
    if rules.drafts(seats):
        facts.append(_("Draft: one card is dealt and one is picked, and the Court has three."))
    if rules.short_start and seats == 2:
        facts.append(_("The first player starts with one coin."))
    return [*facts, *_time_limits(game.timers)]


def _time_limits(timers: Timers) -> list[str]:
    limits = (
        (timers.turn, _("{seconds:g} s for a turn.")),
        (timers.answer, _("{seconds:g} s for an answer.")),
    )
    facts = [text.format(seconds=seconds) for seconds, text in limits if seconds]
    if not facts:
        return [_("No time limits.")]
    return [*facts, _("When time runs out, the choice that the cursor started on is made.")]

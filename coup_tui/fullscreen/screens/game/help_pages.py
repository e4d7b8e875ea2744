"""Lays out the rules and the fairness panel for a width."""

from coup_engine.moves import Action, actions_for
from coup_protocol import GameScene
from coup_tui.client.help import fairness_paragraphs, rules_paragraphs
from coup_tui.client.prompts.turn import effect
from coup_tui.fullscreen.screens.game import keys
from coup_tui.text import Line, _, action_name, card, fill, glyphs, joined, say, text_of
from coup_tui.text.cells import Block, fit, side_by_side, width_of, wrap

_BLOCKERS_WIDTH = 11  # where they must go one above the other


def fairness_page(game: GameScene, width: int) -> Block:
    return [
        row
        for paragraph in fairness_paragraphs(game)
        for row in wrap(paragraph, width, indent=2 * text_of(paragraph).startswith(glyphs.DOT))
    ]


def rules_page(game: GameScene, width: int) -> Block:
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
    timeout = _("When time runs out, the choice that the cursor started on is made.")
    marks = _(
        "{gold} is 5 coins and {silver} is 1. {cross} marks a lost card. “Said” lists what a "
        "player has claimed with their present hand. “Unseen” counts the copies that may be in the "
        "Court or in other hands. “Auto” means that a bot stands in for a player."
    )
    gold, silver = say(glyphs.GOLD, "gold"), say(glyphs.SILVER, "silver")
    return [
        *rules_paragraphs(game.view.state.rules, len(game.players), game.timers, timeout),
        (_("On the table."), fill(marks, gold=gold, silver=silver, cross=glyphs.CROSS)),
    ]
